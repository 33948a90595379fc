//! How hard to work for one answer.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use crate::chess::{Move, Outcome};
use crate::prove::{Hints, Methods, Proof};

type Watcher = dyn Fn(&Proof) -> ControlFlow<()> + Send + Sync;

/// How far [`Prover::prove`](crate::Prover::prove) goes for one position.
#[derive(Clone)]
#[must_use]
pub struct Effort {
    pub(super) time: Duration,
    /// The most work, in the costs of subgames, which are nanoseconds.
    pub(super) work: u64,
    pub(super) distances: bool,
    pub(super) every_move: bool,
    pub(super) check: bool,
    pub(super) keep: bool,
    pub(super) hints: Hints,
    pub(crate) methods: Methods,
    pub(super) watcher: Option<Arc<Watcher>>,
}

impl Default for Effort {
    fn default() -> Effort {
        Effort {
            time: Duration::from_secs(60),
            work: u64::MAX,
            distances: false,
            every_move: false,
            check: false,
            keep: false,
            hints: Hints::default(),
            methods: Methods::default(),
            watcher: None,
        }
    }
}

impl Effort {
    /// Stops proving after this time. The default is a minute, and zero gives what is known already.
    pub fn time(self, time: Duration) -> Effort {
        Effort { time, ..self }
    }

    /// Proves with no more work than one core does in about this time. Unlike [`Effort::time`], which still holds, it is
    /// counted and not measured: it gives the same answer on every machine.
    pub fn work(self, work: Duration) -> Effort {
        Effort {
            work: work.as_nanos().try_into().unwrap_or(u64::MAX),
            ..self
        }
    }

    /// Goes on to the distances to mate where they can be had, which is with up to five men. That solving takes as long
    /// as it needs, whatever the time. A watcher hears who wins first, if a short proof can tell.
    pub fn distances(self) -> Effort {
        Effort {
            distances: true,
            ..self
        }
    }

    /// Goes on, once the position is settled, until each of its moves is.
    pub fn every_move(self) -> Effort {
        Effort {
            every_move: true,
            ..self
        }
    }

    /// Stops once the position is settled with a move to play, as by default. It undoes [`Effort::every_move`].
    pub fn one_move(self) -> Effort {
        Effort {
            every_move: false,
            ..self
        }
    }

    /// After the proof, plays its moves against every defence, or in seeded games if there are too many. That trusts
    /// nothing of the prover, and takes as long as it needs. See [`Proof::is_check_complete`].
    pub fn check(self) -> Effort {
        Effort {
            check: true,
            ..self
        }
    }

    /// Keeps the result in the table folder, with all that is needed to play it, where every later answer finds it.
    ///
    /// Meanwhile the subgames that do not fit in memory go to the disk, and the work is saved often enough that a kill
    /// loses under a minute. The same question takes it up. See [`Proof::keeping`].
    pub fn keep(self) -> Effort {
        Effort { keep: true, ..self }
    }

    /// Suggests the result for the side to move, so that the claims which it needs are tried first. A wrong suggestion
    /// costs time, never truth.
    pub fn expecting(mut self, result: Outcome) -> Effort {
        self.hints.expected = Some(result);
        self
    }

    /// Suggests a line of play from the position, such as an engine's or an author's. Its moves, and the pawns that
    /// they move, are tried first. Call it once for each line. A wrong line costs time, never truth.
    pub fn suggesting(mut self, line: &[Move]) -> Effort {
        self.hints.lines.push(line.to_vec());
        self
    }

    /// Calls `watcher` with what is known so far: at each new bound, and about ten times a second, on any thread.
    ///
    /// If it breaks, the work ends as it does when the time is up.
    pub fn on_progress(
        self,
        watcher: impl Fn(&Proof) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Effort {
        Effort {
            watcher: Some(Arc::new(watcher)),
            ..self
        }
    }

    pub(super) fn may_prove(&self) -> bool {
        !self.time.is_zero() && self.work > 0
    }
}

impl fmt::Debug for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Effort")
            .field("time", &self.time)
            .field("distances", &self.distances)
            .finish_non_exhaustive()
    }
}
