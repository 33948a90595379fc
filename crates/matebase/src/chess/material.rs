//! Which men each side has.

use std::cmp::Reverse;
use std::fmt;

use super::man::{Color, Piece, Role};

/// The men of an ending, such as `KQvKR`, or `RRvK` where one side has no king.
///
/// Colours are not told apart: `KRvKQ` is the same material as `KQvKR`. The side named first is
/// the one with no king, else the one with more men, else the one with stronger men.
///
/// ```
/// let material: matebase::Material = "krkq".parse()?;
/// assert_eq!(material.to_string(), "KQvKR");
/// assert_eq!(material.men(), 4);
/// # Ok::<(), matebase::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Material {
    /// White is the side named first. From the highest byte down: its men, its kings, and so on to its pawns.
    sides: [u64; 2],
}

impl Material {
    /// The number of men, kings and pawns included.
    pub fn men(self) -> usize {
        ((self.sides[0] + self.sides[1]) >> 48) as usize
    }

    /// The material of these men, and whether their colours must be swapped to match it.
    #[inline]
    pub(crate) fn of(pieces: impl IntoIterator<Item = Piece>) -> (Material, bool) {
        let mut sides = [0; 2];
        for piece in pieces {
            sides[piece.color as usize] += 1 << Material::shift(piece.role) | 1 << 48;
        }
        let precedence = |side: u64| (Reverse((side >> Material::shift(Role::King)) as u8), side);
        let flip = precedence(sides[1]) > precedence(sides[0]);
        if flip {
            sides.reverse();
        }
        (Material { sides }, flip)
    }

    fn shift(role: Role) -> u32 {
        40 - 8 * role as u32
    }

    pub(crate) fn count(self, color: Color, role: Role) -> usize {
        ((self.sides[color as usize] >> Material::shift(role)) as u8).into()
    }

    /// Whether both sides have the same men.
    pub(crate) fn is_even(self) -> bool {
        self.sides[0] == self.sides[1]
    }

    /// Whether one side has no king. It is then the side named first.
    pub(crate) fn is_kingless(self) -> bool {
        self.count(Color::White, Role::King) == 0
    }

    pub(crate) fn pawns(self) -> usize {
        self.count(Color::White, Role::Pawn) + self.count(Color::Black, Role::Pawn)
    }

    /// The men, in the order in which they are written.
    pub(crate) fn pieces(self) -> impl Iterator<Item = Piece> {
        Color::BOTH.into_iter().flat_map(move |color| {
            Role::ALL.into_iter().flat_map(move |role| {
                std::iter::repeat_n(Piece { color, role }, self.count(color, role))
            })
        })
    }

    /// A key that sorts a material after all that it needs: a capture leaves fewer men, and a promotion fewer pawns.
    pub(crate) fn build_order(self) -> impl Ord {
        (self.men(), self.pawns(), Reverse(self))
    }

    /// The materials that one capture or one promotion leads to.
    pub(crate) fn children(self) -> Vec<Material> {
        let mut children = Vec::new();
        for piece in self.pieces().filter(|piece| piece.role != Role::King) {
            if piece.role == Role::Pawn {
                let promoted = Role::PROMOTIONS.map(|role| Piece { role, ..piece });
                children.extend(promoted.map(|promoted| self.replacing(piece, Some(promoted))));
            }
            children.push(self.replacing(piece, None));
        }
        children
    }

    fn replacing(self, old: Piece, new: Option<Piece>) -> Material {
        let mut pieces: Vec<Piece> = self.pieces().collect();
        if let Some(place) = pieces.iter().position(|&piece| piece == old) {
            pieces.remove(place);
        }
        Material::of(pieces.into_iter().chain(new)).0
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |color: Color| -> String {
            self.pieces()
                .filter(|piece| piece.color == color)
                .map(|piece| piece.role.letter())
                .collect()
        };
        f.pad(&format!("{}v{}", side(Color::White), side(Color::Black)))
    }
}

impl fmt::Debug for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
