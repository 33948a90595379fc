//! The endings that were answered without a table, and whether storing them pays or has failed.

use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;

use crate::chess::Material;

/// Storing a table takes about this many times as long as a first answer in it.
const STORING_OVER_ANSWERING: u32 = 6;
/// A batch that has spent less than this on an ending is never held up to store it.
const LEAST_TIME_SPENT: Duration = Duration::from_secs(10);
/// After storing has failed, it is not tried again unasked within this time.
const PAUSE: Duration = Duration::from_secs(600);

#[derive(Default)]
pub(crate) struct Unstored {
    /// The endings that were solved, in the order in which they were first asked about.
    solved: Mutex<Vec<Solving>>,
    /// The failures to store, the latest last.
    failures: Mutex<Vec<Failure>>,
}

/// The time that one ending's answers have taken.
struct Solving {
    material: Material,
    longest: Duration,
    total: Duration,
}

struct Failure {
    material: Material,
    cause: String,
    since: Instant,
}

impl Unstored {
    pub fn add(&self, material: Material, taken: Duration) {
        let mut solved = self.solved.lock();
        match solved
            .iter_mut()
            .find(|solving| solving.material == material)
        {
            Some(solving) => {
                solving.longest = solving.longest.max(taken);
                solving.total += taken;
            }
            None => solved.push(Solving {
                material,
                longest: taken,
                total: taken,
            }),
        }
    }

    /// The endings to store. With `only_if_it_pays`, only those whose answers have taken as long as storing would.
    pub fn list(&self, only_if_it_pays: bool) -> Vec<Material> {
        let pays = |solving: &&Solving| {
            solving.total > LEAST_TIME_SPENT.max(solving.longest * STORING_OVER_ANSWERING)
        };
        let solved = self.solved.lock();
        let due = solved
            .iter()
            .filter(|solving| !only_if_it_pays || pays(solving));
        let due = due.map(|solving| solving.material);
        due.filter(|&material| !self.has_failed(material)).collect()
    }

    /// Forgets an ending that has its table now.
    pub fn remove(&self, material: Material) {
        self.solved
            .lock()
            .retain(|solving| solving.material != material);
        self.forgive(material);
    }

    pub fn fail(&self, material: Material, cause: String) {
        self.forgive(material);
        let since = Instant::now();
        self.failures.lock().push(Failure {
            material,
            cause,
            since,
        });
    }

    pub fn has_failed(&self, material: Material) -> bool {
        self.failures()
            .iter()
            .any(|(failed, _)| *failed == material)
    }

    pub fn failures(&self) -> Vec<(Material, String)> {
        let mut failures = self.failures.lock();
        failures.retain(|failure| failure.since.elapsed() < PAUSE);
        let named = |failure: &Failure| (failure.material, failure.cause.clone());
        failures.iter().map(named).collect()
    }

    pub fn forgive(&self, material: Material) {
        self.failures
            .lock()
            .retain(|failure| failure.material != material);
    }
}
