//! Solves just the slices that a position can reach, within the limits of a tablebase.

use std::ops::Range;
use std::sync::Arc;

use crate::chess::{Error, Material};
use crate::formats::mtb::has_file;
use crate::job::{Context, OVERHEAD, Tick};
use crate::job::{Goal, Job, Keep, Need, Schedule, Sources};
use crate::runtime::lanes::Lane;
use crate::runtime::pool::on_pool;
use crate::slice::{Slice, SolvedSlice, Table};
use crate::store::SMALL;

/// The least work that is worth threads. Less takes less time than starting them.
const WORTH_THREADS: u64 = 64 << 10;

/// Solves one slice, as a job of its own.
pub(crate) fn solve(
    context: &Context,
    goal: Goal,
    slice: Slice,
    need: Need,
) -> Result<Arc<SolvedSlice>, Error> {
    solve_as_part(context, goal, (slice, need), 0.0..1.0)
}

/// As [`solve`], for a job that is reported as these `shares` of a larger work.
pub(super) fn solve_as_part(
    context: &Context,
    goal: Goal,
    (slice, need): (Slice, Need),
    shares: Range<f64>,
) -> Result<Arc<SolvedSlice>, Error> {
    let material = slice.material();
    // Two men take microseconds, which is not worth a report.
    let tick = |share: f64| {
        if has_file(material) {
            context.report(material, shares.start + share * (shares.end - shares.start))
        } else {
            Ok(())
        }
    };
    let sources = Sources::new(&context.store, goal);
    let request = Request {
        material,
        roots: &[(slice, need)],
        extra_memory: 0,
    };
    let solved = with_slices(context, &sources, &request, &tick, |job| {
        Ok(job.slices[&slice].clone())
    })?;
    tick(1.0)?;
    Ok(solved)
}

/// Solves every slice of an ending, and keeps them in memory as its table.
pub(crate) fn solve_table(context: &Context, material: Material) -> Result<(), Error> {
    let roots = Vec::from_iter(
        Slice::all(material)
            .into_iter()
            .map(|slice| (slice, Need::EVERYTHING)),
    );
    let request = Request {
        material,
        roots: &roots,
        extra_memory: 0,
    };
    let tick = |share: f64| context.report(material, share);
    let sources = Sources::new(&context.store, Goal::Both);
    let slices = with_slices(context, &sources, &request, &tick, |job| {
        Ok(job.slices.clone())
    })?;
    context
        .store
        .memory
        .put_table(Arc::new(Table { material, slices }));
    context.store.memory.forget(material);
    tick(1.0)
}

pub(crate) struct Request<'a> {
    /// The material of the position that is asked about.
    pub material: Material,
    pub roots: &'a [(Slice, Need)],
    /// The bytes that the caller's own work takes.
    pub extra_memory: u64,
}

/// Solves the roots, and then lets the caller work with them. All that is solved goes to the cache.
pub(crate) fn with_slices<T: Send>(
    context: &Context,
    sources: &Sources,
    request: &Request,
    tick: &Tick,
    work: impl FnOnce(&Job) -> Result<T, Error> + Send,
) -> Result<T, Error> {
    let waiting = || tick(0.0);
    let lane = if request.material.men() <= SMALL {
        Lane::SmallAnswers
    } else {
        Lane::LargeAnswers
    };
    let turn = has_file(request.material)
        .then(|| context.lanes.enter(lane, &waiting))
        .transpose()?;
    let schedule = Schedule::new(sources, request.roots, context.threads())?;
    let needed = OVERHEAD + schedule.memory + request.extra_memory;
    let allowed = match &turn {
        Some(turn) => {
            let allowed = turn.reserve(needed, &|| context.allowed(needed), &waiting)?;
            needed - OVERHEAD + context.store.make_room(allowed - needed)
        }
        None => u64::MAX,
    };
    let keep = Keep::Recent { allowed };
    let threads = if schedule.work + request.extra_memory < WORTH_THREADS {
        1
    } else {
        context.threads()
    };
    let memory = &context.store.memory;
    let growth = memory.growth();
    let done = on_pool(context.level, threads, |cpu| {
        let job = Job::run(cpu, sources, schedule, keep, tick);
        context.store.spares.clear();
        let job = job?;
        job.keep_all(keep);
        memory.make_room(request.extra_memory, allowed);
        work(&job)
    });
    // Work that is abandoned again and again must not make the cache grow.
    if done.is_err() {
        memory.limit_growth(growth);
    }
    memory.make_room(0, allowed);
    done
}
