//! The work that takes time: solving or proving a position, following and counting its mate, and storing tables.
//!
//! Four threads do it all. One only reads, one has the proofs, one the endings of up to four men, and one those of
//! five. So no work waits for a slower sort.

use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use bytesize::ByteSize;
use matebase::{Material, Options, Tablebase};
use matebase_coach::sizes::{ON_THE_SPOT, SMALL};
use parking_lot::{Condvar, Mutex};

use super::Event;
use super::choice::MoveRequest;
use super::time::ProofTime;
use crate::storing::store_with_notes;
use crate::tables::Sources;

/// How long work that is cancelled gets to tidy up.
const TIDYING: Duration = Duration::from_secs(1);

/// A kind of work. Among the kinds that one thread has, the most urgent comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    Store,
    Count,
    /// Following the tables' lines as far as they are known.
    Follow,
    /// Following the tables' lines to mate, and solving the endings on their way.
    Extend,
    Solve,
    /// Following a proof's lines, for at most this time.
    FollowProof(Duration),
    Prove(ProofTime),
}

/// What the GUI's options say of the solver.
#[derive(Clone, PartialEq)]
pub struct SolverOptions {
    pub folder: Option<PathBuf>,
    /// Folders of Syzygy files, beside the command line's.
    pub syzygy: Vec<PathBuf>,
    /// The most men of a missing ending that is solved and stored. With 0, nothing is proved either.
    pub build_men: usize,
    pub threads: Option<u16>,
    pub memory: Option<ByteSize>,
}

impl Default for SolverOptions {
    fn default() -> SolverOptions {
        SolverOptions {
            folder: None,
            syzygy: Vec::new(),
            build_men: ON_THE_SPOT,
            threads: None,
            memory: None,
        }
    }
}

impl SolverOptions {
    /// The tablebase and its folder. Of two limits the lower holds, since a bot's stock options must not lift the
    /// command line's.
    fn open(&self, command_line: &Sources) -> anyhow::Result<(Tablebase, PathBuf)> {
        let mut sources = command_line.clone();
        if let Some(folder) = &self.folder {
            sources.tables.set_folder(folder.clone());
        }
        let limits = &mut sources.tables.limits;
        limits.threads = limits.threads.into_iter().chain(self.threads).min();
        limits.memory = limits.memory.into_iter().chain(self.memory).min();
        let options = (self.syzygy.iter()).fold(sources.options()?, Options::syzygy);
        let options = options.build_on_demand(self.build_men).answer_first();
        Ok((Tablebase::new(options), sources.tables.folder()?))
    }
}

pub struct Background {
    /// A handle that solves nothing.
    pub known: Tablebase,
    pub may_prove: bool,
    reading: Arc<Worker>,
    proving: Arc<Worker>,
    small: Arc<Worker>,
    large: Arc<Worker>,
}

/// One thread, and its work.
struct Worker {
    tablebase: Tablebase,
    /// What the worker stores while nothing else is asked, if anything.
    storing: Option<StoringDuty>,
    agenda: Mutex<Agenda>,
    changed: Condvar,
}

struct StoringDuty {
    men: RangeInclusive<usize>,
    folder: PathBuf,
}

#[derive(Default)]
struct Agenda {
    running: Option<(Work, Material)>,
    /// The running work is no longer wanted.
    is_called_off: bool,
    /// The work that waits. Only the latest search is of interest, so it replaces any other.
    next: Option<Assignment>,
    is_closed: bool,
}

struct Assignment {
    work: Work,
    material: Material,
    /// The number of the search, and what it asks. Storing has none.
    asked: Option<(u64, MoveRequest)>,
}

impl Background {
    pub fn new(
        command_line: &Sources,
        options: &SolverOptions,
        events: &Sender<Event>,
    ) -> anyhow::Result<Background> {
        let (tablebase, folder) = options.open(command_line)?;
        let known = tablebase.solving_up_to(0);
        let solver = |men| {
            let folder = folder.clone();
            Worker::start(&tablebase, Some(StoringDuty { men, folder }), events)
        };
        Ok(Background {
            may_prove: options.build_men > 0,
            reading: Worker::start(&known, None, events),
            proving: Worker::start(&known, None, events),
            small: solver(0..=SMALL),
            large: solver(SMALL + 1..=ON_THE_SPOT),
            known,
        })
    }

    /// Starts some work. The answer comes as an [`Event`], unless a later request takes this one's place.
    pub fn ask(&self, work: Work, search: u64, request: MoveRequest) {
        let material = request.game.now().material();
        let worker = match work {
            Work::Follow => &self.reading,
            Work::Prove(_) | Work::FollowProof(_) => {
                self.stop_proving();
                &self.proving
            }
            _ if material.men() <= SMALL => &self.small,
            _ => &self.large,
        };
        worker.change(|agenda| {
            agenda.next = Some(Assignment {
                work,
                material,
                asked: Some((search, request)),
            });
        });
    }

    /// Calls the running proof off. What is proved by then is kept.
    pub fn stop_proving(&self) {
        self.proving.change(|agenda| {
            agenda.next = None;
            agenda.is_called_off = true;
        });
    }

    /// Waits for the small tables to be stored.
    pub fn store_small_tables(&self) {
        self.large.change(|agenda| agenda.is_closed = true);
        self.small.change(|agenda| agenda.next = None);
        self.small.wait_while(Duration::MAX, |agenda| {
            matches!(agenda.running, Some((Work::Solve, _))) || self.small.next_to_store().is_some()
        });
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        for worker in [&self.reading, &self.proving, &self.small, &self.large] {
            worker.change(|agenda| agenda.is_closed = true);
        }
        for worker in [&self.small, &self.large] {
            worker.wait_while(TIDYING, |agenda| agenda.running.is_some());
        }
    }
}

impl Worker {
    fn start(
        tablebase: &Tablebase,
        storing: Option<StoringDuty>,
        events: &Sender<Event>,
    ) -> Arc<Worker> {
        let worker = Arc::new(Worker {
            tablebase: tablebase.clone(),
            storing,
            agenda: Mutex::default(),
            changed: Condvar::new(),
        });
        let (own, events) = (worker.clone(), events.clone());
        std::thread::spawn(move || {
            while let Some(assignment) = own.take() {
                if let Some(event) = own.run(assignment) {
                    // If nobody hears, the program is ending.
                    let _ = events.send(event);
                }
                own.change(|agenda| agenda.running = None);
            }
        });
        worker
    }

    /// Waits for work. `None` is the end.
    fn take(&self) -> Option<Assignment> {
        let storing = || {
            Some(Assignment {
                work: Work::Store,
                material: self.next_to_store()?,
                asked: None,
            })
        };
        let mut agenda = self.agenda.lock();
        while !agenda.is_closed {
            if let Some(assignment) = agenda.next.take().or_else(storing) {
                agenda.running = Some((assignment.work, assignment.material));
                agenda.is_called_off = false;
                return Some(assignment);
            }
            self.changed.wait(&mut agenda);
        }
        None
    }

    /// The ending that was met last, as the game is likeliest to go on in it.
    fn next_to_store(&self) -> Option<Material> {
        let duty = self.storing.as_ref()?;
        let mut unstored = self.tablebase.unstored().into_iter();
        unstored.rfind(|material| duty.men.contains(&material.men()))
    }

    fn run(self: &Arc<Worker>, assignment: Assignment) -> Option<Event> {
        let Assignment { work, material, .. } = assignment;
        let (watcher, line_watcher) = (self.clone(), self.clone());
        let tablebase = &self.tablebase.watched(move |_| watcher.may_go_on());
        let Some((search, request)) = assignment.asked else {
            // The tablebase remembers a failure. A build that gives way is taken up again, and keeps its finished tables.
            let _ = store_with_notes(tablebase, &self.storing.as_ref()?.folder, material);
            return None;
        };
        let choice = match work {
            Work::Prove(time) => {
                let shortfall = request.prove(tablebase, time);
                return Some(Event::ProofEnded { search, shortfall });
            }
            Work::FollowProof(time) => {
                request.proved_lines(tablebase, time, move || line_watcher.may_go_on())
            }
            Work::Solve => request.first_moves(tablebase),
            Work::Count => request.counted_lines(tablebase),
            _ => request.whole_lines(tablebase),
        };
        Some(Event::Chosen {
            search,
            work,
            choice,
        })
    }

    /// Whether the running work is still wanted. Work on the same ending goes on, as it serves the later position too.
    fn may_go_on(&self) -> ControlFlow<()> {
        let agenda = self.agenda.lock();
        let is_overtaken = |(work, material)| {
            let next = agenda.next.as_ref();
            next.is_some_and(|next| next.work > work || next.material != material)
        };
        match agenda.is_closed || agenda.is_called_off || agenda.running.is_some_and(is_overtaken) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }

    fn change(&self, change: impl FnOnce(&mut Agenda)) {
        change(&mut self.agenda.lock());
        self.changed.notify_all();
    }

    fn wait_while(&self, longest: Duration, holds: impl FnMut(&mut Agenda) -> bool) {
        self.changed
            .wait_while_for(&mut self.agenda.lock(), holds, longest);
    }
}
