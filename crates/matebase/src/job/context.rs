//! What all work of one tablebase handle goes by.

use std::sync::Arc;

use fearless_simd::Level;

use crate::chess::{Error, Material};
use crate::cpu::Cpu;
use crate::formats::mtb::has_file;
use crate::runtime::lanes::Lanes;
use crate::runtime::options::{Options, Progress};
use crate::runtime::pool::on_pool;
use crate::runtime::system::{FreeMemory, cores};
use crate::store::Store;

/// The program itself, and the buffers that no estimate counts.
pub(crate) const OVERHEAD: u64 = 64 << 20;

/// Hears the share of some work that is done, and may stop it.
pub(crate) type Tick<'a> = dyn Fn(f64) -> Result<(), Error> + Sync + 'a;

#[derive(Clone)]
pub(crate) struct Context {
    pub options: Options,
    /// The most men on which a probe starts work.
    pub most_men: usize,
    /// Whether a first answer with several pawns may come from biased games.
    pub may_bracket: bool,
    pub level: Level,
    /// The most threads, as more would only get in each other's way. `None` is the number of cores.
    pub most_threads: Option<usize>,
    pub store: Arc<Store>,
    pub lanes: Arc<Lanes>,
}

impl Context {
    pub fn new(options: Options, level: Level) -> Context {
        let store = Store::new(&options, level);
        Context {
            options,
            most_men: usize::MAX,
            may_bracket: true,
            level,
            most_threads: None,
            store: Arc::new(store),
            lanes: Arc::default(),
        }
    }

    pub fn report(&self, material: Material, fraction: f64) -> Result<(), Error> {
        match &self.options.watcher {
            Some(watcher) if watcher(Progress { material, fraction }).is_break() => {
                Err(Error::Cancelled)
            }
            _ => Ok(()),
        }
    }

    /// A handle that starts work on no more men than this one does, nor than `men`.
    pub fn solving_up_to(&self, men: usize) -> Context {
        Context {
            most_men: self.most_men.min(men.max(2)),
            ..self.clone()
        }
    }

    /// A handle for many positions of one ending. The biased games would fail on one of them, and their work be lost.
    pub fn solving_in_full(&self) -> Context {
        Context {
            may_bracket: false,
            ..self.clone()
        }
    }

    /// The one gate before any solving. Work on top of a stored table, as for castling, makes no table.
    pub fn may_solve(&self, material: Material) -> Result<(), Error> {
        let men = material.men();
        let is_allowed = men <= self.most_men
            && (men <= self.options.on_demand
                || !has_file(material)
                || self.store.has_table(material)?);
        is_allowed.then_some(()).ok_or(Error::Missing { material })
    }

    pub fn threads(&self) -> usize {
        let most = self.most_threads.unwrap_or_else(cores);
        if self.options.threads == 0 {
            most
        } else {
            self.options.threads.min(most)
        }
    }

    pub fn on_pool<T: Send>(
        &self,
        job: impl FnOnce(Cpu) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        on_pool(self.level, self.threads(), job)
    }

    /// The bytes that a job may take if it needs `needed`, with those of the caches included.
    pub fn allowed(&self, needed: u64) -> u64 {
        let cached = self.store.cached_bytes();
        // Asking the system takes longer than a small job.
        if needed + cached <= 2 * OVERHEAD {
            return self.options.memory.unwrap_or(u64::MAX);
        }
        let free = FreeMemory::now(self.threads());
        let wanted = self
            .options
            .memory
            .unwrap_or(free.machine.saturating_add(cached));
        wanted.min(free.process.saturating_add(cached))
    }
}
