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
        on_workers(cpu.threads, || job(cpu))?
    })
}

/// Runs a job on a new pool, and waits for the pool's threads to end, which rayon does not do.
///
/// The program may exit next, and Wine crashes if a thread is just ending then.
fn on_workers<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> Result<T, Error> {
    let mut workers = Vec::new();
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .spawn_handler(|worker| {
            workers.push(Builder::new().spawn(|| worker.run())?);
            Ok(())
        })
        .build();
    // Rayon tells the workers to end when the pool is dropped, or could not be built whole.
    let done = pool.map(|pool| pool.install(job));
    for worker in workers {
        // A panic of the job comes out of `install`, and never out of a worker.
        let _ = worker.join();
    }
    done.map_err(|cause| Error::System {
        cause: std::io::Error::other(cause),
    })
}

fn join<T>(thread: Started<T>) -> Result<T, Error> {
    let thread = thread.map_err(|cause| Error::System { cause })?;
    thread
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::sync::Arc;
    use std::time::Duration;

    use super::*;

    /// Holds a reference for as long as its thread lives, and makes the thread slow to end.
    struct Lingering(#[expect(dead_code)] Arc<()>);

    impl Drop for Lingering {
        fn drop(&mut self) {
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    thread_local! {
        static LINGERING: RefCell<Option<Lingering>> = const { RefCell::new(None) };
    }

    #[test]
    fn no_thread_outlives_its_job() {
        for (pools, fails) in [(1, false), (1, true), (2, false), (2, true)] {
            let shared = Arc::new(());
            let done = on_pools(Level::new(), 4, pools, |cpu| {
                rayon::broadcast(|_| LINGERING.set(Some(Lingering(shared.clone()))));
                assert!(Arc::strong_count(&shared) > cpu.threads);
                if fails { Err(Error::Cancelled) } else { Ok(()) }
            });
            assert_eq!(done.is_err(), fails);
            assert_eq!(Arc::strong_count(&shared), 1, "{pools} pools");
        }
    }
}
