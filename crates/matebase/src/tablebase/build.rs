//! Jobs that solve: building tables, and timing the solver.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::plan::{Keep, Plan};
use super::shelf::{Shelf, Tick};
use super::{Progress, Tablebase};
use crate::store::Folder;
use crate::table::{Ending, Metric};
use crate::{Error, Material, lock};

/// Of the time to build a table, each metric's solving takes about so much, and the writing the rest.
const SOLVING_SHARE: f64 = 0.25;

impl Tablebase {
    /// What [`Tablebase::build`] would do.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyMen`], or what is wrong with a table that is already there.
    pub fn plan(&self, endings: &[Material]) -> Result<Plan, Error> {
        let keep = if self.folder.is_some() { Keep::Files } else { Keep::Memory { metrics: 2 } };
        let is_missing = |material: Material| Ok(Folder::keeps(material) && !self.has(material.into())?);
        Plan::new(endings, is_missing, keep, self.threads())
    }

    /// Solves these endings and all that they can lead to, in both metrics, unless they are there already.
    ///
    /// Probes of other endings go on meanwhile. If several threads or programs want one table, one builds it.
    ///
    /// # Errors
    ///
    /// A job that cannot fit is refused before it starts. After any error, the finished tables are kept.
    pub fn build(&self, endings: &[Material]) -> Result<(), Error> {
        self.build_for(endings, None)
    }

    /// Solves an ending from nothing, in memory and in one metric, and times it and each that it needs.
    ///
    /// No table is read or kept.
    pub fn bench(&self, material: Material, metric: Metric) -> Result<Vec<(Material, Duration)>, Error> {
        let plan = Plan::new(&[material], |_| Ok(true), Keep::Memory { metrics: 1 }, self.threads())?;
        plan.check(self.options.memory, None)?;
        let shelf = Shelf::new(self.level, false, None);
        let mut times = Vec::new();
        self.on_pool(|| {
            self.follow(&plan, |material, tick| {
                let start = Instant::now();
                shelf.solve(material.into(), metric, tick)?;
                times.push((material, start.elapsed()));
                Ok(())
            })
        })?;
        times.retain(|&(timed, _)| timed == material || Folder::keeps(timed));
        Ok(times)
    }

    /// Makes ready an ending that a probe wants, if the options allow.
    pub(super) fn supply(&self, ending: Ending) -> Result<(), Error> {
        let material = ending.material;
        if !Folder::keeps(material) || self.has(material.into())? {
            self.build_for(&[], Some(ending))
        } else if material.men() <= self.options.on_demand {
            self.build_for(&[material], Some(ending))
        } else {
            Err(Error::Missing { material })
        }
    }

    /// Builds `endings`, and then solves `probed` if it is one of those that live only in memory.
    fn build_for(&self, endings: &[Material], probed: Option<Ending>) -> Result<(), Error> {
        // What takes a millisecond need not wait for a long build.
        let _one_job = (!endings.is_empty() || probed.is_none_or(|ending| ending.castling != 0))
            .then(|| lock(&self.job));
        let plan = self.plan(endings)?;
        plan.check(self.options.memory, self.folder.as_deref().map(Folder::path))?;
        if let Some(folder) = &self.folder {
            folder.clear_leftovers();
        }
        let built = self.on_pool(|| {
            self.follow(&plan, |material, tick| self.build_one(material, tick))?;
            if let Some(ending) = probed.filter(|&ending| self.folder_of(ending).is_none()) {
                for metric in Metric::BOTH {
                    self.shelf.solve(ending, metric, &|_| Ok(()))?;
                }
            }
            Ok(())
        });
        self.shelf.tidy(probed);
        built
    }

    fn build_one(&self, material: Material, tick: &Tick) -> Result<(), Error> {
        let phase = |start: f64, length: f64| {
            move |share: Option<f64>| tick(share.map(|share| start + length * share))
        };
        let solve = || {
            let dtm = self.shelf.solve(material.into(), Metric::Dtm, &phase(0.0, SOLVING_SHARE))?;
            Ok([dtm, self.shelf.solve(material.into(), Metric::Dtz, &phase(SOLVING_SHARE, SOLVING_SHARE))?])
        };
        match &self.folder {
            Some(folder) => {
                folder.store(material, solve, &phase(2.0 * SOLVING_SHARE, 1.0 - 2.0 * SOLVING_SHARE))
            }
            None => solve().map(drop),
        }
    }

    /// Does `work` for each ending of a plan, and reports the progress of the whole.
    fn follow(
        &self,
        plan: &Plan,
        mut work: impl FnMut(Material, &Tick) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let total: u64 = plan.sizes.iter().sum();
        let mut done = 0;
        for (&material, &size) in plan.missing.iter().zip(&plan.sizes) {
            let latest = Cell::new(0.0);
            work(material, &|share| {
                latest.set(share.unwrap_or(latest.get()));
                self.report(material, (done as f64 + latest.get() * size as f64) / total as f64)
            })?;
            done += size;
            self.report(material, done as f64 / total as f64)?;
        }
        Ok(())
    }

    pub(super) fn report(&self, material: Material, fraction: f64) -> Result<(), Error> {
        match &self.options.watcher {
            Some(watcher) if watcher(Progress { material, fraction }).is_break() => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }

    fn threads(&self) -> usize {
        match self.options.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        }
    }

    /// Runs a job on a thread pool of its own.
    pub(super) fn on_pool<T: Send>(&self, job: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads()).build();
        let pool = pool.map_err(|cause| Error::System { cause: std::io::Error::other(cause) })?;
        // A caller on another rayon pool would run its other tasks while it waits, and one might want our lock.
        std::thread::scope(|scope| {
            let waiter = std::thread::Builder::new().spawn_scoped(scope, || pool.install(job));
            waiter
                .map_err(|cause| Error::System { cause })?
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}
