//! Where the scores go as they are found.

use std::sync::Arc;

use fearless_simd::Simd;

use super::journal::{Journal, Start};
use super::scratch::Scratch;
use crate::chess::{Bitboard, Cells, Error, RowBits, Square};
use crate::slice::{BlockMut, Layout, Score, Scores, Spares, first_cell};

/// The scores of one side to move.
pub(crate) enum Output {
    Scores(Scores),
    /// The scores do not fit in memory, so each block has a journal.
    Journals(Vec<Journal>),
    /// Nobody will read the scores. Writing them down is a good part of the solver's time.
    Unwanted {
        blocks: usize,
    },
}

pub(super) enum BlockOutput<'a> {
    Scores(BlockMut<'a>),
    Journal(&'a mut Journal),
    Unwanted,
}

impl Output {
    pub(super) fn new(
        layout: &Layout,
        wanted: bool,
        scratch: Option<&Arc<dyn Scratch>>,
        spares: &Spares,
    ) -> Result<Output, Error> {
        let blocks = layout.blocks();
        Ok(match scratch {
            _ if !wanted => Output::Unwanted { blocks },
            Some(scratch) => {
                Output::Journals((0..blocks).map(|_| Journal::new(scratch.clone())).collect())
            }
            None => Output::Scores(
                spares
                    .take(layout)
                    .map_or_else(|| Scores::new(layout), Ok)?,
            ),
        })
    }

    pub(super) fn blocks_mut(&mut self) -> Vec<BlockOutput<'_>> {
        match self {
            Output::Scores(scores) => scores.blocks_mut().map(BlockOutput::Scores).collect(),
            Output::Journals(journals) => journals.iter_mut().map(BlockOutput::Journal).collect(),
            Output::Unwanted { blocks } => (0..*blocks).map(|_| BlockOutput::Unwanted).collect(),
        }
    }

    pub(super) fn into_scores(self) -> Option<Scores> {
        match self {
            Output::Scores(scores) => Some(scores),
            _ => None,
        }
    }
}

impl BlockOutput<'_> {
    /// Hears what the block starts with, before its rows begin.
    pub fn start(&mut self, start: &Start) {
        if let BlockOutput::Journal(journal) = self {
            journal.start = Some(*start);
        }
    }

    /// Gives the legal cells of a row their first score, of one byte. Whatever the row held is lost.
    #[inline(always)]
    pub fn begin<S: Simd>(&mut self, simd: S, start: &Start, row: Square, legal: Cells<S>) {
        if let BlockOutput::Scores(scores) = self {
            start.begin_row(simd, row, legal, scores);
        }
    }

    /// Gives `score` to some cells of a row, which still have their first score.
    #[inline(always)]
    pub fn record<S: Simd>(&mut self, simd: S, row: Square, cells: Cells<S>, score: Score) {
        self.record_words(simd, row, cells.words(), &cells.bits(), score);
    }

    #[inline(always)]
    fn record_words<S: Simd>(
        &mut self,
        simd: S,
        row: Square,
        words: Bitboard,
        cells: &RowBits,
        score: Score,
    ) {
        match self {
            BlockOutput::Scores(scores) => {
                for word in words {
                    scores.fill(simd, first_cell(row, word), cells.word(word), score);
                }
            }
            BlockOutput::Journal(journal) if words.any() => {
                journal.add(simd.level(), row, words, cells, score)
            }
            _ => {}
        }
    }
}

/// Gives cells one score, each row only when the next has come: by then its scores are in the cache.
pub(super) struct Recorder<'a> {
    pub output: BlockOutput<'a>,
    score: Score,
    row: Square,
    words: Bitboard,
    cells: RowBits,
}

impl<'a> Recorder<'a> {
    #[inline(always)]
    pub fn new(output: BlockOutput<'a>, score: Score) -> Recorder<'a> {
        Recorder {
            output,
            score,
            row: Square::A1,
            words: Bitboard::EMPTY,
            cells: RowBits::EMPTY,
        }
    }

    #[inline(always)]
    pub fn record<S: Simd>(&mut self, simd: S, row: Square, cells: &RowBits) {
        if matches!(self.output, BlockOutput::Unwanted) {
            return;
        }
        self.flush(simd);
        (self.row, self.words) = (row, self.cells.copy(simd, cells));
        if let BlockOutput::Scores(scores) = &self.output {
            for word in self.words {
                scores.prefetch(simd, first_cell(row, word));
            }
        }
    }

    #[inline(always)]
    pub fn flush<S: Simd>(&mut self, simd: S) {
        let words = std::mem::replace(&mut self.words, Bitboard::EMPTY);
        (self.output).record_words(simd, self.row, words, &self.cells, self.score);
    }
}
