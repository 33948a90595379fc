//! The scores of a block that is not in memory, written down as they are found.

use std::sync::Arc;

use fearless_simd::{Level, Simd, mask8x16, prelude::*, u8x16, u64x2};

use super::scratch::Scratch;
use crate::chess::legality::Attacks;
use crate::chess::{Bitboard, Cells, Color, Error, OuterMen, RowBits, Square};
use crate::cpu::dispatch;
use crate::slice::{BlockMut, Score, first_cell};

/// What a journal holds in memory, and so the most that it writes at once.
pub(super) const JOURNAL_BYTES: usize = 16 << 10;

/// A score, a row, and a bit for each word that holds a cell.
const TITLE: usize = 2 + 1 + 8;
/// A word's bytes are stored and loaded as a vector, which reaches this far past them.
const SLACK: usize = 16;
/// The most room that an entry needs: each word has a mask, and all its bytes.
const LONGEST_ENTRY: usize = TITLE + 64 * (1 + 8) + SLACK;

/// A block before its first sweep, when all its legal positions have one score.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub men: OuterMen,
    pub turn: Color,
    pub attacks: Attacks,
    /// The rows that are solved, and the words that each has.
    pub rows: Bitboard,
    pub words: Bitboard,
    pub score: Score,
}

/// An entry is a title and the words that hold a cell. Most of a word's bytes are zero, so only the others follow, after
/// a mask that says which.
pub(crate) struct Journal {
    /// The legal positions are not written down, as finding them again is quicker than the disk.
    pub(super) start: Option<Start>,
    bytes: Vec<u8>,
    scratch: Arc<dyn Scratch>,
    /// Where the earlier entries are in the scratch, and how many bytes they take.
    written: Vec<(u64, usize)>,
}

/// A whole journal, back in memory.
pub(crate) struct Entries {
    start: Option<Start>,
    /// The entries, and then `SLACK` zeros.
    bytes: Vec<u8>,
}

impl Journal {
    pub(super) fn new(scratch: Arc<dyn Scratch>) -> Journal {
        Journal {
            start: None,
            bytes: Vec::with_capacity(JOURNAL_BYTES),
            scratch,
            written: Vec::new(),
        }
    }

    /// Gives a score to some cells of a row, which lie in these words.
    pub(super) fn add(
        &mut self,
        level: Level,
        row: Square,
        words: Bitboard,
        cells: &RowBits,
        score: Score,
    ) {
        if self.bytes.len() + LONGEST_ENTRY > JOURNAL_BYTES {
            let place = self.scratch.append(&self.bytes);
            self.written.push((place.start, self.bytes.len()));
            self.bytes.clear();
        }
        let mut entry = [0; LONGEST_ENTRY];
        entry[..2].copy_from_slice(&score.0.to_le_bytes());
        entry[2] = row.index();
        entry[3..TITLE].copy_from_slice(&words.0.to_le_bytes());
        let len = dispatch!(level, simd => pack(simd, words, cells, &mut entry[TITLE..]));
        self.bytes.extend_from_slice(&entry[..TITLE + len]);
    }

    pub fn read(&self) -> Result<Entries, Error> {
        let mut bytes = Vec::with_capacity((self.written.len() + 1) * JOURNAL_BYTES + SLACK);
        for &(start, len) in &self.written {
            let end = bytes.len();
            bytes.resize(end + len, 0);
            self.scratch.read(start, &mut bytes[end..]);
        }
        bytes.extend(&self.bytes);
        bytes.extend([0; SLACK]);
        self.scratch.check()?;
        Ok(Entries {
            start: self.start,
            bytes,
        })
    }
}

impl Entries {
    /// Makes a blank block what it would have been without a journal.
    pub fn replay(&self, level: Level, scores: &mut BlockMut) {
        dispatch!(level, simd => {
            if let Some(start) = &self.start {
                start.replay(simd, scores);
            }
            replay(simd, &self.bytes, scores);
        });
    }
}

impl Start {
    /// Gives the legal cells of a row their first score. Whatever the row held is lost.
    #[inline(always)]
    pub fn begin_row<S: Simd>(&self, simd: S, row: Square, legal: Cells<S>, scores: &mut BlockMut) {
        let legal = legal.bits();
        for word in self.words {
            scores.begin(simd, first_cell(row, word), legal.word(word), self.score);
        }
    }

    #[inline(always)]
    fn replay<S: Simd>(&self, simd: S, scores: &mut BlockMut) {
        for row in self.rows {
            let legal = self.men.at_row(row).legal(simd, self.turn, self.attacks);
            self.begin_row(simd, row, legal, scores);
        }
    }
}

/// Gives the number of bytes that the words take in `out`.
#[inline(always)]
fn pack<S: Simd>(simd: S, words: Bitboard, cells: &RowBits, out: &mut [u8]) -> usize {
    let mut len = 0;
    for word in words {
        let bytes = u64x2::load_array(simd, [cells.word(word).0, 0]).to_bytes();
        let mask = bytes.simd_ne(0);
        out[len] = mask.to_bitmask() as u8;
        bytes
            .compress(mask)
            .store_slice(&mut out[len + 1..][..SLACK]);
        len += 1 + mask.to_bitmask().count_ones() as usize;
    }
    len
}

#[inline(always)]
fn replay<S: Simd>(simd: S, mut entries: &[u8], scores: &mut BlockMut) {
    while entries.len() > SLACK
        && let Some((&[low, high, row, words @ ..], rest)) = entries.split_first_chunk::<TITLE>()
    {
        entries = rest;
        let score = Score(u16::from_le_bytes([low, high]));
        for word in Bitboard(u64::from_le_bytes(words)) {
            let mask = entries[0];
            let bytes = u8x16::from_slice(simd, &entries[1..][..SLACK]);
            let cells = u64x2::from_bytes(bytes.expand(mask8x16::from_bitmask(simd, mask.into())));
            scores.fill(
                simd,
                first_cell(Square(row), word),
                Bitboard(cells[0]),
                score,
            );
            entries = &entries[1 + mask.count_ones() as usize..];
        }
    }
}
