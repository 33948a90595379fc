//! Searches a whole ending for positions of some kind.

use std::ops::ControlFlow;

use super::mask::cells_of;
use super::query::Query;
use super::search::{Image, Images, Matcher};
use crate::chess::{Error, Material, Position};
use crate::job::Context;

/// What [`Tablebase::find`](crate::Tablebase::find) finds.
#[derive(Clone, Debug)]
pub struct Found {
    pub(crate) positions: Vec<Position>,
    pub(crate) total: u64,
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

pub(crate) fn find_each(
    context: &Context,
    material: Material,
    query: Query,
    limit: u64,
    take: &mut (dyn FnMut(Position) -> ControlFlow<()> + Send),
) -> Result<u64, Error> {
    let matcher = Matcher::new(context, material, query, Images::One)?;
    let mut total = 0;
    let look = |row: u64| matcher.listed(row);
    matcher.scan.visit(&matcher.rows(), look, |row, images| {
        for Image { symmetry, cells } in images {
            for (cell, _) in cells_of(&cells).zip(total..limit) {
                if take(matcher.position(row, symmetry, cell)?).is_break() {
                    return Err(Error::Cancelled);
                }
            }
            total += cells.len() as u64;
        }
        Ok(())
    })?;
    Ok(total)
}
