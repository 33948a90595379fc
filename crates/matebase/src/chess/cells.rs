//! A set of the 4,096 cells of a row, held in vector registers.
//!
//! Everything here is inlined, so that it is compiled for the caller's instruction set.

use std::ops::{BitAnd, BitOr, BitXor, Sub};

use fearless_simd::{Simd, prelude::*, u64x8};

use super::bitboard::Bitboard;
use super::square::Square;
use super::symmetry::{Symmetry, TRANSPOSING_SWAPS};

/// A set of the cells of a row, in memory: a word for each square of the `WORD` man, a bit for each of the `BIT` man.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct RowBits(pub [u64; 64]);

impl RowBits {
    pub const EMPTY: RowBits = RowBits([0; 64]);
    pub const FULL: RowBits = RowBits([!0; 64]);

    /// The squares of the `BIT` man in one word.
    #[inline(always)]
    pub fn word(&self, word: Square) -> Bitboard {
        Bitboard(self.0[word.to_usize()])
    }

    /// The words of one rank of the `WORD` man.
    #[inline(always)]
    pub fn rank<S: Simd>(&self, simd: S, rank: usize) -> u64x8<S> {
        u64x8::from_slice(simd, &self.0[rank * 8..rank * 8 + 8])
    }

    #[inline(always)]
    pub fn set_rank<S: Simd>(&mut self, rank: usize, words: u64x8<S>) {
        words.store_slice(&mut self.0[rank * 8..rank * 8 + 8]);
    }

    #[inline(always)]
    pub fn add_rank<S: Simd>(&mut self, rank: usize, words: u64x8<S>) {
        self.set_rank(rank, self.rank(words.simd, rank) | words);
    }

    #[inline(always)]
    pub fn cells<S: Simd>(&self, simd: S) -> Cells<S> {
        Cells::load(simd, &self.0)
    }

    /// Takes over another row's cells, and says which words hold one. An assignment would call the system's copying.
    #[inline(always)]
    pub fn copy<S: Simd>(&mut self, simd: S, other: &RowBits) -> Bitboard {
        let mut empty = 0;
        for rank in 0..8 {
            let words = other.rank(simd, rank);
            self.set_rank(rank, words);
            empty |= words.simd_eq(0).to_bitmask() << (8 * rank);
        }
        Bitboard(!empty)
    }

    #[inline(always)]
    pub fn is_full<S: Simd>(&self, simd: S) -> bool {
        let [a, b, c, d, e, f, g, h] = self.cells(simd).0;
        (a & b & c & d & e & f & g & h).simd_eq(!0).all_true()
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|&word| Bitboard(word).len()).sum()
    }

    #[inline(always)]
    pub fn add(&mut self, word: Square, bits: Bitboard) {
        self.0[word.to_usize()] |= bits.0;
    }
}

/// The cells in which the two men stand on different squares.
pub(super) static APART: RowBits = {
    let mut row = RowBits::EMPTY;
    let mut square = 0;
    while square < 64 {
        row.0[square] = !(1 << square);
        square += 1;
    }
    row
};

#[repr(align(64))]
struct Lanes([[u64; 8]; 256]);

/// Each bit of a byte, widened to a word.
static LANES: Lanes = {
    let mut lanes = [[0; 8]; 256];
    let mut i = 0;
    while i < 256 * 8 {
        lanes[i / 8][i % 8] = if (i / 8) >> (i % 8) & 1 == 1 { !0 } else { 0 };
        i += 1;
    }
    Lanes(lanes)
};

/// A vector for each rank of the `WORD` man, a lane for each file.
#[derive(Clone, Copy)]
pub(crate) struct Cells<S: Simd>(pub [u64x8<S>; 8]);

impl<S: Simd> Cells<S> {
    #[inline(always)]
    pub fn none(simd: S) -> Cells<S> {
        Cells([u64x8::splat(simd, 0); 8])
    }

    #[inline(always)]
    pub fn all(simd: S) -> Cells<S> {
        Cells([u64x8::splat(simd, !0); 8])
    }

    #[inline(always)]
    pub fn load(simd: S, words: &[u64; 64]) -> Cells<S> {
        let mut cells = Cells::none(simd);
        for rank in 0..8 {
            cells.0[rank] = u64x8::from_slice(simd, &words[rank * 8..rank * 8 + 8]);
        }
        cells
    }

    #[inline(always)]
    pub fn bits(self) -> RowBits {
        let mut row = RowBits::EMPTY;
        for rank in 0..8 {
            self.0[rank].store_slice(&mut row.0[rank * 8..rank * 8 + 8]);
        }
        row
    }

    /// The cells with the `WORD` man in `words` and the `BIT` man in `bits`.
    #[inline(always)]
    pub fn product(simd: S, words: Bitboard, bits: Bitboard) -> Cells<S> {
        let mut cells = Cells::none(simd);
        for rank in 0..8 {
            cells.0[rank] = Cells::rank_of_product(simd, words, bits, rank);
        }
        cells
    }

    /// One rank of [`Cells::product`].
    #[inline(always)]
    pub fn rank_of_product(simd: S, words: Bitboard, bits: Bitboard, rank: usize) -> u64x8<S> {
        u64x8::load_array_ref(simd, &LANES.0[(words.0 >> (8 * rank)) as usize & 255]) & bits.0
    }

    /// The cells in which neither man stands on any of `squares`.
    #[inline(always)]
    pub fn avoiding(simd: S, squares: Bitboard) -> Cells<S> {
        Cells::product(simd, !squares, !squares)
    }

    /// One rank of [`Cells::avoiding`].
    #[inline(always)]
    pub fn rank_avoiding(simd: S, squares: Bitboard, rank: usize) -> u64x8<S> {
        Cells::rank_of_product(simd, !squares, !squares, rank)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        let [a, b, c, d, e, f, g, h] = self.0;
        (a | b | c | d | e | f | g | h).simd_eq(0).all_true()
    }

    /// The words that hold a cell.
    #[inline(always)]
    pub fn words(self) -> Bitboard {
        let mut empty = 0;
        for rank in 0..8 {
            empty |= self.0[rank].simd_eq(0).to_bitmask() << (8 * rank);
        }
        Bitboard(!empty)
    }

    /// The cells whose images are in this set.
    #[inline(always)]
    pub fn preimage(mut self, symmetry: Symmetry) -> Cells<S> {
        if symmetry.transposes() {
            self = self.transposed();
        }
        if symmetry.mirrors_files() {
            for rank in 0..8 {
                self.0[rank] = self.0[rank].reverse_bits().swap_bytes().reverse();
            }
        }
        if symmetry.mirrors_ranks() {
            let ranks = self.0;
            for rank in 0..8 {
                self.0[rank] = ranks[7 - rank].swap_bytes();
            }
        }
        self
    }

    #[inline(always)]
    fn transposed(mut self) -> Cells<S> {
        for (mask, shift) in TRANSPOSING_SWAPS {
            // Three perfect shuffles transpose the words, and three swaps the bits of each.
            let ranks = self.0;
            for i in 0..4 {
                (self.0[2 * i], self.0[2 * i + 1]) = ranks[i].interleave(ranks[i + 4]);
            }
            for rank in 0..8 {
                let swapped = (self.0[rank] ^ (self.0[rank] >> shift)) & mask;
                self.0[rank] = self.0[rank] ^ swapped ^ (swapped << shift);
            }
        }
        self
    }
}

macro_rules! rank_by_rank {
    ($trait:ident, $method:ident, |$a:ident, $b:ident| $value:expr) => {
        impl<S: Simd> $trait for Cells<S> {
            type Output = Cells<S>;

            #[inline(always)]
            fn $method(mut self, other: Cells<S>) -> Cells<S> {
                for rank in 0..8 {
                    let ($a, $b) = (self.0[rank], other.0[rank]);
                    self.0[rank] = $value;
                }
                self
            }
        }
    };
}

rank_by_rank!(BitAnd, bitand, |a, b| a & b);
rank_by_rank!(BitOr, bitor, |a, b| a | b);
rank_by_rank!(BitXor, bitxor, |a, b| a ^ b);
rank_by_rank!(Sub, sub, |a, b| a & !b);
