//! A forward check: each value must follow from those of the position's moves.
//!
//! The moves, and what is legal, come from shakmaty. The solver uses none of that.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Scan;
use crate::material::within_limit;
use crate::store::Folder;
use crate::tablebase::build::closure;
use crate::tablebase::pool::on_pool;
use crate::{Color, Error, Material, Position, Tablebase};

/// A sample takes so many of a row's cells, as their moves lead to the same few rows.
const CELLS_SAMPLED_TOGETHER: u64 = 512;
const CELLS_PER_ROW: u64 = 64 * 64;
/// The rows checked between two reports of progress.
const ROWS_PER_ROUND: u64 = 256;

/// How closely [`Tablebase::verify`] looks. Each includes the checksums.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// Every byte of the table's file against its checksum.
    Checksums,
    /// At least so many random positions against their moves, in both metrics.
    Sample {
        /// How many.
        positions: u64,
        /// The same seed picks the same positions.
        seed: u64,
    },
    /// Every position against its moves, in both metrics.
    Whole,
}

impl Tablebase {
    /// Checks a table, and returns how many positions were checked against their moves. It builds no table.
    ///
    /// # Errors
    ///
    /// [`Error::Damaged`] or [`Error::Inconsistent`] if the check fails; [`Error::Missing`] if the table,
    /// or one that its moves lead to, is not there.
    pub fn verify(&self, material: Material, check: Check) -> Result<u64, Error> {
        within_limit(material.men())?;
        if let Some(folder) = self.folder_of(material.into()) {
            folder.check(material)?;
        }
        if check == Check::Checksums || !Folder::keeps(material) {
            return Ok(0);
        }
        for needed in closure(&[material]) {
            if !Folder::keeps(needed) {
                self.supply(needed.into())?;
            } else if !self.has(needed.into())? {
                return Err(Error::Missing { material: needed });
            }
        }
        let scan = Scan::of_stored(self, material);
        let rows: Vec<u64> = Color::BOTH
            .into_iter()
            .flat_map(|turn| scan.rows(turn))
            .collect();
        let checked = AtomicU64::new(0);
        let check_turn = |turn: u64| match check {
            Check::Sample { seed, .. } => {
                let random = xxh3_64_with_seed(&turn.to_le_bytes(), seed);
                // An odd stride meets no cell twice.
                let cells = (0..CELLS_SAMPLED_TOGETHER)
                    .map(|i| (random % CELLS_PER_ROW + i * (random >> 12 | 1)) % CELLS_PER_ROW);
                self.verify_row(
                    &scan,
                    rows[(random >> 32) as usize % rows.len()],
                    cells,
                    &checked,
                )
            }
            _ => rows.get(turn as usize).map_or(Ok(()), |&row| {
                self.verify_row(&scan, row, 0..CELLS_PER_ROW, &checked)
            }),
        };
        on_pool(self.threads(), || {
            for first in (0..).step_by(ROWS_PER_ROUND as usize) {
                let (done, goal) = match check {
                    Check::Sample { positions, .. } => (checked.load(Ordering::Relaxed), positions),
                    _ => (first, rows.len() as u64),
                };
                if done >= goal {
                    break;
                }
                self.report(material, done as f64 / goal as f64)?;
                (first..first + ROWS_PER_ROUND)
                    .into_par_iter()
                    .try_for_each(check_turn)?;
            }
            self.report(material, 1.0)
        })?;
        Ok(checked.into_inner())
    }

    fn verify_row(
        &self,
        scan: &Scan,
        row: u64,
        cells: impl Iterator<Item = u64>,
        checked: &AtomicU64,
    ) -> Result<(), Error> {
        let mut count = 0;
        for cell in cells {
            let (lineup, turn) = scan.lineup(row, cell as usize);
            let Ok(position) = Position::from_lineup(&lineup, turn) else {
                continue;
            };
            let (stored, searched) = (self.value(&position)?, self.search(&position)?);
            if stored != searched {
                let cause = format!("it holds {stored:?}, but the moves give {searched:?}");
                return Err(Error::Inconsistent {
                    material: position.material(),
                    fen: position.to_string(),
                    cause,
                });
            }
            count += 1;
        }
        checked.fetch_add(count, Ordering::Relaxed);
        Ok(())
    }
}
