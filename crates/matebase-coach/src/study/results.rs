//! What a position is worth: by the tables, or else as far as it can be proved.

use std::collections::HashMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use matebase::{Bounds, Color, Effort, Error, Move, Outcome, Position, Proof, Prover, Tablebase};

use crate::sizes::ON_THE_SPOT;

/// The least and the most that one side gets. It is displayed as in "White wins or draws".
#[derive(Clone, Copy)]
pub(super) struct Span {
    side: Color,
    least: Outcome,
    most: Outcome,
}

impl Span {
    const OPEN: Span = Span {
        side: Color::White,
        least: Outcome::Loss,
        most: Outcome::Win,
    };

    fn exact(side: Color, outcome: Outcome) -> Span {
        Span {
            side,
            least: outcome,
            most: outcome,
        }
    }

    fn proved(side: Color, bounds: Bounds) -> Span {
        Span {
            side,
            least: bounds.at_least(),
            most: bounds.at_most(),
        }
    }

    pub fn range(self, side: Color) -> RangeInclusive<Outcome> {
        if side == self.side {
            self.least..=self.most
        } else {
            !self.most..=!self.least
        }
    }

    /// `None` if it is not settled.
    pub fn outcome(self, side: Color) -> Option<Outcome> {
        let (least, most) = self.range(side).into_inner();
        (least == most).then_some(least)
    }

    /// Whether a side gets at least so much. `None` if that is not settled.
    pub fn reaches(self, side: Color, outcome: Outcome) -> Option<bool> {
        let (least, most) = self.range(side).into_inner();
        (least >= outcome || most < outcome).then_some(least >= outcome)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.least, self.most) {
            (Outcome::Win, _) => write!(f, "{} wins", self.side),
            (_, Outcome::Loss) => write!(f, "{} wins", !self.side),
            (Outcome::Draw, Outcome::Draw) => write!(f, "it is a draw"),
            (Outcome::Draw, _) => write!(f, "{} wins or draws", self.side),
            (_, Outcome::Draw) => write!(f, "{} wins or draws", !self.side),
            _ => write!(f, "nothing is proved"),
        }
    }
}

pub(super) struct Results<'a> {
    pub tablebase: &'a Tablebase,
    /// Why the prover first refused a position.
    pub refusal: Option<String>,
    prover: Prover,
    time: Duration,
    /// By FEN, those that have had their time.
    tried: HashMap<String, Span>,
}

pub(super) fn is_solved(position: &Position) -> bool {
    position.material().men() <= ON_THE_SPOT
}

impl<'a> Results<'a> {
    pub fn new(tablebase: &'a Tablebase, time: Duration) -> Results<'a> {
        Results {
            tablebase,
            refusal: None,
            prover: Prover::new(tablebase),
            time,
            tried: HashMap::new(),
        }
    }

    pub fn span(&mut self, position: &Position) -> Result<Span, Error> {
        if is_solved(position) {
            let outcome = self.tablebase.value(position)?.outcome();
            return Ok(Span::exact(position.turn(), outcome));
        }
        let fen = position.to_string();
        if let Some(&span) = self.tried.get(&fen) {
            return Ok(span);
        }
        let proof = self.prove(position, &Effort::default().time(self.time))?;
        let span = proof.map_or(Span::OPEN, |proof| {
            Span::proved(position.turn(), proof.bounds())
        });
        self.tried.insert(fen, span);
        Ok(span)
    }

    /// Every legal move, with what it is worth. `is_enough` says whether that needs no more work.
    pub fn moves(
        &mut self,
        position: &Position,
        is_enough: impl Fn(Span) -> bool,
    ) -> Result<Vec<(Move, Span)>, Error> {
        let mut moves = self.moves_within(position, self.time)?;
        // A capture may lead into a table that the prover did without.
        for (legal, span) in &mut moves {
            if !is_enough(*span) && is_solved(legal.after()) {
                *span = self.span(legal.after())?;
            }
        }
        Ok(moves)
    }

    /// Every legal move, with what it is worth after so much time for a proof.
    pub fn moves_within(
        &mut self,
        position: &Position,
        time: Duration,
    ) -> Result<Vec<(Move, Span)>, Error> {
        let mover = position.turn();
        if is_solved(position) {
            let analysis = self.tablebase.probe(position)?;
            let moves = analysis.moves().iter();
            return Ok(moves
                .map(|(legal, value)| (legal.clone(), Span::exact(mover, value.outcome())))
                .collect());
        }
        let Some(proof) = self.prove(position, &Effort::default().time(time).every_move())? else {
            let moves = position.moves().into_iter();
            return Ok(moves.map(|legal| (legal, Span::OPEN)).collect());
        };
        let moves = proof.moves().iter();
        Ok(moves
            .map(|(legal, bounds)| (legal.clone(), Span::proved(mover, *bounds)))
            .collect())
    }

    /// `None` if the position is beyond the prover.
    fn prove(&mut self, position: &Position, effort: &Effort) -> Result<Option<Proof>, Error> {
        match self.prover.prove(position, effort) {
            Err(
                error @ (Error::TooManyPieces { .. }
                | Error::Castling { .. }
                | Error::Kingless { .. }),
            ) => {
                self.refusal.get_or_insert_with(|| error.to_string());
                Ok(None)
            }
            proof => proof.map(Some),
        }
    }
}
