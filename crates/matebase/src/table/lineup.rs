//! A position as tables see it, and the ending that it belongs to.

use std::fmt;

use crate::Material;
use crate::bitboard::{Squares, bit};
use crate::man::{Color, Piece, Role};

/// Room for six men, and for the ghosts that fill a layout's empty inner slots.
pub(crate) const SLOTS: usize = 8;

/// Men in numbered slots. There is no clock and no en passant right.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lineup {
    pub men: [Option<Piece>; SLOTS],
    pub squares: [u8; SLOTS],
    /// A bit for the slot of each rook that may castle.
    pub castlers: u8,
}

/// All that one table covers: material, and the castling rights that are still held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Ending {
    pub material: Material,
    /// The squares of the rooks that may castle.
    pub castling: u64,
}

impl Lineup {
    /// The slots that hold a man.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (usize, Piece)> + '_ {
        self.men
            .iter()
            .enumerate()
            .filter_map(|(slot, man)| Some((slot, (*man)?)))
    }

    /// Takes a man off the board.
    pub fn remove(&mut self, slot: usize) {
        self.men[slot] = None;
        self.castlers &= !(1 << slot);
    }

    /// A slot for each of `men`, passing over the rooks that may castle. `flip` swaps the colours.
    #[inline]
    pub fn slots_of(&self, men: &[Option<Piece>], flip: bool) -> Option<[u8; SLOTS]> {
        let mut slots = [0; SLOTS];
        let mut taken = self.castlers;
        for (slot, man) in slots.iter_mut().zip(men) {
            let Some(piece) = *man else { continue };
            let wanted = Some(if flip { piece.flipped() } else { piece });
            *slot = (0..SLOTS as u8)
                .find(|&slot| taken >> slot & 1 == 0 && self.men[usize::from(slot)] == wanted)?;
            taken |= 1 << *slot;
        }
        Some(slots)
    }

    /// The pawns of each colour.
    pub fn pawns(&self) -> [u64; 2] {
        let mut pawns = [0; 2];
        for (slot, piece) in self.iter().filter(|(_, piece)| piece.role == Role::Pawn) {
            pawns[piece.color as usize] |= bit(self.squares[slot]);
        }
        pawns
    }

    /// The ending, and whether the colours must be swapped to match it.
    pub fn ending(&self) -> (Ending, bool) {
        let (material, flip) = Material::of(self.men.into_iter().flatten());
        let rooks = Squares(self.castlers.into()).fold(0, |rooks, slot| {
            rooks | bit(self.squares[usize::from(slot)])
        });
        (
            Ending {
                material,
                castling: if flip { rooks.swap_bytes() } else { rooks },
            },
            flip,
        )
    }
}

impl Ending {
    /// The squares of one side's rooks that may castle.
    pub fn castlers(self, color: Color) -> u64 {
        self.castling & 0xff << home_rank(color)
    }
}

/// The first square of a side's back rank.
pub(crate) fn home_rank(color: Color) -> u8 {
    color as u8 * 56
}

impl From<Material> for Ending {
    fn from(material: Material) -> Ending {
        Ending {
            material,
            castling: 0,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            self.material,
            if self.castling == 0 {
                ""
            } else {
                " with castling"
            }
        )
    }
}
