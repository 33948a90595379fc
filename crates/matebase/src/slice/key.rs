//! Which slices there are, and which one a position is in.
//!
//! *Fixed* men are pawns, and kings and rooks that may castle. They never come back to a square, so captures and
//! their moves lead from slice to slice, and never back. The other men are *mobile*.

use crate::chess::{Bitboard, ByColor, Color, Lineup, Material, Position, Role, Symmetry};

/// Material, and the castling rights that are still held. Its slices differ only in where the pawns are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Ending {
    pub material: Material,
    /// The squares of the rooks that may castle.
    pub castling: Bitboard,
}

/// Every position with these men and one placement of the fixed ones.
///
/// White is the side that the material names first. Of two mirror images only the lesser is a slice, unless
/// castling tells them apart. With a pawn on its last rank it is a *promotion*: the best of the four choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Slice {
    pub ending: Ending,
    pub pawns: ByColor<Bitboard>,
}

/// Where the positions with one lineup's fixed men, and one side to move, are found.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Location {
    pub slice: Slice,
    /// The side to move, in the slice's colours.
    pub turn: Color,
    /// The mirror from the lineup's squares to the slice's. It mirrors the ranks just if the colours are swapped.
    pub mirror: Symmetry,
}

impl From<&Position> for Location {
    fn from(position: &Position) -> Location {
        Location::of(&position.lineup(), position.turn())
    }
}

impl Location {
    pub fn of(lineup: &Lineup, turn: Color) -> Location {
        let (material, flip) = lineup.material();
        let ending = Ending {
            material,
            castling: Symmetry::mirror(false, flip).preimage(lineup.castling()),
        };
        let seen_in = |mirror: Symmetry| Location {
            slice: Slice {
                ending,
                pawns: ByColor::from_fn(|color| {
                    mirror.preimage(lineup.pawns[color.flipped_if(flip)])
                }),
            },
            turn: turn.flipped_if(flip),
            mirror,
        };
        let plain = seen_in(Symmetry::mirror(false, flip));
        let mirrored = seen_in(Symmetry::mirror(ending.castling.is_empty(), flip));
        if mirrored.slice.pawns < plain.slice.pawns {
            mirrored
        } else {
            plain
        }
    }
}

impl Ending {
    pub fn has_fixed_men(self) -> bool {
        self.castling.any() || self.material.pawns() > 0
    }
}

impl From<Material> for Ending {
    fn from(material: Material) -> Ending {
        Ending {
            material,
            castling: Bitboard::EMPTY,
        }
    }
}

impl Slice {
    /// The slices of a table, in ascending order.
    pub fn all(material: Material) -> Vec<Slice> {
        let placements = ByColor::from_fn(|color| {
            subsets(!Bitboard::BACK_RANKS, material.count(color, Role::Pawn))
        });
        let mirror = Symmetry::mirror(true, false);
        let mut slices = Vec::new();
        for &white in &placements[Color::White] {
            for &black in &placements[Color::Black] {
                let pawns = ByColor::new(white, black);
                if (white & black).is_empty() && pawns <= pawns.map(|side| mirror.preimage(side)) {
                    slices.push(Slice {
                        ending: material.into(),
                        pawns,
                    });
                }
            }
        }
        slices
    }

    pub fn material(self) -> Material {
        self.ending.material
    }

    /// The side whose pawn is on its last rank, if the slice is a promotion.
    pub fn promoter(self) -> Option<Color> {
        Color::BOTH
            .into_iter()
            .find(|&color| (self.pawns[color] & Bitboard::BACK_RANKS).any())
    }

    /// An order for solving: within one material, every exit leads to a slice with a lower height.
    pub fn height(self) -> (usize, u32) {
        let white = self.pawns[Color::White]
            .into_iter()
            .map(|pawn| 7 - pawn.rank());
        let black = self.pawns[Color::Black].into_iter().map(|pawn| pawn.rank());
        (
            self.ending.castling.len(),
            white.chain(black).map(u32::from).sum(),
        )
    }
}

/// The subsets with `count` squares, in ascending order.
fn subsets(set: Bitboard, count: usize) -> Vec<Bitboard> {
    if count == 0 {
        return vec![Bitboard::EMPTY];
    }
    let mut found = Vec::new();
    for highest in set {
        let rests = subsets(set.before(highest), count - 1);
        found.extend(rests.into_iter().map(|rest| rest.with(highest)));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Position;

    fn locate(fen: &str) -> Location {
        let position: Position = fen.parse().unwrap();
        Location::from(&position)
    }

    #[test]
    fn a_table_has_one_slice_for_each_pair_of_mirror_images() {
        for (name, count) in [
            ("KQvKR", 1),
            ("KRPvKR", 24),
            ("KPPvK", 576),
            ("KPvKP", 1128),
        ] {
            let slices = Slice::all(name.parse().unwrap());
            assert_eq!(slices.len(), count, "{name}");
            assert!(slices.is_sorted());
        }
    }

    #[test]
    fn mirror_images_and_swapped_colours_share_a_slice_unless_castling_tells_them_apart() {
        let plain = locate("4k3/8/8/8/8/8/1P6/4K2R w");
        let mirrored = locate("4k3/8/8/8/8/8/6P1/4K2R w");
        let swapped = locate("4k2r/1p6/8/8/8/8/8/4K3 b");
        assert_eq!([mirrored.slice, swapped.slice], [plain.slice; 2]);
        assert_eq!(swapped.turn, Color::White);
        assert_ne!(
            locate("4k3/8/8/8/8/8/1P6/4K2R w K").slice,
            locate("4k3/8/8/8/8/8/6P1/4K2R w K").slice
        );
    }

    #[test]
    fn any_number_of_pawns_has_a_slice() {
        let slice = locate("4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w").slice;
        assert_eq!((slice.material().men(), slice.height()), (18, (0, 96)));
    }
}
