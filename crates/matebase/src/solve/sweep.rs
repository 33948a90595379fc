//! One ply of one block: the hot loop.

use fearless_simd::Simd;

use super::cells::Cells;
use super::ledger::LedgerBlock;
use super::moves::Moves;
use super::planes::{FrontierBlock, PlaneBlock, Rows};
use super::spot::Spot;
use super::stage::Stage;
use crate::bitboard::{Squares, bit};
use crate::man::Color;
use crate::table::{Decided, Lineup, Score};

/// Finds the cells that one side to move wins, or loses, at one ply.
pub(super) struct Sweep<'a> {
    pub stage: &'a Stage<'a>,
    pub lineup: Lineup,
    pub turn: Color,
    pub ply: u16,
    /// The opponent's cells that were decided a ply ago.
    pub last: Rows<'a>,
    /// For a sweep that finds losses: the opponent's legal cells that he has not yet won.
    pub escapes: Option<Rows<'a>>,
}

pub(super) struct Work<'a> {
    pub block: usize,
    /// The rows that may change, beside those with seeds.
    pub awake: u64,
    pub open: PlaneBlock<'a>,
    pub found: FrontierBlock<'a>,
    pub scores: LedgerBlock<'a>,
}

impl Sweep<'_> {
    #[inline(always)]
    fn moves(&self) -> &Moves {
        &self.stage.moves[self.turn as usize]
    }

    /// At ply 0 any row may hold a mate. Later, only one with a move to the last frontier can change.
    pub fn awake(&self, block: usize, live: u64) -> u64 {
        if live == 0 || self.finds_mates() {
            live
        } else {
            live & self.moves().near(block, &self.last)
        }
    }

    #[inline(always)]
    fn finds_mates(&self) -> bool {
        self.ply == 0 && self.escapes.is_some()
    }

    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, work: &mut Work) {
        let block = Spot::of_block(self.stage.layout(), self.lineup, work.block);
        loop {
            let sown = work.open.seeds.next_row(self.ply);
            let Some(row) = Squares(work.awake | sown).next() else {
                break;
            };
            work.awake &= !bit(row);
            self.visit(simd, work, &block.at_row(row), sown == bit(row));
        }
        // In a loop of their own, the scores' cache misses overlap.
        let score = Score::new(
            self.stage.solver.metric,
            Decided {
                won: self.escapes.is_none(),
                plies: self.ply,
            },
        );
        for (row, found) in work.found.iter() {
            let spot = block.at_row(row);
            work.scores.record(
                simd,
                row,
                Cells::load(simd, &found.0) & spot.real(simd),
                score,
            );
        }
    }

    #[inline(always)]
    fn visit<S: Simd>(&self, simd: S, work: &mut Work, spot: &Spot, sown: bool) {
        let row = spot.row();
        let mut open = Cells::load(simd, &work.open.rows[usize::from(row)].0);
        let seeds = if sown {
            Cells::load(simd, &work.open.seeds.take_row().0)
        } else {
            Cells::none(simd)
        };
        if self.escapes.is_some() {
            // A loser's cell opens when its slowest exit is lost; a capture's cell is lost at once.
            open = open | seeds;
        }
        let real = open & spot.real(simd);
        let missed = self.moves().miss(
            simd,
            spot,
            real,
            self.escapes.as_ref().unwrap_or(&self.last),
        );
        let mut found = if self.escapes.is_some() {
            missed | (open - real)
        } else {
            (real - missed) | (open & seeds)
        };
        if found.is_empty() && !sown {
            return;
        }
        work.open.set(row, open - found);
        if self.finds_mates() {
            let stalemates =
                (found & spot.real(simd)) - spot.checks(simd, self.turn, self.stage.solver.xray);
            work.scores.record(simd, row, stalemates, Score::STALEMATE);
            found = found - stalemates;
        }
        if !found.is_empty() {
            work.found.push(row, found.row());
        }
    }
}
