//! Solves an ending that does not fit in memory: a few parts at a time, from pages and into pages.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::exits::{self, Source};
use super::journal::replay_all;
use super::ledger::Ledger;
use super::moves::Moves;
use super::planes::Workspaces;
use super::stage::Stage;
use super::twins::Twins;
use super::{Children, Promoted, Solver, Tick, promotions, sources, waves};

use crate::table::{BlockMut, Ending, Layout, Page, Pages, Scores, Table, View};
use crate::{Color, Error, Role};

/// How much of an ending is in memory at once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Paging {
    pub parts: usize,
    /// Not even one part's scores and seeds: they go to the disk as they are found. Then `parts` must be 1.
    pub spooled: bool,
}

impl Solver {
    /// As [`Solver::solve`], but it passes over the parts that `pages` has already.
    pub fn solve_paged(
        self,
        ending: Ending,
        others: &dyn Children,
        (pages, paging): (&Pages, Paging),
        tick: &Tick,
    ) -> Result<(), Error> {
        let mut table = Table::new(Layout::new(ending));
        let mut waves = waves(&table.layout);
        waves.iter_mut().for_each(|parts| {
            parts.retain(|&part| {
                !pages.has(Page::Part {
                    metric: self.metric,
                    part,
                })
            })
        });
        let mut done = table.parts.len() - waves.iter().map(Vec::len).sum::<usize>();
        if done == table.parts.len() {
            return Ok(());
        }
        let (mut inputs, twins) = (
            Inputs::new(self, &table.layout, others)?,
            Twins::new(&table.layout),
        );
        let (moves, workspaces) = (
            Color::BOTH.map(|side| Moves::new(&table.layout, side)),
            Workspaces::default(),
        );
        for parts in waves.iter().flat_map(|parts| parts.chunks(paging.parts)) {
            let share = done as f64 / table.parts.len() as f64;
            tick(share)?;
            inputs.fetch(self, &mut table, parts, pages)?;
            let spool = paging.spooled.then(|| pages.scratch()).transpose()?;
            let pulse = || {
                spool
                    .as_ref()
                    .map_or(Ok(()), |spool| spool.check())
                    .and_then(|()| tick(share))
            };
            let stage = Stage {
                solver: self,
                table: &table,
                children: &inputs.children,
                moves: &moves,
                twins: &twins,
                spool: spool.as_ref(),
                pulse: &pulse,
            };
            parts.par_iter().try_for_each(|&part| {
                let ledgers =
                    workspaces.lend(&table.layout, |workspace| stage.solve(part, workspace))?;
                self.put_away(&table.layout, part, ledgers, pages)
            })?;
            pages.checkpoint_if_due()?;
            done += parts.len();
        }
        pages.scratch()?;
        pages.checkpoint()
    }

    fn put_away(
        self,
        layout: &Layout,
        part: usize,
        ledgers: [Ledger; 2],
        pages: &Pages,
    ) -> Result<(), Error> {
        let metric = self.metric;
        for (turn, ledger) in Color::BOTH.into_iter().zip(ledgers) {
            let put = |block: usize, scores: &BlockMut| {
                pages.put_block(
                    Page::Block {
                        metric,
                        part,
                        turn,
                        block,
                    },
                    scores.bytes(),
                )
            };
            match ledger {
                Ledger::Scores(mut scores) => {
                    let blocks: Vec<BlockMut> = scores.blocks_mut().collect();
                    blocks
                        .par_iter()
                        .enumerate()
                        .try_for_each(|(block, scores)| put(block, scores))?;
                }
                Ledger::Journals(journals) => replay_all(self.level, layout, &journals, put)?,
            }
        }
        pages.put(Page::Part { metric, part }, &[])
    }
}

/// What the parts lead to. The smaller endings are whole; of the rest, only what is needed just now is there.
struct Inputs {
    children: BTreeMap<Source, Arc<Table>>,
    /// For each promotion without a capture, the four endings.
    promoted: BTreeMap<Source, Vec<Arc<dyn Promoted>>>,
}

impl Inputs {
    fn new(solver: Solver, layout: &Layout, others: &dyn Children) -> Result<Inputs, Error> {
        let mut inputs = Inputs {
            children: BTreeMap::new(),
            promoted: BTreeMap::new(),
        };
        for source in sources(layout) {
            let child = match source {
                (ending, Some(color)) if ending == layout.ending => {
                    let layout = Layout::promoting(ending, color);
                    let promoted = Role::PROMOTIONS
                        .map(|role| others.promoted(promotions::ending(&layout, role)));
                    inputs
                        .promoted
                        .insert(source, promoted.into_iter().collect::<Result<_, _>>()?);
                    Arc::new(Table::new(layout))
                }
                _ => solver.child(source, others)?,
            };
            inputs.children.insert(source, child);
        }
        Ok(inputs)
    }

    /// Drops what was fetched last, and fetches the parts that a pawn's step leads to from these.
    fn fetch(
        &mut self,
        solver: Solver,
        table: &mut Table,
        parts: &[usize],
        pages: &Pages,
    ) -> Result<(), Error> {
        let own = (table.layout.ending, None);
        let mut wanted: BTreeMap<Source, BTreeSet<(usize, Color)>> = self
            .promoted
            .keys()
            .chain([&own])
            .map(|&source| (source, BTreeSet::new()))
            .collect();
        for (&part, turn) in parts
            .iter()
            .flat_map(|part| Color::BOTH.map(|turn| (part, turn)))
        {
            for child in exits::exits(&table.layout, &table.layout.lineup(part), turn)
                .iter()
                .map(|exit| exit.child)
            {
                let holder = self
                    .children
                    .get(&child.source())
                    .map_or(&*table, |table| table);
                if let Some(sides) = wanted.get_mut(&child.source()) {
                    sides.extend(View::side(&holder.layout, &child.lineup, child.turn));
                }
            }
        }
        for (source, sides) in wanted {
            let holder = match self.children.get_mut(&source) {
                Some(child) => Arc::get_mut(child).expect("it was made here, and no stage is left"),
                None => &mut *table,
            };
            holder.keep_only(&sides);
            let (layout, blocks) = (&holder.layout, Vec::from_iter(0..holder.layout.blocks()));
            let fetch = |&(part, turn): &(usize, Color)| match self.promoted.get(&source) {
                Some(promoted) => {
                    let mut scores = Scores::new(layout)?;
                    for (role, child) in Role::PROMOTIONS.into_iter().zip(promoted) {
                        promotions::lower(
                            solver.level,
                            (role, &**child),
                            layout,
                            (part, turn),
                            &mut scores,
                        )?;
                    }
                    Ok(scores)
                }
                None => pages.scores(layout, solver.metric, (part, turn), &blocks),
            };
            let lacking: Vec<_> = sides
                .into_iter()
                .filter(|&(part, turn)| holder.parts[part][turn as usize].is_empty())
                .collect();
            let fetched: Vec<Scores> = lacking.par_iter().map(fetch).collect::<Result<_, _>>()?;
            for ((part, turn), scores) in lacking.into_iter().zip(fetched) {
                holder.parts[part][turn as usize] = scores;
            }
        }
        Ok(())
    }
}
