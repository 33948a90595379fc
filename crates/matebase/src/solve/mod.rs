//! The solver: retrograde analysis on sets of positions, one bit each.
//!
//! docs/architecture.md tells how the pieces fit together.

mod cells;
mod exits;

mod inner;
mod journal;
mod ledger;
mod moves;
mod paged;
mod planes;
mod promotions;
mod seeds;
mod spot;
mod stage;
mod survey;
mod sweep;
mod twins;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fearless_simd::Level;
use rayon::prelude::*;

use self::exits::Source;
use self::ledger::Ledger;
use self::moves::Moves;
use self::planes::Workspaces;
use self::stage::Stage;
use self::twins::Twins;
use crate::Error;
use crate::bitboard::Squares;
use crate::man::Color;
use crate::table::{Ending, Layout, Metric, Table};

pub(crate) use self::journal::JOURNAL_WORDS;
pub(crate) use self::paged::Paging;
pub(crate) use self::promotions::Promoted;
pub(crate) use self::seeds::SPOOLED_SEEDS;
pub(crate) use self::spot::legal_cells;

/// Hears the share of the solving that is done, and may stop the work.
type Tick<'a> = dyn Fn(f64) -> Result<(), Error> + Sync + 'a;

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
    /// Solves in memory, on the current thread pool.
    pub fn solve(self, ending: Ending, others: &dyn Children, tick: &Tick) -> Result<Table, Error> {
        let mut table = Table::new(Layout::new(ending));
        let children = sources(&table.layout)
            .into_iter()
            .map(|source| Ok((source, self.child(source, others)?)));
        let children = children.collect::<Result<BTreeMap<_, _>, Error>>()?;
        let (moves, workspaces) = (
            Color::BOTH.map(|side| Moves::new(&table.layout, side)),
            Workspaces::default(),
        );
        let mut done = 0;
        for parts in waves(&table.layout) {
            let share = done as f64 / table.parts.len() as f64;
            tick(share)?;
            let stage = Stage {
                solver: self,
                table: &table,
                children: &children,
                moves: &moves,
                twins: &Twins::default(),
                spool: None,
                pulse: &|| tick(share),
            };
            let solve = |&part: &usize| {
                workspaces.lend(&table.layout, |workspace| stage.solve(part, workspace))
            };
            let solved: Vec<_> = parts.par_iter().map(solve).collect::<Result<_, _>>()?;
            for (&part, ledgers) in parts.iter().zip(solved) {
                if let [Ledger::Scores(white), Ledger::Scores(black)] = ledgers {
                    table.parts[part] = [white, black];
                }
            }
            done += parts.len();
        }
        Ok(table)
    }

    fn child(self, source: Source, others: &dyn Children) -> Result<Arc<Table>, Error> {
        match source {
            (ending, Some(color)) => {
                promotions::best_promotions(self.level, ending, color, others).map(Arc::new)
            }
            (ending, None) => others.table(ending),
        }
    }
}

/// The other tables that one move can lead to.
fn sources(layout: &Layout) -> BTreeSet<Source> {
    let from_part = |part: usize| {
        let lineup = layout.lineup(part);
        let mut sources = BTreeSet::new();
        for turn in Color::BOTH {
            sources.extend(
                exits::captures(layout, &lineup, turn)
                    .iter()
                    .map(|capture| capture.child.source()),
            );
            for exit in exits::exits(layout, &lineup, turn) {
                sources.extend(
                    exit.replies
                        .iter()
                        .chain([&exit.child])
                        .map(|child| child.source()),
                );
            }
        }
        sources
    };
    let mut sources: BTreeSet<Source> = (0..layout.parts())
        .into_par_iter()
        .flat_map_iter(from_part)
        .collect();
    sources.remove(&(layout.ending, None));
    sources
}

/// The parts, grouped by the steps that their pawns have left. Each needs only parts of earlier groups.
fn waves(layout: &Layout) -> Vec<Vec<usize>> {
    let mut waves: BTreeMap<u8, Vec<usize>> = BTreeMap::new();
    for part in 0..layout.parts() {
        let [white, black] = layout.lineup(part).pawns();
        let steps = Squares(white.swap_bytes())
            .chain(Squares(black))
            .map(|square| square / 8)
            .sum();
        waves.entry(steps).or_default().push(part);
    }
    waves.into_values().collect()
}
