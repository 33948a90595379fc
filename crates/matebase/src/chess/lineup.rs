//! The men as the solver sees them.

use super::bitboard::Bitboard;
use super::man::{ByColor, Color, Man, Piece, Role};
use super::material::Material;
use super::piece_list::PieceList;
use super::square::Square;

/// The slot of the man whose square picks a bit of a word.
pub(crate) const BIT: usize = 0;
/// The slot of the man whose square picks a word of a row. He and the `BIT` man are the *inner* men.
pub(crate) const WORD: usize = 1;
/// The slot of the man whose square picks a row of a block.
pub(crate) const ROW: usize = 2;
/// The first slot of the men whose squares pick the block.
pub(crate) const BLOCK: usize = 3;

/// Kings and pieces in slots, and any number of pawns. There is no clock and no en passant right.
///
/// A pawn on its last rank is about to be promoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lineup {
    pub pieces: PieceList,
    pub pawns: ByColor<Bitboard>,
    /// A bit for the slot of each rook that may castle.
    pub castlers: u8,
}

impl Lineup {
    pub const EMPTY: Lineup = Lineup {
        pieces: PieceList::EMPTY,
        pawns: ByColor::new(Bitboard::EMPTY, Bitboard::EMPTY),
        castlers: 0,
    };

    /// The lineup of some men. `castling` has the squares of the rooks that may castle.
    pub fn of(men: impl Iterator<Item = Man>, castling: Bitboard) -> Lineup {
        let mut lineup = Lineup::EMPTY;
        let mut slot = 0;
        for Man { piece, square } in men {
            if piece.role == Role::Pawn {
                lineup.pawns[piece.color] |= square.into();
            } else {
                lineup.pieces.put(slot, piece, square);
                lineup.castlers |= u8::from(castling.contains(square)) << slot;
                slot += 1;
            }
        }
        lineup
    }

    /// The lineup of a list's men, with all but the pawns in the same slots.
    #[inline(always)]
    pub fn from_list(list: &PieceList) -> Lineup {
        let mut lineup = Lineup {
            pieces: *list,
            ..Lineup::EMPTY
        };
        for (slot, pawn) in list.iter().filter(|(_, man)| man.role == Role::Pawn) {
            lineup.pieces.men[slot] = None;
            lineup.pawns[pawn.color] |= list.squares[slot].into();
        }
        lineup
    }

    /// The list of these men, with the pawns in the empty slots from `first` on.
    pub fn to_list(self, first: usize) -> PieceList {
        let mut list = self.pieces;
        let empty = (first..list.men.len()).filter(|&slot| self.pieces.men[slot].is_none());
        for (slot, pawn) in empty.zip(self.each_pawn()) {
            list.put(slot, pawn.piece, pawn.square);
        }
        list
    }

    #[inline(always)]
    pub fn all_pawns(&self) -> Bitboard {
        self.pawns[Color::White] | self.pawns[Color::Black]
    }

    /// The squares of the rooks that may castle.
    pub fn castling(&self) -> Bitboard {
        let castlers = self
            .pieces
            .iter()
            .filter(|(slot, _)| self.castlers >> slot & 1 == 1);
        castlers
            .map(|(slot, _)| self.pieces.squares[slot])
            .collect()
    }

    /// The material, and whether the colours must be swapped to match it.
    pub fn material(&self) -> (Material, bool) {
        let pawns = self.each_pawn().map(|pawn| pawn.piece);
        Material::of(self.pieces.men.into_iter().flatten().chain(pawns))
    }

    pub fn without_piece(mut self, slot: usize) -> Lineup {
        self.pieces.men[slot] = None;
        self.castlers &= !(1 << slot);
        self
    }

    pub fn without_pawn(mut self, square: Square) -> Lineup {
        self.pawns = self.pawns.map(|pawns| pawns.without(square));
        self
    }

    /// The lineup with the pawn on its last rank made a `role`, in the first empty slot from `first` on.
    pub fn promoted(self, role: Role, first: usize) -> Lineup {
        let pawn = self
            .each_pawn()
            .find(|pawn| Bitboard::BACK_RANKS.contains(pawn.square));
        let slot = (first..self.pieces.men.len()).find(|&slot| self.pieces.men[slot].is_none());
        let (pawn, slot) = pawn
            .zip(slot)
            .expect("a pawn is to be promoted, and a slot is left for it");
        let mut promoted = self.without_pawn(pawn.square);
        promoted
            .pieces
            .put(slot, Piece::new(pawn.color(), role), pawn.square);
        promoted
    }

    fn each_pawn(&self) -> impl Iterator<Item = Man> + use<> {
        let of_side = |(color, pawns): (Color, Bitboard)| {
            pawns
                .into_iter()
                .map(move |square| Man::new(color, Role::Pawn, square))
        };
        self.pawns.into_pairs().flat_map(of_side)
    }
}
