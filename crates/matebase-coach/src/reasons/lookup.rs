//! What all kinds of reason go by: the move, and the results of positions under the fifty-move rule.

use std::time::Duration;

use matebase::{
    Bounds, Color, Effort, Error, Map, Move, Outcome, Position, Prover, Role, Square, Tablebase,
};

use crate::game::results_under_rule;
use crate::sizes::SMALL;

/// The most surveys that prove anything for one reason.
const SURVEYS: u32 = 3;

pub(super) struct Lookup {
    prover: Prover,
    time: Duration,
}

/// The worst and the best result of the game for one side. What the fifty-move rule draws is a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ResultRange {
    pub at_most: Outcome,
    pub at_least: Outcome,
}

/// A move to explain. It is a mistake, or else the only move.
pub(super) struct MoveToExplain<'a> {
    pub lookup: &'a Lookup,
    pub before: &'a Position,
    pub played: &'a Move,
    /// The win or the draw that the mover had.
    pub goal: Outcome,
    pub is_mistake: bool,
    /// After a mistake, the replies that are proved to deny the goal. After the only move, all replies.
    pub replies: Vec<Move>,
}

impl Lookup {
    pub fn new(tablebase: &Tablebase, time: Duration) -> Lookup {
        Lookup {
            prover: Prover::new(&tablebase.solving_up_to(SMALL)),
            time: time / SURVEYS,
        }
    }

    /// The bounds for each position's side to move, with new proofs where they are needed.
    pub fn bounds(&self, positions: &[Position]) -> Vec<Bounds> {
        self.survey(positions, self.time)
    }

    /// As [`Lookup::bounds`], with no new proof.
    pub fn known(&self, positions: &[Position]) -> Vec<Bounds> {
        self.survey(positions, Duration::ZERO)
    }

    pub fn map(&self, position: &Position, square: Square) -> Result<Map, Error> {
        let effort = effort(std::slice::from_ref(position), self.time);
        self.prover.map(position, square, &effort)
    }

    fn survey(&self, positions: &[Position], time: Duration) -> Vec<Bounds> {
        match self.prover.survey(positions, &effort(positions, time)) {
            Ok(survey) => survey.bounds().to_vec(),
            Err(_) => vec![Bounds::default(); positions.len()],
        }
    }
}

fn effort(positions: &[Position], time: Duration) -> Effort {
    let effort = Effort::default().time(time);
    match positions.iter().all(|one| one.material().men() <= SMALL) {
        true => effort.distances(),
        false => effort,
    }
}

impl From<Bounds> for ResultRange {
    fn from(bounds: Bounds) -> ResultRange {
        let (at_least, at_most) = results_under_rule(bounds);
        ResultRange { at_least, at_most }
    }
}

impl<'a> MoveToExplain<'a> {
    /// `None` if the move ends the game, which needs no reason.
    pub fn new(
        lookup: &'a Lookup,
        before: &'a Position,
        played: &'a Move,
        goal: Outcome,
        is_mistake: bool,
    ) -> Option<MoveToExplain<'a>> {
        let mut replies = played.after().moves();
        if replies.is_empty() {
            return None;
        }
        if is_mistake {
            let mut bounds = lookup.known(&positions_after(&replies)).into_iter();
            replies.retain(|_| {
                bounds
                    .next()
                    .is_some_and(|one| ResultRange::from(one).at_most < goal)
            });
        }
        Some(MoveToExplain {
            lookup,
            before,
            played,
            goal,
            is_mistake,
            replies,
        })
    }

    pub fn mover(&self) -> Color {
        self.before.turn()
    }
}

pub(super) fn positions_after(moves: &[Move]) -> Vec<Position> {
    moves.iter().map(|legal| legal.after().clone()).collect()
}

pub(super) fn king_of(position: &Position, side: Color) -> Option<Square> {
    let mut men = position.men();
    let king = men.find(|man| (man.color(), man.role()) == (side, Role::King));
    king.map(|king| king.square())
}

pub(super) fn is_pawn_ending(position: &Position) -> bool {
    let others = || position.men().filter(|man| man.role() != Role::King);
    others().next().is_some() && others().all(|man| man.role() == Role::Pawn)
}

pub(super) fn takes_a_piece(legal: &Move) -> bool {
    legal.capture().is_some_and(|role| role != Role::Pawn)
}
