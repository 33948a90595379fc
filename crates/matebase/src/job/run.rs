//! Follows a schedule.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::context::Tick;
use super::goal::Goal;
use super::promotion::Promotion;
use super::schedule::{Schedule, Task, Wave};
use super::sources::Sources;
use super::under_rule::apply_rule;
use crate::chess::{ByColor, Error, Symmetry};
use crate::cpu::Cpu;
use crate::slice::{
    Ending, Layout, Measure, Metric, Scores, Slice, SliceMap, SliceScores, SolvedSlice, View,
};
use crate::solve::{Child, Children, Edge, Problem, Solver, Workspaces, edges};
use crate::store::{Folder, Reading, RowCache, SMALL, StoredRows};

/// Which slices go to the store's cache, once the job is done with them.
#[derive(Clone, Copy)]
pub(crate) enum Keep {
    /// The slices that other tables are likely to need.
    Small,
    /// All slices, as far as they fit beside the job within `allowed` bytes.
    Recent { allowed: u64 },
}

pub(crate) struct Job<'a> {
    pub cpu: Cpu,
    pub sources: &'a Sources<'a>,
    /// The slices that are still needed. In the end, those are the roots.
    pub slices: SliceMap,
    pub workspaces: Workspaces,
    tick: &'a Tick<'a>,
    /// The share of the work that is done.
    done: f64,
    solvers: Mutex<FxHashMap<Ending, Arc<Solver>>>,
    /// The promotions that some choices have been offered to.
    promotions: Mutex<FxHashMap<Slice, Promotion>>,
    rows: OnceLock<RowCache>,
}

impl<'a> Job<'a> {
    pub fn run(
        cpu: Cpu,
        sources: &'a Sources<'a>,
        schedule: Schedule,
        keep: Keep,
        tick: &'a Tick<'a>,
    ) -> Result<Job<'a>, Error> {
        let mut job = Job {
            cpu,
            sources,
            slices: schedule.known,
            workspaces: Workspaces::default(),
            tick,
            done: 0.0,
            solvers: Mutex::default(),
            promotions: Mutex::default(),
            rows: OnceLock::new(),
        };
        for waves in schedule
            .waves
            .chunk_by(|a, b| a.tasks[0].slice.material() == b.tasks[0].slice.material())
        {
            for wave in waves {
                // What a cancelled job has solved is not lost.
                job.run_wave(wave, keep)
                    .inspect_err(|_| job.keep_all(keep))?;
                job.done += wave.work as f64 / schedule.work as f64;
            }
            job.rows.take();
        }
        Ok(job)
    }

    /// Puts the slices that the job holds in the cache too.
    pub fn keep_all(&self, keep: Keep) {
        for (&slice, solved) in &self.slices {
            self.keep(slice, solved, keep);
        }
    }

    pub fn solver(&self, ending: Ending) -> Arc<Solver> {
        let make = || {
            Arc::new(Solver::new(
                self.cpu,
                self.sources.layout(ending),
                self.sources.goal.attacks(),
            ))
        };
        self.solvers
            .lock()
            .entry(ending)
            .or_insert_with(make)
            .clone()
    }

    /// The scores behind an exit, which is zeroing or not, of a slice that is solved in `measure`.
    pub fn view(&self, child: &Child, zeroing: bool, measure: Measure) -> View<'_> {
        view_in(&self.slices, child, zeroing, measure)
    }

    /// The DTM behind an exit, copied into a layout whose mobile men `child` has in the same slots.
    pub fn copy(&self, layout: &Layout, child: &Child, zeroing: bool) -> Result<Scores, Error> {
        if !zeroing && let Some(folder) = self.sources.file(child.location().slice.ending)? {
            return self.read(folder, layout, child, Metric::Dtm);
        }
        let mut scores = Scores::new(layout)?;
        self.view(child, zeroing, Measure::Mate).lower(
            self.cpu,
            layout,
            &child.lineup,
            &mut scores,
        );
        Ok(scores)
    }

    /// Solves a slice of which the job holds all that lies behind a zeroing move, and keeps nothing.
    pub fn solve_phase(
        &self,
        slice: Slice,
        measure: Measure,
        sides: ByColor<bool>,
    ) -> Result<SliceScores, Error> {
        let mut phase = SliceMap::default();
        let solve = |slice: Slice, sides: ByColor<bool>, phase: &SliceMap| {
            let children = |child: &Child, zeroing: bool| {
                view_in(
                    if zeroing { &self.slices } else { phase },
                    child,
                    zeroing,
                    measure,
                )
            };
            self.solve(slice, measure, sides, &children)
        };
        for later in self
            .sources
            .phase(slice)
            .into_iter()
            .filter(|&later| later != slice)
        {
            let scores = solve(later, ByColor::new(true, true), &phase)?;
            phase.insert(later, Arc::new(scores.into()));
        }
        solve(slice, sides, &phase)
    }

    /// Fills in a promotion, from files and from the slices that the job holds.
    pub fn promote(&self, slice: Slice, solved: &SolvedSlice) -> Result<(), Error> {
        let mut promotion = self.take_promotion(slice);
        let choices = self.sources.choices(slice);
        let mut stored = Vec::new();
        for &child in &choices {
            if self.sources.file(child.location().slice.ending)?.is_some() {
                stored.push(child);
            } else if !promotion.has(&child) {
                self.offer(&mut promotion, child)?;
            }
        }
        if let Some(folder) = self.sources.store.folder() {
            // Without a second king, the new man may be one of the two within a row.
            let together = if slice.material().is_kingless() {
                1
            } else {
                choices.len()
            };
            for children in stored.chunks(together) {
                promotion.offer_stored(children, folder)?;
            }
        }
        promotion.finish(choices[0].turn, solved);
        Ok(())
    }

    fn run_wave(&mut self, wave: &Wave, keep: Keep) -> Result<(), Error> {
        (self.tick)(self.done)?;
        let store = self.sources.store;
        if let Keep::Recent { allowed } = keep {
            let held: u64 = self.slices.values().map(|solved| solved.bytes()).sum();
            let promoted: u64 = self.promotions.lock().values().map(Promotion::bytes).sum();
            let in_use = held + promoted + wave.memory;
            store.spares.add(store.memory.make_room(in_use, allowed));
            let layout = self.sources.layout(wave.tasks[0].slice.ending);
            let room = store.memory.unused(in_use, allowed);
            store.spares.keep(wave.sides(), &layout, room);
        }
        self.slices
            .extend(wave.tasks.iter().map(|task| (task.slice, task.solved())));
        // Side by side, mirrored castling rights would wait for each other at every row that they read.
        let between_tasks = if wave.reads {
            Cpu::calling_thread(self.cpu.level)
        } else {
            self.cpu
        };
        between_tasks.try_map(wave.tasks.iter().collect(), |task| self.perform(task))?;
        for slice in &wave.done_with {
            match (self.slices.remove(slice), self.sources.goal.bias()) {
                (Some(solved), Some(bias)) if bias.is_of_no_later_use(slice.material()) => {
                    store.spares.add([solved])
                }
                (Some(solved), _) => self.keep(*slice, &solved, keep),
                (None, _) => {}
            }
        }
        Ok(())
    }

    fn keep(&self, slice: Slice, solved: &Arc<SolvedSlice>, keep: Keep) {
        let Sources { store, goal, .. } = self.sources;
        let is_small = slice.material().men() <= SMALL && slice.promoter().is_none();
        let is_in_table =
            slice.ending.castling.is_empty() && store.memory.table(slice.material()).is_some();
        if (is_small || matches!(keep, Keep::Recent { .. })) && !is_in_table && solved.bytes() > 0 {
            store
                .memory
                .put(goal.scoring(slice.material()), slice, solved.clone());
        }
    }

    fn perform(&self, task: &Task) -> Result<(), Error> {
        if task.slice.promoter().is_some() {
            return self.promote(task.slice, &self.slices[&task.slice]);
        }
        let goal = self.sources.goal;
        let is_deep = !self.scores(task.slice, goal.metric())?.in_time;
        if goal.adds_dtz(task.dtz, is_deep) {
            self.scores(task.slice, Metric::Dtz)?;
        }
        for &slice in &task.promotions {
            let mut promotion = self.take_promotion(slice);
            for child in self.sources.choices(slice) {
                if child.location().slice == task.slice {
                    self.offer(&mut promotion, child)?;
                }
            }
            self.promotions.lock().insert(slice, promotion);
        }
        Ok(())
    }

    /// A promotion's choices are of four materials, so no two tasks of a wave want the same one.
    fn take_promotion(&self, slice: Slice) -> Promotion {
        let begun = self.promotions.lock().remove(&slice);
        begun.unwrap_or_else(|| {
            Promotion::new(
                self.cpu,
                self.sources.goal,
                self.sources.layout(slice.ending),
            )
        })
    }

    fn offer(&self, promotion: &mut Promotion, child: Child) -> Result<(), Error> {
        let slice = child.location().slice;
        promotion.offer(child, &|metric| self.scores(slice, metric))
    }

    /// Solves one metric of a slice that the job holds, unless it is known.
    fn scores(&self, slice: Slice, metric: Metric) -> Result<&SliceScores, Error> {
        let solved = &self.slices[&slice];
        if let Some(scores) = solved.get(metric) {
            return Ok(scores);
        }
        let layout = self.sources.layout(slice.ending);
        let measure = self.sources.goal.measure(metric);
        let read = self.without_castling_rights(slice, metric)?;
        let children =
            |child: &Child, zeroing: bool| match read.iter().find(|(other, _)| other == child) {
                Some((_, scores)) => {
                    View::new(&layout, scores, &layout.lineup(slice), Symmetry::IDENTITY)
                }
                None => self.view(child, zeroing, measure),
            };
        let mut scores = self.solve(slice, measure, solved.sides, &children)?;
        if self.sources.goal == Goal::UnderRule {
            apply_rule(self.cpu, &mut scores, &|measure| {
                self.solve_phase(slice, measure, solved.sides)
            })?;
        }
        Ok(solved.set(self.sources.goal.biased(scores)))
    }

    /// Makes ready what giving up a castling right leads to. Gives the children that are read from a file.
    fn without_castling_rights(
        &self,
        slice: Slice,
        metric: Metric,
    ) -> Result<Vec<(Child, Scores)>, Error> {
        if slice.ending.castling.is_empty() {
            return Ok(Vec::new());
        }
        let layout = self.sources.layout(slice.ending);
        let mut read = Vec::new();
        for Edge { child, .. } in edges(&layout, slice)
            .into_iter()
            .filter(|edge| !edge.zeroing)
        {
            let later = child.location().slice;
            let Some(folder) = self.sources.file(later.ending)? else {
                self.scores(later, metric)?;
                continue;
            };
            read.push((child, self.read(folder, &layout, &child, metric)?));
        }
        Ok(read)
    }

    fn read(
        &self,
        folder: &Folder,
        layout: &Layout,
        child: &Child,
        metric: Metric,
    ) -> Result<Scores, Error> {
        (self.tick)(self.done)?;
        let rows = StoredRows {
            folder,
            reading: Reading::Exact(metric),
            cache: Some(self.rows.get_or_init(RowCache::new)),
        };
        let mut scores = Scores::new(layout)?;
        rows.lower(
            self.cpu,
            layout,
            (&[child.lineup], child.turn),
            None,
            &mut scores,
        )?;
        Ok(scores)
    }

    fn solve(
        &self,
        slice: Slice,
        measure: Measure,
        sides: ByColor<bool>,
        children: &Children,
    ) -> Result<SliceScores, Error> {
        let problem = Problem {
            slice,
            measure,
            sides,
            cutoff: (self.sources.goal.bias()).and_then(|bias| bias.cutoff(slice.material())),
            children,
            workspaces: &self.workspaces,
            pulse: &|| (self.tick)(self.done),
        };
        (self.solver(slice.ending)).solve(&problem, &self.sources.store.spares)
    }
}

fn view_in<'a>(slices: &'a SliceMap, child: &Child, zeroing: bool, measure: Measure) -> View<'a> {
    let location = child.location();
    let scores = slices
        .get(&location.slice)
        .and_then(|solved| solved.serving(measure, zeroing));
    let view = scores.and_then(|scores| scores.view(&child.lineup, &location));
    view.expect("a slice is solved after its children, and they keep what it needs")
}
