//! Tables in memory, solved when they are asked for.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError, RwLock};

use fearless_simd::Level;

use super::build::{QUICK, SMALL};
use crate::solve::{Children, Paging, Promoted, Solver};
use crate::store::{Folder, Stored};
use crate::table::{Ending, Lineup, Metric, Pages, Score, Table, View};
use crate::{Color, Error};

/// With a folder, so many tables with castling rights, of about a megabyte each, outlast their job.
const CASTLING_TABLES: usize = 128;

pub(super) struct Shelf {
    level: Level,
    xray: bool,
    /// With one, large tables are not kept here, and promotions are read from it.
    folder: Option<Arc<Folder>>,
    tables: RwLock<HashMap<(Ending, Metric), Arc<Table>>>,
}

/// Hears the share of one ending's solving that is done, if it is known, and may stop the work.
pub(super) type Tick<'a> = dyn Fn(Option<f64>) -> Result<(), Error> + Sync + 'a;

impl Shelf {
    pub fn new(level: Level, xray: bool, folder: Option<Arc<Folder>>) -> Shelf {
        Shelf {
            level,
            xray,
            folder,
            tables: RwLock::default(),
        }
    }

    pub fn get(&self, ending: Ending, metric: Metric) -> Option<Arc<Table>> {
        self.tables
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&(ending, metric))
            .cloned()
    }

    /// `None` if the table is not here.
    pub fn score(
        &self,
        ending: Ending,
        metric: Metric,
        lineup: &Lineup,
        turn: Color,
    ) -> Option<Score> {
        let tables = self.tables.read().unwrap_or_else(PoisonError::into_inner);
        Some(View::new(tables.get(&(ending, metric))?, lineup, turn)?.score(&lineup.squares))
    }

    /// Solves the table, and whatever it needs, on the current thread pool.
    pub fn solve(&self, ending: Ending, metric: Metric, tick: &Tick) -> Result<Arc<Table>, Error> {
        if let Some(table) = self.get(ending, metric) {
            return Ok(table);
        }

        let children = ShelfChildren {
            shelf: self,
            metric,
            tick: &|_| tick(None),
        };
        let table = Arc::new(
            self.solver(metric)
                .solve(ending, &children, &|share| tick(Some(share)))?,
        );
        if self.folder.is_none() || ending.castling != 0 || ending.material.men() <= SMALL {
            self.put(ending, metric, table.clone());
        }
        Ok(table)
    }

    /// The same, but into pages.
    pub fn solve_paged(
        &self,
        ending: Ending,
        metric: Metric,
        pages: (&Pages, Paging),
        tick: &Tick,
    ) -> Result<(), Error> {
        let children = ShelfChildren {
            shelf: self,
            metric,
            tick: &|_| tick(None),
        };
        self.solver(metric)
            .solve_paged(ending, &children, pages, &|share| tick(Some(share)))
    }

    fn solver(&self, metric: Metric) -> Solver {
        Solver {
            level: self.level,
            metric,
            xray: self.xray,
        }
    }

    pub fn put(&self, ending: Ending, metric: Metric, table: Arc<Table>) {
        self.tables
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .insert((ending, metric), table);
    }

    /// After a job: drops what the folder has too, and old castling tables if there are many.
    pub fn tidy(&self, latest: Option<Ending>) {
        if self.folder.is_some() {
            let mut tables = self.tables.write().unwrap_or_else(PoisonError::into_inner);
            tables.retain(|(ending, _), _| ending.castling != 0 || !Folder::keeps(ending.material));
            if tables.len() > CASTLING_TABLES {
                tables.retain(|(ending, _), _| Some(*ending) == latest);
            }
        }
    }
}

struct ShelfChildren<'a> {
    shelf: &'a Shelf,
    metric: Metric,
    tick: &'a Tick<'a>,
}

impl Children for ShelfChildren<'_> {
    /// Solving a whole ending again is quicker than decoding it.
    fn table(&self, ending: Ending) -> Result<Arc<Table>, Error> {
        self.shelf.solve(ending, self.metric, self.tick)
    }

    fn promoted(&self, ending: Ending) -> Result<Arc<dyn Promoted>, Error> {
        let material = ending.material;
        // Without a second king the new piece may vary within each row, and then all rows are needed.
        let few_rows = !material.is_kingless() || material.pawns() > 0;
        let worth_reading = material.men() > QUICK || material.men() > SMALL && few_rows;
        match &self.shelf.folder {
            Some(folder) if ending.castling == 0 && worth_reading && folder.has(material)? => {
                Ok(Arc::new(Stored {
                    folder: folder.clone(),
                    metric: self.metric,
                }))
            }
            _ => Ok(self.table(ending)?),
        }
    }
}
