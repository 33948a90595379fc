//! The tablebase as the commands use it: it answers first, and even if the folder cannot be written.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use matebase::{Error, Material, Options, Tablebase};
use matebase_coach::sizes::ON_THE_SPOT;

use crate::progress::Bar;
use crate::status::note;
use crate::tables::Tables;
use crate::words::{count, estimate};

/// Storing a table takes about so many times as long as a first answer in it.
const STORING_OVER_ANSWERING: u32 = 6;
/// A batch that has spent less than this on an ending is never held up to store it.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Oracle {
    stored: Tablebase,
    /// For the whole tables that the folder cannot take.
    in_memory: OnceLock<Tablebase>,
    without_folder: Options,
    bar: Bar,
    /// The endings that were asked about, in order.
    asked: Vec<Asked>,
    /// It ends with the first failure to write, as the next would fail too.
    is_storing: bool,
}

struct Asked {
    material: Material,
    longest: Duration,
    total: Duration,
    /// It was stored, or that was tried.
    is_done: bool,
}

impl Oracle {
    /// It solves what is missing, up to so many men, with a progress bar.
    pub fn new(tables: &Tables, men: usize) -> anyhow::Result<Oracle> {
        let bar = Bar::default();
        let without_folder = bar
            .watch(tables.limits.options())
            .build_on_demand(men)
            .answer_first();
        Ok(Oracle {
            stored: Tablebase::new(without_folder.clone().folder(tables.folder()?)),
            in_memory: OnceLock::new(),
            without_folder,
            bar,
            asked: Vec::new(),
            is_storing: men > 0,
        })
    }

    pub fn storing(self, is_wanted: bool) -> Oracle {
        Oracle {
            is_storing: self.is_storing && is_wanted,
            ..self
        }
    }

    /// The error for a missing table also says what building it would take.
    pub fn answer<T>(
        &self,
        mut question: impl FnMut(&Tablebase) -> Result<T, Error>,
    ) -> anyhow::Result<T> {
        let mut ask = |tablebase: &Tablebase| question(tablebase).inspect_err(|_| self.bar.clear());
        let answer = match ask(&self.stored) {
            Err(error @ (Error::Write { .. } | Error::DiskSpace { .. })) => {
                ask(self.in_memory.get_or_init(|| {
                    note(format_args!("{error}; solving in memory instead"));
                    Tablebase::new(self.without_folder.clone())
                }))
            }
            answer => answer,
        };
        answer.map_err(|error| self.explain(error))
    }

    /// The same, for a question about positions of this material. Its tables are stored later.
    pub fn answer_in<T>(
        &mut self,
        material: Material,
        question: impl Fn(&Tablebase) -> Result<T, Error>,
    ) -> anyhow::Result<T> {
        let start = Instant::now();
        let answer = self.answer(question)?;
        let taken = start.elapsed();
        match self
            .asked
            .iter_mut()
            .find(|asked| asked.material == material)
        {
            Some(asked) => {
                asked.longest = asked.longest.max(taken);
                asked.total += taken;
            }
            None => self.asked.push(Asked {
                material,
                longest: taken,
                total: taken,
                is_done: material.men() > ON_THE_SPOT,
            }),
        }
        Ok(answer)
    }

    /// Between two answers: stores the endings in which a long batch has spent as much time as storing takes.
    pub fn store_what_pays(&mut self) {
        self.store(|asked| asked.total > PATIENCE.max(asked.longest * STORING_OVER_ANSWERING));
    }

    /// After the last answer.
    pub fn store_all(&mut self) {
        self.store(|_| true);
    }

    /// What storing this material would build.
    pub fn missing(&self, materials: &[Material]) -> Vec<Material> {
        self.stored
            .plan(materials)
            .map_or(Vec::new(), |plan| plan.missing().to_vec())
    }

    fn store(&mut self, is_due: impl Fn(&Asked) -> bool) {
        let mut due = Vec::new();
        for asked in self
            .asked
            .iter_mut()
            .filter(|asked| !asked.is_done && is_due(asked))
        {
            asked.is_done = true;
            due.push(asked.material);
        }
        let missing = if self.is_storing && !due.is_empty() {
            self.missing(&due).len()
        } else {
            0
        };
        if missing == 0 {
            return;
        }
        note(format_args!(
            "storing {} for next time; Ctrl-C is safe, and --no-store skips this",
            count(missing, "table")
        ));
        for material in due {
            match self
                .stored
                .build(&[material])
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
        match self.stored.plan(&[material]) {
            Ok(plan) => anyhow::anyhow!(
                "{error} ({}, {})",
                count(plan.missing().len(), "table"),
                estimate(&plan)
            ),
            Err(_) => error.into(),
        }
    }
}
