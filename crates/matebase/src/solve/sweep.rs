//! One ply of one block: the hot loop.

use fearless_simd::{Simd, prelude::*, u64x8};

use super::moves::{Moves, RowPlace};
use super::output::{BlockOutput, Recorder};
use super::planes::{CellSet, FrontierBlock, PlaneBlock};
use crate::chess::legality::Attacks;
use crate::chess::{Bitboard, Color, Lineup, OuterMen, RowBits, Square};
use crate::slice::{Decided, Layout, Metric, Score};

/// Finds the cells that one side to move wins, or loses, at one ply.
pub(super) struct Sweep<'a> {
    pub layout: &'a Layout,
    pub lineup: Lineup,
    pub attacks: Attacks,
    pub metric: Metric,
    pub turn: Color,
    pub moves: &'a Moves,
    pub ply: u16,
    /// The opponent's cells that were decided a ply ago.
    pub last: CellSet<'a>,
    pub finds: Finds<'a>,
    /// Whether anything will read the cells that are found, and not only which rows have some.
    pub keeps_cells: bool,
}

pub(super) enum Finds<'a> {
    /// The cells with a move into `last`.
    Wins,
    /// The cells with no move into these: the opponent's legal cells that he has not yet won.
    Losses { escapes: CellSet<'a> },
}

/// All that a sweep changes in one block.
pub(super) struct BlockSweep<'a> {
    pub block: usize,
    /// The rows that may change, beside those with seeds.
    pub awake: Bitboard,
    pub open: PlaneBlock<'a>,
    pub found: FrontierBlock<'a>,
    pub output: BlockOutput<'a>,
}

impl Sweep<'_> {
    /// At ply 0 any row may hold a mate. Later, only one with a move to the last frontier can change.
    pub fn awake(&self, block: usize, undecided: Bitboard) -> Bitboard {
        if undecided.is_empty() || self.finds_mates() {
            undecided
        } else {
            undecided & self.moves.near(block, &self.last)
        }
    }

    #[inline(always)]
    fn finds_losses(&self) -> bool {
        matches!(self.finds, Finds::Losses { .. })
    }

    #[inline(always)]
    fn finds_mates(&self) -> bool {
        self.ply == 0 && self.finds_losses()
    }

    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, work: BlockSweep) {
        let decided = Decided {
            won: !self.finds_losses(),
            plies: self.ply,
        };
        let mut visitor = Visitor {
            sweep: self,
            block: work.block,
            men: self.layout.outer_men(self.lineup, work.block),
            open: work.open,
            frontier: work.found,
            recorder: Recorder::new(work.output, Score::new(self.metric, decided)),
        };
        let mut awake = work.awake;
        loop {
            let seeded = visitor.open.seeds.next_row(self.ply);
            let Some(row) = (awake | seeded).first() else {
                break;
            };
            awake -= row.into();
            visitor.visit(simd, row, seeded.contains(row), awake.first());
        }
        visitor.recorder.flush(simd);
    }
}

/// Goes through the rows of one block.
///
/// A row fills all registers of AVX2. So it stays in memory here, and each step takes it a rank at a time.
struct Visitor<'a> {
    sweep: &'a Sweep<'a>,
    block: usize,
    men: OuterMen,
    open: PlaneBlock<'a>,
    frontier: FrontierBlock<'a>,
    recorder: Recorder<'a>,
}

impl Visitor<'_> {
    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, row: Square, is_seeded: bool, next: Option<Square>) {
        let mut placed = RowBits::EMPTY;
        self.men.place_at(simd, row, &mut placed);
        let seeds = is_seeded.then(
            #[inline(always)]
            || self.open.seeds.take_row(),
        );
        let mut found = RowBits::EMPTY;
        let mut is_found = self.decide(simd, row, &placed, seeds.as_ref(), next, &mut found);
        if !is_found && !is_seeded {
            return;
        }
        if self.sweep.finds_mates() {
            is_found = self.drop_stalemates(simd, row, &mut found);
        }
        self.recorder.record(simd, row, &found);
        if let Some(seeds) = &seeds {
            let open = &self.open.rows[row.to_usize()];
            let mut any = u64x8::splat(simd, 0);
            for rank in 0..8 {
                let captures =
                    seeds.rank(simd, rank) & open.rank(simd, rank) & !placed.rank(simd, rank);
                found.add_rank(rank, captures);
                any |= captures;
            }
            is_found |= !any.simd_eq(0).all_true();
        }
        self.open.close(simd, row, &found, &placed);
        if is_found && self.sweep.keeps_cells {
            self.frontier.push(simd, row, &found);
        } else if is_found {
            self.frontier.mark(row);
        }
    }

    /// Leaves in `origins` the positions that are won, or lost, and says whether there are any.
    #[inline(always)]
    fn decide<S: Simd>(
        &mut self,
        simd: S,
        row: Square,
        placed: &RowBits,
        seeds: Option<&RowBits>,
        next: Option<Square>,
        origins: &mut RowBits,
    ) -> bool {
        let Sweep {
            moves, last, finds, ..
        } = self.sweep;
        // A win is an origin, and a loss is none.
        let (targets, inversion) = match finds {
            Finds::Wins => (last, 0),
            Finds::Losses { escapes } => (escapes, !0),
        };
        let open = &mut self.open.rows[row.to_usize()];
        // What is not open counts as an origin from the start, so that a full row needs no more moves.
        for rank in 0..8 {
            origins.set_rank(rank, !(open.rank(simd, rank) & placed.rank(simd, rank)));
        }
        match (seeds, finds) {
            (None, _) => {}
            (Some(seeds), Finds::Wins) => {
                for rank in 0..8 {
                    origins.add_rank(rank, seeds.rank(simd, rank));
                }
            }
            // A loser's position opens when its slowest exit is lost.
            (Some(seeds), Finds::Losses { .. }) => {
                for rank in 0..8 {
                    let seeds = seeds.rank(simd, rank);
                    open.add_rank(rank, seeds);
                    origins.set_rank(
                        rank,
                        origins.rank(simd, rank) & !(seeds & placed.rank(simd, rank)),
                    );
                }
            }
        }
        let place = RowPlace {
            block: self.block,
            row,
            occupied: self.men.occupied_at(row),
        };
        if seeds.is_none() || !origins.is_full(simd) {
            moves.add_outer_origins(simd, place, targets, origins);
        }
        // The inner men's moves leave the memory idle.
        if let Some(next) = next {
            self.open.prefetch(simd, next);
        }
        moves.add_inner_origins(simd, place, targets, placed, origins);

        let open = &self.open.rows[row.to_usize()];
        let mut any = u64x8::splat(simd, 0);
        for rank in 0..8 {
            let found = open.rank(simd, rank)
                & placed.rank(simd, rank)
                & (origins.rank(simd, rank) ^ inversion);
            origins.set_rank(rank, found);
            any |= found;
        }
        !any.simd_eq(0).all_true()
    }

    /// Leaves the mates among the positions that have no move, and says whether there are any.
    #[inline(always)]
    fn drop_stalemates<S: Simd>(&mut self, simd: S, row: Square, found: &mut RowBits) -> bool {
        let checks = self
            .men
            .at_row(row)
            .checks(simd, self.sweep.turn, self.sweep.attacks);
        let stalemates = found.cells(simd) - checks;
        self.recorder
            .output
            .record(simd, row, stalemates, Score::STALEMATE);
        let open = &mut self.open.rows[row.to_usize()];
        *open = (open.cells(simd) - stalemates).bits();
        *found = (found.cells(simd) & checks).bits();
        !found.cells(simd).is_empty()
    }
}
