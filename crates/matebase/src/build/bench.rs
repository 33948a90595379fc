//! Times the solver.

use std::time::{Duration, Instant};

use super::meter::Meter;
use super::paged::PagedTable;
use super::pages::Pages;
use super::plan::{Destination, Limits, Plan, Step};
use super::tables::solve_table;
use crate::chess::{Error, Material};
use crate::formats::mtb::has_file;
use crate::job::Context;
use crate::job::Goal;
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
    let store = Store::new(None, context.level, 0);
    let meter = Meter::new(context, &plan);
    context.on_pool(|cpu| {
        let mut times = Vec::new();
        for &Step {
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
                let scratch = folder.path().join(format!("bench-{}", std::process::id()));
                let table = PagedTable::open(cpu, &scratch, material);
                let solved = table.and_then(|table| table.solve(&store, metric, paging, tick));
                Pages::remove(&scratch);
                solved
            })?;
            if material == wanted || has_file(material) {
                times.push((material, start.elapsed()));
            }
        }
        Ok(times)
    })
}
