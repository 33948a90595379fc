//! Solves one part, given every part and ending that it can lead to.

use std::collections::BTreeMap;
use std::sync::Arc;

use fearless_simd::Simd;
use rayon::prelude::*;

use super::Solver;
use super::exits::{Child, Source};
use super::ledger::{Ledger, LedgerBlock};
use super::moves::Moves;
use super::planes::{Frontier, Plane, PlaneBlock, Workspace};
use super::seeds::Sower;
use super::spot::Spot;
use super::survey::Survey;
use super::sweep::{Sweep, Work};
use super::twins::Twins;
use crate::Error;
use crate::bitboard::Squares;
use crate::man::Color;
use crate::simd::dispatch;
use crate::table::layout::ROW;
use crate::table::{Layout, Lineup, Score, Spool, Table, View};

/// With fewer rows awake than this, waking another thread costs more than it saves.
const ROWS_WORTH_SHARING: u32 = 256;

/// With more blocks than this, a part takes seconds.
const LARGE_PART: usize = 1000;

/// All that the parts of one table have in common.
pub(super) struct Stage<'a> {
    pub solver: Solver,
    /// With every part that is further advanced already solved.
    pub table: &'a Table,
    pub children: &'a BTreeMap<Source, Arc<Table>>,
    pub moves: &'a [Moves; 2],
    pub twins: &'a Twins,
    /// With one, the seeds and the scores wait there and not in memory.
    pub spool: Option<&'a Arc<Spool>>,
    /// Called at each ply of a large part. It may stop the work.
    pub pulse: &'a (dyn Fn() -> Result<(), Error> + Sync),
}

/// One side to move, while the wins of either side are found.
struct Side<'a> {
    color: Color,
    open: &'a mut Plane,
    scores: &'a mut Ledger,
}

impl<'a> Stage<'a> {
    #[inline(always)]
    pub fn layout(&self) -> &'a Layout {
        &self.table.layout
    }

    pub fn view(&self, child: &Child) -> View<'a> {
        let table = self
            .children
            .get(&child.source())
            .map_or(self.table, |table| table);
        View::new(table, &child.lineup, child.turn)
            .expect("a child's table has every placement of its pawns")
    }

    pub fn solve(&self, part: usize, workspace: &mut Workspace) -> Result<[Ledger; 2], Error> {
        let lineup = self.layout().lineup(part);
        let Workspace {
            unwon,
            unlost,
            frontiers,
        } = workspace;
        let mut scores = [
            Ledger::new(self.layout(), self.spool)?,
            Ledger::new(self.layout(), self.spool)?,
        ];
        for turn in Color::BOTH {
            let i = turn as usize;
            self.set_up(lineup, turn, &mut unlost[i], &mut unwon[i], &mut scores[i]);
        }
        for color in Color::BOTH {
            let [white, black] = &mut scores;
            let (winning, losing) = if color == Color::White {
                (white, black)
            } else {
                (black, white)
            };
            let winner = Side {
                color,
                open: &mut unwon[color as usize],
                scores: winning,
            };
            let loser = Side {
                color: !color,
                open: &mut unlost[!color as usize],
                scores: losing,
            };
            self.play_out(lineup, winner, loser, frontiers)?;
        }
        self.spool.map_or(Ok(()), |spool| spool.check())?;
        Ok(scores)
    }

    fn set_up(
        &self,
        lineup: Lineup,
        turn: Color,
        unlost: &mut Plane,
        unwon: &mut Plane,
        scores: &mut Ledger,
    ) {
        let layout = self.layout();
        let survey = Survey::new(self, &lineup, turn);
        let blocks: Vec<_> = unlost
            .blocks_mut()
            .zip(unwon.blocks_mut())
            .zip(scores.blocks_mut())
            .collect();
        blocks.into_par_iter().enumerate().for_each_init(
            || Sower::new(self.solver.metric, self.spool.cloned()),
            |sower, (block, ((unlost, unwon), mut scores))| {
                let (spot, rows) =
                    (Spot::of_block(layout, lineup, block), layout.span(ROW) & self.twins.solved(block));
                let (level, planes) = (self.solver.level, [unlost, unwon]);
                dispatch!(level, simd => set_up_block(simd, &survey, spot, rows, planes, &mut scores, sower));
            },
        );
    }

    /// Finds every win of one side. The other side's wins have no bearing on them.
    fn play_out(
        &self,
        lineup: Lineup,
        mut winner: Side,
        mut loser: Side,
        frontiers: &mut [Frontier; 3],
    ) -> Result<(), Error> {
        frontiers.iter_mut().for_each(Frontier::clear);
        let [won, lost, spare] = frontiers;
        let mut ply = 0;
        while ply <= self.solver.metric.horizon() {
            if self.layout().blocks() > LARGE_PART || self.spool.is_some() {
                (self.pulse)()?;
            }
            // Losses first, as they must not see the wins of this ply.
            self.sweep(lineup, ply, &mut loser, won, Some(winner.open), spare);
            self.sweep(lineup, ply, &mut winner, lost, None, won);
            // Two swaps make a round, so DTM, which has losses at every other ply, touches only one of the two.
            std::mem::swap(lost, spare);
            if !won.is_empty() || !lost.is_empty() {
                ply += 1;
            } else if let Some(next) = [winner.open.next_seed(), loser.open.next_seed()]
                .into_iter()
                .flatten()
                .min()
            {
                ply = next;
            } else {
                break;
            }
        }
        Ok(())
    }

    fn sweep(
        &self,
        lineup: Lineup,
        ply: u16,
        side: &mut Side,
        last: &Frontier,
        escapes: Option<&Plane>,
        found: &mut Frontier,
    ) {
        found.clear();
        if ply > 0 && last.is_empty() && side.open.next_seed() != Some(ply) {
            return;
        }
        let sweep = Sweep {
            stage: self,
            lineup,
            turn: side.color,
            ply,
            last: last.decided(self.twins),
            escapes: escapes.map(|plane| plane.open(self.twins)),
        };
        let blocks = side
            .open
            .blocks_mut()
            .zip(side.scores.blocks_mut())
            .zip(found.blocks_mut())
            .enumerate();
        let work = blocks.map(|(block, ((open, scores), found))| Work {
            block,
            awake: sweep.awake(block, *open.live),
            open,
            found,
            scores,
        });
        let mut work: Vec<Work> = work
            .filter(|work| work.awake | work.open.seeds.next_row(ply) != 0)
            .collect();
        let run = |work: &mut Work| dispatch!(self.solver.level, simd => sweep.run(simd, work));
        if work
            .iter()
            .map(|work| work.awake.count_ones() + 1)
            .sum::<u32>()
            < ROWS_WORTH_SHARING
        {
            work.iter_mut().for_each(run);
        } else {
            work.par_iter_mut().for_each(run);
        }
    }
}

#[inline(always)]
fn set_up_block<S: Simd>(
    simd: S,
    survey: &Survey,
    block: Spot,
    rows: u64,
    mut planes: [PlaneBlock; 2],
    scores: &mut LedgerBlock,
    sower: &mut Sower,
) {
    for row in Squares(rows) {
        let spot = block.at_row(row);
        let findings = survey.row(simd, &spot, sower);
        scores.record(simd, row, findings.legal, Score::DRAW);
        planes[0].set(row, findings.legal - findings.leaving);
        planes[1].set(row, findings.legal | findings.captured);
    }
    for (plane, seeds) in planes.iter_mut().zip(sower.harvest()) {
        *plane.seeds = seeds;
    }
}
