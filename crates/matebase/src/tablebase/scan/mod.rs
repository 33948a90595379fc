//! Walks a whole ending in the order of its file, a row at a time.

mod find;
mod mask;
mod only_move;
mod stats;
mod verify;

use rayon::prelude::*;

pub use self::find::{Found, Query};
pub use self::stats::Stats;
pub use self::verify::Check;

use super::Tablebase;
use super::pool::on_pool;
use crate::material::within_limit;
use crate::simd::dispatch;
use crate::store::{Folder, Index, stored_sheet};
use crate::table::layout::{BIT, WORD};
use crate::table::{Lineup, Metric, Sheet};
use crate::{Color, Error, Material};

/// The rows between two reports of progress.
const ROWS_PER_ROUND: usize = 2048;

struct Scan<'a> {
    pub tablebase: &'a Tablebase,
    pub material: Material,
    pub index: Index,
}

impl<'a> Scan<'a> {
    /// Builds the table if it is missing and the options allow.
    pub fn new(tablebase: &'a Tablebase, material: Material) -> Result<Scan<'a>, Error> {
        within_limit(material.men())?;
        if !Folder::keeps(material) {
            return Err(Error::Material {
                cause: "with two men, every position is drawn".into(),
            });
        }
        if !tablebase.has(material.into())? {
            tablebase.supply(material.into())?;
        }
        Ok(Scan::of_stored(tablebase, material))
    }

    /// For a table that is there.
    pub fn of_stored(tablebase: &'a Tablebase, material: Material) -> Scan<'a> {
        Scan {
            tablebase,
            material,
            index: Index::new(material),
        }
    }

    /// The stored rows with this side to move.
    pub fn rows(&self, turn: Color) -> impl Iterator<Item = u64> {
        let half = self.index.rows() / 2;
        (turn as u64 * half..(turn as u64 + 1) * half).filter(|&row| self.index.is_stored(row))
    }

    /// The DTM of a stored row, wherever the table is kept.
    pub fn sheet(&self, row: u64) -> Result<Sheet, Error> {
        let Scan {
            tablebase,
            material,
            ..
        } = *self;
        if let Some(folder) = tablebase.folder_of(material.into()) {
            return folder.sheet(material, row);
        }
        let table = tablebase
            .shelf
            .get(material.into(), Metric::Dtm)
            .ok_or(Error::Missing { material })?;
        let (lineup, turn) = self.index.lineup(row);
        Ok(dispatch!(tablebase.level, simd => stored_sheet(simd, &table, lineup, turn)))
    }

    /// The men of one cell, and the side to move.
    pub fn lineup(&self, row: u64, cell: usize) -> (Lineup, Color) {
        let (mut lineup, turn) = self.index.lineup(row);
        (lineup.squares[WORD], lineup.squares[BIT]) = ((cell / 64) as u8, (cell % 64) as u8);
        (lineup, turn)
    }

    /// Looks at the rows on all threads, and hands on what was seen in each, in order.
    pub fn visit<T: Send>(
        &self,
        rows: &[u64],
        look: impl Fn(u64) -> Result<T, Error> + Sync,
        mut take: impl FnMut(u64, T) + Send,
    ) -> Result<(), Error> {
        on_pool(self.tablebase.threads(), || {
            for (round, some) in rows.chunks(ROWS_PER_ROUND).enumerate() {
                self.tablebase.report(
                    self.material,
                    (round * ROWS_PER_ROUND) as f64 / rows.len() as f64,
                )?;
                let seen: Vec<T> = some
                    .par_iter()
                    .map(|&row| look(row))
                    .collect::<Result<_, _>>()?;
                some.iter()
                    .zip(seen)
                    .for_each(|(&row, seen)| take(row, seen));
            }
            self.tablebase.report(self.material, 1.0)
        })
    }
}
