//! The bits of a subgame while it is solved.
//!
//! The cells go by the rank of the prover's king first, and then by row, so that a sweep reads them in order.

use fearless_simd::{Simd, prelude::*, u64x8};

use super::proved::Cell;
use crate::chess::Cells;

/// The cells of one row with the prover's king on one rank.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Strip(pub [u64; 8]);

impl Strip {
    pub const EMPTY: Strip = Strip([0; 8]);

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S) -> u64x8<S> {
        u64x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, words: u64x8<S>) {
        words.store_slice(&mut self.0);
    }
}

/// The cells of one row of a plane.
#[inline(always)]
pub(super) fn cells_at<S: Simd>(simd: S, plane: &[Strip], row: usize) -> Cells<S> {
    let mut cells = Cells::none(simd);
    for rank in 0..8 {
        cells.0[rank] = plane[rank * (plane.len() / 8) + row].get(simd);
    }
    cells
}

impl Cell {
    pub(super) fn is_in(self, plane: &[Strip]) -> bool {
        let strip = &plane[usize::from(self.word.rank()) * (plane.len() / 8) + self.row];
        strip.0[usize::from(self.word.file())] >> self.bit.index() & 1 == 1
    }
}
