//! Searches a whole ending for positions of some kind.

use std::ops::ControlFlow;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::mask::cells_of;
use super::query::Query;
use super::sample::sample_each;
use super::search::{Image, Search};
use crate::chess::{Error, Material, Position, Square, Symmetry};
use crate::job::Context;

/// The rows that `pick` looks at between two reports.
const ROWS_PER_REPORT: usize = 256;

/// What [`Tablebase::find`](crate::Tablebase::find) finds.
#[derive(Clone, Debug)]
pub struct Found {
    positions: Vec<Position>,
    total: u64,
}

impl Found {
    /// The first matches, up to the limit.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The number of all matches.
    pub fn total(&self) -> u64 {
        self.total
    }
}

pub(crate) fn find(
    context: &Context,
    material: Material,
    query: Query,
    limit: usize,
) -> Result<Found, Error> {
    let mut positions = Vec::new();
    let total = find_each(context, material, query, limit as u64, &mut |position| {
        positions.push(position);
        ControlFlow::Continue(())
    })?;
    Ok(Found { positions, total })
}

pub(crate) fn find_each(
    context: &Context,
    material: Material,
    query: Query,
    limit: u64,
    take: &mut (dyn FnMut(Position) -> ControlFlow<()> + Send),
) -> Result<u64, Error> {
    let search = Search::new(context, material, query)?;
    let mut total = 0;
    let look = |row: u64| search.listed(row);
    search.scan.visit(&search.rows(), look, |row, images| {
        for Image { symmetry, cells } in images {
            for (cell, _) in cells_of(&cells).zip(total..limit) {
                if take(search.position(row, symmetry, cell)?).is_break() {
                    return Err(Error::Cancelled);
                }
            }
            total += cells.len() as u64;
        }
        Ok(())
    })?;
    Ok(total)
}

pub(crate) fn pick(
    context: &Context,
    material: Material,
    query: Query,
    seed: u64,
) -> Result<Option<Position>, Error> {
    let search = Search::new(context, material, query)?;
    if !search.men.is_empty() {
        let mut picked = None;
        sample_each(context, material, query, seed, 1, &mut |position, _| {
            picked = Some(position);
            ControlFlow::Continue(())
        })?;
        return Ok(picked);
    }
    let index = &search.scan.index;
    let random = |number: u64| xxh3_64_with_seed(&number.to_le_bytes(), seed);
    let mut rows = search.rows();
    rows.sort_by_cached_key(|&row| random(row));
    let mut picked = None;
    let mut looked_at = 0;
    while picked.is_none() && looked_at < rows.len() {
        let row = rows[looked_at];
        let order = |[word, bit]: &[Square; 2]| {
            random(!(64 * u64::from(word.index()) + u64::from(bit.index())))
        };
        picked = cells_of(&search.matches(row)?)
            .min_by_key(order)
            .map(|cell| (row, cell));
        looked_at += 1;
        if looked_at.is_multiple_of(ROWS_PER_REPORT) {
            context.report(material, looked_at as f64 / (rows.len() + 1) as f64)?;
        }
    }
    if looked_at >= ROWS_PER_REPORT {
        context.report(material, 1.0)?;
    }
    let Some((row, cell)) = picked else {
        return Ok(None);
    };
    let symmetry = Symmetry::nth((random(!row) % index.symmetries() as u64) as u8);
    search.position(row, symmetry, cell).map(Some)
}
