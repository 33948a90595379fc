//! The one queue that all solving goes through.
//!
//! It has three lanes, each of which runs one job at a time, in order of arrival: small endings, large ones that a
//! client waits for, and large tables to store. So no job waits behind one of a slower sort.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use matebase::{Material, Tablebase};
use matebase_coach::sizes::SMALL;
use parking_lot::{Mutex, MutexGuard};
use serde::Serialize;
use tokio::sync::oneshot;

/// The most jobs in a lane. Clients that wait thus hold at most half of the connections.
const LONGEST: usize = 128;

#[derive(Default)]
pub struct Queue {
    small: Lane,
    large: Lane,
    storing: Lane,
}

/// What a job is for.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The values or counts of one position.
    Answer,
    /// A pass over a whole ending.
    Scan,
    /// A proof of one position.
    Proof,
    /// A table to be built, for which no client waits.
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

/// A job's link to the queue.
#[derive(Clone)]
pub struct Watch {
    lane: Lane,
    id: u64,
    most_men: usize,
}

type Work = Box<dyn FnOnce(&Watch) + Send>;

struct Job {
    id: u64,
    status: Status,
    /// `None` once it runs.
    work: Option<Work>,
}

#[derive(Clone, Default)]
struct Lane(Arc<Mutex<Line>>);

#[derive(Default)]
struct Line {
    /// With the running one. To take a job out is to cancel it.
    jobs: VecDeque<Job>,
    last_id: u64,
    /// A lane has a thread only while it has work, as even an idle one holds address space.
    has_thread: bool,
}

/// Withdraws a job when its client goes.
struct Ticket(Watch);

impl Queue {
    /// Does work on an ending, in its turn. Dropping the future cancels the work.
    pub async fn run<T: Send + 'static>(
        &self,
        kind: Kind,
        material: Material,
        work: impl FnOnce(&Watch) -> T + Send + 'static,
    ) -> Result<T, Refused> {
        let (sender, receiver) = oneshot::channel();
        // If the client has gone, nobody wants the answer.
        let work = move |watch: &Watch| drop(sender.send(work(watch)));
        let _ticket = Ticket(
            self.lane(kind, material)
                .add(kind, material, Box::new(work))?,
        );
        receiver.await.map_err(|_| Refused::Panicked)
    }

    /// Adds the work of storing a table, unless that is in the queue already.
    pub fn store(
        &self,
        material: Material,
        work: impl FnOnce(&Watch) + Send + 'static,
    ) -> Result<(), Refused> {
        let lane = self.lane(Kind::Store, material);
        lane.add(Kind::Store, material, Box::new(work)).map(drop)
    }

    pub fn stop_storing(&self, material: Material) {
        let mut line = self.lane(Kind::Store, material).line();
        line.jobs.retain(|job| !job.stores(material));
    }

    /// Every job, lane by lane.
    pub fn jobs(&self) -> Vec<Status> {
        let mut jobs = Vec::new();
        for lane in [&self.storing, &self.large, &self.small] {
            jobs.extend(lane.line().jobs.iter().map(|job| job.status));
        }
        jobs
    }

    fn lane(&self, kind: Kind, material: Material) -> &Lane {
        match kind {
            Kind::Proof => &self.large,
            _ if material.men() <= SMALL => &self.small,
            Kind::Answer | Kind::Scan => &self.large,
            Kind::Store => &self.storing,
        }
    }
}

impl Watch {
    /// A handle that reports to the queue, stops when the job must, and keeps to the lane's size of ending.
    pub fn over(&self, tablebase: &Tablebase) -> Tablebase {
        let watch = self.clone();
        tablebase
            .solving_up_to(self.most_men)
            .watched(move |progress| watch.report(progress.fraction()))
    }

    /// Takes the share that is done, and breaks if the job has been cancelled.
    pub fn report(&self, fraction: f64) -> ControlFlow<()> {
        let mut line = self.lane.line();
        let Some(job) = line.jobs.iter_mut().find(|job| job.id == self.id) else {
            return ControlFlow::Break(());
        };
        job.status.progress = Some(fraction);
        ControlFlow::Continue(())
    }

    fn withdraw(&self) {
        self.lane.line().jobs.retain(|job| job.id != self.id);
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.0.withdraw();
    }
}

impl Job {
    fn stores(&self, material: Material) -> bool {
        self.status.kind == Kind::Store && self.status.material == material
    }
}

impl Lane {
    fn add(&self, kind: Kind, material: Material, work: Work) -> Result<Watch, Refused> {
        let mut line = self.line();
        let same = line.jobs.iter().find(|job| job.stores(material));
        if let Some(job) = same.filter(|_| kind == Kind::Store) {
            return Ok(self.watch(job));
        }
        if line.jobs.len() >= LONGEST {
            return Err(Refused::Full);
        }
        if !line.has_thread {
            let lane = self.clone();
            let started = std::thread::Builder::new().spawn(move || lane.run_jobs());
            started.map_err(|_| Refused::Full)?;
            line.has_thread = true;
        }
        line.last_id += 1;
        let job = Job {
            id: line.last_id,
            status: Status {
                material,
                kind,
                progress: None,
            },
            work: Some(work),
        };
        let watch = self.watch(&job);
        line.jobs.push_back(job);
        Ok(watch)
    }

    fn run_jobs(&self) {
        while let Some((watch, work)) = self.next_job() {
            // A panic has told standard error, and must not take the lane with it.
            let _ = catch_unwind(AssertUnwindSafe(|| work(&watch)));
            watch.withdraw();
        }
    }

    /// If there is none, the thread must end.
    fn next_job(&self) -> Option<(Watch, Work)> {
        let mut line = self.line();
        let next = line.jobs.front_mut().and_then(|job| {
            job.status.progress = Some(0.0);
            Some((self.watch(job), job.work.take()?))
        });
        line.has_thread = next.is_some();
        next
    }

    fn watch(&self, job: &Job) -> Watch {
        Watch {
            lane: self.clone(),
            id: job.id,
            most_men: job.status.material.men().max(SMALL),
        }
    }

    fn line(&self) -> MutexGuard<'_, Line> {
        self.0.lock()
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
    fn endless() -> (impl FnOnce(&Watch), Receiver<&'static str>) {
        let (sender, events) = channel();
        let work = move |watch: &Watch| {
            let _ = sender.send("begun");
            while watch.report(0.5).is_continue() {
                std::thread::yield_now();
            }
            let _ = sender.send("stopped");
        };
        (work, events)
    }

    fn material(name: &str) -> Material {
        name.parse().unwrap()
    }

    #[test]
    fn small_work_passes_large_and_abandoned_work_is_dropped() {
        let queue = Queue::default();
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
    fn a_table_is_stored_once_and_holds_up_no_answer() {
        let queue = Queue::default();
        let large = material("KRPvKR");
        let (work, events) = endless();
        queue.store(large, work).unwrap();
        queue.store(large, endless().0).unwrap();
        assert_eq!((events.recv(), queue.jobs().len()), (Ok("begun"), 1));
        assert_eq!(block_on(queue.run(Kind::Answer, large, |_| 1)), Ok(1));

        queue.stop_storing(large);
        assert_eq!(Vec::from_iter(events), ["stopped"]);
    }

    #[test]
    fn a_full_lane_refuses_and_a_panic_costs_only_its_job() {
        let queue = Queue::default();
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
