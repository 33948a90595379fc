//! One ply of one block: the hot loop.

use fearless_simd::Simd;

use super::moves::{Moves, RowPlace};
use super::output::BlockOutput;
use super::planes::{CellSet, FrontierBlock, PlaneBlock};
use crate::chess::legality::Attacks;
use crate::chess::{Bitboard, Cells, Color, Lineup, OuterMen, Square};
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
    pub fn awake(&self, block: usize, live: Bitboard) -> Bitboard {
        if live.is_empty() || self.finds_mates() {
            live
        } else {
            live & self.moves.near(block, &self.last)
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
    pub fn run<S: Simd>(&self, simd: S, work: &mut BlockSweep) {
        let block = self.layout.outer_men(self.lineup, work.block);
        loop {
            let seeded = work.open.seeds.next_row(self.ply);
            let Some(row) = (work.awake | seeded).first() else {
                break;
            };
            work.awake -= row.into();
            self.visit(simd, work, &block, row, seeded.contains(row));
        }
        if matches!(work.output, BlockOutput::Unwanted) {
            return;
        }
        // In a loop of their own, the scores' cache misses overlap.
        let score = Score::new(
            self.metric,
            Decided {
                won: !self.finds_losses(),
                plies: self.ply,
            },
        );
        for (row, found) in work.found.iter() {
            let positions = Cells::load(simd, &found.0) & block.placements_at(simd, row);
            work.output.record(simd, row, positions, score);
        }
    }

    #[inline(always)]
    fn visit<S: Simd>(
        &self,
        simd: S,
        work: &mut BlockSweep,
        block: &OuterMen,
        row: Square,
        seeded: bool,
    ) {
        let mut open = Cells::load(simd, &work.open.rows[row.to_usize()].0);
        let seeds = if seeded {
            Cells::load(simd, &work.open.seeds.take_row().0)
        } else {
            Cells::none(simd)
        };
        let targets = match &self.finds {
            Finds::Wins => &self.last,
            Finds::Losses { escapes } => {
                // A loser's cell opens when its slowest exit is lost; a capture's cell is lost at once.
                open = open | seeds;
                escapes
            }
        };
        let positions = open & block.placements_at(simd, row);
        let place = RowPlace {
            block: work.block,
            row,
            occupied: block.occupied_at(row),
        };
        let missed = self.moves.miss(simd, place, positions, targets);
        let mut found = match self.finds {
            Finds::Wins => (positions - missed) | (open & seeds),
            Finds::Losses { .. } => missed | (open - positions),
        };
        if found.is_empty() && !seeded {
            return;
        }
        work.open.set(row, open - found);
        if self.finds_mates() {
            let checks = block.at_row(row).checks(simd, self.turn, self.attacks);
            let stalemates = (found & block.placements_at(simd, row)) - checks;
            work.output.record(simd, row, stalemates, Score::STALEMATE);
            found = found - stalemates;
        }
        if !found.is_empty() {
            work.found.push(row, found.bits());
        }
    }
}
