//! The server's tables, and the storing of those that are missing.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use matebase::{Error, Material, Tablebase};
use parking_lot::{Mutex, MutexGuard};

use super::privacy::without_folder;
use super::queue::Watch;
use crate::status::note;
use crate::tables::Tables;

/// After a build has failed or been stopped, only the user starts it again within this time.
const PAUSE: Duration = Duration::from_secs(600);

pub struct Store {
    /// It answers from memory what the folder lacks, and so also if the folder cannot be written.
    pub tablebase: Tablebase,
    /// For scans, which need whole tables, of the small endings that the folder cannot take.
    in_memory: Tablebase,
    folder: PathBuf,
    failures: Mutex<HashMap<Material, Failure>>,
}

struct Failure {
    cause: String,
    since: Instant,
}

impl Store {
    pub fn new(tables: &Tables) -> anyhow::Result<Store> {
        Ok(Store {
            tablebase: Tablebase::new(tables.options()?.answer_first()),
            in_memory: Tablebase::new(tables.limits.options()),
            folder: tables.folder()?,
            failures: Mutex::default(),
        })
    }

    /// A handle that answers only what takes no work.
    pub fn known(&self) -> Tablebase {
        self.tablebase.solving_up_to(0)
    }

    /// Whether the ending should have a file, and has none now. A tablebase may still hold a deleted one open.
    pub fn lacks(&self, material: Material) -> bool {
        material.men() > 2 && !self.folder.join(format!("{material}.mtb")).exists()
    }

    /// Whether a table is missing, and its build has not failed lately.
    pub fn should_build(&self, material: Material) -> bool {
        self.lacks(material) && !self.failures().contains_key(&material)
    }

    /// Builds a table if it should. Its only error is that it was cancelled: any other is kept as a failure.
    pub fn build(&self, watch: &Watch, material: Material) -> Result<(), Error> {
        if !self.should_build(material) {
            return Ok(());
        }
        let built = watch.over(&self.tablebase).build(&[material]);
        match built {
            Ok(()) | Err(Error::Cancelled) => built,
            Err(error) => {
                note(format_args!("{material} was not stored: {error}"));
                self.fail(
                    material,
                    without_folder(&error).unwrap_or(error.to_string()),
                );
                Ok(())
            }
        }
    }

    /// A handle that has the whole of an ending, or will solve it.
    pub fn whole(&self, watch: &Watch, material: Material) -> Result<Tablebase, Error> {
        self.build(watch, material)?;
        if self.lacks(material) {
            Ok(watch.over(&self.in_memory))
        } else {
            Ok(watch.over(&self.tablebase))
        }
    }

    pub fn fail(&self, material: Material, cause: String) {
        let since = Instant::now();
        self.failures().insert(material, Failure { cause, since });
    }

    pub fn forgive(&self, material: Material) {
        self.failures().remove(&material);
    }

    /// Why builds have failed lately, the latest last.
    pub fn causes(&self) -> Vec<(String, String)> {
        let failures = self.failures();
        let mut latest = Vec::from_iter(failures.iter());
        latest.sort_by_key(|(_, failure)| failure.since);
        (latest.into_iter())
            .map(|(material, failure)| (material.to_string(), failure.cause.clone()))
            .collect()
    }

    fn failures(&self) -> MutexGuard<'_, HashMap<Material, Failure>> {
        let mut failures = self.failures.lock();
        failures.retain(|_, failure| failure.since.elapsed() < PAUSE);
        failures
    }
}
