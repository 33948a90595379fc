//! The values of many positions, on all cores.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use matebase::{Error, Material, Position, Tablebase, Value};

/// The positions that a thread takes at a time.
const SHARE: usize = 64;

/// The positions come with their places in the batch, and so do the values, in any order.
///
/// `tell` hears the ending at hand and the share that is done. After a break, some values are missing.
pub fn values(
    tablebase: &Tablebase,
    threads: usize,
    mut positions: Vec<(usize, Position)>,
    tell: impl Fn(Material, f64) -> ControlFlow<()> + Send + Sync + Clone + 'static,
) -> Vec<(usize, Result<Value, Error>)> {
    // What is solved for one ending may not stay while others are.
    positions.sort_by_cached_key(|(_, position)| position.material().to_string());
    let shares: Vec<_> = positions.chunks(SHARE).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        let mut values = Vec::new();
        loop {
            let number = next.fetch_add(1, Relaxed);
            let done = number as f64 / shares.len() as f64;
            let Some(share) = shares.get(number) else {
                return values;
            };
            if tell(share[0].1.material(), done).is_break() {
                return values;
            }
            let tell = tell.clone();
            let tablebase = tablebase.watched(move |solving| tell(solving.material(), done));
            values.extend(
                share
                    .iter()
                    .map(|(place, position)| (*place, tablebase.value(position))),
            );
        }
    };
    thread::scope(|scope| {
        let others: Vec<_> = (1..threads.min(shares.len()))
            .map(|_| scope.spawn(work))
            .collect();
        let mut values = work();
        for other in others {
            values.extend(
                other
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        values
    })
}
