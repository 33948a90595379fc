//! The sets of cells that a sweep works on.

use std::borrow::Cow;

use fearless_simd::{Simd, prelude::*, u64x8};
use parking_lot::Mutex;

use super::seeds::Seeds;
use super::twins::Twins;
use crate::chess::{Bitboard, ByColor, Cells, Error, RowBits, Square};
use crate::cpu::prefetch;
use crate::slice::{Buffer, Layout};

/// One cell of a slice.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub block: usize,
    pub row: Square,
    pub word: Square,
    pub bit: Square,
}

/// The cells of one side to move that are still open: they may yet be won, or may yet be lost.
pub(super) struct Plane {
    rows: Buffer<RowBits>,
    rows_per_block: usize,
    live: Vec<Bitboard>,
    undecided: Vec<Bitboard>,
    seeds: Vec<Seeds>,
}

pub(super) struct PlaneBlock<'a> {
    pub rows: &'a mut [RowBits],
    /// The rows that hold an open cell.
    live: &'a mut Bitboard,
    /// The rows that hold an open position. Only a seed changes any other.
    pub undecided: &'a mut Bitboard,
    pub seeds: &'a mut Seeds,
}

impl PlaneBlock<'_> {
    /// Sets a row's open cells. The cells that are not `placed` stand for captures.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, row: Square, open: Cells<S>, placed: Cells<S>) {
        self.rows[row.to_usize()] = open.bits();
        self.note(row, !open.is_empty(), !(open & placed).is_empty());
    }

    /// Takes out cells that are open.
    #[inline(always)]
    pub fn close<S: Simd>(&mut self, simd: S, row: Square, cells: &RowBits, placed: &RowBits) {
        let open = &mut self.rows[row.to_usize()];
        let [mut left, mut positions] = [u64x8::splat(simd, 0); 2];
        for rank in 0..8 {
            let words = open.rank(simd, rank) ^ cells.rank(simd, rank);
            open.set_rank(rank, words);
            left |= words;
            positions |= words & placed.rank(simd, rank);
        }
        self.note(
            row,
            !left.simd_eq(0).all_true(),
            !positions.simd_eq(0).all_true(),
        );
    }

    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S, row: Square) {
        for rank in self.rows[row.to_usize()].0.as_chunks::<8>().0 {
            prefetch(simd, rank);
        }
    }

    #[inline(always)]
    fn note(&mut self, row: Square, is_live: bool, is_undecided: bool) {
        *self.live = self.live.without(row) | Bitboard::from(row).only_if(is_live);
        *self.undecided = self.undecided.without(row) | Bitboard::from(row).only_if(is_undecided);
    }
}

impl Plane {
    fn new(layout: &Layout) -> Result<Plane, Error> {
        let blocks = layout.blocks();
        Ok(Plane {
            rows: Buffer::zeroed(blocks * layout.rows_per_block())?,
            rows_per_block: layout.rows_per_block(),
            live: vec![Bitboard::EMPTY; blocks],
            undecided: vec![Bitboard::EMPTY; blocks],
            seeds: (0..blocks).map(|_| Seeds::default()).collect(),
        })
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = PlaneBlock<'_>> {
        let blocks = self
            .rows
            .chunks_mut(self.rows_per_block)
            .zip(self.live.iter_mut().zip(&mut self.undecided))
            .zip(&mut self.seeds);
        blocks.map(|((rows, (live, undecided)), seeds)| PlaneBlock {
            rows,
            live,
            undecided,
            seeds,
        })
    }

    /// The first ply at which a seed is due.
    pub fn next_seed(&self) -> Option<u16> {
        self.seeds.iter().filter_map(Seeds::next_ply).min()
    }

    pub fn add_seed(&mut self, cell: Cell, ply: u16) {
        self.seeds[cell.block].insert([cell.row, cell.word, cell.bit], ply);
    }

    pub fn reopen(&mut self, cell: Cell) {
        self.rows[cell.block * self.rows_per_block + cell.row.to_usize()]
            .add(cell.word, cell.bit.into());
        self.live[cell.block] |= cell.row.into();
        self.undecided[cell.block] |= cell.row.into();
    }

    pub fn open<'a>(&'a self, twins: &'a Twins) -> CellSet<'a> {
        CellSet {
            rows: &self.rows,
            stride: self.rows_per_block,
            packed: None,
            present: twins.unfold(&self.live),
            twins,
        }
    }

    /// Frees its seeds, which may take more memory than all the rest.
    pub fn clear(&mut self) {
        self.live.fill(Bitboard::EMPTY);
        self.undecided.fill(Bitboard::EMPTY);
        self.seeds.fill_with(Seeds::default);
    }
}

/// The cells decided at one ply. Each block's rows are packed, so that a thin frontier stays in cache.
pub(super) struct Frontier {
    rows: Buffer<RowBits>,
    present: Vec<Bitboard>,
}

/// A row more than a block can need, so that the blocks' first rows do not compete for cache sets.
const FRONTIER_STRIDE: usize = 65;

pub(super) struct FrontierBlock<'a> {
    rows: &'a mut [RowBits],
    present: &'a mut Bitboard,
}

impl Frontier {
    fn new(layout: &Layout) -> Result<Frontier, Error> {
        Ok(Frontier {
            rows: Buffer::zeroed(layout.blocks() * FRONTIER_STRIDE)?,
            present: vec![Bitboard::EMPTY; layout.blocks()],
        })
    }

    pub fn is_empty(&self) -> bool {
        self.present.iter().all(|rows| rows.is_empty())
    }

    pub fn clear(&mut self) {
        self.present.fill(Bitboard::EMPTY);
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = FrontierBlock<'_>> {
        let blocks = self.rows.chunks_mut(FRONTIER_STRIDE).zip(&mut self.present);
        blocks.map(|(rows, present)| FrontierBlock { rows, present })
    }

    /// Takes a cell out, and says whether it was there.
    pub fn remove(&mut self, cell: Cell) -> bool {
        let present = self.present[cell.block];
        let row = &mut self.rows[cell.block * FRONTIER_STRIDE + present.before(cell.row).len()];
        let is_there = present.contains(cell.row) && row.word(cell.word).contains(cell.bit);
        row.0[cell.word.to_usize()] ^= Bitboard::from(cell.bit).only_if(is_there).0;
        is_there
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let blocks = self.rows.chunks(FRONTIER_STRIDE).zip(&self.present);
        blocks.enumerate().flat_map(|(block, (rows, present))| {
            present.into_iter().zip(rows).flat_map(move |(row, bits)| {
                Bitboard::ALL.into_iter().flat_map(move |word| {
                    bits.word(word).into_iter().map(move |bit| Cell {
                        block,
                        row,
                        word,
                        bit,
                    })
                })
            })
        })
    }

    pub fn decided<'a>(&'a self, twins: &'a Twins) -> CellSet<'a> {
        CellSet {
            rows: &self.rows,
            stride: FRONTIER_STRIDE,
            packed: Some(&self.present),
            present: twins.unfold(&self.present),
            twins,
        }
    }
}

impl FrontierBlock<'_> {
    /// Adds a row. Rows must come in order.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, row: Square, cells: &RowBits) {
        self.rows[self.present.len()].copy(simd, cells);
        self.mark(row);
    }

    /// Notes that a row has cells, which is enough for a frontier whose cells are never read.
    #[inline(always)]
    pub fn mark(&mut self, row: Square) {
        *self.present |= row.into();
    }
}

/// A plane or a frontier, to read.
pub(super) struct CellSet<'a> {
    rows: &'a [RowBits],
    stride: usize,
    /// By block, the rows that have a place, unless all do.
    packed: Option<&'a [Bitboard]>,
    present: Cow<'a, [Bitboard]>,
    twins: &'a Twins,
}

impl CellSet<'_> {
    /// The rows of a block that hold a cell.
    #[inline(always)]
    pub fn rows(&self, block: usize) -> Bitboard {
        self.present[block]
    }

    /// The cells of a row, which must hold at least one.
    #[inline(always)]
    pub fn row(&self, block: usize, row: Square) -> &RowBits {
        let (block, row) = self.twins.place(block, row);
        let placed = self.packed.map_or(Bitboard::ALL, |packed| packed[block]);
        &self.rows[block * self.stride + placed.before(row).len()]
    }
}

/// The working memory for one slice.
pub(super) struct Workspace {
    /// By side to move: every legal cell that is not yet won, captures included.
    pub unwon: ByColor<Plane>,
    /// By side to move: every legal position that is not yet lost, unless an exit still saves it.
    pub unlost: ByColor<Plane>,
    pub frontiers: [Frontier; 3],
}

impl Workspace {
    fn new(layout: &Layout) -> Result<Workspace, Error> {
        Ok(Workspace {
            unwon: ByColor::try_from_fn(|_| Plane::new(layout))?,
            unlost: ByColor::try_from_fn(|_| Plane::new(layout))?,
            frontiers: [
                Frontier::new(layout)?,
                Frontier::new(layout)?,
                Frontier::new(layout)?,
            ],
        })
    }

    fn fits(&self, layout: &Layout) -> bool {
        self.unwon.iter().all(|plane| {
            plane.live.len() == layout.blocks() && plane.rows_per_block == layout.rows_per_block()
        })
    }
}

/// Hands a workspace on from one slice to the next of the same shape, as fresh memory is slow.
#[derive(Default)]
pub(crate) struct Workspaces(Mutex<Vec<Workspace>>);

impl Workspaces {
    pub(super) fn lend<T>(
        &self,
        layout: &Layout,
        work: impl FnOnce(&mut Workspace) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let spare = {
            let mut spares = self.0.lock();
            spares.retain(|workspace| workspace.fits(layout));
            spares.pop()
        };
        let mut workspace = spare.map_or_else(|| Workspace::new(layout), Ok)?;
        let done = work(&mut workspace)?;
        self.0.lock().push(workspace);
        Ok(done)
    }
}
