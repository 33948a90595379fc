//! A position's value together with those of its moves.

use std::cmp::Reverse;

use super::position::Move;
use super::value::Value;

/// What [`Tablebase::probe`](crate::Tablebase::probe) finds.
#[derive(Clone, Debug)]
pub struct Analysis {
    value: Value,
    moves: Vec<(Move, Value)>,
}

impl Analysis {
    pub(crate) fn new(value: Value, mut moves: Vec<(Move, Value)>) -> Analysis {
        moves.sort_by(|(a, of_a), (b, of_b)| {
            (Reverse(of_a.rank()), a.san()).cmp(&(Reverse(of_b.rank()), b.san()))
        });
        Analysis { value, moves }
    }

    /// The position's value, for the side to move.
    pub fn value(&self) -> Value {
        self.value
    }

    /// Every legal move with its value for the mover, best first: by outcome, then DTM, then DTZ.
    pub fn moves(&self) -> &[(Move, Value)] {
        &self.moves
    }

    /// Every move that keeps the outcome and the DTM, in ASCII order of SAN. The clock is ignored.
    pub fn best(&self) -> Vec<&Move> {
        self.best_among(|_| true)
    }

    /// Of the moves that keep the category, those with the best DTM, in ASCII order of SAN.
    ///
    /// These are the moves to play under the fifty-move rule, which the quickest mate may fall foul of.
    pub fn best_in_time(&self) -> Vec<&Move> {
        self.best_among(|value| value.category() == self.value.category())
    }

    fn best_among(&self, allowed: impl Fn(Value) -> bool) -> Vec<&Move> {
        let allowed = || self.moves.iter().filter(|(_, value)| allowed(*value));
        // The parity of a DTM tells a win from a loss.
        let dtm = allowed().next().map(|(_, first)| first.dtm());
        let mut best: Vec<&Move> = allowed()
            .filter(|(_, value)| Some(value.dtm()) == dtm)
            .map(|(best, _)| best)
            .collect();
        best.sort_by_key(|best| best.san());
        best
    }
}
