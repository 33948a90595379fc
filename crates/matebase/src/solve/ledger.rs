//! Where the scores go as they are found.

use std::sync::Arc;

use fearless_simd::Simd;
use rayon::iter::Either;

use super::cells::Cells;
use crate::Error;
use crate::bitboard::Squares;
use crate::table::{BlockMut, Layout, Score, Scores, Spool};

/// What a journal holds in memory, in words, and so what it writes at once.
pub(crate) const JOURNAL_WORDS: usize = 2048;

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
        let Some(spool) = spool else { return Scores::new(layout).map(Ledger::Scores) };
        let journal = |_| Journal {
            words: Vec::with_capacity(JOURNAL_WORDS),
            spool: spool.clone(),
            written: Vec::new(),
        };
        Ok(Ledger::Journals((0..layout.blocks()).map(journal).collect()))
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = LedgerBlock<'_>> {
        match self {
            Ledger::Scores(scores) => Either::Left(scores.blocks_mut().map(LedgerBlock::Scores)),
            Ledger::Journals(journals) => Either::Right(journals.iter_mut().map(LedgerBlock::Journal)),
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

/// All that was recorded in one block. An entry is its row and score, which words follow, and those words.
pub(super) struct Journal {
    words: Vec<u64>,
    spool: Arc<Spool>,
    /// Where the earlier entries are in the spool, and how many words they take.
    written: Vec<(u64, usize)>,
}

impl Journal {
    fn add(&mut self, row: u8, score: Score, words: u64, bits: &[u64; 64]) {
        if words == 0 {
            return;
        }
        if self.words.len() + 2 + 64 > JOURNAL_WORDS {
            self.written.push((self.spool.append(bytemuck::cast_slice(&self.words)).start, self.words.len()));
            self.words.clear();
        }
        self.words.extend([u64::from(score.0) << 8 | u64::from(row), words]);
        self.words.extend(Squares(words).map(|word| bits[usize::from(word)]));
    }

    /// Makes an empty block what it would have been without the journal.
    #[inline(always)]
    pub fn replay<S: Simd>(&self, simd: S, scores: &mut BlockMut) -> Result<(), Error> {
        let mut earlier = [0; JOURNAL_WORDS];
        for &(start, len) in &self.written {
            self.spool.read(start, bytemuck::cast_slice_mut(&mut earlier[..len]));
            replay(simd, &earlier[..len], scores);
        }
        replay(simd, &self.words, scores);
        self.spool.check()
    }
}

#[inline(always)]
fn replay<S: Simd>(simd: S, mut entries: &[u64], scores: &mut BlockMut) {
    while let [title, words, rest @ ..] = entries {
        let (bits, rest) = rest.split_at(words.count_ones() as usize);
        for (word, &cells) in Squares(*words).zip(bits) {
            scores.fill(simd, first_cell(*title as u8, word), cells, Score((*title >> 8) as u16));
        }
        entries = rest;
    }
}
