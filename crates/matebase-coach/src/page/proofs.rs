//! Proofs of positions that are too large for the tables. One prover is kept, so a proof can be played through.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use matebase::{Effort, Error, Material, Position, Proof, Prover, Tablebase};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::PageError;
use super::request::decode;
use crate::input::read_position;
use crate::proof::{ProofAnswer, bounds_in_words};

/// A proof holds up other large work, and its client's connection.
const LONGEST: Duration = Duration::from_secs(240);

/// A request for a proof.
#[derive(Debug)]
pub struct ProofRequest {
    position: Position,
    time: Duration,
    every_move: bool,
}

#[derive(Deserialize)]
struct ProofFields {
    fen: String,
    seconds: u64,
    #[serde(default)]
    every_move: bool,
}

/// All that is proved of a position, for the side to move. It holds no distance.
#[derive(Debug, Serialize)]
pub struct ProofJson {
    verdict: String,
    #[serde(flatten)]
    answer: ProofAnswer,
}

#[derive(Default)]
pub(super) struct Proofs(Arc<Mutex<State>>);

/// A running proof takes the prover out, so that nobody waits for the lock.
#[derive(Default)]
enum State {
    #[default]
    Empty,
    Resting(Box<Prover>),
    /// With what is proved so far.
    Running(Box<(Position, Proof)>),
}

impl ProofRequest {
    /// Reads the fields `fen`, `seconds` (at most 240) and `every_move`.
    pub fn parse(fields: &str) -> Result<ProofRequest, PageError> {
        let fields: ProofFields = decode(fields)?;
        let position = read_position(&fields.fen)?.0;
        Prover::accepts(&position)?;
        Ok(ProofRequest {
            position,
            time: Duration::from_secs(fields.seconds).min(LONGEST),
            every_move: fields.every_move,
        })
    }

    /// That of the position.
    pub fn material(&self) -> Material {
        self.position.material()
    }

    /// The longest that it may take.
    pub fn time(&self) -> Duration {
        self.time
    }
}

impl Proofs {
    pub fn prove(
        &self,
        tablebase: &Tablebase,
        request: &ProofRequest,
        watcher: impl Fn(ProofJson) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<ProofJson, Error> {
        let mut prover = match std::mem::take(&mut *self.0.lock()) {
            State::Resting(prover) => prover,
            State::Empty | State::Running(_) => Box::new(Prover::new(tablebase)),
        };
        let state = self.0.clone();
        let position = request.position.clone();
        let mut effort = Effort::default()
            .time(request.time)
            .on_progress(move |so_far| {
                *state.lock() = State::Running(Box::new((position.clone(), so_far.clone())));
                watcher(ProofJson::new(&position, so_far))
            });
        if request.every_move {
            effort = effort.every_move();
        }
        let proof = prover.prove(&request.position, &effort);
        *self.0.lock() = State::Resting(prover);
        Ok(ProofJson::new(&request.position, &proof?))
    }

    /// What is proved already, which takes no work.
    pub fn known(&self, position: &Position) -> Option<ProofJson> {
        let proof = match &mut *self.0.lock() {
            State::Empty => None,
            State::Resting(prover) => {
                let at_once = Effort::default().time(Duration::ZERO);
                prover.prove(position, &at_once).ok()
            }
            State::Running(running) => {
                let (asked, so_far) = &**running;
                let is_same = asked.repeats(position) && asked.clock() == position.clock();
                is_same.then(|| so_far.clone())
            }
        };
        proof.map(|proof| ProofJson::new(position, &proof))
    }

    pub fn forget(&self) {
        let mut state = self.0.lock();
        if let State::Resting(_) = *state {
            *state = State::Empty;
        }
    }
}

impl std::fmt::Debug for Proofs {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Proofs").finish_non_exhaustive()
    }
}

impl ProofJson {
    fn new(position: &Position, proof: &Proof) -> ProofJson {
        ProofJson {
            verdict: bounds_in_words(proof.bounds(), position.turn()),
            answer: ProofAnswer::new(position, proof, true),
        }
    }
}
