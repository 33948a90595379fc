//! The one place that chooses among tables, Syzygy files, proofs, and solving on the spot.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::effort::Effort;
use super::proving::Proving;
use super::watch::Watch;
use crate::chess::{Error, Position};
use crate::exact::probe;
use crate::job::Context;
use crate::prove::{Proof, ProofCheck, Shortfall, Source, is_within_reach};
use crate::store::{ON_THE_SPOT, SMALL};
use crate::tablebase::Tablebase;

/// A proof before solving may cost this many nanoseconds for each byte of slices that the solving will go through. That
/// is some fifteenth of the solving's time.
const PROOF_PER_SOLVED_BYTE: f64 = 0.8;

/// Answers any position, as sharply as its [`Effort`] allows: from the tables, the user's Syzygy files, a proof, or
/// slices that are solved on the spot. It takes any number of men.
///
/// It is a handle on its [`Tablebase`], which keeps what is proved. So threads may share it, and the later positions of a
/// game, or of a proof, cost little.
///
/// ```
/// use matebase::{Effort, Outcome, Prover, Tablebase};
///
/// let prover = Prover::new(&Tablebase::default());
/// let proof = prover.prove(&"7k/ppp5/8/PPP5/8/8/8/7K w".parse()?, &Effort::default())?;
/// assert_eq!(proof.bounds().result(), Some(Outcome::Win));
/// assert_eq!(proof.best().map(|best| best.san()), Some("b6"));
///
/// let rook = prover.prove(&"k7/8/2K5/8/8/8/8/7R w".parse()?, &Effort::default().distances())?;
/// assert_eq!(rook.bounds().dtm(), Some(3));
/// # Ok::<(), matebase::Error>(())
/// ```
#[derive(Clone)]
pub struct Prover(pub(super) Context);

impl Prover {
    /// A prover that uses the tablebase's threads, memory, tables and watcher.
    pub fn new(tablebase: &Tablebase) -> Prover {
        Prover(tablebase.0.clone())
    }

    /// Keeps within `bytes`. The default is [`Options::memory`](crate::Options::memory), or else 4 GiB if free.
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> Prover {
        self.0.options.memory = Some(bytes);
        self
    }

    /// Whether a proof of the position is worth its time: it has up to twelve men, or more with few pieces and few pawns
    /// that can move. Any other position gets a short search for a forced mate, and then [`Shortfall::Reach`].
    ///
    /// A position that an earlier proof leads to is always within reach, whatever its promotions have made of it.
    pub fn reaches(&self, position: &Position) -> bool {
        let is_noted = || self.0.store.proofs.notebook.has_subgames(position);
        refusal(position).is_none() && (is_within_reach(position) || is_noted())
    }

    /// What can be known of the position. When time or memory runs out, that is its bounds so far.
    ///
    /// A later answer for the same position is never less sharp, unless tens of thousands have come between.
    ///
    /// # Errors
    ///
    /// [`Error::Kingless`], unless the result is known all the same. [`Error::Disproved`] if the check fails, and then all
    /// that is proved is withdrawn. Or why a table could not be read.
    ///
    /// With [`Effort::distances`], also as for [`Tablebase::value`]: if there is no time for a proof and no Syzygy file
    /// answers, or if the solving fails and no proof settles the position instead.
    pub fn prove(&self, position: &Position, effort: &Effort) -> Result<Proof, Error> {
        let mut proof = self.prove_by_any_source(position, effort)?;
        if effort.check && proof.source == Source::Table {
            // A check ends where it meets a table.
            proof.check = Some(ProofCheck {
                is_complete: true,
                positions: 1,
            });
        }
        Ok(proof)
    }

    fn prove_by_any_source(&self, position: &Position, effort: &Effort) -> Result<Proof, Error> {
        let mut obstacle = match probe::analyse(&self.0.solving_up_to(0), position) {
            Err(error) if error.is_out_of_reach() => error,
            analysis => return analysis.map(Proof::from),
        };
        let material = position.material();
        let proving = Proving::new(&self.0, position);
        let (known, is_complete) = proving.at_once(effort.every_move)?;
        let watch = Watch::new(&self.0, material, effort, known);
        // No subgame knows castling, or a side without a king.
        let has_subgames = !position.may_castle() && !material.is_kingless();
        let is_solved = material.men() <= ON_THE_SPOT
            && (effort.distances || !has_subgames && effort.may_prove())
            && Error::unless_out_of_reach(self.0.may_solve(material))?.is_some();
        if is_solved {
            watch.report_start();
            if has_subgames && !is_complete && effort.watcher.is_some() && material.men() > SMALL {
                watch.report(proving.prove(&self.effort_before_solving(position)?, &watch)?);
            }
            match self.solve(position, effort, &watch) {
                Err(error @ (Error::MemoryLimit { .. } | Error::Cancelled)) => obstacle = error,
                solved => return solved,
            }
        }
        let is_wanted = !is_complete && effort.may_prove() || effort.check || effort.keep;
        let is_settled = |proof: &Proof| proof.bounds().result().is_some();
        let mut proof = watch.so_far();
        if is_wanted && !material.is_kingless() && !watch.is_stopped() {
            watch.report_start();
            proof = proving.prove(effort, &watch)?;
        }
        if !effort.may_prove() && !is_complete {
            proof.shortfall = Some(Shortfall::Time {
                next_try: Duration::ZERO,
            });
        }
        let is_answer =
            is_settled(&proof) && (effort.may_prove() || proof.source() != Source::Proof);
        match refusal(position) {
            _ if effort.distances && !is_answer && (is_solved || !effort.may_prove()) => {
                Err(obstacle)
            }
            Some(refusal) if !is_settled(&proof) => Err(refusal),
            _ => Ok(proof),
        }
    }

    /// Frees the memory of the subgames, unless a proof is running. The bounds that were given stay known.
    pub fn forget(&self) {
        self.0.store.proofs.keep_within(0);
    }

    fn solve(
        &self,
        position: &Position,
        effort: &Effort,
        watch: &Arc<Watch>,
    ) -> Result<Proof, Error> {
        let mut context = self.0.clone();
        let mut time = Duration::MAX;
        if !effort.distances {
            context.options = context.options.answer_first();
            time = effort.time;
        }
        probe::analyse(&watch.for_solving(&context, time), position).map(Proof::from)
    }

    fn effort_before_solving(&self, position: &Position) -> Result<Effort, Error> {
        let work = probe::bytes_to_solve(&self.0, position)? as f64 * PROOF_PER_SOLVED_BYTE;
        Ok(Effort::default().work(Duration::from_nanos(work as u64)))
    }
}

/// The error for a position that no source takes: only the solver of slices knows a side without a king.
fn refusal(position: &Position) -> Option<Error> {
    let material = position.material();
    (material.is_kingless() && material.men() > ON_THE_SPOT)
        .then_some(Error::Kingless { limit: ON_THE_SPOT })
}

impl fmt::Debug for Prover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Prover").field(&self.0.options).finish()
    }
}
