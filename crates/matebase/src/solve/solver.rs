//! Solves one slice, given every slice that it can lead to.

use std::sync::Arc;

use fearless_simd::Simd;
use parking_lot::Mutex;

use super::journal::{JOURNAL_BYTES, Start};
use super::moves::Moves;
use super::output::{BlockOutput, Output};
use super::planes::{Frontier, Plane, PlaneBlock, Workspace, Workspaces};
use super::scratch::Scratch;
use super::seeding::{Children, Seeder};
use super::seeds::{SEED_BYTES, SeedCollector};
use super::stages::Stages;
use super::sweep::{BlockSweep, Finds, Sweep};
use super::twins::Twins;
use crate::chess::legality::Attacks;
use crate::chess::{ByColor, Color, Error, FIFTY_MOVES, Lineup, ROW, WORD};
use crate::cpu::{Cpu, dispatch};
use crate::slice::{Layout, Measure, Score, Slice, SliceScores, Spares};

/// With fewer rows awake than this, waking another thread costs more than it saves.
const ROWS_WORTH_SHARING: usize = 256;

/// With this many blocks, a slice takes long enough to be stopped part-way.
const LARGE_SLICE: usize = 64;

/// The bytes that `blocks` blocks keep in memory of their two journals and four lists of seeds, if there is a scratch.
pub(crate) fn spooling_bytes(blocks: usize) -> u64 {
    blocks as u64 * (2 * JOURNAL_BYTES + 4 * SEED_BYTES) as u64
}

/// Solves the slices of one ending.
pub(crate) struct Solver {
    cpu: Cpu,
    layout: Arc<Layout>,
    attacks: Attacks,
    moves: ByColor<Moves>,
}

/// One slice to solve.
pub(crate) struct Problem<'a, 'view> {
    pub slice: Slice,
    pub measure: Measure,
    /// The sides to move whose scores are wanted.
    pub sides: ByColor<bool>,
    pub cutoff: Option<Cutoff>,
    pub children: &'a Children<'a, 'view>,
    pub workspaces: &'a Workspaces,
    /// A call at each ply of a large slice, which may stop the work.
    pub pulse: &'a (dyn Fn() -> Result<(), Error> + Sync),
}

/// Stops a solve for DTM early, with scores that are at least as good for `winner` as the true ones.
#[derive(Clone, Copy)]
pub(crate) struct Cutoff {
    /// The side whose wins are found. Every other position counts as won by him just beyond the horizon.
    pub winner: Color,
    /// The last ply that is solved.
    pub horizon: u16,
}

impl Problem<'_, '_> {
    fn horizon(&self) -> u16 {
        self.cutoff
            .map_or(self.measure.horizon(), |cutoff| cutoff.horizon)
    }

    /// The score of the positions that no sweep decides.
    fn undecided(&self, turn: Color) -> Score {
        self.cutoff
            .map_or(Score::DRAW, |Cutoff { winner, horizon }| {
                let is_odd = turn == winner;
                Score::mate_in(horizon + 1 + (horizon + 1 + u16::from(is_odd)) % 2)
            })
    }
}

impl Solver {
    pub fn new(cpu: Cpu, layout: Arc<Layout>, attacks: Attacks) -> Solver {
        let moves = ByColor::from_fn(|side| Moves::new(&layout, side));
        Solver {
            cpu,
            layout,
            attacks,
            moves,
        }
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn solve(&self, problem: &Problem, spares: &Spares) -> Result<SliceScores, Error> {
        let (outputs, deepest) =
            Run::new(self, problem, &Twins::default(), None).solve(spares, None)?;
        Ok(SliceScores {
            layout: self.layout.clone(),
            measure: problem.measure,
            sides: outputs.map(Output::into_scores),
            in_time: u32::from(deepest) <= FIFTY_MOVES,
        })
    }

    /// Leaves blank the rows that [`Twins::fill_in`] can copy.
    ///
    /// With a scratch, the seeds and the scores wait there and not in memory.
    pub fn solve_folded(
        &self,
        problem: &Problem,
        scratch: Option<&Arc<dyn Scratch>>,
    ) -> Result<ByColor<Output>, Error> {
        let (outputs, _) = Run::new(self, problem, &Twins::new(&self.layout), scratch)
            .solve(&Spares::default(), None)?;
        scratch.map_or(Ok(()), |scratch| scratch.check())?;
        Ok(outputs)
    }

    /// Finds one side's wins with some cells held back, and leaves the result in `stages`.
    pub fn solve_in_stages(&self, problem: &Problem, stages: &mut Stages) -> Result<(), Error> {
        Run::new(self, problem, &Twins::default(), None).solve(&Spares::default(), Some(stages))?;
        Ok(())
    }
}

/// The solving of one slice.
struct Run<'a, 'view> {
    solver: &'a Solver,
    problem: &'a Problem<'a, 'view>,
    lineup: Lineup,
    twins: &'a Twins,
    scratch: Option<&'a Arc<dyn Scratch>>,
}

/// One side to move, while the wins of either side are found.
struct Side<'a> {
    color: Color,
    open: &'a mut Plane,
    output: &'a mut Output,
    /// Whether a sweep keeps the cells that it finds. Of a ply's wins, the next sweep only needs to know the rows.
    keeps_cells: bool,
}

/// All that seeding changes in one block.
struct BlockSeeding<'a> {
    unlost: PlaneBlock<'a>,
    unwon: PlaneBlock<'a>,
    output: BlockOutput<'a>,
}

impl<'a, 'view> Run<'a, 'view> {
    fn new(
        solver: &'a Solver,
        problem: &'a Problem<'a, 'view>,
        twins: &'a Twins,
        scratch: Option<&'a Arc<dyn Scratch>>,
    ) -> Run<'a, 'view> {
        Run {
            solver,
            problem,
            lineup: solver.layout.lineup(problem.slice),
            twins,
            scratch,
        }
    }

    /// Solves the slice, and also gives the last ply at which a cell was decided. There must be no `spares` if twins
    /// leave rows blank.
    fn solve(
        &self,
        spares: &Spares,
        mut stages: Option<&mut Stages>,
    ) -> Result<(ByColor<Output>, u16), Error> {
        let layout = &self.solver.layout;
        let only_winner = self.problem.cutoff.map(|cutoff| cutoff.winner);
        let only_winner = only_winner.or(stages.as_ref().map(|stages| stages.winner));
        let ignored = only_winner.map(|winner| !winner);
        let mut outputs = ByColor::try_from_fn(|turn| {
            Output::new(layout, self.problem.sides[turn], self.scratch, spares)
        })?;
        let deepest = self.problem.workspaces.lend(
            layout,
            |Workspace {
                 unwon,
                 unlost,
                 frontiers,
             }| {
                for turn in Color::BOTH {
                    self.seed(
                        turn,
                        &mut unlost[turn],
                        &mut unwon[turn],
                        &mut outputs[turn],
                    );
                    match ignored {
                        Some(side) if side == turn => unwon[turn].clear(),
                        Some(_) => unlost[turn].clear(),
                        None => {}
                    }
                }
                let mut deepest = 0;
                for color in Color::BOTH
                    .into_iter()
                    .filter(|&side| Some(side) != ignored)
                {
                    let (winning, losing) = outputs.both_mut(color);
                    let winner = Side {
                        color,
                        open: &mut unwon[color],
                        output: winning,
                        keeps_cells: stages.is_some(),
                    };
                    let loser = Side {
                        color: !color,
                        open: &mut unlost[!color],
                        output: losing,
                        keeps_cells: true,
                    };
                    let last = self.find_wins(winner, loser, frontiers, stages.as_deref_mut())?;
                    deepest = last.max(deepest);
                }
                Ok(deepest)
            },
        )?;
        Ok((outputs, deepest))
    }

    fn seed(&self, turn: Color, unlost: &mut Plane, unwon: &mut Plane, output: &mut Output) {
        let Solver {
            cpu,
            layout,
            attacks,
            ..
        } = self.solver;
        let measure = self.problem.measure;
        let seeder = Seeder::new(
            layout,
            &self.lineup,
            turn,
            measure,
            *attacks,
            self.problem.children,
        );
        let blocks = unlost
            .blocks_mut()
            .zip(unwon.blocks_mut())
            .zip(output.blocks_mut());
        let blocks = blocks.map(|((unlost, unwon), output)| BlockSeeding {
            unlost,
            unwon,
            output,
        });
        let collectors = Mutex::new(Vec::new());
        cpu.for_each(blocks.enumerate().collect(), |(block, mut work)| {
            let spare = collectors.lock().pop();
            let mut seeds = spare.unwrap_or_else(|| SeedCollector::new(measure.metric()));
            let start = Start {
                men: layout.outer_men(self.lineup, block),
                turn,
                attacks: *attacks,
                rows: layout.span(ROW) & self.twins.solved(block),
                words: layout.span(WORD),
                score: self.problem.undecided(turn),
            };
            dispatch!(cpu.level, simd => work.seed(simd, &seeder, &start, &mut seeds));
            *work.unlost.seeds = seeds.take(false, self.scratch);
            *work.unwon.seeds = seeds.take(true, self.scratch);
            collectors.lock().push(seeds);
        });
    }

    /// Finds every win of one side, and gives the last ply. The other side's wins have no bearing on them.
    fn find_wins(
        &self,
        mut winner: Side,
        mut loser: Side,
        frontiers: &mut [Frontier; 3],
        mut stages: Option<&mut Stages>,
    ) -> Result<u16, Error> {
        frontiers.iter_mut().for_each(Frontier::clear);
        let [won, lost, spare] = frontiers;
        let mut deepest = 0;
        let mut next = Some(0);
        while let Some(ply) = next.filter(|&ply| ply <= self.problem.horizon()) {
            if self.solver.layout.blocks() >= LARGE_SLICE || self.scratch.is_some() {
                self.scratch.map_or(Ok(()), |scratch| scratch.check())?;
                (self.problem.pulse)()?;
            }
            // Losses first, as they must not see the wins of this ply.
            self.sweep(ply, &mut loser, won, Some(winner.open), spare);
            self.sweep(ply, &mut winner, lost, None, won);
            // Two swaps make a round, so DTM, which has losses at every other ply, touches only one of the two.
            std::mem::swap(lost, spare);
            if let Some(stages) = &mut stages {
                stages.review(ply, winner.color, winner.open, won);
                stages.review(ply, loser.color, loser.open, lost);
            }
            if won.is_empty() && lost.is_empty() {
                next = winner
                    .open
                    .next_seed()
                    .into_iter()
                    .chain(loser.open.next_seed())
                    .min();
            } else {
                deepest = ply;
                // Within a stage no time passes, but only the first sweep may look for mates.
                next = Some(if stages.is_some() {
                    ply.max(1)
                } else {
                    ply + 1
                });
            }
        }
        winner.open.clear();
        loser.open.clear();
        Ok(deepest)
    }

    /// Finds one ply's losses, given the winner's open cells, or else its wins.
    fn sweep(
        &self,
        ply: u16,
        side: &mut Side,
        last: &Frontier,
        unwon: Option<&Plane>,
        found: &mut Frontier,
    ) {
        found.clear();
        if ply > 0 && last.is_empty() && side.open.next_seed() != Some(ply) {
            return;
        }
        let Solver {
            cpu,
            layout,
            attacks,
            moves,
        } = self.solver;
        let sweep = Sweep {
            layout,
            lineup: self.lineup,
            attacks: *attacks,
            metric: self.problem.measure.metric(),
            turn: side.color,
            moves: &moves[side.color],
            ply,
            last: last.decided(self.twins),
            finds: unwon.map_or(Finds::Wins, |unwon| Finds::Losses {
                escapes: unwon.open(self.twins),
            }),
            keeps_cells: side.keeps_cells,
        };
        let blocks = side
            .open
            .blocks_mut()
            .zip(side.output.blocks_mut())
            .zip(found.blocks_mut());
        let mut work = Vec::new();
        for (block, ((open, output), found)) in blocks.enumerate() {
            let awake = sweep.awake(block, *open.undecided);
            if (awake | open.seeds.next_row(ply)).any() {
                work.push(BlockSweep {
                    block,
                    awake,
                    open,
                    found,
                    output,
                });
            }
        }
        work.sort_unstable_by_key(|work| sweep.moves.links.order(work.block));
        let rows: usize = work.iter().map(|work| work.awake.len() + 1).sum();
        let cpu = if rows < ROWS_WORTH_SHARING {
            Cpu::calling_thread(cpu.level)
        } else {
            *cpu
        };
        cpu.for_each(
            work,
            |work| dispatch!(cpu.level, simd => sweep.run(simd, work)),
        );
    }
}

impl BlockSeeding<'_> {
    #[inline(always)]
    fn seed<S: Simd>(
        &mut self,
        simd: S,
        seeder: &Seeder,
        start: &Start,
        seeds: &mut SeedCollector,
    ) {
        self.output.start(start);
        for row in start.rows {
            let seeded = seeder.row(simd, &start.men.at_row(row), seeds);
            self.output.begin(simd, start, row, seeded.legal);
            self.unlost
                .set(row, seeded.legal - seeded.leaving, seeded.legal);
            self.unwon
                .set(row, seeded.legal | seeded.captured, seeded.legal);
        }
    }
}
