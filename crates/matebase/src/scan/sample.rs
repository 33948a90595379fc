//! Draws evenly from the matches of a search, with every mirror image counted.
//!
//! One pass counts each row's matches, which numbers them all. A shuffle of those numbers is then taken in batches,
//! and each batch is looked up in the order of the file, so that no row is decoded for one position alone.

use std::ops::ControlFlow;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::query::Query;
use super::search::{Images, Matcher};
use crate::chess::{Bitboard, Error, Material, Position, Square, Symmetry, Value};
use crate::exact::probe;
use crate::job::Context;

/// The most positions that are looked up at once. That bounds the memory, at about 70 bytes a position.
const BATCH: u64 = 1 << 19;
/// The rows that `pick` tries first.
const FIRST_ROWS: u64 = 4;

pub(crate) fn sample_each(
    context: &Context,
    material: Material,
    query: Query,
    seed: u64,
    limit: u64,
    take: &mut dyn FnMut(Position, Value) -> ControlFlow<()>,
) -> Result<u64, Error> {
    let matcher = Matcher::new(context, material, query, Images::All)?;
    Matches::count(&matcher, &matcher.rows())?.draw(seed, limit, take)
}

/// Draws one match from a few random rows, and from twice as many while they have none. Counting all takes seconds.
pub(crate) fn pick(
    context: &Context,
    material: Material,
    query: Query,
    seed: u64,
) -> Result<Option<Position>, Error> {
    let matcher = Matcher::new(context, material, query, Images::All)?;
    let rows = matcher.rows();
    let len = rows.len() as u64;
    // With the draw's own seed, the choice of rows would bear on the draw.
    let shuffle = Shuffle { len, seed: !seed };
    let mut picked = None;
    let mut places = 0..len.min(FIRST_ROWS);
    while picked.is_none() && !places.is_empty() {
        let row = |place| rows[shuffle.nth(place) as usize];
        let mut some: Vec<u64> = places.clone().map(row).collect();
        some.sort_unstable();
        Matches::count(&matcher, &some)?.draw(seed, 1, &mut |position, _| {
            picked = Some(position);
            ControlFlow::Continue(())
        })?;
        places = places.end..len.min(2 * places.end);
    }
    Ok(picked)
}

/// The matches in some rows, numbered in the order of the file.
struct Matches<'a> {
    matcher: &'a Matcher<'a>,
    /// Each row that has any match, with the number of its first.
    rows: Vec<(u64, u64)>,
    total: u64,
}

/// A match's number, and its place in the batch.
type Draw = (u64, u32);

#[derive(Clone, Copy)]
struct Match {
    row: u32,
    symmetry: Symmetry,
    cell: [Square; 2],
    value: Value,
}

impl<'a> Matches<'a> {
    /// Counts the matches in the rows `among`, which are in ascending order.
    fn count(matcher: &'a Matcher<'a>, among: &[u64]) -> Result<Matches<'a>, Error> {
        let mut rows = Vec::new();
        let mut total = 0;
        let count = |row| {
            Ok(matcher
                .listed(row)?
                .iter()
                .map(|image| image.cells.len() as u64)
                .sum())
        };
        matcher.scan.visit(among, count, |row, count: u64| {
            rows.extend((count > 0).then_some((row, total)));
            total += count;
            Ok(())
        })?;
        Ok(Matches {
            matcher,
            rows,
            total,
        })
    }

    /// Hands on up to `limit` matches in a random order, and gives the number of all.
    fn draw(
        &self,
        seed: u64,
        limit: u64,
        take: &mut dyn FnMut(Position, Value) -> ControlFlow<()>,
    ) -> Result<u64, Error> {
        let shuffle = Shuffle {
            len: self.total,
            seed,
        };
        let end = limit.min(self.total);
        for first in (0..end).step_by(BATCH as usize) {
            let numbers = (first..end.min(first + BATCH)).map(|place| shuffle.nth(place));
            for found in self.look_up(numbers)?.into_iter().flatten() {
                let position =
                    self.matcher
                        .position(found.row.into(), found.symmetry, found.cell)?;
                if take(position, found.value).is_break() {
                    return Err(Error::Cancelled);
                }
            }
        }
        Ok(self.total)
    }

    /// The matches with these numbers, in the same order.
    fn look_up(&self, numbers: impl Iterator<Item = u64>) -> Result<Vec<Option<Match>>, Error> {
        let mut draws: Vec<Draw> = numbers.zip(0..).collect();
        draws.sort_unstable();
        let draws_in = |row: u64| {
            let place = self.rows.partition_point(|&(other, _)| other < row);
            let first = self.rows[place].1;
            let end = self
                .rows
                .get(place + 1)
                .map_or(self.total, |&(_, next)| next);
            let [from, to] =
                [first, end].map(|bound| draws.partition_point(|&(number, _)| number < bound));
            (first, &draws[from..to])
        };
        let rows = self.rows.iter().map(|&(row, _)| row);
        let rows: Vec<u64> = rows.filter(|&row| !draws_in(row).1.is_empty()).collect();
        let look = |row: u64| {
            let (first, draws) = draws_in(row);
            self.in_row(row, first, draws)
        };
        let mut batch = vec![None; draws.len()];
        self.matcher.scan.visit(&rows, look, |row, found| {
            for (&(_, place), found) in draws_in(row).1.iter().zip(found) {
                batch[place as usize] = Some(found);
            }
            Ok(())
        })?;
        Ok(batch)
    }

    /// The drawn matches of one row. `first` is the number of the row's first match, and the draws are in ascending
    /// order.
    fn in_row(&self, row: u64, mut first: u64, draws: &[Draw]) -> Result<Vec<Match>, Error> {
        let mut found = Vec::with_capacity(draws.len());
        for image in self.matcher.listed(row)? {
            for word in Bitboard::ALL {
                let bits = image.cells.word(word);
                while let Some(&(number, _)) = draws.get(found.len())
                    && let Some(bit) = bits.into_iter().nth((number - first) as usize)
                {
                    let position = self.matcher.scan.position(row, [word, bit])?;
                    found.push(Match {
                        row: row as u32,
                        symmetry: image.symmetry,
                        cell: [word, bit],
                        value: probe::value(self.matcher.scan.context, &position)?,
                    });
                }
                first += bits.len() as u64;
            }
        }
        Ok(found)
    }
}

/// A random order of the numbers below `len`, which takes no memory: a Feistel network over the next power of four,
/// applied again to whatever falls outside.
struct Shuffle {
    len: u64,
    seed: u64,
}

impl Shuffle {
    const ROUNDS: u64 = 6;
    /// With narrower halves, some orders are plainly more likely than others.
    const LEAST_HALF: u32 = 4;

    fn nth(&self, mut number: u64) -> u64 {
        let half = (self.len.ilog2() / 2 + 1).max(Shuffle::LEAST_HALF);
        let mask = (1 << half) - 1;
        loop {
            for round in 0..Shuffle::ROUNDS {
                let low = number & mask;
                let noise = xxh3_64_with_seed(&(low << 8 | round).to_le_bytes(), self.seed);
                number = low << half | (number >> half ^ noise) & mask;
            }
            if number < self.len {
                return number;
            }
        }
    }
}
