//! The server's tablebase, and what its clients may learn of the storing of tables.

use std::path::{PathBuf, is_separator};

use matebase::{Error, Material, Tablebase};

use super::privacy::without_folder;
use super::queue::Supervisor;
use crate::status::note;
use crate::storing::store_with_notes;
use crate::tables::Sources;

pub struct ServedTables {
    /// What the folder lacks is solved in memory, so there are answers even if the folder cannot be written.
    pub tablebase: Tablebase,
    folder: PathBuf,
}

impl ServedTables {
    pub fn new(sources: &Sources) -> anyhow::Result<ServedTables> {
        Ok(ServedTables {
            tablebase: Tablebase::new(sources.options()?.answer_first()),
            folder: sources.tables.folder()?,
        })
    }

    /// A handle that answers only what takes no work.
    pub fn known(&self) -> Tablebase {
        self.tablebase.solving_up_to(0)
    }

    pub fn lacks(&self, material: Material) -> bool {
        self.tablebase.lacks(material)
    }

    /// Whether a table is missing, and its storing has not failed lately.
    pub fn should_build(&self, material: Material) -> bool {
        let failures = self.tablebase.store_failures();
        self.lacks(material) && failures.iter().all(|(failed, _)| *failed != material)
    }

    /// Stores a missing table. The only error is that it was cancelled: any other is kept as a failure.
    pub fn build(&self, supervisor: &Supervisor, material: Material) -> Result<(), Error> {
        match store_with_notes(&supervisor.over(&self.tablebase), &self.folder, material) {
            stored @ (Ok(()) | Err(Error::Cancelled)) => stored,
            Err(error) => {
                if let Some(cause) = without_folder(&error) {
                    self.tablebase.put_off_storing(material, cause);
                }
                Ok(())
            }
        }
    }

    /// A handle that has the whole of an ending, or will solve it in memory.
    pub fn whole(&self, supervisor: &Supervisor, material: Material) -> Result<Tablebase, Error> {
        if self.should_build(material) {
            self.build(supervisor, material)?;
        }
        Ok(supervisor.over(&self.tablebase))
    }

    /// Why storing has failed lately, the latest last, in words that a client may read.
    pub fn causes(&self) -> Vec<(Material, String)> {
        let folder = self.folder.to_string_lossy();
        let mut failures = self.tablebase.store_failures();
        // A cause is in the library's own words, which name paths, until `build` has replaced it.
        for (_, cause) in &mut failures {
            if cause.contains(is_separator) || cause.contains(&*folder) {
                *cause = "the server's log says why".into();
            }
        }
        failures
    }

    /// Writes the library's notes to the log. They name paths, so no client gets them.
    pub fn log_notes(&self) {
        self.tablebase.take_notes().into_iter().for_each(note);
    }
}
