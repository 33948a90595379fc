//! A position's answer, for programs, and the advice that goes with it.

use matebase::{Analysis, Category, Move, Outcome, Position, Value};
use serde::Serialize;

use crate::judge::{dtm_in_time, is_spoiled};
use crate::words::verdict;

/// What a probe found.
pub struct Answer {
    /// The position that was asked.
    pub position: Position,
    /// Its value and those of its moves.
    pub analysis: Analysis,
    /// One best line, if it was asked for.
    pub line: Option<Vec<Move>>,
}

/// The fields `result`, `dtm`, `dtz` and `category`.
#[derive(Serialize)]
pub struct ValueJson {
    result: String,
    dtm: Option<u32>,
    dtz: Option<u32>,
    category: String,
}

impl From<Value> for ValueJson {
    fn from(value: Value) -> ValueJson {
        ValueJson {
            result: value.outcome().to_string(),
            dtm: value.dtm(),
            dtz: value.dtz(),
            category: value.category().to_string(),
        }
    }
}

#[derive(Serialize)]
struct MoveJson<'a> {
    uci: String,
    san: &'a str,
    #[serde(flatten)]
    value: ValueJson,
}

#[derive(Serialize)]
struct AnswerJson<'a> {
    fen: String,
    #[serde(flatten)]
    value: ValueJson,
    best: Vec<&'a str>,
    moves: Vec<MoveJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<Vec<&'a str>>,
}

impl Answer {
    /// The object that `probe --json` prints.
    pub fn to_json(&self) -> impl Serialize {
        let moves = self.analysis.moves().iter().map(|(legal, value)| MoveJson {
            uci: legal.uci(),
            san: legal.san(),
            value: (*value).into(),
        });
        AnswerJson {
            fen: self.position.to_string(),
            value: self.analysis.value().into(),
            best: self.best(),
            moves: moves.collect(),
            line: self
                .line
                .as_ref()
                .map(|line| line.iter().map(Move::san).collect()),
        }
    }

    /// The best moves, with the clock ignored.
    pub fn best(&self) -> Vec<&str> {
        self.analysis.best().into_iter().map(Move::san).collect()
    }

    /// What the rule does to the result, and which moves to play if the best ones mishandle the clock.
    pub fn fifty_move_advice(&self) -> Vec<String> {
        let (turn, value) = (self.position.turn(), self.analysis.value());
        let mut advice = Vec::new();
        if is_spoiled(value) {
            let loser = if value.outcome() == Outcome::Loss {
                turn
            } else {
                !turn
            };
            advice.push(format!(
                "But it is a draw by the fifty-move rule: {loser} can hold out until the clock has run out."
            ));
        }
        let quickest = dtm_in_time(&self.analysis);
        let safe: Vec<&str> = self
            .analysis
            .best_in_time()
            .into_iter()
            .map(Move::san)
            .collect();
        let moves = safe.join(" or ");
        match value.category() {
            Category::Win if quickest != value.dtm() => advice.push(format!(
                "The fastest mate would run out the fifty-move clock. To keep the win, play {moves}: {}.",
                verdict(turn, quickest)
            )),
            Category::Win if safe != self.best() => {
                advice.push(format!("Of the fastest moves, only {moves} also beats the fifty-move clock."))
            }
            Category::BlessedLoss if safe != self.best() => {
                advice.push(format!("To keep that draw, play {moves}."))
            }
            _ => {}
        }
        advice
    }
}
