//! Answers the web board's requests, whatever carries them. They belong to the page, and change with it.
//!
//! How much an answer may solve, its progress and its cancelling are all up to the [`Tablebase`] handle.
//!
//! ```
//! use matebase::Tablebase;
//! use matebase_coach::page::{Page, Request};
//!
//! let page = Page::default();
//! let tablebase = Tablebase::default();
//! let request = Request::parse("position", "fen=k7/8/2K5/8/8/8/8/7R+w&moves=c6b6")?;
//!
//! let at_once = page.answer(&tablebase.solving_up_to(0), &request)?;
//! assert_eq!(at_once.lacks(), Some("KRvK".parse()?));
//! assert_eq!(page.answer(&tablebase, &request)?.lacks(), None);
//! # Ok::<(), matebase_coach::page::PageError>(())
//! ```

mod counts;
mod error;
mod position;
mod proofs;
mod request;
mod set;
mod textbook;

use std::collections::HashMap;
use std::ops::ControlFlow;

use matebase::{Error, Material, Position, Tablebase};
use parking_lot::{Mutex, MutexGuard};
use serde::Serialize;

use self::counts::Counts;
pub use self::error::PageError;
use self::position::{MoveJson, PositionJson};
use self::proofs::ProofJson;
pub use self::proofs::ProofRequest;
use self::request::Question;
pub use self::request::Request;
pub use self::set::Reading;
use self::set::{ExerciseJson, GamesJson};
use self::textbook::{Chapter, TEXTBOOK};
use crate::Judge;
use crate::drill::{Goal, Wish, opening};

/// Answers requests, and keeps the counts of endings and what is proved from one to the next.
#[derive(Debug, Default)]
pub struct Page {
    counts: Mutex<HashMap<Material, [Counts; 2]>>,
}

/// An answer, to be sent as JSON.
#[derive(Debug, Serialize)]
pub struct Reply(Body);

#[derive(Debug, Serialize)]
#[serde(untagged)]
enum Body {
    Fen(String),
    Game {
        fen: String,
        moves: Vec<MoveJson>,
        notes: Vec<String>,
    },
    Position(Box<PositionJson>),
    Proof(ProofJson),
    Move(Option<MoveJson>),
    Counts([Counts; 2]),
    Textbook(&'static [Chapter]),
    Games(GamesJson),
    Exercises(Vec<ExerciseJson>),
}

impl Page {
    /// The ending that a request would read whole. That takes a while even if it is stored.
    pub fn ending_to_scan(&self, request: &Request) -> Option<Material> {
        match request.0 {
            Question::Pick(wish) => Some(wish.material),
            Question::Counts(material) if !self.known().contains_key(&material) => Some(material),
            _ => None,
        }
    }

    /// The answer. A position that the tables cannot value still has one, with its moves and the cause.
    pub fn answer(&self, tablebase: &Tablebase, request: &Request) -> Result<Reply, PageError> {
        Ok(Reply(match &request.0 {
            Question::Check(position) => Body::Fen(position.to_string()),
            Question::Game(pasted) => Body::Game {
                fen: pasted.start.to_string(),
                moves: pasted.moves.iter().map(MoveJson::from).collect(),
                notes: pasted.notes.clone(),
            },
            Question::Position { game, notes, count } => {
                let json = PositionJson::new(tablebase, game, notes, *count);
                Body::Position(Box::new(json.with_proof(tablebase, game)))
            }
            Question::Defence { game, seed } => {
                let judgement = Judge::quick(tablebase).judge(game)?;
                let chosen = judgement.choose(*seed)?.ok_or(PageError::NoMove)?;
                Body::Move(Some(MoveJson::from(&chosen.legal)))
            }
            Question::Opening { game, seed } => {
                if let Some(end) = game.end() {
                    return Err(PageError::Over(end));
                }
                Body::Move(
                    opening(tablebase, game.now(), *seed)?
                        .as_ref()
                        .map(MoveJson::from),
                )
            }
            Question::Pick(wish) => Body::Fen(self.pick(tablebase, wish)?.to_string()),
            Question::Counts(material) => Body::Counts(self.counts(tablebase, *material)?),
            Question::Textbook => Body::Textbook(TEXTBOOK),
            Question::Games(games) => Body::Games(games.clone()),
            Question::Exercises(ending) => Body::Exercises(ending.exercises(tablebase)?),
        }))
    }

    /// Proves a position, until it is settled, the time is over or `watcher` breaks. Run one proof at a time.
    ///
    /// The watcher hears what is proved so far. Meanwhile and afterwards, so does the request `position`.
    pub fn prove(
        &self,
        tablebase: &Tablebase,
        request: &ProofRequest,
        watcher: impl Fn(&Reply) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<Reply, PageError> {
        let watcher = move |so_far| watcher(&Reply(Body::Proof(so_far)));
        let proof = request.prove(tablebase, watcher)?;
        Ok(Reply(Body::Proof(proof)))
    }

    fn pick(&self, tablebase: &Tablebase, wish: &Wish) -> Result<Position, PageError> {
        let material = wish.material;
        if let Some(position) = wish.pick(tablebase)? {
            return Ok(position);
        }
        if wish.goal == Goal::Hold {
            return Err(PageError::NoDraw(material));
        }
        let [first, second] = self.counts(tablebase, material)?;
        Err(match first.longest_mate().max(second.longest_mate()) {
            0 => PageError::NoWin(material),
            longest => PageError::NoSuchDepth { material, longest },
        })
    }

    fn counts(&self, tablebase: &Tablebase, material: Material) -> Result<[Counts; 2], Error> {
        if let Some(counts) = self.known().get(&material) {
            return Ok(counts.clone());
        }
        let counts = Counts::of_both_sides(tablebase, material)?;
        self.known().insert(material, counts.clone());
        Ok(counts)
    }

    fn known(&self) -> MutexGuard<'_, HashMap<Material, [Counts; 2]>> {
        self.counts.lock()
    }
}

/// The ending that an answer or a refusal [lacks](Reply::lacks).
pub fn lack_of(answer: &Result<Reply, PageError>) -> Option<Material> {
    answer.as_ref().map_or_else(PageError::lacks, Reply::lacks)
}

impl Reply {
    /// Why a position has no values, if it has none.
    pub fn failure(&self) -> Option<&PageError> {
        match &self.0 {
            Body::Position(position) => position.unsolved.as_ref(),
            _ => None,
        }
    }

    /// The ending on which a handle that may work would give more: values, or counts that were asked for.
    pub fn lacks(&self) -> Option<Material> {
        match &self.0 {
            Body::Position(position) => position.lacks,
            _ => None,
        }
    }
}
