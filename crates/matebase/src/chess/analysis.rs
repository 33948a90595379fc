//! A position's value together with those of its moves.

use std::cmp::Reverse;

use super::bounds::Bounds;
use super::position::Move;
use super::value::Value;
use crate::sort;

/// What [`Tablebase::probe`](crate::Tablebase::probe) finds.
#[derive(Clone, Debug)]
pub struct Analysis {
    value: Value,
    moves: Vec<(Move, Value)>,
    /// How many of the first moves are best.
    best_count: usize,
}

impl Analysis {
    pub(crate) fn new(value: Value, moves: Vec<(Move, Value)>) -> Analysis {
        let rank = |of_move: Value| Bounds::from(of_move).rank(value.into());
        // The moves are large, so their places are sorted instead.
        let mut order = Vec::from_iter(
            (moves.iter().zip(0..))
                .map(|((legal, value), place)| (Reverse(rank(*value)), legal.san(), place)),
        );
        order.sort_unstable();
        let ties = order
            .iter()
            .take_while(|next| next.0.0.ties_with(order[0].0.0));
        let best_count = ties.count();
        let places: Vec<usize> = order.into_iter().map(|(.., place)| place).collect();
        let mut moves = Vec::from_iter(moves.into_iter().map(Some));
        Analysis {
            value,
            moves: places
                .into_iter()
                .filter_map(|place| moves[place].take())
                .collect(),
            best_count,
        }
    }

    /// The position's value, for the side to move.
    pub fn value(&self) -> Value {
        self.value
    }

    /// Every legal move with its value for the mover: the [best](Analysis::best) first, and the others by category and
    /// then by distance.
    pub fn moves(&self) -> &[(Move, Value)] {
        &self.moves
    }

    /// The best moves, in ASCII order of SAN. Playing any of them keeps the category, and a win ends in mate.
    ///
    /// They are the moves that keep the category with the best DTM. But where a win's clock and DTM add up to more than
    /// 100, the quickest mate may be too slow for the fifty-move rule: there they have the least DTZ, and then the least DTM.
    pub fn best(&self) -> Vec<&Move> {
        let best = self.moves[..self.best_count].iter();
        let mut best: Vec<&Move> = best.map(|(best, _)| best).collect();
        sort::by_key(&mut best, |best| best.san());
        best
    }

    /// The moves, and how many of the first are best.
    pub(crate) fn into_moves(self) -> (Vec<(Move, Value)>, usize) {
        (self.moves, self.best_count)
    }
}
