//! What an outside engine thinks. It says where to look, and is never taken for a result.

use std::fmt;
use std::time::Duration;

use matebase::{Color, Effort, Move, Outcome, Position};
use serde::Serialize;

/// An engine's score counts as a draw up to a lead of this many centipawns, and as a win from `WON`.
const DRAWN: f32 = 40.0;
const WON: f32 = 200.0;
/// The least expectation that counts as a win. Up to half of it counts as a draw.
pub(crate) const CLEAR: f32 = 0.6;

/// An engine, or anything else that has opinions.
pub trait Advisor: fmt::Debug + Send + Sync {
    /// An opinion after about this time, with up to `lines` lines of play. `None` if the advisor gives none.
    fn opinion(&self, position: &Position, time: Duration, lines: usize) -> Option<Opinion>;
}

/// An engine's score, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Score {
    /// A lead in hundredths of a pawn.
    #[serde(rename = "cp")]
    Centipawns(i32),
    /// A mate in so many moves, negative if the side to move is mated.
    Mate(i32),
}

/// What an [`Advisor`] thinks of a position.
#[derive(Clone, Debug)]
pub struct Opinion {
    /// The score of the first line.
    pub score: Score,
    /// Legal lines of play, the best first.
    pub lines: Vec<Vec<Move>>,
}

/// The object `opinion`: `cp` or `mate`, and the engine's `line`.
#[derive(Clone, Debug, Serialize)]
pub struct OpinionJson {
    #[serde(flatten)]
    score: Score,
    line: Vec<String>,
}

impl Opinion {
    /// The expected result for the side to move: from -1 for a sure loss, through 0 for a draw, to 1 for a sure win.
    pub(crate) fn expectation(&self) -> f32 {
        match self.score {
            Score::Mate(moves) if moves > 0 => 1.0,
            Score::Mate(_) => -1.0,
            Score::Centipawns(score) => {
                let lead = ((score as f32).abs() - DRAWN) / (WON - DRAWN);
                lead.clamp(0.0, 1.0).copysign(score as f32)
            }
        }
    }

    /// The result for the side to move, unless the score is in between.
    fn expected(&self) -> Option<Outcome> {
        match self.expectation() {
            CLEAR.. => Some(Outcome::Win),
            lead if lead <= -CLEAR => Some(Outcome::Loss),
            lead => (lead.abs() <= CLEAR / 2.0).then_some(Outcome::Draw),
        }
    }

    /// The effort, with the result and the lines as suggestions.
    pub(crate) fn suggest(&self, effort: Effort) -> Effort {
        let effort = self.expected().into_iter().fold(effort, Effort::expecting);
        let lines = self.lines.iter();
        lines.fold(effort, |effort, line| effort.suggesting(line))
    }

    /// A sentence that says whose opinion it is, for a position with `turn` to move.
    pub fn in_words(&self, turn: Color) -> String {
        let leader = if self.expectation() > 0.0 {
            turn
        } else {
            !turn
        };
        let verdict = match self.expected() {
            Some(Outcome::Draw) => "it is a draw".into(),
            Some(_) => format!("{leader} wins"),
            None => format!("{leader} is better"),
        };
        format!("In the engine's opinion, which is no proof, {verdict}.")
    }

    /// The opinion as JSON, for the side to move.
    pub fn to_json(&self) -> OpinionJson {
        let line = self.lines.first().into_iter().flatten();
        OpinionJson {
            score: self.score,
            line: line.map(|legal| legal.san().into()).collect(),
        }
    }

    /// The opinion as JSON, for the side that has just moved. The line still starts with the reply.
    pub(crate) fn to_json_for_mover(&self) -> OpinionJson {
        let score = match self.score {
            Score::Centipawns(score) => Score::Centipawns(score.saturating_neg()),
            Score::Mate(moves @ 1..) => Score::Mate(-moves),
            Score::Mate(moves) => Score::Mate(1_i32.saturating_sub(moves)),
        };
        OpinionJson {
            score,
            ..self.to_json()
        }
    }
}
