//! The scores of a block that is not in memory, written down as they are found.

use std::sync::Arc;

use fearless_simd::{Level, Simd};

use super::scratch::Scratch;
use crate::chess::{Bitboard, Error, RowBits, Square};
use crate::cpu::dispatch;
use crate::slice::{BlockMut, Score, first_cell};

/// What a journal holds in memory, in words, and so what it writes at once.
pub(crate) const JOURNAL_WORDS: usize = 2048;

/// An entry is its score and row, which words follow, and those words.
pub(crate) struct Journal {
    words: Vec<u64>,
    scratch: Arc<dyn Scratch>,
    /// Where the earlier entries are in the scratch, and how many words they take.
    written: Vec<(u64, usize)>,
}

/// A whole journal, back in memory.
pub(crate) struct Entries(Vec<u64>);

impl Journal {
    pub(super) fn new(scratch: Arc<dyn Scratch>) -> Journal {
        Journal {
            words: Vec::with_capacity(JOURNAL_WORDS),
            scratch,
            written: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, row: Square, score: Score, words: Bitboard, cells: &RowBits) {
        if words.is_empty() {
            return;
        }
        if self.words.len() + 2 + 64 > JOURNAL_WORDS {
            let place = self.scratch.append(bytemuck::cast_slice(&self.words));
            self.written.push((place.start, self.words.len()));
            self.words.clear();
        }
        self.words
            .extend([u64::from(score.0) << 8 | u64::from(row.index()), words.0]);
        self.words
            .extend(words.into_iter().map(|word| cells.word(word).0));
    }

    pub fn read(&self) -> Result<Entries, Error> {
        let mut entries = Vec::with_capacity((self.written.len() + 1) * JOURNAL_WORDS);
        for &(start, len) in &self.written {
            let end = entries.len();
            entries.resize(end + len, 0);
            self.scratch
                .read(start, bytemuck::cast_slice_mut(&mut entries[end..]));
        }
        entries.extend(&self.words);
        self.scratch.check()?;
        Ok(Entries(entries))
    }
}

impl Entries {
    /// Makes a blank block what it would have been without a journal.
    pub fn replay(&self, level: Level, scores: &mut BlockMut) {
        dispatch!(level, simd => replay(simd, &self.0, scores));
    }
}

#[inline(always)]
fn replay<S: Simd>(simd: S, mut entries: &[u64], scores: &mut BlockMut) {
    while let [title, words, rest @ ..] = entries {
        let row = Square(*title as u8);
        let score = Score((*title >> 8) as u16);
        let (bits, rest) = rest.split_at(Bitboard(*words).len());
        for (word, &cells) in Bitboard(*words).into_iter().zip(bits) {
            scores.fill(simd, first_cell(row, word), Bitboard(cells), score);
        }
        entries = rest;
    }
}
