//! Where each position has its place in a file.
//!
//! A row holds every placement of the two kings, as values change least from one king step to the
//! next. The other men's squares are the digits of the row's number. Of rows that are each other's
//! image, by symmetry or by swapping like men, only the one with the least number is stored.

use std::cmp::Reverse;

use crate::Material;
use crate::bitboard::{FIRST_RANK, LAST_RANK, bit};
use crate::man::{Color, Piece, Role};
use crate::table::layout::{BIT, ROW, WORD};
use crate::table::{Lineup, SLOTS, Symmetry};

pub(crate) struct Index {
    /// `BIT` and `WORD`, then the digits of the row's number from the lowest.
    men: [Option<Piece>; SLOTS],
    count: usize,
    symmetries: usize,
}

/// Where the positions with one placement of the outer men are.
pub(crate) struct Place {
    pub row: u64,
    /// The lineup's slots of the men that pick the word and the bit.
    pub inner: [usize; 2],
    /// From the lineup's squares to the row's.
    pub symmetry: Symmetry,
}

impl Place {
    #[inline]
    pub fn cell(&self, squares: &[u8; SLOTS]) -> [usize; 2] {
        self.inner.map(|slot| self.symmetry.image(squares[slot]).into())
    }
}

impl Index {
    /// For three men or more.
    pub fn new(material: Material) -> Index {
        // Black's king comes first; then White's, or else the strongest man.
        let mut pieces: Vec<Piece> = material.pieces().collect();
        pieces.sort_by_key(|piece| (piece.role, Reverse(piece.color)));
        pieces[ROW..].sort_by_key(|piece| (piece.role == Role::Pawn, Reverse((piece.role, piece.color))));
        let men = std::array::from_fn(|slot| pieces.get(slot).copied());
        Index { men, count: pieces.len(), symmetries: if material.pawns() == 0 { 8 } else { 2 } }
    }

    /// The number of rows, stored or not. White is to move in the first half.
    pub fn rows(&self) -> u64 {
        2 << self.row_bits()
    }

    /// The lineup must be of this material, with `flip` as [`Lineup::ending`] gives it.
    #[inline]
    pub fn place(&self, lineup: &Lineup, flip: bool, turn: Color) -> Place {
        let slots = lineup
            .slots_of(&self.men[..self.count], flip)
            .expect("the material is the same")
            .map(usize::from);
        let (row, symmetry) =
            self.least(slots.map(|slot| lineup.squares[slot]), Symmetry::mirror(false, flip));
        let black_to_move = (turn == Color::Black) != flip;
        Place {
            row: u64::from(black_to_move) << self.row_bits() | row,
            inner: [slots[WORD], slots[BIT]],
            symmetry,
        }
    }

    /// The men of a row, with the outer ones on their squares, and the side to move.
    pub fn lineup(&self, row: u64) -> (Lineup, Color) {
        let mut lineup = Lineup { men: self.men, ..Lineup::default() };
        for slot in ROW..self.count {
            lineup.squares[slot] = (row >> (6 * (slot - ROW)) & 63) as u8;
        }
        (lineup, if row >> self.row_bits() == 0 { Color::White } else { Color::Black })
    }

    pub fn is_stored(&self, row: u64) -> bool {
        let (lineup, _) = self.lineup(row);
        let mut occupied = 0;
        for (slot, man) in lineup.iter().skip(ROW) {
            let barred = if man.role == Role::Pawn { occupied | FIRST_RANK | LAST_RANK } else { occupied };
            if barred & bit(lineup.squares[slot]) != 0 {
                return false;
            }
            occupied |= bit(lineup.squares[slot]);
        }
        self.least(lineup.squares, Symmetry::IDENTITY).0 == row % (1 << self.row_bits())
    }

    fn row_bits(&self) -> usize {
        6 * (self.count - ROW)
    }

    /// The least number among the images of `squares`, seen in `mirror`, and the symmetry that gives it.
    #[inline]
    fn least(&self, squares: [u8; SLOTS], mirror: Symmetry) -> (u64, Symmetry) {
        let mut least = (u64::MAX, mirror);
        for symmetry in Symmetry::all().take(self.symmetries).map(|symmetry| symmetry.after_mirror(mirror)) {
            let mut digits = squares;
            for slot in ROW..self.count {
                digits[slot] = symmetry.image(squares[slot]);
                // Of like men, the one on the lower square takes the higher digit.
                for upper in
                    (ROW + 1..=slot).rev().take_while(|&upper| self.men[upper] == self.men[upper - 1])
                {
                    (digits[upper - 1], digits[upper]) =
                        (digits[upper - 1].max(digits[upper]), digits[upper - 1].min(digits[upper]));
                }
            }
            let number =
                digits[ROW..self.count].iter().rfold(0, |number, &digit| number << 6 | u64::from(digit));
            if number < least.0 {
                least = (number, symmetry);
            }
        }
        least
    }
}
