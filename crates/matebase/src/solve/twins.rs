//! Saves nearly half the work where the `ROW` man has a twin in the head.
//!
//! Swapping twins changes nothing, so row `r` of the block with the twin on `t` is also row `t` of the
//! block with the twin on `r`. Only one of the two is solved, and the other gets no scores. So this is
//! only for the writer, who reads no row whose `ROW` man has a lower least image than the twin.

use std::borrow::Cow;

use crate::Role;
use crate::bitboard::{Squares, bit, holds};
use crate::table::layout::{HEAD, ROW, WORD};
use crate::table::{Layout, SLOTS};

/// For each block, the twin's square, unless all rows are solved. By default they are.
#[derive(Default)]
pub(super) struct Twins(Vec<Option<u8>>);

/// For each square of the twin, the rows that are solved.
static SOLVED: [u64; 64] = {
    let mut solved = [0; 64];
    let mut i = 0;
    while i < 64 * 64 {
        solved[i / 64] |= ((least_image(i % 64) >= least_image(i / 64)) as u64) << (i % 64);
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
        // The twins must be the two highest digits of a file's row number. With one king, a third is within the row.
        let alike = &men[if layout.ending.material.is_kingless() {
            WORD
        } else {
            ROW
        }..=HEAD];
        let strongest = men[HEAD + 1].is_some_and(|man| man.role == Role::King);
        if !strongest || layout.parts() > 1 || alike.iter().any(|&man| man != men[HEAD]) {
            return Twins::default();
        }
        let head = |block: usize| {
            let mut squares = [0; SLOTS];
            layout.place_head(block, &mut squares);
            squares
        };
        let heads: Vec<[u8; SLOTS]> = (0..layout.blocks()).map(head).collect();
        // With the kings on the diagonal, symmetry has folded the twin already, and he has fewer blocks.
        let families = heads.chunk_by(|a, b| a[HEAD + 1..] == b[HEAD + 1..]);
        Twins(
            families
                .flat_map(|family| {
                    family
                        .iter()
                        .map(|head| (family.len() == 64).then_some(head[HEAD]))
                })
                .collect(),
        )
    }

    /// The rows of a block that are solved.
    pub fn solved(&self, block: usize) -> u64 {
        self.0
            .get(block)
            .copied()
            .flatten()
            .map_or(!0, |twin| SOLVED[usize::from(twin)])
    }

    /// The block and row at which a row is solved.
    #[inline(always)]
    pub fn place(&self, block: usize, row: u8) -> (usize, u8) {
        match self.0.get(block) {
            Some(&Some(twin)) if !holds(SOLVED[usize::from(twin % 64)], row) => {
                swapped(block, twin, row)
            }
            _ => (block, row),
        }
    }

    /// Adds, to some solved rows of each block, those that they also stand for.
    pub fn unfold<'a>(&self, solved: &'a [u64]) -> Cow<'a, [u64]> {
        let mut all = Cow::Borrowed(solved);
        for (block, twin) in self
            .0
            .iter()
            .enumerate()
            .filter_map(|(block, twin)| Some((block, (*twin)?)))
        {
            let all = all.to_mut();
            for (block, row) in Squares(solved[block]).map(|row| swapped(block, twin, row)) {
                all[block] |= bit(row);
            }
        }
        all
    }
}

#[inline(always)]
fn swapped(block: usize, twin: u8, row: u8) -> (usize, u8) {
    (block - usize::from(twin) + usize::from(row), twin)
}
