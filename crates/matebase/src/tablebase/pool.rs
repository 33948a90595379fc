//! Thread pools that last for one job, so that a program that only probes has no idle threads.

use std::sync::Mutex;

use crate::{Error, lock};

pub(super) fn on_pool(
    threads: usize,
    job: impl FnMut() -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let job = Mutex::new(job);
    on_pools(1, threads, || lock(&job)())
}

/// Runs `job` once on each of several pools.
///
/// A rayon thread that waits takes up other tasks of its pool, and one of those could want a lock that
/// it holds. So each job has a pool to itself, and the caller, who may be on one too, waits plainly.
pub(super) fn on_pools(
    pools: usize,
    threads: usize,
    job: impl Fn() -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let run = || {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map_err(|cause| Error::System {
            cause: std::io::Error::other(cause),
        })?
        .install(&job)
    };
    std::thread::scope(|scope| {
        let started: Vec<_> = (0..pools)
            .map(|_| std::thread::Builder::new().spawn_scoped(scope, run))
            .collect();
        started.into_iter().try_for_each(|thread| {
            thread
                .map_err(|cause| Error::System { cause })?
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}
