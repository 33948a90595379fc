//! Solves one frame in stages, given the late positions behind its exits.

use std::sync::Arc;

use super::frame::{Frame, Grid, Late};
use crate::chess::legality::Attacks;
use crate::chess::{ByColor, Color, Error, Symmetry};
use crate::exact::reach::{Request, with_slices};
use crate::job::{Context, Tick};
use crate::job::{Job, Sources, working_bytes};
use crate::slice::{Layout, Measure, Scores, View, first_cell};
use crate::solve::{Child, Edge, Problem, STAGED, Solver, Stages, staged_score};
use crate::store::RowCache;

pub(super) struct Staged<'a> {
    pub winner: Color,
    pub frame: Frame,
    /// The positions of the line that are in the frame.
    pub held: &'a Late,
    pub exits: Vec<(Edge, &'a Late)>,
}

/// The scores behind an exit, changed to hold its late positions.
struct Patch<'a> {
    edge: &'a Edge,
    late: &'a Late,
    grid: Grid,
    /// The mirror from the exit's lineup to the grid's.
    mirror: Symmetry,
}

impl Staged<'_> {
    pub fn solve(&self, context: &Context, sources: &Sources) -> Result<Late, Error> {
        let slice = self.frame.slice;
        let layout = Arc::new(Layout::unfolded(slice.ending));
        let grid = Grid {
            lineup: layout.lineup(slice),
            layout,
            mirror: self.frame.mirror,
        };
        let patches = self.patches(&grid);
        let copies: u64 = patches
            .iter()
            .map(|patch| 2 * patch.grid.layout.side_bytes())
            .sum();
        let needs = sources.needs(slice)?;
        let rows = if needs.read > 0 { RowCache::BYTES } else { 0 };
        // With no scores and half the seeds, the largest slices take less than an ordinary solve allows for.
        let working = working_bytes(&grid.layout) / 4 * 3;
        let request = Request {
            material: slice.material(),
            roots: &needs.slices,
            extra_memory: working + copies + rows,
        };
        let tick = |share: f64| context.report(slice.material(), 0.5 * share);
        let stages = with_slices(context, sources, &request, &tick, |job| {
            self.run(job, &grid, &patches, &tick)
        })?;
        context.report(slice.material(), 1.0)?;
        let mut late = Late::default();
        for (turn, cells) in stages.late.into_pairs() {
            let on_board = |(cell, stage)| Some((grid.diagram(cell, turn)?, stage));
            late.extend(cells.into_iter().filter_map(on_board));
        }
        Ok(late)
    }

    /// The exits whose scores are copied: each with late positions, and each that is not zeroing, as the solver reads a
    /// true DTM as stage 0 only behind a zeroing move.
    fn patches(&self, own: &Grid) -> Vec<Patch<'_>> {
        let mut patches: Vec<Patch> = Vec::new();
        for (edge, late) in &self.exits {
            let is_patched = patches.iter().any(|patch| patch.edge.child == edge.child);
            if is_patched || edge.zeroing && late.is_empty() {
                continue;
            }
            let (layout, lineup, mirror) = if edge.zeroing {
                let location = edge.child.location();
                let layout = Arc::new(Layout::unfolded(location.slice.ending));
                let lineup = layout.lineup(location.slice);
                (layout, lineup, location.mirror)
            } else {
                // Giving up a castling right frees men, and the whole child may be thousands of times as large.
                (own.layout.clone(), edge.child.lineup, Symmetry::IDENTITY)
            };
            let grid = Grid {
                layout,
                lineup,
                mirror: mirror.after_mirror(own.mirror),
            };
            patches.push(Patch {
                edge,
                late,
                grid,
                mirror,
            });
        }
        patches
    }

    fn run(&self, job: &Job, grid: &Grid, patches: &[Patch], tick: &Tick) -> Result<Stages, Error> {
        let copy = |patch: &Patch| patch.scores(job, self.winner);
        let copies: Vec<Scores> = patches.iter().map(copy).collect::<Result<_, _>>()?;
        let children = |child: &Child, zeroing: bool| {
            let mut copies = patches.iter().zip(&copies);
            match copies.find(|(patch, _)| patch.edge.child == *child) {
                Some((patch, scores)) => {
                    let lineup = if zeroing { &child.lineup } else { &grid.lineup };
                    View::new(&patch.grid.layout, scores, lineup, patch.mirror)
                }
                None => job.view(child, zeroing, Measure::Mate),
            }
        };
        let mut stages = Stages {
            winner: grid.color(self.winner),
            held: ByColor::default(),
            late: ByColor::default(),
        };
        for (diagram, &stage) in self.held {
            let cells = grid.cells(diagram).into_iter().map(|cell| (cell, stage));
            stages.held[grid.color(diagram.turn)].extend(cells);
        }
        let problem = Problem {
            slice: self.frame.slice,
            measure: STAGED,
            sides: ByColor::new(false, false),
            cutoff: None,
            children: &children,
            workspaces: &job.workspaces,
            pulse: &|| tick(1.0),
        };
        Solver::new(job.cpu, grid.layout.clone(), Attacks::Blocked)
            .solve_in_stages(&problem, &mut stages)?;
        Ok(stages)
    }
}

impl Patch<'_> {
    fn scores(&self, job: &Job, winner: Color) -> Result<Scores, Error> {
        let Patch {
            edge,
            late,
            grid,
            mirror,
        } = self;
        let turn = edge.child.turn.flipped_if(mirror.mirrors_ranks());
        let child = Child {
            lineup: grid.lineup,
            turn,
        };
        let mut scores = job.copy(&grid.layout, &child, edge.zeroing)?;
        for (diagram, &stage) in late
            .iter()
            .filter(|(late, _)| grid.color(late.turn) == turn)
        {
            for cell in grid.cells(diagram) {
                let first = first_cell(cell.row, cell.word);
                let mut block = scores.block_mut(cell.block);
                let mut line = block.word(first);
                line[cell.bit.to_usize()] = staged_score(diagram.turn == winner, stage);
                block.set_word(first, &line);
            }
        }
        if !edge.zeroing {
            for mut block in scores.blocks_mut() {
                for first in (0..grid.layout.cells_per_block()).step_by(64) {
                    block.set_word(first, &block.word(first).map(|score| score.zeroed(STAGED)));
                }
            }
        }
        Ok(scores)
    }
}
