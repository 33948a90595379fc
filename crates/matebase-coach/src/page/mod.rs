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
mod exercises;
mod maps;
mod position;
mod request;
mod set;
mod textbook;

use std::collections::HashMap;

use matebase::{Error, Material, Position, Tablebase};
use parking_lot::{Mutex, MutexGuard};
use serde::Serialize;

use self::counts::Counts;
pub use self::error::PageError;
use self::exercises::ExercisesJson;
use self::maps::{NumberedSquaresJson, PageMapJson, ReasonJson, explain};
use self::position::{PageMoveJson, PositionJson};
pub use self::request::Request;
use self::request::{Question, decode};
use self::set::{GamesFields, GamesJson};
use self::textbook::{Chapter, TEXTBOOK};
use crate::Judge;
use crate::drill::{DrillRequest, Goal, defence, recalling};

/// Answers requests, and keeps the counts of endings from one to the next.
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
        moves: Vec<PageMoveJson>,
        notes: Vec<String>,
    },
    Position(Box<PositionJson>),
    Move(PageMoveJson),
    Map(PageMapJson),
    Corresponding(NumberedSquaresJson),
    Reason(ReasonJson),
    Counts([Counts; 2]),
    Textbook(&'static [Chapter]),
    Games(GamesJson),
    Exercises(ExercisesJson),
}

impl Page {
    /// The ending that a request would read whole. That takes a while even if it is stored.
    pub fn ending_to_scan(&self, request: &Request) -> Option<Material> {
        match request.0 {
            Question::Pick(drill) => Some(drill.material),
            Question::Counts(material) if !self.known().contains_key(&material) => Some(material),
            _ => None,
        }
    }

    /// The answer. A position that no source can value still has one, with its moves and the cause.
    ///
    /// While a position is solved or proved, the request `position` tells what is known so far.
    pub fn answer(&self, tablebase: &Tablebase, request: &Request) -> Result<Reply, PageError> {
        self.answer_watched(tablebase, request, drop)
    }

    /// As [`Page::answer`], for a caller that cannot ask meanwhile: `watcher` hears what is known of a position so far.
    pub fn answer_watched(
        &self,
        tablebase: &Tablebase,
        request: &Request,
        watcher: impl Fn(Reply) + Send + Sync + 'static,
    ) -> Result<Reply, PageError> {
        Ok(Reply(match &request.0 {
            Question::Check(position) => Body::Fen(position.to_string()),
            Question::Game(pasted) => Body::Game {
                fen: pasted.start.to_string(),
                moves: pasted.moves.iter().map(PageMoveJson::from).collect(),
                notes: pasted.notes.clone(),
            },
            Question::Position(position) => {
                let watcher = move |so_far| watcher(Reply(Body::Position(Box::new(so_far))));
                Body::Position(Box::new(position.answer(tablebase, watcher)))
            }
            Question::Defence {
                game,
                seed,
                is_proved,
            } => {
                let judge = if *is_proved { recalling } else { Judge::quick };
                let judgement = judge(tablebase).judge(game)?;
                Body::Move(defence(&judgement, *seed)?.ok_or(PageError::NoMove)?.into())
            }
            Question::Map(map_request, square, turn) => {
                Body::Map(map_request.map(tablebase, *square, *turn)?)
            }
            Question::Corresponding(map_request) => {
                Body::Corresponding(map_request.corresponding(tablebase)?)
            }
            Question::Reason(game, played) => Body::Reason(explain(tablebase, game, played)?),
            Question::Pick(drill) => Body::Fen(self.pick(tablebase, drill)?.to_string()),
            Question::Counts(material) => Body::Counts(self.counts(tablebase, *material)?),
            Question::Textbook => Body::Textbook(TEXTBOOK),
            Question::Exercises(ending) => Body::Exercises(ending.exercises(tablebase)?),
        }))
    }

    fn pick(&self, tablebase: &Tablebase, drill: &DrillRequest) -> Result<Position, PageError> {
        let material = drill.material;
        if let Some(position) = drill.pick(tablebase)? {
            return Ok(position);
        }
        if drill.goal == Goal::Hold {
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

/// Reads a file of PGN, with the fields `player`, `letters` and `encoding`. It asks `is_wanted` before each game, and is
/// cancelled if that says no.
///
/// The answer has notes on what was left out, and for each game's ending the fields of the request `exercises`.
pub fn read_games(
    fields: &str,
    pgn: &[u8],
    is_wanted: impl Fn() -> bool,
) -> Result<Reply, PageError> {
    let fields: GamesFields = decode(fields)?;
    Ok(Reply(Body::Games(fields.read(pgn, is_wanted)?)))
}

/// The ending that an answer or a refusal [lacks](Reply::lacks).
pub fn lack_of(answer: &Result<Reply, PageError>) -> Option<Material> {
    answer.as_ref().map_or_else(PageError::lacks, Reply::lacks)
}

impl Reply {
    /// Whether the reply is for a position that our tables do not answer, so that a proof or another tablebase may know
    /// more.
    pub fn is_inexact(&self) -> bool {
        matches!(&self.0, Body::Position(position) if !position.is_exact)
    }

    /// Why our tables give a position no values, if that is worth telling.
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
