//! How a tablebase is set up, and what it tells of its work.

use std::fmt;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::chess::Material;

pub(crate) type Watcher = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync;

/// The settings of a [`Tablebase`](crate::Tablebase). By default it solves in memory and touches no file.
#[derive(Clone)]
#[must_use]
pub struct Options {
    pub(crate) folder: Option<Arc<Path>>,
    pub(crate) syzygy: Arc<[PathBuf]>,
    pub(crate) threads: usize,
    pub(crate) cache: Option<u64>,
    pub(crate) memory: Option<u64>,
    pub(crate) on_demand: usize,
    pub(crate) answer_first: bool,
    pub(crate) watcher: Option<Arc<Watcher>>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            folder: None,
            syzygy: Arc::default(),
            threads: 0,
            cache: None,
            memory: None,
            on_demand: 5,
            answer_first: false,
            watcher: None,
        }
    }
}

impl Options {
    /// Keeps solved endings as files in this folder, which is made when first needed. Programs may share it.
    pub fn folder(self, path: impl Into<PathBuf>) -> Options {
        Options {
            folder: Some(path.into().into()),
            ..self
        }
    }

    /// Lets a [`Prover`](crate::Prover) answer from the Syzygy files in this folder, beside those named before.
    pub fn syzygy(self, folder: impl Into<PathBuf>) -> Options {
        let folders = self.syzygy.iter().cloned().chain([folder.into()]);
        Options {
            syzygy: folders.collect(),
            ..self
        }
    }

    /// Solves on this many threads. The default, 0, means one for each core, which is also the most.
    ///
    /// With 1, all work is done on the calling thread.
    pub fn threads(self, threads: usize) -> Options {
        Options { threads, ..self }
    }

    /// Keeps up to this many bytes of decoded table rows. The default is 64 MiB, or an eighth of [`Options::memory`] if
    /// that is less.
    pub fn cache(self, bytes: u64) -> Options {
        Options {
            cache: Some(bytes),
            ..self
        }
    }

    /// Keeps all jobs, proofs and caches together within this many bytes. A job that cannot fit, even by way of the
    /// folder, is refused. The default is most of what is free.
    ///
    /// No job takes more than the process's cgroup and its limit on address space leave.
    pub fn memory(self, bytes: u64) -> Options {
        Options {
            memory: Some(bytes),
            ..self
        }
    }

    /// Lets a probe solve a missing ending only if it has at most `men` men. The default is 5.
    ///
    /// Otherwise the probe fails at once with [`Error::Missing`](crate::Error::Missing), as a search wants.
    pub fn build_on_demand(self, men: usize) -> Options {
        Options {
            on_demand: men,
            ..self
        }
    }

    /// Makes a probe of a missing ending solve only what its position can reach, and store nothing.
    ///
    /// With pawns that is many times quicker. The slices stay in a bounded cache, so the rest of a game or a batch
    /// reuses them. [`Tablebase::unstored`](crate::Tablebase::unstored) names the tables to store when there is time.
    pub fn answer_first(self) -> Options {
        Options {
            answer_first: true,
            ..self
        }
    }

    /// Calls `watcher` from time to time during solving, proving and verifying, on any thread.
    ///
    /// If it breaks, the work ends with [`Error::Cancelled`](crate::Error::Cancelled); finished tables
    /// are kept, and a proof gives its bounds so far. It must not use the tablebase.
    pub fn on_progress(
        self,
        watcher: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Options {
        Options {
            watcher: Some(Arc::new(watcher)),
            ..self
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("folder", &self.folder)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// How far a job has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub(crate) material: Material,
    pub(crate) fraction: f64,
}

impl Progress {
    /// The ending being worked on.
    pub fn material(self) -> Material {
        self.material
    }

    /// An estimate of the share of the whole job that is done, from 0 to 1. A finished job ends with exactly 1.
    pub fn fraction(self) -> f64 {
        self.fraction
    }
}
