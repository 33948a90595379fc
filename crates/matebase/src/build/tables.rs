//! Follows a plan.

use std::sync::Arc;

use parking_lot::Mutex;

use super::estimate::Paging;
use super::meter::Meter;
use super::paged::PagedTable;
use super::pages::Pages;
use super::plan::{Destination, Limits, Plan, PlannedTable};
use crate::chess::{Error, Material};
use crate::cpu::Cpu;
use crate::formats::mtb::has_file;
use crate::job::{Context, Tick};
use crate::job::{Goal, Job, Keep, Need, Schedule, Sources};
use crate::runtime::lanes::Lane;
use crate::runtime::pool::on_pools;
use crate::slice::{Layout, Metric, Slice, Table};
use crate::store::{ON_THE_SPOT, SMALL, Store};

/// About the share of a table's building time that solving takes. Writing takes the rest.
const SOLVING_SHARE: f64 = 0.5;
/// Storing unasked leaves this many times its own size free on the disk, within `LEAST_ROOM` and `MOST_ROOM`.
const ROOM_OVER_SIZE: u64 = 16;
const LEAST_ROOM: u64 = 64 << 20;
const MOST_ROOM: u64 = 2 << 30;

pub(crate) fn plan(
    context: &Context,
    materials: &[Material],
    limits: &Limits,
) -> Result<Plan, Error> {
    let store = &context.store;
    let destination = if store.folder().is_some() {
        Destination::Files
    } else {
        Destination::Memory
    };
    let is_missing = |material: Material| Ok(has_file(material) && !store.has_table(material)?);
    Plan::new(materials, is_missing, destination, limits)
}

pub(crate) fn build(context: &Context, materials: &[Material]) -> Result<(), Error> {
    let Some(&largest) = materials.iter().max_by_key(|material| material.men()) else {
        return Ok(());
    };
    materials
        .iter()
        .for_each(|&material| context.store.unstored.forgive(material));
    let waiting = || context.report(largest, 0.0);
    let lane = if largest.men() <= SMALL {
        Lane::SmallBuilds
    } else {
        Lane::LargeBuilds
    };
    let turn = context.lanes.enter(lane, &waiting)?;
    let plan = plan(context, materials, &Limits::here(context))?;
    plan.check(context.store.folder())?;
    let allowed = turn.reserve(plan.memory(), &|| plan.allowed, &waiting)?;
    context.store.make_room(allowed - plan.memory());
    let Some(folder) = context.store.folder() else {
        return follow(context, &context.store, &plan);
    };
    folder
        .clear_leftovers()
        .iter()
        .for_each(|work| Pages::remove(work));
    // The small tables that the build holds for the larger ones are freed when it ends.
    follow(context, &context.store.private(), &plan)
}

/// A build that nobody asked for. It leaves the disk room, and its failure is remembered.
pub(crate) fn store(context: &Context, material: Material) -> Result<(), Error> {
    let stored = plan(context, &[material], &Limits::here(context)).and_then(|plan| {
        let room = LEAST_ROOM + MOST_ROOM.min(ROOM_OVER_SIZE * plan.disk());
        plan.check_disk(context.store.folder(), room)?;
        build(context, &[material])
    });
    match &stored {
        Ok(()) => context.store.unstored.remove(material),
        Err(Error::Cancelled) => {}
        Err(error) => context.store.unstored.fail(material, error.to_string()),
    }
    stored
}

fn follow(context: &Context, store: &Store, plan: &Plan) -> Result<(), Error> {
    let meter = Meter::new(context, plan);
    let threads = context.threads();
    // Materials with as many men and as many pawns do not need each other.
    let size = |step: &PlannedTable| (step.material.men(), step.material.pawns());
    for steps in plan.steps.chunk_by(|a, b| size(a) == size(b)) {
        let men = steps[0].material.men();
        if men > ON_THE_SPOT {
            store.memory.clear();
        }
        // A small table cannot keep many cores busy, but several can.
        let pools = if men <= SMALL {
            steps.len().min(threads)
        } else {
            1
        };
        let queue = Mutex::new(steps.iter());
        on_pools(context.level, threads, pools, |cpu| {
            while let Some(&PlannedTable {
                material, method, ..
            }) = { queue.lock().next() }
            {
                let built = meter.measure(material, |tick| {
                    build_one(cpu, store, material, method.paging, tick)
                });
                built.inspect_err(|_| *queue.lock() = [].iter())?;
                context.store.memory.forget(material);
                context.store.unstored.remove(material);
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Solves and stores a table, unless another thread or process does so first.
pub(crate) fn build_one(
    cpu: Cpu,
    store: &Store,
    material: Material,
    paging: Option<Paging>,
    tick: &Tick,
) -> Result<(), Error> {
    let Some(folder) = store.folder() else {
        store
            .memory
            .put_table(solve_table(cpu, store, material, Goal::Both, tick)?);
        return Ok(());
    };
    let Some(file) = folder.begin(material, &|| tick(0.0))? else {
        return Ok(());
    };
    let solving = |share: f64| tick(SOLVING_SHARE * share);
    let writing = |share: f64| tick(SOLVING_SHARE + (1.0 - SOLVING_SHARE) * share);
    // The store holds no more spares than the table's own scores would take: both sides in both metrics.
    let needed = paging.map_or(4 * Slice::all(material).len(), |_| 0);
    store.spares.keep(needed, &Layout::new(material.into()), 0);
    let Some(paging) = paging else {
        let table = solve_table(cpu, store, material, Goal::Both, &solving)?;
        if material.men() <= SMALL {
            store.memory.put_table(table.clone());
        }
        file.finish(cpu, &table, &writing)?;
        if let Some(table) = Arc::into_inner(table) {
            store.spares.add(table.slices.into_values());
        }
        return Ok(());
    };
    let table = PagedTable::open(cpu, &folder.work(material), material)?;
    table.solve(store, Metric::Dtm, paging, &|share| solving(share / 2.0))?;
    table.solve(store, Metric::Dtz, paging, &|share| {
        solving((1.0 + share) / 2.0)
    })?;
    file.finish(cpu, &table, &writing)?;
    drop(table);
    Pages::remove(&folder.work(material));
    Ok(())
}

/// All slices of a material, in memory.
pub(crate) fn solve_table(
    cpu: Cpu,
    store: &Store,
    material: Material,
    goal: Goal,
    tick: &Tick,
) -> Result<Arc<Table>, Error> {
    let sources = Sources::new(store, goal);
    let roots: Vec<(Slice, Need)> = Slice::all(material)
        .into_iter()
        .map(|slice| (slice, Need::EVERYTHING))
        .collect();
    let schedule = Schedule::new(&sources, &roots, cpu.threads)?;
    let job = Job::run(cpu, &sources, schedule, Keep::Small, tick)?;
    Ok(Arc::new(Table {
        material,
        slices: job.slices,
    }))
}
