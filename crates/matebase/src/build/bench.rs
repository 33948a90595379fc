//! Times the solver.

use std::time::{Duration, Instant};

use super::meter::Meter;
use super::paged::PagedTable;
use super::plan::{Destination, Limits, Plan, PlannedTable};
use super::tables::solve_table;
use crate::chess::{Error, Material};
use crate::formats::mtb::has_file;
use crate::job::Context;
use crate::job::Goal;
use crate::runtime::options::Options;
use crate::slice::Metric;
use crate::store::Store;

pub(crate) fn bench(
    context: &Context,
    wanted: Material,
    metric: Metric,
) -> Result<Vec<(Material, Duration)>, Error> {
    let folder = context.store.folder();
    let destination = Destination::Timings {
        scratch: folder.is_some(),
    };
    let plan = Plan::new(&[wanted], |_| Ok(true), destination, &Limits::here(context))?;
    plan.check(folder)?;
    let store = Store::new(&Options::default(), context.level);
    let meter = Meter::new(context, &plan);
    context.on_pool(|cpu| {
        let mut times = Vec::new();
        for &PlannedTable {
            material, method, ..
        } in &plan.steps
        {
            let start = Instant::now();
            meter.measure(material, |tick| {
                let Some((folder, paging)) = folder.zip(method.paging) else {
                    store.memory.put_table(solve_table(
                        cpu,
                        &store,
                        material,
                        Goal::Only(metric),
                        tick,
                    )?);
                    return Ok(());
                };
                let scratch = folder.scratch()?;
                PagedTable::open(cpu, scratch.path(), material)?.solve(&store, metric, paging, tick)
            })?;
            if material == wanted || has_file(material) {
                times.push((material, start.elapsed()));
            }
        }
        Ok(times)
    })
}
