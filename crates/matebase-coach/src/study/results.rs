//! Whether a position meets the stipulation: by the tables, or else as far as it can be proved.

use std::time::Duration;

use matebase::{Color, Error, Move, Outcome, Position, Tablebase};

/// Who is to get what.
#[derive(Clone, Copy)]
pub(super) struct Stipulation {
    pub side: Color,
    pub goal: Outcome,
}

/// The least and the most that the stipulation's side gets.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub least: Outcome,
    pub most: Outcome,
}

impl Stipulation {
    /// `None` if it is not settled.
    pub fn is_met(self, span: Span) -> Option<bool> {
        (span.least >= self.goal || span.most < self.goal).then_some(span.least >= self.goal)
    }

    /// As in "White wins or draws".
    pub fn describe(self, span: Span) -> String {
        match (span.least, span.most) {
            (Outcome::Win, _) => format!("{} wins", self.side),
            (_, Outcome::Loss) => format!("{} wins", !self.side),
            (Outcome::Draw, Outcome::Draw) => "it is a draw".into(),
            (Outcome::Draw, _) => format!("{} wins or draws", self.side),
            (_, Outcome::Draw) => format!("{} wins or draws", !self.side),
            _ => "nothing is proved".into(),
        }
    }

    /// From the bounds of the side to move.
    fn span(self, turn: Color, least: Outcome, most: Outcome) -> Span {
        let opposite = |outcome| match outcome {
            Outcome::Loss => Outcome::Win,
            Outcome::Draw => Outcome::Draw,
            Outcome::Win => Outcome::Loss,
        };
        if turn == self.side {
            Span { least, most }
        } else {
            Span {
                least: opposite(most),
                most: opposite(least),
            }
        }
    }
}

pub(super) struct Results<'a> {
    pub tablebase: &'a Tablebase,
    pub stipulation: Stipulation,
}

/// With more men than this, nothing is solved.
const SOLVED: usize = 5;

pub(super) fn is_solved(position: &Position) -> bool {
    position.material().men() <= SOLVED
}

impl<'a> Results<'a> {
    pub fn new(tablebase: &'a Tablebase, stipulation: Stipulation, _time: Duration) -> Results<'a> {
        Results {
            tablebase,
            stipulation,
        }
    }

    pub fn span(&mut self, position: &Position) -> Result<Span, Error> {
        let outcome = self.tablebase.value(position)?.outcome();
        Ok(self.stipulation.span(position.turn(), outcome, outcome))
    }

    /// Every legal move, with whether the stipulation is met after it.
    pub fn moves(&mut self, position: &Position) -> Result<Vec<(Move, Option<bool>)>, Error> {
        self.known_moves(position)
    }

    /// The same, with no time spent on proofs.
    pub fn known_moves(&mut self, position: &Position) -> Result<Vec<(Move, Option<bool>)>, Error> {
        let analysis = self.tablebase.probe(position)?;
        let moves = analysis.moves().iter().map(|(legal, value)| {
            let span = self
                .stipulation
                .span(position.turn(), value.outcome(), value.outcome());
            (legal.clone(), self.stipulation.is_met(span))
        });
        Ok(moves.collect())
    }
}
