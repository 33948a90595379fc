//! The one queue that all solving goes through.
//!
//! The queue has three tracks, each of which runs one job at a time, in order of arrival: small endings, large ones that a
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

/// The most jobs on a track. Clients that wait thus hold at most half of the connections.
const MOST_JOBS: usize = 128;

#[derive(Default)]
pub struct Queue {
    small: Track,
    large: Track,
    storing: Track,
}

/// What a job is for.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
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
pub struct JobStatus {
    pub material: Material,
    pub purpose: Purpose,
    /// The share that is done, from 0 to 1, or `None` while the job waits.
    pub progress: Option<f64>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refused {
    #[error("too much work is waiting; try again shortly")]
    Full,
    #[error("the work failed; the server's log says why")]
    Panicked,
}

/// A job's link to the queue, which hears its progress and may stop it.
#[derive(Clone)]
pub struct Supervisor {
    track: Track,
    id: u64,
    most_men: usize,
}

type BoxedWork = Box<dyn FnOnce(&Supervisor) + Send>;

struct QueuedJob {
    id: u64,
    status: JobStatus,
    /// The job's work, which is taken once the job runs.
    work: Option<BoxedWork>,
}

#[derive(Clone, Default)]
struct Track(Arc<Mutex<Backlog>>);

#[derive(Default)]
struct Backlog {
    /// The running job comes first. To take a job out is to cancel it.
    jobs: VecDeque<QueuedJob>,
    last_id: u64,
    /// A track has a thread only while it has work, as even an idle one holds address space.
    has_thread: bool,
}

/// Withdraws a job when its client goes.
struct Ticket(Supervisor);

impl Queue {
    /// Does work on an ending, in its turn. Dropping the future cancels the work.
    pub async fn run<T: Send + 'static>(
        &self,
        purpose: Purpose,
        material: Material,
        work: impl FnOnce(&Supervisor) -> T + Send + 'static,
    ) -> Result<T, Refused> {
        let (sender, receiver) = oneshot::channel();
        // If the client has gone, nobody wants the answer.
        let work = move |supervisor: &Supervisor| drop(sender.send(work(supervisor)));
        let _ticket = Ticket(self.track(purpose, material).add(
            purpose,
            material,
            Box::new(work),
        )?);
        receiver.await.map_err(|_| Refused::Panicked)
    }

    /// Adds the work of storing a table, unless that is in the queue already.
    pub fn store(
        &self,
        material: Material,
        work: impl FnOnce(&Supervisor) + Send + 'static,
    ) -> Result<(), Refused> {
        let track = self.track(Purpose::Store, material);
        track
            .add(Purpose::Store, material, Box::new(work))
            .map(drop)
    }

    pub fn stop_storing(&self, material: Material) {
        let mut backlog = self.track(Purpose::Store, material).backlog();
        backlog.jobs.retain(|job| !job.status.stores(material));
    }

    /// Every job, track by track.
    pub fn jobs(&self) -> Vec<JobStatus> {
        let mut jobs = Vec::new();
        for track in [&self.storing, &self.large, &self.small] {
            jobs.extend(track.backlog().jobs.iter().map(|job| job.status));
        }
        jobs
    }

    fn track(&self, purpose: Purpose, material: Material) -> &Track {
        match purpose {
            Purpose::Proof => &self.large,
            _ if material.men() <= SMALL => &self.small,
            Purpose::Answer | Purpose::Scan => &self.large,
            Purpose::Store => &self.storing,
        }
    }
}

impl Supervisor {
    /// A handle that reports to the queue, stops when the job must, and keeps to the track's size of ending.
    pub fn over(&self, tablebase: &Tablebase) -> Tablebase {
        let supervisor = self.clone();
        tablebase
            .solving_up_to(self.most_men)
            .watched(move |progress| supervisor.report(progress.fraction()))
    }

    /// Takes the share that is done, and breaks if the job has been cancelled.
    pub fn report(&self, fraction: f64) -> ControlFlow<()> {
        let mut backlog = self.track.backlog();
        let Some(job) = backlog.jobs.iter_mut().find(|job| job.id == self.id) else {
            return ControlFlow::Break(());
        };
        job.status.progress = Some(fraction);
        ControlFlow::Continue(())
    }

    fn withdraw(&self) {
        self.track.backlog().jobs.retain(|job| job.id != self.id);
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.0.withdraw();
    }
}

impl JobStatus {
    pub fn stores(&self, material: Material) -> bool {
        self.purpose == Purpose::Store && self.material == material
    }
}

impl Track {
    fn add(
        &self,
        purpose: Purpose,
        material: Material,
        work: BoxedWork,
    ) -> Result<Supervisor, Refused> {
        let mut backlog = self.backlog();
        let same = backlog.jobs.iter().find(|job| job.status.stores(material));
        if let Some(job) = same.filter(|_| purpose == Purpose::Store) {
            return Ok(self.supervisor(job));
        }
        if backlog.jobs.len() >= MOST_JOBS {
            return Err(Refused::Full);
        }
        if !backlog.has_thread {
            let track = self.clone();
            let started = std::thread::Builder::new().spawn(move || track.run_jobs());
            started.map_err(|_| Refused::Full)?;
            backlog.has_thread = true;
        }
        backlog.last_id += 1;
        let job = QueuedJob {
            id: backlog.last_id,
            status: JobStatus {
                material,
                purpose,
                progress: None,
            },
            work: Some(work),
        };
        let supervisor = self.supervisor(&job);
        backlog.jobs.push_back(job);
        Ok(supervisor)
    }

    fn run_jobs(&self) {
        while let Some((supervisor, work)) = self.next_job() {
            // A panic has told standard error, and must not take the track with it.
            let _ = catch_unwind(AssertUnwindSafe(|| work(&supervisor)));
            supervisor.withdraw();
        }
    }

    /// The job to run next. With none left, the thread must end.
    fn next_job(&self) -> Option<(Supervisor, BoxedWork)> {
        let mut backlog = self.backlog();
        let next = backlog.jobs.front_mut().and_then(|job| {
            job.status.progress = Some(0.0);
            Some((self.supervisor(job), job.work.take()?))
        });
        backlog.has_thread = next.is_some();
        next
    }

    fn supervisor(&self, job: &QueuedJob) -> Supervisor {
        Supervisor {
            track: self.clone(),
            id: job.id,
            most_men: job.status.material.men().max(SMALL),
        }
    }

    fn backlog(&self) -> MutexGuard<'_, Backlog> {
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

    /// BoxedWork that goes on until it is stopped, and tells of both ends.
    fn endless() -> (impl FnOnce(&Supervisor), Receiver<&'static str>) {
        let (sender, events) = channel();
        let work = move |supervisor: &Supervisor| {
            let _ = sender.send("begun");
            while supervisor.report(0.5).is_continue() {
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
        let running = begin(queue.run(Purpose::Answer, material("KRPvKR"), work));
        assert_eq!(events.recv(), Ok("begun"));
        let (work, never) = endless();
        let waiting = begin(queue.run(Purpose::Answer, material("KQPvKQ"), work));
        assert_eq!(
            block_on(queue.run(Purpose::Answer, material("KQvKR"), |_| 1)),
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
        assert_eq!(block_on(queue.run(Purpose::Answer, large, |_| 1)), Ok(1));

        queue.stop_storing(large);
        assert_eq!(Vec::from_iter(events), ["stopped"]);
    }

    #[test]
    fn a_full_lane_refuses_and_a_panic_costs_only_its_job() {
        let queue = Queue::default();
        let large = material("KRPvKR");
        let waiting = Vec::from_iter(
            (0..MOST_JOBS).map(|_| begin(queue.run(Purpose::Answer, large, endless().0))),
        );
        assert_eq!(
            block_on(queue.run(Purpose::Answer, large, |_| 1)),
            Err(Refused::Full)
        );
        drop(waiting);

        let panics = queue.run(Purpose::Answer, large, |_| -> u8 { panic!("on purpose") });
        assert_eq!(block_on(panics), Err(Refused::Panicked));
        assert_eq!(block_on(queue.run(Purpose::Answer, large, |_| 1)), Ok(1));
    }
}
