//! Jobs that solve: building tables, and timing the solver.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::plan::{Keep, Plan, SMALL};
use super::pool::{on_pool, on_pools};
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
        let meter = Meter::new(self, &plan);
        on_pool(self.threads(), || {
            plan.missing.iter().try_for_each(|&material| {
                let start = Instant::now();
                meter.measure(material, |tick| shelf.solve(material.into(), metric, tick).map(drop))?;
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
        let built = self.follow(&plan).and_then(|()| {
            match probed.filter(|&ending| self.folder_of(ending).is_none()) {
                Some(ending) if !self.has(ending)? => on_pool(self.threads(), || {
                    Metric::BOTH
                        .into_iter()
                        .try_for_each(|metric| self.shelf.solve(ending, metric, &|_| Ok(())).map(drop))
                }),
                _ => Ok(()),
            }
        });
        self.shelf.tidy(probed);
        built
    }

    fn follow(&self, plan: &Plan) -> Result<(), Error> {
        let meter = Meter::new(self, plan);
        // Endings with as many men and as many pawns do not need each other.
        for endings in plan.missing.chunk_by(|a, b| (a.men(), a.pawns()) == (b.men(), b.pawns())) {
            // A small ending cannot keep many cores busy, but several can.
            let crews = if endings[0].men() <= SMALL { endings.len().min(self.threads()) } else { 1 };
            let queue = Mutex::new(endings.iter());
            on_pools(crews, self.threads() / crews, || {
                while let Some(&material) = { lock(&queue).next() } {
                    let built = meter.measure(material, |tick| self.build_one(material, tick));
                    built.inspect_err(|_| *lock(&queue) = [].iter())?;
                }
                Ok(())
            })?;
        }
        Ok(())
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

    pub(super) fn report(&self, material: Material, fraction: f64) -> Result<(), Error> {
        match &self.options.watcher {
            Some(watcher) if watcher(Progress { material, fraction }).is_break() => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }

    pub(super) fn threads(&self) -> usize {
        match self.options.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        }
    }
}

/// Adds up the progress of a plan's endings.
struct Meter<'a> {
    tablebase: &'a Tablebase,
    plan: &'a Plan,
    /// For each ending, the share that is done.
    shares: Mutex<Vec<f64>>,
}

impl<'a> Meter<'a> {
    fn new(tablebase: &'a Tablebase, plan: &'a Plan) -> Meter<'a> {
        Meter { tablebase, plan, shares: Mutex::new(vec![0.0; plan.missing.len()]) }
    }

    fn measure(
        &self,
        material: Material,
        work: impl FnOnce(&Tick) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let tick = |share: Option<f64>| {
            let mut shares = lock(&self.shares);
            let (mut done, mut total) = (0.0, 0.0);
            for ((&ending, &size), known) in
                self.plan.missing.iter().zip(&self.plan.sizes).zip(shares.iter_mut())
            {
                *known = share.filter(|_| ending == material).unwrap_or(*known);
                (done, total) = (done + *known * size as f64, total + size as f64);
            }
            self.tablebase.report(material, done / total)
        };
        work(&tick).and_then(|()| tick(Some(1.0)))
    }
}
