//! A judgement by its bounds alone, as programs read it and in words.

use std::time::Duration;

use matebase::{
    Bounds, Category, FIFTY_MOVES, ForcedMate, Move, Outcome, Proof, RungProgress, Shortfall,
};
use serde::Serialize;

use crate::words::{results_in_words, sans};
use crate::{JudgedMove, Judgement, Worth};

pub(crate) const OUT_OF_REACH: &str =
    "it has too many men for a proof, and no forced mate is in sight";

/// The object that `prove --json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct ProofAnswer {
    fen: String,
    result: Option<&'static str>,
    #[serde(flatten)]
    bounds: BoundsJson,
    #[serde(rename = "move")]
    best: Option<String>,
    /// A move that resists, where the side to move is not proved to have a draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    defence: Option<String>,
    in_time: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    category: Option<&'static str>,
    /// The moves to mate, if no mate is quicker.
    #[serde(skip_serializing_if = "Option::is_none")]
    mate_in: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mate_in_at_most: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<ProvedMoveJson>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<Vec<String>>,
    source: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<CheckJson>,
}

/// How far the check of a proof went.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct CheckJson {
    complete: bool,
    positions: u64,
}

impl CheckJson {
    pub fn of(proof: &Proof) -> Option<CheckJson> {
        Some(CheckJson {
            complete: proof.is_check_complete()?,
            positions: proof.checked(),
        })
    }
}

/// The fields `at_least` and `at_most`.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct BoundsJson {
    at_least: &'static str,
    at_most: &'static str,
}

/// A move with its bounds, which are for its mover.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct ProvedMoveJson {
    uci: String,
    san: String,
    #[serde(flatten)]
    bounds: BoundsJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    category: Option<&'static str>,
}

impl ProvedMoveJson {
    pub fn new(legal: &Move, worth: Worth) -> ProvedMoveJson {
        ProvedMoveJson {
            uci: legal.uci(),
            san: legal.san().into(),
            bounds: worth.bounds().into(),
            category: worth.category().map(Category::name),
        }
    }
}

impl From<Bounds> for BoundsJson {
    fn from(bounds: Bounds) -> BoundsJson {
        BoundsJson {
            at_least: bounds.at_least().name(),
            at_most: bounds.at_most().name(),
        }
    }
}

impl ProofAnswer {
    /// The answer, with `moves` if they are wanted.
    pub fn new(judgement: &Judgement, with_moves: bool) -> ProofAnswer {
        let json = |judged: &JudgedMove| ProvedMoveJson::new(&judged.legal, judged.worth);
        let (worth, bounds) = (judgement.worth(), judgement.worth().bounds());
        let hint = judgement.hint().map(|hint| hint.legal.san().to_owned());
        let is_worth_playing_for = bounds.at_least() > Outcome::Loss;
        let mate = forced_mate(judgement);
        ProofAnswer {
            fen: judgement.game().now().to_string(),
            result: bounds.result().map(Outcome::name),
            bounds: bounds.into(),
            best: hint.clone().filter(|_| is_worth_playing_for),
            defence: hint.filter(|_| !is_worth_playing_for),
            in_time: worth.winner().is_some(),
            category: worth.category().map(Category::name),
            mate_in: mate.filter(|mate| mate.is_shortest).map(moves_to),
            mate_in_at_most: mate.map(moves_to),
            check: CheckJson::of(judgement.proof()),
            moves: with_moves.then(|| judgement.moves().iter().map(json).collect()),
            line: None,
            source: judgement.proof().source().name(),
        }
    }

    /// The answer with `line`, if there is one.
    #[must_use]
    pub fn with_line(self, line: Option<&[Move]>) -> ProofAnswer {
        ProofAnswer {
            line: line.map(sans),
            ..self
        }
    }
}

/// A worth in words, with no distance: "White wins", "Draw by the fifty-move rule", "Black wins or draws".
pub fn verdict(worth: Worth) -> String {
    match worth.winner() {
        Some(winner) => results_in_words(Outcome::Win, Outcome::Win, winner),
        None => worth.to_string(),
    }
}

/// The position's verdict, with the move that wins: "White wins, by Kb1".
pub fn sentence(judgement: &Judgement) -> String {
    let worth = judgement.worth();
    let side = judgement.game().now().turn();
    match judgement.hint().map(|hint| hint.legal.san()) {
        Some(best) if worth.at_least() == Outcome::Win => format!("{side} wins, by {best}"),
        Some(best) if worth.may_be_spoiled() && worth.at_most() == Outcome::Win => {
            format!("{side} wins, by {best}, unless the fifty-move rule draws")
        }
        _ => verdict(worth),
    }
}

/// The proof's mate, unless the clock or the game's repetitions may stand in its way.
fn forced_mate(judgement: &Judgement) -> Option<ForcedMate> {
    let game = judgement.game();
    let is_sure = |mate: &ForcedMate| {
        mate.plies > 0 && game.now().clock().saturating_add(mate.plies) <= FIFTY_MOVES
    };
    judgement
        .proof()
        .mate()
        .filter(is_sure)
        .filter(|_| !game.has_repeated() && judgement.worth().winner().is_some())
}

/// "White mates in 2.", or "White mates in at most 9."
pub fn mate_in_words(judgement: &Judgement) -> Option<String> {
    let (mate, winner) = forced_mate(judgement).zip(judgement.worth().winner())?;
    let bound = if mate.is_shortest { "" } else { "at most " };
    Some(format!("{winner} mates in {bound}{}.", moves_to(mate)))
}

fn moves_to(mate: ForcedMate) -> u32 {
    mate.plies.div_ceil(2)
}

/// How far the check of a proof went.
pub fn check_in_words(proof: &Proof) -> String {
    let positions = proof.checked();
    match proof.is_check_complete() {
        Some(true) if positions == 0 => "nothing is proved, so there is nothing to check".into(),
        Some(true) => {
            format!("the check passed, with every defence followed; positions played: {positions}")
        }
        Some(false) => format!(
            "the check passed, on a sample, as there are too many defences to follow; positions played: {positions}"
        ),
        None => "the check was not finished, as it was stopped, or lacked memory or a table".into(),
    }
}

/// How far the restricted game in hand is solved.
pub fn rung_in_words(rung: RungProgress) -> String {
    let (percent, left) = ((100.0 * rung.fraction) as u32, roughly(rung.time_left));
    format!("this try is {percent}% done, and may take {left} more")
}

fn roughly(time: Duration) -> String {
    match time.as_secs_f64().ceil().max(1.0) as u64 {
        seconds @ ..=90 => format!("{seconds} s"),
        seconds @ ..=5400 => format!("{} min", seconds.div_ceil(60)),
        seconds => format!("{} h", seconds.div_ceil(3600)),
    }
}

/// What a proof ran out of, and what would help. `time` and `memory` are the front end's names for more of each.
pub fn shortfall_in_words(shortfall: Shortfall, time: &str, memory: &str) -> String {
    match shortfall {
        Shortfall::Time { next_try, .. } => {
            let cost = roughly(next_try);
            format!(
                "the time ran out; the next try needs about {cost} more {time}, or longer, and may not settle it"
            )
        }
        Shortfall::Memory {
            allowed,
            is_system_limit: true,
            ..
        } => {
            format!(
                "the memory ran out: the system leaves this program only {} MiB",
                allowed >> 20
            )
        }
        Shortfall::Memory { allowed, .. } => {
            format!(
                "the memory ran out at {} MiB; more {memory} may settle it",
                allowed >> 20
            )
        }
        _ => OUT_OF_REACH.into(),
    }
}
