//! The one queue that all solving goes through.
//!
//! It has two lanes, each with one thread, so that small endings never wait for large ones. Within a lane, jobs that
//! a client waits for go first, in order of arrival. A chore gives way to them, and is begun again afterwards.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use matebase::{Material, Tablebase};
use serde::Serialize;
use tokio::sync::mpsc;

use crate::lock;

/// The most men in the lane of small endings, which take less time to solve than a client waits.
pub const SMALL: usize = 4;
/// Of each kind of job, in each lane. Clients that wait thus hold at most half of the connections.
const LONGEST: usize = 128;

pub struct Queue {
    small: Arc<Lane>,
    large: Arc<Lane>,
}

/// What a job is for.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The values or counts of one position.
    Answer,
    /// A pass over a whole ending.
    Scan,
    /// A table to be built. It is the one chore: no client waits for it.
    Store,
}

/// What a job is doing, for those who watch.
#[derive(Clone, Copy)]
pub struct Status {
    pub material: Material,
    pub kind: Kind,
    /// The share that is done, from 0 to 1, or `None` while it waits.
    pub progress: Option<f64>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refused {
    #[error("too much work is waiting; try again shortly")]
    Full,
    #[error("the work failed; the server's log says why")]
    Panicked,
}

/// A job's link to the queue while it runs.
#[derive(Clone)]
pub struct Watch {
    lane: Arc<Lane>,
    id: u64,
}

/// It breaks if it was interrupted, and is then run again unless it has been withdrawn.
type Work = dyn Fn(&Watch) -> ControlFlow<()> + Send + Sync;

struct Job {
    id: u64,
    status: Status,
    work: Arc<Work>,
}

struct Lane {
    most_men: usize,
    line: Mutex<Line>,
    arrival: Condvar,
}

#[derive(Default)]
struct Line {
    /// In order of arrival, with the running one. To take a job out is to cancel it.
    jobs: Vec<Job>,
    last_id: u64,
}

/// Withdraws a job when its client goes.
struct Ticket(Watch);

impl Queue {
    pub fn start() -> std::io::Result<Queue> {
        Ok(Queue {
            small: Lane::start(SMALL)?,
            large: Lane::start(usize::MAX)?,
        })
    }

    /// Does work on an ending, in its turn. Dropping the future cancels the work.
    pub async fn run<T: Send + 'static>(
        &self,
        kind: Kind,
        material: Material,
        work: impl Fn(&Watch) -> T + Send + Sync + 'static,
    ) -> Result<T, Refused> {
        let (sender, mut receiver) = mpsc::channel(1);
        let lane = self.lane(material);
        let id = lane.add(kind, material, move |watch| {
            // If the client has gone, nobody wants the answer.
            let _ = sender.try_send(work(watch));
            ControlFlow::Continue(())
        })?;
        let _ticket = Ticket(lane.watch(id));
        receiver.recv().await.ok_or(Refused::Panicked)
    }

    /// Adds work that nobody waits for, unless the ending has some already. The work breaks if it was interrupted.
    pub fn add_chore(
        &self,
        material: Material,
        work: impl Fn(&Watch) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<(), Refused> {
        self.lane(material)
            .add(Kind::Store, material, work)
            .map(drop)
    }

    pub fn cancel_chore(&self, material: Material) {
        let mut line = self.lane(material).line();
        line.jobs.retain(|job| !job.is_chore_for(material));
    }

    /// Every job, the large ones first.
    pub fn jobs(&self) -> Vec<Status> {
        let mut jobs = Vec::new();
        for lane in [&self.large, &self.small] {
            jobs.extend(lane.line().jobs.iter().map(|job| job.status));
        }
        jobs
    }

    fn lane(&self, material: Material) -> &Arc<Lane> {
        if material.men() <= SMALL {
            &self.small
        } else {
            &self.large
        }
    }
}

impl Watch {
    /// A handle that reports to the queue, stops when the job must, and keeps to the lane's size of ending.
    pub fn over(&self, tablebase: &Tablebase) -> Tablebase {
        let watch = self.clone();
        tablebase
            .solving_up_to(self.lane.most_men)
            .watched(move |progress| watch.report(progress.fraction()))
    }

    /// Takes the share that is done, and breaks if the job must stop.
    pub fn report(&self, fraction: f64) -> ControlFlow<()> {
        let mut line = self.lane.line();
        let someone_waits = line.jobs.iter().any(|job| !job.is_chore());
        match line.jobs.iter_mut().find(|job| job.id == self.id) {
            Some(job) if !(job.is_chore() && someone_waits) => {
                job.status.progress = Some(fraction);
                ControlFlow::Continue(())
            }
            _ => ControlFlow::Break(()),
        }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let Watch { lane, id } = &self.0;
        lane.line().jobs.retain(|job| job.id != *id);
    }
}

impl Job {
    fn is_chore(&self) -> bool {
        self.status.kind == Kind::Store
    }

    fn is_chore_for(&self, material: Material) -> bool {
        self.is_chore() && self.status.material == material
    }
}

impl Lane {
    fn start(most_men: usize) -> std::io::Result<Arc<Lane>> {
        let lane = Arc::new(Lane {
            most_men,
            line: Mutex::default(),
            arrival: Condvar::new(),
        });
        let worker = lane.clone();
        std::thread::Builder::new().spawn(move || {
            loop {
                worker.run_next();
            }
        })?;
        Ok(lane)
    }

    fn add(
        &self,
        kind: Kind,
        material: Material,
        work: impl Fn(&Watch) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<u64, Refused> {
        let mut line = self.line();
        let is_chore = kind == Kind::Store;
        let same = (line.jobs.iter()).find(|job| is_chore && job.is_chore_for(material));
        if let Some(job) = same {
            return Ok(job.id);
        }
        let alike = (line.jobs.iter()).filter(|job| job.is_chore() == is_chore);
        if alike.count() >= LONGEST {
            return Err(Refused::Full);
        }
        line.last_id += 1;
        let id = line.last_id;
        line.jobs.push(Job {
            id,
            status: Status {
                material,
                kind,
                progress: None,
            },
            work: Arc::new(work),
        });
        self.arrival.notify_one();
        Ok(id)
    }

    fn run_next(self: &Arc<Lane>) {
        let (id, work) = self.wait_for_job();
        // A panic has told standard error, and must not take the lane with it.
        let ran = catch_unwind(AssertUnwindSafe(|| work(&self.watch(id))));
        let is_done = !matches!(ran, Ok(ControlFlow::Break(())));
        let mut line = self.line();
        line.jobs.retain(|job| job.id != id || !is_done);
        for job in &mut line.jobs {
            job.status.progress = None;
        }
    }

    fn wait_for_job(&self) -> (u64, Arc<Work>) {
        let mut line = self.line();
        loop {
            // Of equals, the first is taken.
            if let Some(job) = line.jobs.iter_mut().min_by_key(|job| job.is_chore()) {
                job.status.progress = Some(0.0);
                return (job.id, job.work.clone());
            }
            line = (self.arrival.wait(line)).unwrap_or_else(PoisonError::into_inner);
        }
    }

    fn watch(self: &Arc<Lane>, id: u64) -> Watch {
        Watch {
            lane: self.clone(),
            id,
        }
    }

    fn line(&self) -> MutexGuard<'_, Line> {
        lock(&self.line)
    }
}

#[cfg(test)]
mod tests {
    use std::pin::Pin;
    use std::sync::mpsc::{Receiver, channel};
    use std::task::{Context, Waker};

    use super::*;

    fn block_on<T>(future: impl Future<Output = T>) -> T {
        let runtime = tokio::runtime::Builder::new_current_thread().build();
        runtime.unwrap().block_on(future)
    }

    /// Polls once, which puts the job in the queue.
    fn begin<F: Future>(future: F) -> Pin<Box<F>> {
        let mut future = Box::pin(future);
        let mut context = Context::from_waker(Waker::noop());
        assert!(future.as_mut().poll(&mut context).is_pending());
        future
    }

    /// Work that goes on until it is stopped, and tells of both ends.
    fn endless() -> (impl Fn(&Watch) -> ControlFlow<()>, Receiver<&'static str>) {
        let (sender, events) = channel();
        let work = move |watch: &Watch| {
            let _ = sender.send("begun");
            while watch.report(0.5).is_continue() {
                std::thread::yield_now();
            }
            let _ = sender.send("stopped");
            ControlFlow::Break(())
        };
        (work, events)
    }

    fn material(name: &str) -> Material {
        name.parse().unwrap()
    }

    #[test]
    fn small_work_passes_large_and_abandoned_work_is_dropped() {
        let queue = Queue::start().unwrap();
        let (work, events) = endless();
        let running = begin(queue.run(Kind::Answer, material("KRPvKR"), work));
        assert_eq!(events.recv(), Ok("begun"));
        let (work, never) = endless();
        let waiting = begin(queue.run(Kind::Answer, material("KQPvKQ"), work));
        assert_eq!(
            block_on(queue.run(Kind::Answer, material("KQvKR"), |_| 1)),
            Ok(1)
        );

        drop(waiting);
        drop(running);
        assert_eq!(events.recv(), Ok("stopped"));
        assert!(never.recv().is_err() && queue.jobs().is_empty());
    }

    #[test]
    fn a_chore_gives_way_and_is_begun_again() {
        let queue = Queue::start().unwrap();
        let (work, events) = endless();
        queue.add_chore(material("KRPvKR"), work).unwrap();
        queue.add_chore(material("KRPvKR"), endless().0).unwrap();
        assert_eq!((events.recv(), queue.jobs().len()), (Ok("begun"), 1));
        assert_eq!(
            block_on(queue.run(Kind::Answer, material("KQPvKQ"), |_| 1)),
            Ok(1)
        );
        assert_eq!([events.recv(), events.recv()], [Ok("stopped"), Ok("begun")]);

        queue.cancel_chore(material("KRPvKR"));
        assert_eq!(Vec::from_iter(events), ["stopped"]);
    }

    #[test]
    fn a_full_lane_refuses_and_a_panic_costs_only_its_job() {
        let queue = Queue::start().unwrap();
        let large = material("KRPvKR");
        let waiting = Vec::from_iter(
            (0..LONGEST).map(|_| begin(queue.run(Kind::Answer, large, endless().0))),
        );
        assert_eq!(
            block_on(queue.run(Kind::Answer, large, |_| 1)),
            Err(Refused::Full)
        );
        drop(waiting);

        let panics = queue.run(Kind::Answer, large, |_| -> u8 { panic!("on purpose") });
        assert_eq!(block_on(panics), Err(Refused::Panicked));
        assert_eq!(block_on(queue.run(Kind::Answer, large, |_| 1)), Ok(1));
    }
}
