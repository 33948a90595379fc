//! The work that takes time: solving an ending, following and counting its mate, and storing its tables.
//!
//! Three threads do it all. One only reads, and one has the endings of up to four men, so neither waits for slower work.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use bytesize::ByteSize;
use matebase::{Error, Material, Tablebase};
use matebase_coach::sizes::{ON_THE_SPOT, SMALL};
use parking_lot::{Condvar, Mutex};

use super::Event;
use super::choice::Question;
use crate::status::note;
use crate::tables::Tables;

/// How long work that is cancelled gets to tidy up.
const TIDYING: Duration = Duration::from_secs(1);

/// The most urgent comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    Store,
    Count,
    /// Following the lines as far as they are known.
    Follow,
    /// Following the lines to mate, and solving the endings on their way.
    Extend,
    Solve,
}

/// What the GUI's options say of the solver.
#[derive(Clone, PartialEq)]
pub struct SolverOptions {
    pub folder: Option<PathBuf>,
    /// What is missing is solved and stored, up to so many men.
    pub build_men: usize,
    pub threads: Option<u16>,
    pub memory: Option<ByteSize>,
}

impl Default for SolverOptions {
    fn default() -> SolverOptions {
        SolverOptions {
            folder: None,
            build_men: ON_THE_SPOT,
            threads: None,
            memory: None,
        }
    }
}

impl SolverOptions {
    /// Of two limits the lower holds, since a bot's stock options must not lift the command line's.
    fn open(&self, command_line: &Tables) -> anyhow::Result<Tablebase> {
        let mut tables = command_line.clone();
        if let Some(folder) = &self.folder {
            tables.set_folder(folder.clone());
        }
        let limits = &mut tables.limits;
        limits.threads = limits.threads.into_iter().chain(self.threads).min();
        limits.memory = limits.memory.into_iter().chain(self.memory).min();
        let options = tables.options()?.build_on_demand(self.build_men);
        Ok(Tablebase::new(options.answer_first()))
    }
}

pub struct Background {
    /// A handle that starts no work.
    pub known: Tablebase,
    reading: Arc<Lane>,
    small: Arc<Lane>,
    large: Arc<Lane>,
}

/// The work of one thread.
#[derive(Default)]
struct Lane {
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    running: Option<(Work, Material)>,
    /// Only the latest search is of interest.
    next: Option<Job>,
    to_store: Vec<Material>,
    /// A table that could not be stored is not tried again.
    failed: Vec<Material>,
    is_closed: bool,
}

struct Job {
    work: Work,
    material: Material,
    /// The number of the search, and what it asks. Storing has none.
    asked: Option<(u64, Question)>,
}

impl Background {
    pub fn new(
        command_line: &Tables,
        options: &SolverOptions,
        events: &Sender<Event>,
    ) -> anyhow::Result<Background> {
        let tablebase = options.open(command_line)?;
        let known = tablebase.solving_up_to(0);
        Ok(Background {
            reading: Lane::start(&known, events.clone()),
            known,
            small: Lane::start(&tablebase, events.clone()),
            large: Lane::start(&tablebase, events.clone()),
        })
    }

    /// The answer comes as an [`Event::Tables`], unless a later question takes this one's place.
    pub fn ask(&self, work: Work, search: u64, question: Question) {
        let material = question.game.now().material();
        let lane = match work {
            Work::Follow => &self.reading,
            _ if material.men() <= SMALL => &self.small,
            _ => &self.large,
        };
        lane.change(|queue| {
            queue.next = Some(Job {
                work,
                material,
                asked: Some((search, question)),
            });
        });
    }

    /// Waits for the small tables to be stored.
    pub fn store_small_tables(&self) {
        self.large.change(|queue| queue.is_closed = true);
        self.small.change(|queue| queue.next = None);
        self.small.wait_while(Duration::MAX, |queue| {
            matches!(queue.running, Some((Work::Solve, _))) || !queue.to_store.is_empty()
        });
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        for lane in [&self.reading, &self.small, &self.large] {
            lane.change(|queue| queue.is_closed = true);
        }
        for lane in [&self.small, &self.large] {
            lane.wait_while(TIDYING, |queue| queue.running.is_some());
        }
    }
}

impl Lane {
    fn start(tablebase: &Tablebase, events: Sender<Event>) -> Arc<Lane> {
        let lane = Arc::new(Lane::default());
        let watcher = lane.clone();
        let tablebase = tablebase.watched(move |_| match watcher.queue.lock().must_give_way() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        });
        let worker = lane.clone();
        std::thread::spawn(move || {
            while let Some(job) = worker.take() {
                worker.run(&tablebase, job, &events);
                worker.change(|queue| queue.running = None);
            }
        });
        lane
    }

    /// Waits for a job. `None` is the end.
    fn take(&self) -> Option<Job> {
        self.wait_while(Duration::MAX, |queue| {
            !queue.is_closed && queue.next.is_none() && queue.to_store.is_empty()
        });
        let mut queue = self.queue.lock();
        let store = queue.to_store.last().map(|&material| Job {
            work: Work::Store,
            material,
            asked: None,
        });
        let job = queue.next.take().or(store).filter(|_| !queue.is_closed)?;
        queue.running = Some((job.work, job.material));
        Some(job)
    }

    fn run(&self, tablebase: &Tablebase, job: Job, events: &Sender<Event>) {
        let Some((search, question)) = job.asked else {
            return self.store(tablebase, job.material);
        };
        let choice = match job.work {
            Work::Solve => question.first_moves(tablebase),
            Work::Count => question.counted_lines(tablebase),
            _ => question.whole_lines(tablebase),
        };
        if job.work == Work::Solve && choice.is_ok() {
            self.change(|queue| queue.store_later(job.material));
        }
        // If nobody hears, the program is ending.
        let _ = events.send(Event::Tables {
            search,
            work: job.work,
            choice,
        });
    }

    /// A build that gives way is taken up again, and has kept its finished tables.
    fn store(&self, tablebase: &Tablebase, material: Material) {
        match tablebase.build(&[material]) {
            Err(Error::Cancelled) => return,
            Err(error) => {
                note(format_args!("{material} is not stored: {error}"));
                self.change(|queue| queue.failed.push(material));
            }
            Ok(()) => {}
        }
        self.change(|queue| queue.to_store.retain(|other| *other != material));
    }

    fn change(&self, change: impl FnOnce(&mut Queue)) {
        change(&mut self.queue.lock());
        self.changed.notify_all();
    }

    fn wait_while(&self, longest: Duration, holds: impl FnMut(&mut Queue) -> bool) {
        self.changed
            .wait_while_for(&mut self.queue.lock(), holds, longest);
    }
}

impl Queue {
    fn store_later(&mut self, material: Material) {
        if !self.to_store.contains(&material) && !self.failed.contains(&material) {
            self.to_store.push(material);
        }
    }

    /// Work on the same ending goes on, as it serves the later position too.
    fn must_give_way(&self) -> bool {
        let is_overtaken = |(work, material)| {
            let next = self.next.as_ref();
            next.is_some_and(|next| next.work > work || next.material != material)
        };
        self.is_closed || self.running.is_some_and(is_overtaken)
    }
}
