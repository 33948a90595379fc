//! The tablebase as the commands use it: with a progress bar, with its notes passed on, and with its storing announced.

use std::path::PathBuf;

use matebase::{Error, Material, Tablebase};
use matebase_coach::Budget;
use matebase_coach::sizes::ON_THE_SPOT;
use matebase_coach::words::count;

use crate::progress::Bar;
use crate::status::note;
use crate::storing::{announce, estimate};
use crate::tables::Sources;

pub struct Oracle {
    tablebase: Tablebase,
    folder: PathBuf,
    bar: Bar,
    /// Storing ends with the first failure to write, as the next would fail too.
    is_storing: bool,
}

impl Oracle {
    /// An oracle that solves what is missing, with up to `men` men.
    pub fn new(sources: &Sources, men: usize) -> anyhow::Result<Oracle> {
        let bar = Bar::default();
        let options = bar.watch(sources.options()?);
        Ok(Oracle {
            tablebase: Tablebase::new(options.build_on_demand(men).answer_first()),
            folder: sources.tables.folder()?,
            bar,
            is_storing: men > 0,
        })
    }

    pub fn storing(self, is_wanted: bool) -> Oracle {
        Oracle {
            is_storing: self.is_storing && is_wanted,
            ..self
        }
    }

    /// An oracle for lines and games, as [`Tablebase::solving_in_full`].
    pub fn solving_in_full(self) -> Oracle {
        Oracle {
            tablebase: self.tablebase.solving_in_full(),
            ..self
        }
    }

    /// An oracle whose work ends at the budget's deadline, if there is one. It then has no bar of its own, and stores
    /// nothing, as that would take time too.
    pub fn within(self, budget: Budget) -> Oracle {
        if !budget.is_limited() {
            return self;
        }
        Oracle {
            tablebase: self.tablebase.watched(move |_| budget.flow()),
            ..self.storing(false)
        }
    }

    /// Asks the tablebase. The error for a missing table also says what building it would take.
    pub fn answer<T>(
        &self,
        question: impl FnOnce(&Tablebase) -> Result<T, Error>,
    ) -> anyhow::Result<T> {
        let answer = question(&self.tablebase);
        self.bar.clear();
        self.tablebase.take_notes().into_iter().for_each(note);
        answer.map_err(|error| self.explain(error))
    }

    /// Asks about the whole of an ending, whose table is stored first.
    pub fn answer_whole<T>(
        &self,
        material: Material,
        question: impl FnOnce(&Tablebase) -> Result<T, Error>,
    ) -> anyhow::Result<T> {
        if material.men() <= ON_THE_SPOT {
            announce(&self.tablebase, &self.folder, &[material], "first");
        }
        self.answer(question)
    }

    /// Between two answers: stores the endings in which a long batch has spent as much time as storing takes.
    pub fn store_what_pays(&mut self) {
        self.store(&self.tablebase.worth_storing());
    }

    /// Stores every missing table that an answer has needed. It is called after the last answer.
    pub fn store_all(&mut self) {
        self.store(&self.tablebase.unstored());
    }

    /// What storing this material would build.
    pub fn missing(&self, material: Material) -> Vec<Material> {
        let plan = self.tablebase.plan(&[material]);
        plan.map_or(Vec::new(), |plan| plan.missing().to_vec())
    }

    fn store(&mut self, endings: &[Material]) {
        if !self.is_storing || endings.is_empty() {
            return;
        }
        announce(
            &self.tablebase,
            &self.folder,
            endings,
            "for next time; Ctrl-C is safe, and --no-store skips this",
        );
        for &material in endings {
            match self
                .tablebase
                .store(material)
                .inspect_err(|_| self.bar.clear())
            {
                Ok(()) => {}
                Err(error @ (Error::Write { .. } | Error::DiskSpace { .. })) => {
                    self.is_storing = false;
                    return note(format_args!(
                        "{error}; each run will go on solving in memory"
                    ));
                }
                Err(error) => note(format_args!("{material} is not stored: {error}")),
            }
        }
    }

    fn explain(&self, error: Error) -> anyhow::Error {
        let Error::Missing { material, .. } = error else {
            return error.into();
        };
        match self.tablebase.plan(&[material]) {
            Ok(plan) => anyhow::anyhow!(
                "{error} ({}, {})",
                count(plan.missing().len(), "table"),
                estimate(plan.memory(), plan.disk())
            ),
            Err(_) => error.into(),
        }
    }
}
