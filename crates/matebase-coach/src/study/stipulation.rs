//! Who is to get what, and who says so.

use matebase::{Bounds, Color, Outcome};
use serde::Serialize;

use super::StudyError;
use super::results::reaches;

#[derive(Clone, Copy)]
pub(super) struct Stipulation {
    pub side: Color,
    /// A win or a draw.
    pub goal: Outcome,
    pub by: StipulatedBy,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum StipulatedBy {
    /// The game's result.
    Result,
    /// The user's option, which overrules the game's result.
    Option,
    /// The start's true result, as nothing is stipulated.
    Start,
}

impl Stipulation {
    /// The stipulation by a game's results, unless `goal` overrules them. It is White's, unless they give Black the win.
    pub fn given(
        results: &[&'static str],
        goal: Option<Outcome>,
    ) -> Result<Option<Stipulation>, StudyError> {
        let (goal, by) = match (goal, results) {
            (Some(goal), _) => (goal, StipulatedBy::Option),
            (None, []) => return Ok(None),
            (None, &[tag, end]) if tag != end => return Err(StudyError::TwoResults(tag, end)),
            (None, ["1-0" | "0-1", ..]) => (Outcome::Win, StipulatedBy::Result),
            (None, _) => (Outcome::Draw, StipulatedBy::Result),
        };
        let side = match results {
            ["0-1"] | ["0-1", "0-1"] => Color::Black,
            _ => Color::White,
        };
        Ok(Some(Stipulation { side, goal, by }))
    }

    /// The stipulation by the start's bounds for the side to move: the winner is to win, or the side to move to draw.
    /// `None` if the start is not settled.
    pub fn of_start(start: Bounds, turn: Color) -> Option<Stipulation> {
        let (side, goal) = match start.result()? {
            Outcome::Loss => (!turn, Outcome::Win),
            goal => (turn, goal),
        };
        Some(Stipulation {
            side,
            goal,
            by: StipulatedBy::Start,
        })
    }

    /// Whether these bounds, which are for the stipulation's side, meet it. `None` if that is not settled.
    pub fn is_met(self, bounds: Bounds) -> Option<bool> {
        reaches(bounds, self.goal)
    }

    /// The least with which a side meets the stipulation, or defeats it.
    pub fn aim_of(self, side: Color) -> Outcome {
        match self.goal {
            goal if side == self.side => goal,
            Outcome::Win => Outcome::Draw,
            _ => Outcome::Win,
        }
    }
}
