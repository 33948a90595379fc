//! The tablebase as the commands use it: it answers even if the folder cannot be written.

use std::sync::OnceLock;

use matebase::{Error, Material, Options, Tablebase};

use crate::progress::Bar;
use crate::status::note;
use crate::tables::Tables;
use crate::words::{count, estimate};

/// With more men than this, only `build` builds.
pub const ON_THE_SPOT: usize = 5;

pub struct Oracle {
    stored: Tablebase,
    /// For the endings that the folder cannot take.
    in_memory: OnceLock<Tablebase>,
    without_folder: Options,
    bar: Bar,
}

impl Oracle {
    /// It builds what is missing, up to so many men, with a progress bar.
    pub fn new(tables: &Tables, men: usize) -> anyhow::Result<Oracle> {
        let bar = Bar::default();
        let without_folder = bar.watch(tables.limits.options()).build_on_demand(men);
        let stored = Tablebase::new(without_folder.clone().folder(tables.folder()?));
        Ok(Oracle {
            stored,
            in_memory: OnceLock::new(),
            without_folder,
            bar,
        })
    }

    pub fn ask<T>(&self, question: impl Fn(&Tablebase) -> Result<T, Error>) -> Result<T, Error> {
        let ask = |tablebase: &Tablebase| question(tablebase).inspect_err(|_| self.bar.clear());
        match ask(&self.stored) {
            Err(error @ (Error::Write { .. } | Error::DiskSpace { .. })) => {
                ask(self.in_memory.get_or_init(|| {
                    note(format_args!("{error}; solving in memory instead"));
                    Tablebase::new(self.without_folder.clone())
                }))
            }
            answer => answer,
        }
    }

    /// The same, but the error for a missing table also says what building it would take.
    pub fn answer<T>(
        &self,
        question: impl Fn(&Tablebase) -> Result<T, Error>,
    ) -> anyhow::Result<T> {
        self.ask(question).map_err(|error| match error {
            Error::Missing { material, .. } => match self.stored.plan(&[material]) {
                Ok(plan) => {
                    let message = format!(
                        "{error} ({}, {})",
                        count(plan.missing().len(), "table"),
                        estimate(&plan)
                    );
                    Unbuilt { material, message }.into()
                }
                Err(_) => error.into(),
            },
            error => error.into(),
        })
    }

    /// What a probe of this material would build first.
    pub fn missing(&self, material: Material) -> Vec<Material> {
        self.stored
            .plan(&[material])
            .map_or(Vec::new(), |plan| plan.missing().to_vec())
    }
}

/// A missing table, with what it would take to build.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Unbuilt {
    pub material: Material,
    message: String,
}
