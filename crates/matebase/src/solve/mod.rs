//! The solver: retrograde analysis on sets of positions, one bit each.
//!
//! docs/architecture.md tells how the pieces fit together.

mod cells;
mod exits;
mod geometry;
mod inner;
mod moves;
mod planes;
mod promotions;
mod seeds;
mod spot;
mod stage;
mod survey;
mod sweep;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use fearless_simd::Level;
use rayon::prelude::*;

use self::exits::Source;
use self::moves::Moves;
use self::planes::Workspace;
use self::stage::Stage;
use crate::Error;
use crate::bitboard::Squares;
use crate::lock;
use crate::man::Color;
use crate::table::{Ending, Layout, Metric, Table};

pub(crate) use self::promotions::Promoted;
pub(crate) use self::spot::legal_cells;

/// Gives the endings that a move can lead to, in the metric being solved.
pub(crate) trait Children {
    fn table(&self, ending: Ending) -> Result<Arc<Table>, Error>;

    fn promoted(&self, ending: Ending) -> Result<Arc<dyn Promoted>, Error>;
}

#[derive(Clone, Copy)]
pub(crate) struct Solver {
    pub level: Level,
    pub metric: Metric,
    /// Nothing blocks an attack. Only meant for a lone king, whose attackers could only block each other.
    pub xray: bool,
}

impl Solver {
    /// Solves on the current thread pool. `tick` hears the share done so far, and may stop the work.
    pub fn solve(
        self,
        ending: Ending,
        others: &dyn Children,
        tick: &dyn Fn(f64) -> Result<(), Error>,
    ) -> Result<Table, Error> {
        let mut table = Table::new(Layout::new(ending));
        let mut children = BTreeMap::new();
        for source in sources(&table.layout) {
            let child = match source {
                (ending, Some(color)) => {
                    Arc::new(promotions::best_promotions(self.level, ending, color, others)?)
                }
                (ending, None) => others.table(ending)?,
            };
            children.insert(source, child);
        }
        let moves = Color::BOTH.map(|side| Moves::new(&table.layout, side));
        let workspaces = Mutex::new(Vec::new());
        let mut done = 0;
        for parts in waves(&table.layout) {
            tick(done as f64 / table.parts.len() as f64)?;
            let Solver { level, metric, xray } = self;
            let stage = Stage { level, metric, xray, table: &table, children: &children, moves: &moves };
            let solve = |&part: &usize| {
                let spare = lock(&workspaces).pop();
                let mut workspace = spare.map_or_else(|| Workspace::new(&table.layout), Ok)?;
                let scores = stage.solve(part, &mut workspace);
                lock(&workspaces).push(workspace);
                scores
            };
            let solved: Vec<_> = parts.par_iter().map(solve).collect::<Result<_, _>>()?;
            for (&part, scores) in parts.iter().zip(solved) {
                table.parts[part] = scores;
            }
            done += parts.len();
        }
        Ok(table)
    }
}

/// The other tables that one move can lead to.
fn sources(layout: &Layout) -> BTreeSet<Source> {
    let from_part = |part: usize| {
        let lineup = layout.lineup(part);
        let mut sources = BTreeSet::new();
        for turn in Color::BOTH {
            sources
                .extend(exits::captures(layout, &lineup, turn).iter().map(|capture| capture.child.source()));
            for exit in exits::exits(layout, &lineup, turn) {
                sources.extend(exit.replies.iter().chain([&exit.child]).map(|child| child.source()));
            }
        }
        sources
    };
    let mut sources: BTreeSet<Source> =
        (0..layout.parts()).into_par_iter().flat_map_iter(from_part).collect();
    sources.remove(&(layout.ending, None));
    sources
}

/// The parts, grouped by the steps that their pawns have left. Each needs only parts of earlier groups.
fn waves(layout: &Layout) -> Vec<Vec<usize>> {
    let mut waves: BTreeMap<u8, Vec<usize>> = BTreeMap::new();
    for part in 0..layout.parts() {
        let [white, black] = layout.lineup(part).pawns();
        let steps = Squares(white.swap_bytes()).chain(Squares(black)).map(|square| square / 8).sum();
        waves.entry(steps).or_default().push(part);
    }
    waves.into_values().collect()
}
