//! A forward check: each value must follow from those of the position's moves.
//!
//! The moves, and what is legal, come from shakmaty. The solver uses none of that.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::rows::Scan;
use crate::chess::materials::{with_descendants, within_limit};
use crate::chess::{Color, Error, Material, Square};
use crate::exact::probe;
use crate::formats::mtb::has_file;
use crate::job::Context;

/// A sample takes this many of a row's cells, as their moves lead to the same few rows.
const CELLS_SAMPLED_TOGETHER: u64 = 512;
const CELLS_PER_ROW: u64 = 64 * 64;
/// The rows checked between two reports of progress.
const ROWS_PER_ROUND: u64 = 256;

/// How closely [`Tablebase::verify`](crate::Tablebase::verify) looks. Each includes the checksums.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// Every byte of the table's file against its checksum.
    Checksums,
    /// Random positions against their moves, in both metrics.
    Sample {
        /// The least number of positions to check.
        positions: u64,
        /// The same seed picks the same positions.
        seed: u64,
    },
    /// Every position against its moves, in both metrics.
    Whole,
}

/// Checks a table, and says how many positions were checked against their moves.
pub(crate) fn verify(context: &Context, material: Material, check: Check) -> Result<u64, Error> {
    within_limit(material.men())?;
    if let Some(folder) = context.store.folder_of(material.into()) {
        folder.check(material)?;
    }
    let needed = if check == Check::Checksums {
        vec![material]
    } else {
        with_descendants(&[material])
    };
    for material in needed.into_iter().filter(|&needed| has_file(needed)) {
        if !context.store.has_table(material)? {
            return Err(Error::Missing { material });
        }
    }
    if check == Check::Checksums || !has_file(material) {
        return Ok(0);
    }
    let scan = Scan::new(context, material)?;
    let rows: Vec<u64> = Color::BOTH
        .into_iter()
        .flat_map(|turn| scan.rows(turn))
        .collect();
    context.on_pool(|cpu| {
        let mut checked = 0;
        for first in (0..).step_by(ROWS_PER_ROUND as usize) {
            let (done, goal) = match check {
                Check::Sample { positions, .. } => (checked, positions),
                _ => (first, rows.len() as u64),
            };
            if done >= goal {
                break;
            }
            context.report(material, done as f64 / goal as f64)?;
            let counts =
                cpu.try_map(
                    (first..first + ROWS_PER_ROUND).collect(),
                    |number| match check {
                        Check::Sample { seed, .. } => verify_sample(
                            &scan,
                            &rows,
                            xxh3_64_with_seed(&number.to_le_bytes(), seed),
                        ),
                        _ => rows
                            .get(number as usize)
                            .map_or(Ok(0), |&row| verify_cells(&scan, row, 0..CELLS_PER_ROW)),
                    },
                )?;
            checked += counts.into_iter().sum::<u64>();
        }
        context.report(material, 1.0)?;
        Ok(checked)
    })
}

fn verify_sample(scan: &Scan, rows: &[u64], random: u64) -> Result<u64, Error> {
    // An odd stride meets no cell twice.
    let cells = (0..CELLS_SAMPLED_TOGETHER)
        .map(|i| (random % CELLS_PER_ROW + i * (random >> 12 | 1)) % CELLS_PER_ROW);
    verify_cells(scan, rows[(random >> 32) as usize % rows.len()], cells)
}

fn verify_cells(scan: &Scan, row: u64, cells: impl Iterator<Item = u64>) -> Result<u64, Error> {
    let mut checked = 0;
    for cell in cells {
        let cell = [1, 0].map(|place| Square::digit(cell as usize, place));
        let Ok(position) = scan.position(row, cell) else {
            continue;
        };
        let stored = probe::value(scan.context, &position)?.with_long_dtz(None);
        let searched = probe::search(scan.context, &position)?.with_long_dtz(None);
        if stored != searched {
            return Err(Error::Inconsistent {
                material: scan.material,
                fen: position.to_string(),
                cause: format!("it holds {stored:?}, but the moves give {searched:?}"),
            });
        }
        checked += 1;
    }
    Ok(checked)
}
