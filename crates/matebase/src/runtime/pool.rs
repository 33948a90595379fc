//! Thread pools that last for one job, so that a program that only probes has no idle threads.
//!
//! A rayon thread that waits takes up other tasks of its pool, and one of those could want a lock that it
//! holds. So each job has a pool to itself, and the caller, who may be on one too, waits plainly.

use std::thread::{Builder, Scope, ScopedJoinHandle};

use fearless_simd::Level;

use crate::chess::Error;
use crate::cpu::Cpu;

/// Runs a job on a pool of its own. With one thread, it runs on the caller's.
pub(crate) fn on_pool<T: Send>(
    level: Level,
    threads: usize,
    job: impl FnOnce(Cpu) -> Result<T, Error> + Send,
) -> Result<T, Error> {
    if threads == 1 {
        return job(Cpu::calling_thread(level));
    }
    let mut job = Some(job);
    let mut done = None;
    run_apart(Cpu { level, threads }, &mut |cpu| {
        done = job.take().map(|job| job(cpu)).transpose()?;
        Ok(())
    })?;
    Ok(done.expect("the job has run"))
}

/// Runs a job on a new thread. It is not generic, so that threads and pools are compiled once.
fn run_apart(
    cpu: Cpu,
    job: &mut (dyn FnMut(Cpu) -> Result<(), Error> + Send),
) -> Result<(), Error> {
    std::thread::scope(|scope| join(start(scope, cpu, job)))
}

/// Shares the threads out among several pools, and runs `job` once on each.
pub(crate) fn on_pools(
    level: Level,
    threads: usize,
    pools: usize,
    job: impl Fn(Cpu) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    if pools == 1 {
        return on_pool(level, threads, &job);
    }
    let cpu = Cpu {
        level,
        threads: threads / pools,
    };
    std::thread::scope(|scope| {
        let started: Vec<_> = (0..pools).map(|_| start(scope, cpu, &job)).collect();
        started.into_iter().try_for_each(join)
    })
}

type Started<'scope, T> = std::io::Result<ScopedJoinHandle<'scope, Result<T, Error>>>;

fn start<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    cpu: Cpu,
    job: impl FnOnce(Cpu) -> Result<T, Error> + Send + 'scope,
) -> Started<'scope, T> {
    Builder::new().spawn_scoped(scope, move || {
        if cpu.threads == 1 {
            return job(cpu);
        }
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(cpu.threads)
            .build();
        let pool = pool.map_err(|cause| Error::System {
            cause: std::io::Error::other(cause),
        })?;
        pool.install(|| job(cpu))
    })
}

fn join<T>(thread: Started<T>) -> Result<T, Error> {
    let thread = thread.map_err(|cause| Error::System { cause })?;
    thread
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
