//! The values of many positions, on all cores.

use std::io;
use std::ops::ControlFlow;

use matebase::{Error, Material, Position, Tablebase};
use rayon::ThreadPoolBuilder;
use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::value::{self, FoundValue};

/// The positions that a thread takes at a time.
const CHUNK: usize = 64;

/// The positions come with their places in the batch, and so do the values, in any order.
///
/// `tell` hears the ending at hand and the share that is done. After a break, some values are missing.
pub fn values(
    tablebase: &Tablebase,
    threads: usize,
    mut positions: Vec<(usize, Position)>,
    tell: impl Fn(Material, f64) -> ControlFlow<()> + Send + Sync + Clone + 'static,
) -> io::Result<Vec<(usize, Result<FoundValue, Error>)>> {
    // What is solved for one ending may not stay while others are. So the bridge hands the chunks out in order.
    positions.sort_by_cached_key(|(_, position)| position.material().to_string());
    let chunks = positions.chunks(CHUNK);
    let total = chunks.len();
    let pool = ThreadPoolBuilder::new().num_threads(total.clamp(1, threads));
    let pool = pool.build().map_err(io::Error::other)?;
    let work = |(number, chunk): (usize, &[(usize, Position)])| {
        let (tell, done) = (tell.clone(), number as f64 / total as f64);
        tell(chunk[0].1.material(), done).continue_value()?;
        let tablebase = tablebase.watched(move |solving| tell(solving.material(), done));
        let find = |(place, position): &(usize, _)| (*place, value::find(&tablebase, position));
        let values = chunk.iter().map(find);
        Some(Vec::from_iter(values.take_while(|(_, value)| {
            !matches!(value, Err(Error::Cancelled))
        })))
    };
    Ok(pool.install(|| {
        let found = chunks.enumerate().par_bridge().map(work);
        found.while_some().flatten_iter().collect()
    }))
}
