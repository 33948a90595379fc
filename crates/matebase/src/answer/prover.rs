//! The public face of proofs: their limits of size, time and memory, and the tables that help them.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;

use crate::chess::{Color, Error, Position, Role, Value};
use crate::exact::probe;
use crate::job::{Context, OVERHEAD};
use crate::prove::{Proof, ProofStore, Search, Workshop};
use crate::store::QUICK;
use crate::tablebase::Tablebase;

const MOST_PIECES: usize = 3;
const DEFAULT_MEMORY: u64 = 4 << 30;
const REPORT_EVERY: Duration = Duration::from_millis(100);

type Watcher = dyn Fn(&Proof) -> ControlFlow<()> + Send + Sync;

/// Proves the results of positions with any number of pawns, and up to three other pieces besides the kings.
///
/// It keeps what it has proved, so the later positions of a game, or of a proof, cost little.
///
/// ```
/// use matebase::{Effort, Outcome, Prover, Tablebase};
///
/// let mut prover = Prover::new(&Tablebase::default());
/// let proof = prover.prove(&"7k/ppp5/8/PPP5/8/8/8/7K w".parse()?, &Effort::default())?;
/// assert_eq!(proof.bounds().result(), Some(Outcome::Win));
/// assert_eq!(proof.best().map(|best| best.san()), Some("b6"));
/// # Ok::<(), matebase::Error>(())
/// ```
pub struct Prover {
    context: Context,
    pub(crate) store: ProofStore,
}

/// How far [`Prover::prove`] goes for one position.
#[derive(Clone)]
#[must_use]
pub struct Effort {
    time: Duration,
    every_move: bool,
    check: bool,
    watcher: Option<Arc<Watcher>>,
}

impl Default for Effort {
    fn default() -> Effort {
        Effort {
            time: Duration::from_secs(60),
            every_move: false,
            check: false,
            watcher: None,
        }
    }
}

impl Effort {
    /// Stops after this time. The default is a minute, and zero gives what is known already.
    pub fn time(self, time: Duration) -> Effort {
        Effort { time, ..self }
    }

    /// Goes on, once the position is settled, until each of its moves is.
    pub fn every_move(self) -> Effort {
        Effort {
            every_move: true,
            ..self
        }
    }

    /// Tests a seeded sample of all that is solved against its moves, which are not the solver's.
    pub fn check(self) -> Effort {
        Effort {
            check: true,
            ..self
        }
    }

    /// Calls `watcher` with what is proved so far: at each new bound, and about ten times a second, on any thread.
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
}

impl Prover {
    /// It uses the tablebase's threads, and its tables where they hold a position. It stores nothing.
    pub fn new(tablebase: &Tablebase) -> Prover {
        Prover {
            context: tablebase.0.clone(),
            store: ProofStore::default(),
        }
    }

    /// Keeps within so many bytes. The default is [`Options::memory`](crate::Options::memory), or else 4 GiB if free.
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> Prover {
        self.context.options.memory = Some(bytes);
        self
    }

    /// Whether a position is within the limits of a proof.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyPieces`]; or, with more than five men, [`Error::Castling`] or [`Error::Kingless`].
    pub fn accepts(position: &Position) -> Result<(), Error> {
        let material = position.material();
        let kings = Color::BOTH.map(|color| material.count(color, Role::King));
        let pieces = material.men() - material.pawns() - kings.iter().sum::<usize>();
        match material.men() {
            ..=QUICK => Ok(()),
            _ if pieces > MOST_PIECES => Err(Error::TooManyPieces {
                pieces,
                limit: MOST_PIECES,
            }),
            _ if position.may_castle() => Err(Error::Castling { limit: QUICK }),
            _ if material.is_kingless() => Err(Error::Kingless { limit: QUICK }),
            _ => Ok(()),
        }
    }

    /// What can be proved of the position. When time or memory runs out, that is its bounds so far.
    ///
    /// # Errors
    ///
    /// As for [`Prover::accepts`], unless a table or an earlier proof settles the position. [`Error::Disproved`] if
    /// the check fails, or why a table could not be read.
    pub fn prove(&mut self, position: &Position, effort: &Effort) -> Result<Proof, Error> {
        let watch = Arc::new(Watch::new(position, effort));
        if let Some(proof) = self.by_tables(position, &watch)? {
            return Ok(proof);
        }
        let memory = self.allowed();
        let Prover { context, store } = self;
        let tables = |position: &Position| stored_value(context, position);
        let tick = || watch.tick();
        let report = |proof| watch.report(proof);
        context.on_pool(|cpu| {
            let workshop = Workshop {
                cpu,
                store,
                memory,
                tick: &tick,
                checked: effort.check.then_some(0),
            };
            let mut search = Search::new(workshop, &tables, &report, position)?;
            if search.proof().bounds().result().is_none() {
                Prover::accepts(position)?;
            }
            let mut settled = search.settle_position();
            if effort.every_move {
                settled = settled.and_then(|()| search.settle_moves());
            }
            match settled {
                Ok(()) | Err(Error::Cancelled) => Ok(search.proof()),
                Err(error) => Err(error),
            }
        })
    }

    /// The exact answer if a table holds it, or if the position has what only the tables' solver knows.
    fn by_tables(&self, position: &Position, watch: &Arc<Watch>) -> Result<Option<Proof>, Error> {
        let is_special = position.may_castle() || position.material().is_kingless();
        let watch = watch.clone();
        let options = self.context.options.clone().answer_first();
        let context = Context {
            most_men: if is_special { QUICK } else { 2 },
            options: options.on_progress(move |_| match watch.tick() {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }),
            ..self.context.clone()
        };
        match probe::analyse(&context, position) {
            Ok(analysis) => Ok(Some(Proof::exact(position, &analysis))),
            Err(error) if !is_out_of_reach(&error) => Err(error),
            Err(_) if is_special => Prover::accepts(position).map(|()| Some(Proof::open(position))),
            Err(_) => Ok(None),
        }
    }

    /// The bytes for the subgames. A sixteenth is left for what the allocator holds back.
    fn allowed(&self) -> u64 {
        let wanted = self.context.options.memory.unwrap_or(DEFAULT_MEMORY);
        let free = self
            .context
            .allowed(wanted)
            .saturating_add(self.store.bytes());
        let others = OVERHEAD + self.context.store.memory.cached_bytes();
        let allowed = wanted.min(free);
        (allowed - allowed / 16).saturating_sub(others.min(allowed / 2))
    }
}

/// The value from a table, or from a slice that is solved already.
fn stored_value(context: &Context, position: &Position) -> Result<Option<Value>, Error> {
    let context = Context {
        most_men: 2,
        ..context.clone()
    };
    match probe::value(&context, position) {
        Ok(value) => Ok(Some(value)),
        Err(error) if is_out_of_reach(&error) => Ok(None),
        Err(error) => Err(error),
    }
}

fn is_out_of_reach(error: &Error) -> bool {
    matches!(
        error,
        Error::TooManyMen { .. }
            | Error::Castling { .. }
            | Error::Missing { .. }
            | Error::Unsolved { .. }
            | Error::MemoryLimit { .. }
            | Error::Cancelled
    )
}

/// Keeps the time of one proof, and tells its watcher.
struct Watch {
    start: Instant,
    effort: Effort,
    so_far: Mutex<Proof>,
    /// How many periods had passed at the last report.
    periods: AtomicU64,
    is_stopped: AtomicBool,
}

impl Watch {
    fn new(position: &Position, effort: &Effort) -> Watch {
        Watch {
            start: Instant::now(),
            effort: effort.clone(),
            so_far: Mutex::new(Proof::open(position)),
            periods: AtomicU64::new(0),
            is_stopped: AtomicBool::new(false),
        }
    }

    fn tick(&self) -> Result<(), Error> {
        let elapsed = self.start.elapsed();
        let periods = (elapsed.as_millis() / REPORT_EVERY.as_millis()) as u64;
        if periods > self.periods.load(Relaxed) && periods > self.periods.swap(periods, Relaxed) {
            self.tell(&self.so_far.lock());
        }
        match elapsed >= self.effort.time || self.is_stopped.load(Relaxed) {
            true => Err(Error::Cancelled),
            false => Ok(()),
        }
    }

    fn report(&self, proof: Proof) {
        let mut so_far = self.so_far.lock();
        *so_far = proof;
        self.tell(&so_far);
    }

    fn tell(&self, proof: &Proof) {
        if (self.effort.watcher.as_ref()).is_some_and(|watcher| watcher(proof).is_break()) {
            self.is_stopped.store(true, Relaxed);
        }
    }
}

impl fmt::Debug for Prover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Prover")
            .field(&self.context.options)
            .finish()
    }
}

impl fmt::Debug for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Effort")
            .field("time", &self.time)
            .finish_non_exhaustive()
    }
}
