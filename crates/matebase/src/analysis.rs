//! A position's value together with those of its moves.

use std::cmp::Reverse;

use crate::{Move, Value};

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
        let keeps = |value: Value| (value.outcome(), value.dtm()) == (self.value.outcome(), self.value.dtm());
        let mut best: Vec<&Move> =
            self.moves.iter().filter(|(_, value)| keeps(*value)).map(|(best, _)| best).collect();
        best.sort_by_key(|best| best.san());
        best
    }
}
