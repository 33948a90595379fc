//! Proofs of positions that are too large for the tables.

use std::ops::ControlFlow;
use std::time::Duration;

use matebase::{Effort, Error, Material, Position, Prover, Tablebase};
use serde::{Deserialize, Serialize};

use super::PageError;
use super::request::decode;
use crate::input::read_position;
use crate::proof::{ProofAnswer, verdict};
use crate::{Game, Judge, Judgement};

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

    pub(super) fn prove(
        &self,
        tablebase: &Tablebase,
        watcher: impl Fn(ProofJson) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<ProofJson, Error> {
        let (judge, game) = (Judge::quick(tablebase), Game::new(self.position.clone()));
        let json = move |proof| {
            judge
                .judge_proof(&game, proof)
                .map(|judgement| ProofJson::new(&judgement))
        };
        let so_far = json.clone();
        let mut effort = Effort::default().time(self.time).on_progress(move |proof| {
            so_far(proof.clone()).map_or(ControlFlow::Continue(()), &watcher)
        });
        if self.every_move {
            effort = effort.every_move();
        }
        json(Prover::new(tablebase).prove(&self.position, &effort)?)
    }
}

impl ProofJson {
    /// What is proved already, which takes no work.
    pub(super) fn known(tablebase: &Tablebase, game: &Game) -> Option<ProofJson> {
        let judge = Judge::quick(tablebase)
            .proving(Effort::default().time(Duration::ZERO))
            .proving_beyond(0);
        let judgement = judge.judge(game).ok()?;
        (judgement.worth().bounds() != Default::default()).then(|| ProofJson::new(&judgement))
    }

    fn new(judgement: &Judgement) -> ProofJson {
        ProofJson {
            verdict: verdict(judgement.worth()),
            answer: ProofAnswer::new(judgement, true),
        }
    }
}
