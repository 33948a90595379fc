//! The sets of cells that a sweep works on.

use std::borrow::Cow;
use std::sync::Mutex;

use fearless_simd::Simd;

use super::cells::{Cells, Row};
use super::seeds::Seeds;
use super::twins::Twins;
use crate::bitboard::{Squares, bit};
use crate::table::{Buffer, Layout};
use crate::{Error, lock};

/// The cells of one side to move that are still open: they may yet be won, or may yet be lost.
pub(super) struct Plane {
    rows: Buffer<Row>,
    rows_per_block: usize,
    live: Vec<u64>,
    seeds: Vec<Seeds>,
}

pub(super) struct PlaneBlock<'a> {
    pub rows: &'a mut [Row],
    /// The rows that hold an open cell.
    pub live: &'a mut u64,
    pub seeds: &'a mut Seeds,
}

impl PlaneBlock<'_> {
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, row: u8, open: Cells<S>) {
        self.rows[usize::from(row)] = open.row();
        *self.live = *self.live & !bit(row) | u64::from(!open.is_empty()) << row;
    }
}

impl Plane {
    pub fn new(layout: &Layout) -> Result<Plane, Error> {
        let (blocks, rows_per_block) = (layout.blocks(), layout.rows_per_block());
        let seeds = (0..blocks).map(|_| Seeds::default()).collect();
        Ok(Plane {
            rows: Buffer::zeroed(blocks * rows_per_block)?,
            rows_per_block,
            live: vec![0; blocks],
            seeds,
        })
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = PlaneBlock<'_>> {
        let blocks = self
            .rows
            .chunks_mut(self.rows_per_block)
            .zip(&mut self.live)
            .zip(&mut self.seeds);
        blocks.map(|((rows, live), seeds)| PlaneBlock { rows, live, seeds })
    }

    /// The first ply at which a seed is due.
    pub fn next_seed(&self) -> Option<u16> {
        self.seeds.iter().filter_map(Seeds::next_ply).min()
    }

    pub fn open<'a>(&'a self, twins: &'a Twins) -> Rows<'a> {
        Rows {
            rows: &self.rows,
            stride: self.rows_per_block,
            packed: None,
            present: twins.unfold(&self.live),
            twins,
        }
    }
}

/// The cells decided at one ply. Each block's rows are packed, so that a thin frontier stays in cache.
pub(super) struct Frontier {
    rows: Buffer<Row>,
    present: Vec<u64>,
}

/// A row more than a block can need, so that the blocks' first rows do not compete for cache sets.
const FRONTIER_STRIDE: usize = 65;

pub(super) struct FrontierBlock<'a> {
    rows: &'a mut [Row],
    present: &'a mut u64,
}

impl Frontier {
    pub fn new(layout: &Layout) -> Result<Frontier, Error> {
        Ok(Frontier {
            rows: Buffer::zeroed(layout.blocks() * FRONTIER_STRIDE)?,
            present: vec![0; layout.blocks()],
        })
    }

    pub fn is_empty(&self) -> bool {
        self.present.iter().all(|&rows| rows == 0)
    }

    pub fn clear(&mut self) {
        self.present.fill(0);
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = FrontierBlock<'_>> {
        self.rows
            .chunks_mut(FRONTIER_STRIDE)
            .zip(&mut self.present)
            .map(|(rows, present)| FrontierBlock { rows, present })
    }

    pub fn decided<'a>(&'a self, twins: &'a Twins) -> Rows<'a> {
        let (packed, present) = (Some(&self.present[..]), twins.unfold(&self.present));
        Rows {
            rows: &self.rows,
            stride: FRONTIER_STRIDE,
            packed,
            present,
            twins,
        }
    }
}

impl FrontierBlock<'_> {
    /// Rows must come in order.
    #[inline(always)]
    pub fn push(&mut self, square: u8, row: Row) {
        self.rows[self.present.count_ones() as usize] = row;
        *self.present |= bit(square);
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (u8, &Row)> {
        Squares(*self.present).zip(self.rows.iter())
    }
}

/// A plane or a frontier, to read.
pub(super) struct Rows<'a> {
    rows: &'a [Row],
    stride: usize,
    /// By block, the rows that have a place, unless all do.
    packed: Option<&'a [u64]>,
    present: Cow<'a, [u64]>,
    twins: &'a Twins,
}

impl Rows<'_> {
    /// The rows of a block that hold a cell.
    #[inline(always)]
    pub fn present(&self, block: usize) -> u64 {
        self.present[block]
    }

    /// Only for a row that is present.
    #[inline(always)]
    pub fn row(&self, block: usize, row: u8) -> &Row {
        let (block, row) = self.twins.place(block, row);
        let before = self.packed.map_or(!0, |packed| packed[block]) & (bit(row) - 1);
        &self.rows[block * self.stride + before.count_ones() as usize]
    }
}

/// The working memory for one part.
pub(super) struct Workspace {
    /// By side to move: every legal cell that is not yet won, captures included.
    pub unwon: [Plane; 2],
    /// By side to move: every legal position that is not yet lost, unless an exit still saves it.
    pub unlost: [Plane; 2],
    pub frontiers: [Frontier; 3],
}

impl Workspace {
    fn new(layout: &Layout) -> Result<Workspace, Error> {
        let (plane, frontier) = (|| Plane::new(layout), || Frontier::new(layout));
        Ok(Workspace {
            unwon: [plane()?, plane()?],
            unlost: [plane()?, plane()?],
            frontiers: [frontier()?, frontier()?, frontier()?],
        })
    }
}

/// Hands a workspace on from one part to the next, as fresh memory is slow.
#[derive(Default)]
pub(super) struct Workspaces(Mutex<Vec<Workspace>>);

impl Workspaces {
    pub fn lend<T>(
        &self,
        layout: &Layout,
        work: impl FnOnce(&mut Workspace) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let spare = lock(&self.0).pop();
        let mut workspace = spare.map_or_else(|| Workspace::new(layout), Ok)?;
        let done = work(&mut workspace);
        lock(&self.0).push(workspace);
        done
    }
}
