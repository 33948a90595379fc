//! Saves nearly half the work where the `ROW` man has a twin in the next slot.
//!
//! Swapping twins changes nothing, so row `r` of the block with the twin on `t` is also row `t` of the
//! block with the twin on `r`. Only one of the two is solved, and the other gets no scores. A table file holds
//! no row whose `ROW` man has a lower least image than the twin; its writer refuses a blank one.

use std::borrow::Cow;

use crate::chess::{BLOCK, Bitboard, ROW, Role, Square, Squares, WORD};
use crate::slice::Layout;

/// For each block, the twin's square, unless all its rows are solved. By default they are.
#[derive(Default)]
pub(super) struct Twins(Vec<Option<Square>>);

/// For each square of the twin, the rows that are solved.
static SOLVED: [Bitboard; 64] = {
    let mut solved = [Bitboard::EMPTY; 64];
    let mut i = 0;
    while i < 64 * 64 {
        solved[i / 64].0 |= ((least_image(i % 64) >= least_image(i / 64)) as u64) << (i % 64);
        i += 1;
    }
    solved
};

const fn least_image(square: usize) -> usize {
    let file = if square % 8 < 4 {
        square % 8
    } else {
        7 - square % 8
    };
    let rank = if square / 8 < 4 {
        square / 8
    } else {
        7 - square / 8
    };
    if rank < file {
        rank * 8 + file
    } else {
        file * 8 + rank
    }
}

impl Twins {
    pub fn new(layout: &Layout) -> Twins {
        let men = layout.men();
        let material = layout.ending.material;
        // The twins must be the two highest digits of a file's row number. With one king, a third is within the row.
        let alike = &men[if material.is_kingless() { WORD } else { ROW }..=BLOCK];
        let strongest = men[BLOCK + 1].is_some_and(|man| man.role == Role::King);
        if !strongest || material.pawns() > 0 || alike.iter().any(|&man| man != men[BLOCK]) {
            return Twins::default();
        }
        let blocks: Vec<Squares> = (0..layout.blocks())
            .map(|block| layout.squares(block))
            .collect();
        let mut twins = Vec::new();
        for same_kings in blocks.chunk_by(|a, b| a[BLOCK + 1..] == b[BLOCK + 1..]) {
            // With the kings on the diagonal, symmetry has folded the twin already, and he has fewer blocks.
            let unfolded = same_kings.len() == 64;
            twins.extend(
                same_kings
                    .iter()
                    .map(|squares| unfolded.then_some(squares[BLOCK])),
            );
        }
        Twins(twins)
    }

    /// The rows of a block that are solved.
    pub fn solved(&self, block: usize) -> Bitboard {
        let twin = self.0.get(block).copied().flatten();
        twin.map_or(Bitboard::ALL, |twin| SOLVED[twin.to_usize()])
    }

    /// The block and row at which a row is solved.
    #[inline(always)]
    pub fn place(&self, block: usize, row: Square) -> (usize, Square) {
        match self.0.get(block) {
            Some(&Some(twin)) if !SOLVED[twin.to_usize()].contains(row) => {
                swapped(block, twin, row)
            }
            _ => (block, row),
        }
    }

    /// Adds, to some solved rows of each block, those that they also stand for.
    pub fn unfold<'a>(&self, solved: &'a [Bitboard]) -> Cow<'a, [Bitboard]> {
        let mut all = Cow::Borrowed(solved);
        for (block, twin) in self.0.iter().enumerate() {
            let Some(twin) = *twin else { continue };
            let all = all.to_mut();
            for row in solved[block] {
                let (block, row) = swapped(block, twin, row);
                all[block] |= row.into();
            }
        }
        all
    }
}

#[inline(always)]
fn swapped(block: usize, twin: Square, row: Square) -> (usize, Square) {
    (block - twin.to_usize() + row.to_usize(), twin)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Material;

    #[test]
    fn with_two_kings_each_row_is_solved_itself_or_with_the_twins_swapped() {
        let layout = Layout::new("KRRvKRB".parse::<Material>().unwrap().into());
        let twins = Twins::new(&layout);
        let men_of = |block: usize, row: Square| {
            let squares = layout.squares(block);
            (
                Bitboard::from(row).with(squares[BLOCK]),
                squares[BLOCK + 1],
                squares[BLOCK + 2],
            )
        };
        let mut solved = 0;
        for block in 0..layout.blocks() {
            solved += twins.solved(block).len();
            for row in Bitboard::ALL {
                let (other_block, other_row) = twins.place(block, row);
                assert!(twins.solved(other_block).contains(other_row));
                assert_eq!(men_of(other_block, other_row), men_of(block, row));
            }
        }
        assert_eq!(100 * solved / (64 * layout.blocks()), 56);
    }
}
