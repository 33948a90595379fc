//! Saves nearly half the work where the `ROW` man has a twin in the next slot.
//!
//! Swapping twins changes nothing, so row `r` of the block with the twin on `t` is also row `t` of the block with the
//! twin on `r`. Only the one with the `ROW` man on the higher square is solved.

use std::borrow::Cow;
use std::ops::Range;

use crate::chess::bitboard::transpose_bits;
use crate::chess::{BLOCK, Bitboard, ROW, Square};
use crate::slice::{Layout, Scores};

/// For each block, the twin's square, unless all its rows are solved. By default they are.
#[derive(Default)]
pub(crate) struct Twins(Vec<Option<Square>>);

impl Twins {
    pub fn new(layout: &Layout) -> Twins {
        if !layout.has_four_pieces_alone() || layout.men()[ROW] != layout.men()[BLOCK] {
            return Twins::default();
        }
        let twins = layout.stacks().into_iter().flat_map(|stack| {
            // With the kings on the diagonal, symmetry has folded the twin already, and he has fewer blocks.
            let is_unfolded = stack.len() == 64;
            stack.map(move |block| is_unfolded.then(|| layout.squares(block)[BLOCK]))
        });
        Twins(twins.collect())
    }

    /// Gives the rows that were not solved their scores. The blocks must be whole stacks.
    pub fn fill_in(&self, scores: &mut Scores, blocks: Range<usize>) {
        for block in blocks {
            for row in !self.solved(block) {
                scores.copy_row(self.place(block, row), (block, row));
            }
        }
    }

    /// The rows of a block that are solved.
    pub(super) fn solved(&self, block: usize) -> Bitboard {
        let twin = self.0.get(block).copied().flatten();
        !Bitboard::ALL.before(twin.unwrap_or(Square::A1))
    }

    /// The block and row at which a row is solved.
    #[inline(always)]
    pub(super) fn place(&self, block: usize, row: Square) -> (usize, Square) {
        match self.0.get(block) {
            Some(&Some(twin)) if row < twin => (block - twin.to_usize() + row.to_usize(), twin),
            _ => (block, row),
        }
    }

    /// Adds, to some solved rows of each block, the rows that they also stand for.
    pub(super) fn unfold<'a>(&self, solved: &'a [Bitboard]) -> Cow<'a, [Bitboard]> {
        let mut all = Cow::Borrowed(solved);
        for first in (0..self.0.len()).filter(|&block| self.0[block] == Some(Square::A1)) {
            let swapped = transpose_bits(std::array::from_fn(|twin| solved[first + twin].0));
            for (rows, more) in all.to_mut()[first..].iter_mut().zip(swapped) {
                *rows |= Bitboard(more);
            }
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Material;

    #[test]
    fn with_two_kings_each_row_is_solved_itself_or_with_the_twins_swapped() {
        let layout = Layout::quickest("KRBvKNN".parse::<Material>().unwrap().into());
        let twins = Twins::new(&layout);
        let men_of = |block: usize, row: Square| {
            let squares = layout.squares(block);
            (
                Bitboard::from(row).with(squares[BLOCK]),
                squares[BLOCK + 1],
                squares[BLOCK + 2],
            )
        };
        let solved = Vec::from_iter((0..layout.blocks()).map(|block| twins.solved(block)));
        for block in 0..layout.blocks() {
            for row in Bitboard::ALL {
                let (other_block, other_row) = twins.place(block, row);
                assert!(solved[other_block].contains(other_row));
                assert_eq!(men_of(other_block, other_row), men_of(block, row));
            }
        }
        assert!(
            twins
                .unfold(&solved)
                .iter()
                .all(|&rows| rows == Bitboard::ALL)
        );
        let rows: usize = solved.iter().map(|rows| rows.len()).sum();
        assert_eq!(100 * rows / (64 * layout.blocks()), 52);
    }
}
