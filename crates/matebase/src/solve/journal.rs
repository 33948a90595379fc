//! The scores of a block that is not in memory, written down as they are found.

use std::sync::Arc;

use fearless_simd::{Level, Simd, mask8x64, prelude::*, u8x64};

use super::scratch::Scratch;
use crate::chess::{Error, RowBits, Square};
use crate::cpu::dispatch;
use crate::slice::{BlockMut, Score, first_cell};

/// What a journal holds in memory, and so the most that it writes at once.
pub(super) const JOURNAL_BYTES: usize = 16 << 10;

/// A score and a row.
const TITLE: usize = 3;
/// The most bytes of an entry: with a mask for the masks, one for each rank, and every byte of the row.
const LONGEST_ENTRY: usize = TITLE + 8 + 64 + size_of::<RowBits>();

/// An entry is a title and the row's cells. Most of their bytes are zero, so only the others follow, after a bit for
/// each that says which. Most bytes of those bits are zero too, and are left out likewise.
pub(crate) struct Journal {
    bytes: Vec<u8>,
    scratch: Arc<dyn Scratch>,
    /// Where the earlier entries are in the scratch, and how many bytes they take.
    written: Vec<(u64, usize)>,
}

/// A whole journal, back in memory, and then enough zeros to load a vector anywhere in it.
pub(crate) struct Entries(Vec<u8>);

impl Journal {
    pub(super) fn new(scratch: Arc<dyn Scratch>) -> Journal {
        Journal {
            bytes: Vec::with_capacity(JOURNAL_BYTES),
            scratch,
            written: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, level: Level, row: Square, score: Score, cells: &RowBits) {
        if self.bytes.len() + LONGEST_ENTRY > JOURNAL_BYTES {
            let place = self.scratch.append(&self.bytes);
            self.written.push((place.start, self.bytes.len()));
            self.bytes.clear();
        }
        self.bytes.extend(score.0.to_le_bytes());
        self.bytes.push(row.index());
        dispatch!(level, simd => pack(simd, cells, &mut self.bytes));
    }

    pub fn read(&self) -> Result<Entries, Error> {
        let mut entries = Vec::with_capacity((self.written.len() + 1) * JOURNAL_BYTES + 64);
        for &(start, len) in &self.written {
            let end = entries.len();
            entries.resize(end + len, 0);
            self.scratch.read(start, &mut entries[end..]);
        }
        entries.extend(&self.bytes);
        entries.extend([0; 64]);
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
fn pack<S: Simd>(simd: S, cells: &RowBits, out: &mut Vec<u8>) {
    let mut masks = [0; 8];
    for (rank, mask) in masks.iter_mut().enumerate() {
        *mask = non_zero(cells.rank(simd, rank).to_bytes());
    }
    let masks: u8x64<S> = u8x64::load_array(simd, bytemuck::cast(masks));
    out.extend(non_zero(masks).to_le_bytes());
    push_non_zero(masks, out);
    for rank in 0..8 {
        push_non_zero(cells.rank(simd, rank).to_bytes(), out);
    }
}

#[inline(always)]
fn non_zero<S: Simd>(bytes: u8x64<S>) -> u64 {
    bytes.simd_ne(0).to_bitmask()
}

#[inline(always)]
fn push_non_zero<S: Simd>(bytes: u8x64<S>, out: &mut Vec<u8>) {
    let len = out.len() + non_zero(bytes).count_ones() as usize;
    out.extend_from_slice(&bytes.compress(bytes.simd_ne(0)).to_array());
    out.truncate(len);
}

#[inline(always)]
fn replay<S: Simd>(simd: S, mut entries: &[u8], scores: &mut BlockMut) {
    while entries.len() > 64
        && let Some((&[low, high, row], rest)) = entries.split_first_chunk()
        && let Some((&mask, rest)) = rest.split_first_chunk()
    {
        entries = rest;
        let score = Score(u16::from_le_bytes([low, high]));
        let masks = take(simd, u64::from_le_bytes(mask), &mut entries);
        let masks: [u64; 8] = bytemuck::cast(masks.to_array());
        let mut cells = RowBits::EMPTY;
        for (rank, mask) in masks.into_iter().enumerate() {
            cells.set_rank(rank, Bytes::from_bytes(take(simd, mask, &mut entries)));
        }
        for word in cells.cells(simd).words() {
            scores.fill(simd, first_cell(Square(row), word), cells.word(word), score);
        }
    }
}

/// Takes a byte for each bit of `mask`, and puts it in that place.
#[inline(always)]
fn take<S: Simd>(simd: S, mask: u64, entries: &mut &[u8]) -> u8x64<S> {
    let bytes = u8x64::from_slice(simd, &entries[..64]);
    *entries = &entries[mask.count_ones() as usize..];
    bytes.expand(mask8x64::from_bitmask(simd, mask))
}
