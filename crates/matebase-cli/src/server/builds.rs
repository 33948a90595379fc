//! The queue of five-man builds, which run one at a time beside the answers.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use matebase::{Material, Options, Tablebase};
use serde::Serialize;

use crate::lock;
use crate::oracle::ON_THE_SPOT;
use crate::status::note;

#[derive(Default)]
pub struct Builds {
    queue: Mutex<Queue>,
    wake: Condvar,
}

#[derive(Default)]
struct Queue {
    /// The first is being built. No ending is here twice.
    endings: VecDeque<Material>,
    fraction: f64,
    failed: Option<(Material, String)>,
}

#[derive(Serialize)]
pub struct QueueJson {
    queue: Vec<String>,
    /// Of the first in the queue, with all that it needs.
    fraction: f64,
    /// The last build, if it failed: its ending and the cause.
    failed: Option<(String, String)>,
}

impl Builds {
    pub fn start(options: Options) -> Arc<Builds> {
        let builds = Arc::new(Builds::default());
        let (watched, worker) = (builds.clone(), builds.clone());
        // With a tablebase of its own, it never holds up the small builds that requests wait for.
        let tablebase = Tablebase::new(options.on_progress(move |progress| {
            watched.queue().fraction = progress.fraction();
            ControlFlow::Continue(())
        }));
        std::thread::spawn(move || {
            loop {
                let material = worker
                    .wake
                    .wait_while(worker.queue(), |queue| queue.endings.is_empty())
                    .unwrap_or_else(PoisonError::into_inner)
                    .endings[0];
                let failure = tablebase
                    .build(&[material])
                    .err()
                    .inspect(|error| note(format_args!("{material} was not built: {error}")));
                let mut queue = worker.queue();
                queue.endings.pop_front();
                (queue.fraction, queue.failed) =
                    (0.0, failure.map(|error| (material, error.to_string())));
            }
        });
        builds
    }

    /// Says whether the ending is now in the queue. One of six men never is.
    pub fn request(&self, material: Material) -> bool {
        let mut queue = self.queue();
        if material.men() <= ON_THE_SPOT && !queue.endings.contains(&material) {
            queue.endings.push_back(material);
            self.wake.notify_one();
        }
        queue.endings.contains(&material)
    }

    pub fn to_json(&self) -> QueueJson {
        let queue = self.queue();
        QueueJson {
            queue: queue.endings.iter().map(Material::to_string).collect(),
            fraction: queue.fraction,
            failed: queue
                .failed
                .as_ref()
                .map(|(material, cause)| (material.to_string(), cause.clone())),
        }
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        lock(&self.queue)
    }
}
