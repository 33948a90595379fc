//! The rows of a solved subgame, packed so that any cell can still be read at once.
//!
//! Neighbouring words of a row mostly differ only in cells that are no positions. A *run* of such words is stored as
//! one, so a row takes under a third of its bytes, and a reader must know for himself which cells are legal.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Simd;

use crate::chess::{Bitboard, Cells, Error, RowBits, Square};
use crate::cpu::Cpu;
use crate::slice::Buffer;

/// A row may read so many words past its start, whatever its length.
const PADDING: usize = 1 + 64;

/// One packed row. A set bit means that the claim is proved. So a row that is missing, or zero, proves nothing.
#[derive(Clone, Copy)]
pub(super) struct PackedRow<'a> {
    /// The words at which a run starts, but for the first.
    breaks: u64,
    runs: &'a [u64; 64],
}

impl PackedRow<'_> {
    pub const NONE: PackedRow<'static> = PackedRow {
        breaks: 0,
        runs: &RowBits::EMPTY.0,
    };
    pub const ALL: PackedRow<'static> = PackedRow {
        breaks: 0,
        runs: &RowBits::FULL.0,
    };

    /// The opponent's king's squares, with the prover's on `square`.
    #[inline(always)]
    pub fn word(self, square: Square) -> Bitboard {
        let run = (self.breaks << (63 - square.to_usize())).count_ones();
        Bitboard(self.runs[run as usize % 64])
    }

    /// The prover's king's squares, with the opponent's on `square`.
    #[inline(always)]
    pub fn column(self, square: Square) -> Bitboard {
        let (mut column, mut starts, mut before) = (0, self.breaks | 1, 0);
        for run in &self.runs[..starts.count_ones() as usize] {
            let from_here = starts | starts.wrapping_neg();
            let flips = ((run ^ before) >> square.to_usize() & 1).wrapping_neg();
            column ^= from_here & flips;
            (starts, before) = (starts & (starts - 1), *run);
        }
        Bitboard(column)
    }

    /// Whether all its positions are proved, or all unproved. Many rows are so, and then an exit needs no more work.
    #[inline(always)]
    pub fn is_all(self, proved: bool) -> bool {
        self.breaks == 0 && self.runs[0] == if proved { !0 } else { 0 }
    }

    #[inline(always)]
    pub fn unpack(self) -> RowBits {
        let mut row = RowBits::EMPTY;
        let mut run = 0;
        for (square, word) in row.0.iter_mut().enumerate() {
            run += (self.breaks >> square & 1) as usize;
            *word = self.runs[run % 64];
        }
        row
    }
}

/// Packs the rows of one subgame, in order.
#[derive(Default)]
pub(super) struct Packer {
    /// Where each row starts in `words`.
    starts: Vec<u32>,
    words: Vec<u64>,
}

impl Packer {
    /// Adds a row. A cell that is in neither set is no position.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, proved: Cells<S>, unproved: Cells<S>) {
        self.starts.push(self.words.len() as u32);
        if proved.is_empty() || unproved.is_empty() {
            return self
                .words
                .extend([0, if proved.is_empty() { 0 } else { !0 }]);
        }
        let (proved, unproved) = (proved.bits(), unproved.bits());
        let mut row = [0; PADDING];
        let (mut ones, mut zeros, mut run, mut breaks) = (0, 0, 0, 0);
        for square in 0..64 {
            let (one, zero) = (proved.0[square], unproved.0[square]);
            let is_break = (one & zeros | zero & ones) != 0;
            ones = std::hint::select_unpredictable(is_break, one, ones | one);
            zeros = std::hint::select_unpredictable(is_break, zero, zeros | zero);
            breaks |= u64::from(is_break) << square;
            run += usize::from(is_break);
            row[1 + run % 64] = ones;
        }
        row[0] = breaks;
        self.words.extend_from_slice(&row[..run + 2]);
    }

    /// Adds so many rows that prove nothing.
    pub fn push_unproved(&mut self, rows: usize) {
        self.starts
            .resize(self.starts.len() + rows, self.words.len() as u32);
        self.words.extend([0, 0]);
    }

    pub fn append(&mut self, later: Packer) {
        let before = self.words.len() as u32;
        self.starts
            .extend(later.starts.iter().map(|start| start + before));
        self.words.extend(later.words);
    }

    /// Moves the rows to the end of a slab that is being filled: first where each starts, and then the rows.
    pub fn move_into(&mut self, slab: &mut Vec<u64>) {
        let directory = self.starts.len().div_ceil(2) as u64;
        let entry = |start: Option<&u32>| start.map_or(0, |&start| u64::from(start) + directory);
        slab.extend(
            self.starts
                .chunks(2)
                .map(|pair| entry(pair.first()) | entry(pair.get(1)) << 32),
        );
        slab.append(&mut self.words);
        self.starts.clear();
    }
}

/// Whether some words have a start for each of so many rows, and reach as far.
pub(super) fn holds_rows(words: &[u64], rows: usize) -> bool {
    let is_within = |pair: &u64| {
        [*pair as u32, (pair >> 32) as u32]
            .iter()
            .all(|&start| (start as usize) < words.len())
    };
    words
        .get(..rows.div_ceil(2))
        .is_some_and(|starts| starts.iter().all(is_within))
}

/// The pages that some subgames share. The allocator would not give millions of small blocks back to the system.
pub(super) struct Slab(Buffer<u64>);

impl Slab {
    const SMALL: usize = 1 << 12;
    /// The words of a huge page, which the system clears for the thread that first touches it.
    const PAGE: usize = 1 << 18;

    pub fn new(cpu: Cpu, words: &[u64]) -> Result<Arc<Slab>, Error> {
        Slab::filled(words.len(), |room| {
            let pages = room.chunks_mut(Slab::PAGE).zip(words.chunks(Slab::PAGE));
            cpu.for_each(pages.collect(), |(room, words)| room.copy_from_slice(words));
        })
    }

    pub fn filled(len: usize, fill: impl FnOnce(&mut [u64])) -> Result<Arc<Slab>, Error> {
        let mut pages = match len < Slab::SMALL {
            true => Buffer::zeroed(len + PADDING)?,
            false => Buffer::mapped(len + PADDING)?,
        };
        fill(&mut pages[..len]);
        Ok(Arc::new(Slab(pages)))
    }

    pub fn bytes(&self) -> u64 {
        Buffer::<u64>::bytes(self.0.len())
    }

    pub fn words(&self, place: Range<usize>) -> &[u64] {
        &self.0[place]
    }

    /// The rows of the subgame whose words begin at `start`.
    pub fn rows(&self, start: usize) -> PackedRows<'_> {
        PackedRows(&self.0[start..])
    }
}

#[derive(Clone, Copy)]
pub(super) struct PackedRows<'a>(&'a [u64]);

impl<'a> PackedRows<'a> {
    #[inline(always)]
    pub fn get(self, row: usize) -> PackedRow<'a> {
        let start = (self.0[row / 2] >> (32 * (row % 2))) as u32 as usize;
        match self.0[start + 1..].first_chunk() {
            Some(runs) => PackedRow {
                breaks: self.0[start],
                runs,
            },
            None => PackedRow::NONE,
        }
    }
}
