//! Times the solver.

use std::time::{Duration, Instant};

use super::meter::Meter;
use super::plan::{Keep, Plan};
use crate::store::Folder;
use crate::table::{Layout, Metric, Pages};
use crate::tablebase::pool::on_pool;
use crate::tablebase::shelf::Shelf;
use crate::{Error, Material, Tablebase};

impl Tablebase {
    /// Solves an ending from nothing, in one metric, and times it and each that it needs.
    ///
    /// No table is read or kept. All is in memory, except that with a folder, six men without pawns may
    /// pass through scratch files there.
    pub fn bench(
        &self,
        material: Material,
        metric: Metric,
    ) -> Result<Vec<(Material, Duration)>, Error> {
        let plan = Plan::new(
            &[material],
            |_| Ok(true),
            Keep::Timings {
                scratch: self.folder.is_some(),
            },
            self.limits(),
        )?;
        self.check(&plan)?;
        let shelf = Shelf::new(self.level, false, None);
        let mut times = Vec::new();
        let meter = Meter::new(self, &plan);
        on_pool(self.threads(), || {
            plan.missing
                .iter()
                .zip(&plan.steps)
                .try_for_each(|(&material, step)| {
                    let start = Instant::now();
                    meter.measure(material, |tick| {
                        match self.folder.as_ref().zip(step.way.paging) {
                            Some((folder, paging)) => {
                                let scratch =
                                    folder.path().join(format!("bench-{}", std::process::id()));
                                let pages = Pages::open(&scratch, &Layout::new(material.into()));
                                let solved = pages.and_then(|pages| {
                                    shelf.solve_paged(
                                        material.into(),
                                        metric,
                                        (&pages, paging),
                                        tick,
                                    )
                                });
                                Pages::remove(&scratch);
                                solved
                            }
                            None => shelf.solve(material.into(), metric, tick).map(drop),
                        }
                    })?;
                    times.push((material, start.elapsed()));
                    Ok(())
                })
        })?;
        times.retain(|&(timed, _)| timed == material || Folder::keeps(timed));
        Ok(times)
    }
}
