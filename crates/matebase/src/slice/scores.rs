//! The scores of one slice with one side to move.

use fearless_simd::{Simd, mask8x64, prelude::*, u8x64};

use super::buffer::Buffer;
use super::layout::{Layout, first_cell};
use super::score::{Line, Score, lower_line};
use crate::chess::{Bitboard, Error, Square, Symmetry};
use crate::cpu::prefetch;

/// A byte a cell. Only a block with a very deep mate in it gets a second.
pub(crate) struct Scores {
    low: Buffer<u8>,
    high: Vec<Vec<u8>>,
    block_len: usize,
    /// The place of each block, if only some blocks are here. One that is not here has no place in range.
    places: Vec<u32>,
}

pub(crate) struct Block<'a> {
    low: &'a [u8],
    high: &'a [u8],
}

pub(crate) struct BlockMut<'a> {
    low: &'a mut [u8],
    high: &'a mut Vec<u8>,
}

impl Scores {
    /// Scores with every cell illegal.
    pub fn new(layout: &Layout) -> Result<Scores, Error> {
        Scores::zeroed(layout, layout.blocks(), Vec::new())
    }

    /// Scores with room for these blocks only, in this order.
    pub fn of_blocks(layout: &Layout, blocks: &[usize]) -> Result<Scores, Error> {
        let mut places = vec![u32::MAX; blocks.iter().max().map_or(0, |last| last + 1)];
        for (place, &block) in (0..).zip(blocks) {
            places[block] = place;
        }
        Scores::zeroed(layout, blocks.len(), places)
    }

    fn zeroed(layout: &Layout, blocks: usize, places: Vec<u32>) -> Result<Scores, Error> {
        let block_len = layout.cells_per_block();
        Ok(Scores {
            low: Buffer::zeroed(blocks * block_len)?,
            high: vec![Vec::new(); blocks],
            block_len,
            places,
        })
    }

    /// Whether there is a cell for each of the layout's, and no other.
    pub fn fits(&self, layout: &Layout) -> bool {
        self.places.is_empty()
            && (self.high.len(), self.block_len) == (layout.blocks(), layout.cells_per_block())
    }

    /// Frees the second bytes. The first ones stay as they are, and mean nothing.
    pub fn forget(&mut self) {
        self.high.fill_with(Vec::new);
    }

    pub fn try_clone(&self) -> Result<Scores, Error> {
        let mut low = Buffer::zeroed(self.low.len())?;
        low.copy_from_slice(&self.low);
        Ok(Scores {
            low,
            high: self.high.clone(),
            block_len: self.block_len,
            places: self.places.clone(),
        })
    }

    pub fn bytes(&self) -> u64 {
        (self.low.len() + self.high.iter().map(Vec::len).sum::<usize>()) as u64
    }

    /// Whether any cell holds a DTM that the fifty-move rule could spoil even from clock 0.
    pub fn is_deep(&self) -> bool {
        is_deep(&self.low, &[]) || self.high.iter().any(|high| is_deep(&[], high))
    }

    /// Takes over each DTM of `mates` that is not deep. The two must have the same blocks.
    pub fn copy_shallow(&mut self, mates: &Scores) {
        for (block, mut own) in self.blocks_mut().enumerate() {
            for first in (0..mates.block_len).step_by(64) {
                let mut line = own.word(first);
                for (score, mate) in line.iter_mut().zip(mates.block(block).word(first)) {
                    *score = if mate.is_deep() { *score } else { mate };
                }
                own.set_word(first, &line);
            }
        }
    }

    /// The largest code in it, which is that of its longest win or loss.
    pub fn largest(&self) -> Score {
        let of_block = |(low, high): (&[u8], &Vec<u8>)| {
            if high.is_empty() {
                return low.iter().fold(0, |largest, &low| low.max(largest)).into();
            }
            let codes = low.iter().zip(high);
            codes.fold(0, |largest, (&low, &high)| {
                u16::from_le_bytes([low, high]).max(largest)
            })
        };
        let blocks = self.low.chunks(self.block_len).zip(&self.high);
        Score(blocks.map(of_block).max().unwrap_or(0))
    }

    /// Copies one row of a block to another, which must be blank.
    pub fn copy_row(&mut self, from: (usize, Square), to: (usize, Square)) {
        const ROW_LEN: usize = 64 * 64;
        let [(from_block, from), (to_block, to)] =
            [from, to].map(|(block, row)| (self.place(block), first_cell(row, Square::A1)));
        let source = from_block * self.block_len + from;
        (self.low).copy_within(source..source + ROW_LEN, to_block * self.block_len + to);
        let high = self.high[from_block].get(from..from + ROW_LEN);
        if let Some(high) = high.filter(|high| high.iter().any(|&byte| byte != 0)) {
            let high = high.to_vec();
            self.high[to_block].resize(self.block_len, 0);
            self.high[to_block][to..to + ROW_LEN].copy_from_slice(&high);
        }
    }

    #[inline(always)]
    fn place(&self, block: usize) -> usize {
        if self.places.is_empty() {
            block
        } else {
            self.places[block] as usize
        }
    }

    #[inline(always)]
    pub fn block(&self, block: usize) -> Block<'_> {
        let block = self.place(block);
        Block {
            low: &self.low[block * self.block_len..][..self.block_len],
            high: &self.high[block],
        }
    }

    #[inline(always)]
    pub fn block_mut(&mut self, block: usize) -> BlockMut<'_> {
        let block = self.place(block);
        BlockMut {
            low: &mut self.low[block * self.block_len..][..self.block_len],
            high: &mut self.high[block],
        }
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = BlockMut<'_>> {
        self.low
            .chunks_mut(self.block_len)
            .zip(&mut self.high)
            .map(|(low, high)| BlockMut { low, high })
    }
}

impl Block<'_> {
    #[inline(always)]
    pub fn get(&self, cell: usize) -> Score {
        Score(u16::from_le_bytes([
            self.low[cell],
            self.high.get(cell).copied().unwrap_or(0),
        ]))
    }

    /// The 64 cells from `first` on.
    pub fn word(&self, first: usize) -> Line {
        let mut line = [Score::ILLEGAL; 64];
        for (score, &low) in line.iter_mut().zip(&self.low[first..first + 64]) {
            score.0 = low.into();
        }
        if let Some(highs) = self.high.get(first..first + 64) {
            for (score, &high) in line.iter_mut().zip(highs) {
                score.0 |= u16::from(high) << 8;
            }
        }
        line
    }

    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S, cell: usize) {
        prefetch(simd, &self.low[cell]);
    }

    /// The cells at `first + (image << shift)`, for the image of each square.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, first: usize, shift: u32, symmetry: Symmetry) -> Line {
        let (mut lower, mut upper) = gather_bytes(simd, self.low, first, shift, symmetry).widen();
        if !self.high.is_empty() {
            let high = gather_bytes(simd, self.high, first, shift, symmetry).widen();
            (lower, upper) = (lower | high.0 << 8, upper | high.1 << 8);
        }
        bytemuck::cast([lower.to_array(), upper.to_array()])
    }
}

#[inline(always)]
fn gather_bytes<S: Simd>(
    simd: S,
    bytes: &[u8],
    first: usize,
    shift: u32,
    symmetry: Symmetry,
) -> u8x64<S> {
    let by_image = if shift == 0 {
        u8x64::from_slice(simd, &bytes[first..first + 64])
    } else {
        let (mut gathered, bytes) = ([0; 64], &bytes[first..=first + (63 << shift)]);
        for (image, byte) in gathered.iter_mut().enumerate() {
            *byte = bytes[image << shift];
        }
        u8x64::load_array(simd, gathered)
    };
    if symmetry == Symmetry::IDENTITY {
        by_image
    } else {
        by_image.swizzle_dyn(u8x64::load_array_ref(simd, symmetry.images()))
    }
}

impl BlockMut<'_> {
    /// The low bytes, and the high ones if there are any.
    pub fn bytes(&self) -> [&[u8]; 2] {
        [self.low, self.high]
    }

    pub fn bytes_mut(&mut self, with_high: bool) -> [&mut [u8]; 2] {
        self.high
            .resize(if with_high { self.low.len() } else { 0 }, 0);
        [self.low, self.high]
    }

    /// Gives `score` to some of the 64 cells from `first` on, none of which has a second byte.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, first: usize, cells: Bitboard, score: Score) {
        let [low, high] = score.0.to_le_bytes();
        let word = &mut self.low[first..first + 64];
        mask8x64::from_bitmask(simd, cells.0)
            .select(u8x64::splat(simd, low), u8x64::from_slice(simd, word))
            .store_slice(word);
        if high != 0 {
            self.fill_high(first, cells, high);
        }
    }

    /// Gives `score` to some of the 64 cells from `first` on, and makes the others illegal. Neither the score nor the
    /// block may have a second byte.
    #[inline(always)]
    pub fn begin<S: Simd>(&mut self, simd: S, first: usize, legal: Bitboard, score: Score) {
        let [score, illegal] = [score.0 as u8, Score::ILLEGAL.0 as u8];
        mask8x64::from_bitmask(simd, legal.0)
            .select(u8x64::splat(simd, score), u8x64::splat(simd, illegal))
            .store_slice(&mut self.low[first..first + 64]);
    }

    /// Asks for the 64 cells from `first` on, which will soon be filled.
    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S, first: usize) {
        prefetch(simd, &self.low[first]);
    }

    /// The first cell of each word that holds a deep DTM.
    pub fn deep_words(&self) -> Vec<usize> {
        let is_deep = |&first: &usize| {
            is_deep(
                &self.low[first..first + 64],
                self.high.get(first..first + 64).unwrap_or(&[]),
            )
        };
        (0..self.low.len()).step_by(64).filter(is_deep).collect()
    }

    #[inline(always)]
    fn as_block(&self) -> Block<'_> {
        Block {
            low: self.low,
            high: self.high,
        }
    }

    /// The 64 cells from `first` on.
    pub fn word(&self, first: usize) -> Line {
        self.as_block().word(first)
    }

    #[inline(always)]
    pub fn set_word(&mut self, first: usize, line: &Line) {
        let mut all = 0;
        for (low, score) in self.low[first..first + 64].iter_mut().zip(line) {
            *low = score.0 as u8;
            all |= score.0;
        }
        if all > 0xff || !self.high.is_empty() {
            self.high.resize(self.low.len(), 0);
            for (high, score) in self.high[first..first + 64].iter_mut().zip(line) {
                *high = (score.0 >> 8) as u8;
            }
        }
    }

    /// Gives each of the 64 cells from `first` on its score in `line`, if that is worse for the side to move.
    #[inline(always)]
    pub fn lower<S: Simd>(&mut self, simd: S, first: usize, line: &Line) {
        let mut lowest = self.as_block().gather(simd, first, 0, Symmetry::IDENTITY);
        lower_line(&mut lowest, line);
        self.set_word(first, &lowest);
    }

    #[cold]
    fn fill_high(&mut self, first: usize, cells: Bitboard, high: u8) {
        self.high.resize(self.low.len(), 0);
        for cell in cells {
            self.high[first + cell.to_usize()] = high;
        }
    }
}

#[inline(always)]
fn is_deep(low: &[u8], high: &[u8]) -> bool {
    let largest = |bytes: &[u8]| bytes.iter().fold(0, |largest, &byte| byte.max(largest));
    Score(u16::from_le_bytes([largest(low), largest(high)])).is_deep()
}
