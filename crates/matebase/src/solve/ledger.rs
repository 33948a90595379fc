//! Where the scores go as they are found.

use std::sync::Arc;

use fearless_simd::Simd;
use rayon::iter::Either;

use super::cells::Cells;
use super::journal::Journal;
use crate::Error;
use crate::bitboard::Squares;
use crate::table::{BlockMut, Layout, Score, Scores, Spool};

/// One side to move of one part.
pub(super) enum Ledger {
    Scores(Scores),
    /// For a part whose scores do not fit in memory: a journal for each block.
    Journals(Vec<Journal>),
}

pub(super) enum LedgerBlock<'a> {
    Scores(BlockMut<'a>),
    Journal(&'a mut Journal),
}

impl Ledger {
    pub fn new(layout: &Layout, spool: Option<&Arc<Spool>>) -> Result<Ledger, Error> {
        let Some(spool) = spool else {
            return Scores::new(layout).map(Ledger::Scores);
        };
        Ok(Ledger::Journals(
            (0..layout.blocks())
                .map(|_| Journal::new(spool.clone()))
                .collect(),
        ))
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = LedgerBlock<'_>> {
        match self {
            Ledger::Scores(scores) => Either::Left(scores.blocks_mut().map(LedgerBlock::Scores)),
            Ledger::Journals(journals) => {
                Either::Right(journals.iter_mut().map(LedgerBlock::Journal))
            }
        }
    }
}

impl LedgerBlock<'_> {
    /// Gives `score` to some cells of a row, none of which is won or lost yet.
    #[inline(always)]
    pub fn record<S: Simd>(&mut self, simd: S, row: u8, cells: Cells<S>, score: Score) {
        let (words, bits) = (cells.words(), cells.row().0);
        match self {
            LedgerBlock::Scores(scores) => {
                for word in Squares(words) {
                    scores.fill(simd, first_cell(row, word), bits[usize::from(word)], score);
                }
            }
            LedgerBlock::Journal(journal) => journal.add(row, score, words, &bits),
        }
    }
}

/// The index within its block of the first cell of a word.
#[inline(always)]
pub(super) fn first_cell(row: u8, word: u8) -> usize {
    usize::from(row) << 12 | usize::from(word) << 6
}
