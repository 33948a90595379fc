//! Builds tables: a plan first, and then each ending in turn.

mod bench;
mod estimate;
mod meter;
mod plan;

use std::sync::Mutex;

pub(super) use self::estimate::{QUICK, SMALL};
use self::meter::Meter;
pub use self::plan::Plan;
pub(super) use self::plan::closure;
use self::plan::{Keep, Limits};
use super::Tablebase;
use super::pool::{on_pool, on_pools};
use super::shelf::Tick;
use crate::solve::Paging;
use crate::store::{Folder, Solved};
use crate::table::{Ending, Layout, Metric, Pages};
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
        let keep = if self.folder.is_some() {
            Keep::Files
        } else {
            Keep::Memory
        };
        let is_missing =
            |material: Material| Ok(Folder::keeps(material) && !self.has(material.into())?);
        Plan::new(endings, is_missing, keep, self.limits())
    }

    /// Whether a plan fits in the memory that the options allow, and on the folder's disk.
    ///
    /// # Errors
    ///
    /// [`Error::MemoryLimit`] or [`Error::DiskSpace`], as [`Tablebase::build`] would give before it starts.
    pub fn check(&self, plan: &Plan) -> Result<(), Error> {
        plan.check(self.folder.as_deref())
    }

    /// Solves these endings and all that they can lead to, in both metrics, unless they are there already.
    ///
    /// What does not fit in memory passes through the folder, and six men resume there after a crash.
    /// Probes of other endings go on meanwhile. If several threads or programs want one table, one builds it.
    ///
    /// # Errors
    ///
    /// A job that cannot fit is refused before it starts. After any error, the finished tables are kept.
    pub fn build(&self, endings: &[Material]) -> Result<(), Error> {
        self.build_for(endings, None)
    }

    /// Makes ready an ending that a probe wants, if the options allow.
    pub(super) fn supply(&self, ending: Ending) -> Result<(), Error> {
        let material = ending.material;
        if material.men() > self.most_men && material.men() <= self.options.on_demand {
            return Err(Error::Unsolved { material });
        }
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
        self.check(&plan)?;
        if let Some(folder) = &self.folder {
            folder.clear_leftovers();
        }
        let built = self.follow(&plan).and_then(|()| {
            match probed.filter(|&ending| self.folder_of(ending).is_none()) {
                Some(ending) if !self.has(ending)? => on_pool(self.threads(), || {
                    Metric::BOTH.into_iter().try_for_each(|metric| {
                        self.shelf.solve(ending, metric, &|_| Ok(())).map(drop)
                    })
                }),
                _ => Ok(()),
            }
        });
        self.shelf.tidy(probed);
        built
    }

    fn follow(&self, plan: &Plan) -> Result<(), Error> {
        let meter = Meter::new(self, plan);
        let steps: Vec<_> = plan
            .missing
            .iter()
            .zip(&plan.steps)
            .map(|(&material, step)| (material, step.way.paging))
            .collect();
        // Endings with as many men and as many pawns do not need each other.
        for endings in steps.chunk_by(|(a, _), (b, _)| (a.men(), a.pawns()) == (b.men(), b.pawns()))
        {
            // A small ending cannot keep many cores busy, but several can.
            let crews = if endings[0].0.men() <= SMALL {
                endings.len().min(self.threads())
            } else {
                1
            };
            let queue = Mutex::new(endings.iter());
            on_pools(crews, self.threads() / crews, || {
                while let Some(&(material, paging)) = { lock(&queue).next() } {
                    let built =
                        meter.measure(material, |tick| self.build_one(material, paging, tick));
                    built.inspect_err(|_| *lock(&queue) = [].iter())?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    pub(super) fn build_one(
        &self,
        material: Material,
        paging: Option<Paging>,
        tick: &Tick,
    ) -> Result<(), Error> {
        let phase = |start: f64, length: f64| {
            move |share: Option<f64>| tick(share.map(|share| start + length * share))
        };
        let (ending, dtm_tick, dtz_tick) = (
            material.into(),
            phase(0.0, SOLVING_SHARE),
            phase(SOLVING_SHARE, SOLVING_SHARE),
        );
        let solve = || match self.folder.as_ref().zip(paging) {
            Some((folder, paging)) => {
                if material.men() > QUICK {
                    self.shelf.tidy(None);
                }
                let pages = Pages::open(&folder.work(material), &Layout::new(ending))?;
                self.shelf
                    .solve_paged(ending, Metric::Dtm, (&pages, paging), &dtm_tick)?;
                self.shelf
                    .solve_paged(ending, Metric::Dtz, (&pages, paging), &dtz_tick)?;
                Ok(Solved::Paged(material, Box::new(pages)))
            }
            None => {
                let dtm = self.shelf.solve(ending, Metric::Dtm, &dtm_tick)?;
                Ok(Solved::InMemory([
                    dtm,
                    self.shelf.solve(ending, Metric::Dtz, &dtz_tick)?,
                ]))
            }
        };
        match &self.folder {
            Some(folder) => folder.store(
                material,
                solve,
                &phase(2.0 * SOLVING_SHARE, 1.0 - 2.0 * SOLVING_SHARE),
            ),
            None => solve().map(drop),
        }
    }

    fn limits(&self) -> Limits {
        Limits {
            threads: self.threads(),
            memory: self.options.memory,
        }
    }
}
