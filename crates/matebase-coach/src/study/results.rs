//! Whether a position meets the stipulation: by the tables, or else as far as it can be proved.

use std::collections::HashMap;
use std::time::Duration;

use matebase::{Color, Effort, Error, Move, Outcome, Position, Proof, Prover, Tablebase};

use crate::sizes::ON_THE_SPOT;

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

impl Span {
    const OPEN: Span = Span {
        least: Outcome::Loss,
        most: Outcome::Win,
    };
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
        if turn == self.side {
            Span { least, most }
        } else {
            Span {
                least: !most,
                most: !least,
            }
        }
    }
}

pub(super) struct Results<'a> {
    pub tablebase: &'a Tablebase,
    pub stipulation: Stipulation,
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
    pub fn new(tablebase: &'a Tablebase, stipulation: Stipulation, time: Duration) -> Results<'a> {
        Results {
            tablebase,
            stipulation,
            refusal: None,
            prover: Prover::new(tablebase),
            time,
            tried: HashMap::new(),
        }
    }

    pub fn span(&mut self, position: &Position) -> Result<Span, Error> {
        if is_solved(position) {
            let outcome = self.tablebase.value(position)?.outcome();
            return Ok(self.stipulation.span(position.turn(), outcome, outcome));
        }
        let fen = position.to_string();
        if let Some(&span) = self.tried.get(&fen) {
            return Ok(span);
        }
        let proof = self.prove(position, &Effort::default().time(self.time))?;
        let span = proof.map_or(Span::OPEN, |proof| {
            let bounds = proof.bounds();
            self.stipulation
                .span(position.turn(), bounds.at_least(), bounds.at_most())
        });
        self.tried.insert(fen, span);
        Ok(span)
    }

    /// Every legal move, with whether the stipulation is met after it.
    pub fn moves(&mut self, position: &Position) -> Result<Vec<(Move, Option<bool>)>, Error> {
        let mut moves = self.moves_within(position, self.time)?;
        // A capture may lead into a table that the prover did without.
        for (legal, is_met) in &mut moves {
            if is_met.is_none() && is_solved(legal.after()) {
                *is_met = self.stipulation.is_met(self.span(legal.after())?);
            }
        }
        Ok(moves)
    }

    /// The same, with so much time for a proof.
    pub fn moves_within(
        &mut self,
        position: &Position,
        time: Duration,
    ) -> Result<Vec<(Move, Option<bool>)>, Error> {
        let stipulation = self.stipulation;
        let judged = |legal: &Move, least, most| {
            let span = stipulation.span(position.turn(), least, most);
            (legal.clone(), stipulation.is_met(span))
        };
        if is_solved(position) {
            let analysis = self.tablebase.probe(position)?;
            let moves = analysis.moves().iter();
            return Ok(moves
                .map(|(legal, value)| judged(legal, value.outcome(), value.outcome()))
                .collect());
        }
        Ok(
            match self.prove(position, &Effort::default().time(time).every_move())? {
                Some(proof) => {
                    let moves = proof.moves().iter();
                    moves
                        .map(|(legal, bounds)| judged(legal, bounds.at_least(), bounds.at_most()))
                        .collect()
                }
                None => position
                    .moves()
                    .into_iter()
                    .map(|legal| (legal, None))
                    .collect(),
            },
        )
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
