//! The move reaches a mutual zugzwang, or lets the opponent reach one.

use matebase::{Correspondence, Move, Position};

use super::lookup::{MoveToExplain, ResultRange, positions_after};
use crate::words::either;

/// The sentence on a mutual zugzwang. A mistake gets it only if every reply that punishes it reaches one, as any other
/// reply is a plainer reason.
pub(super) fn reason(case: &MoveToExplain) -> Option<String> {
    let mover = case.mover();
    if !case.is_mistake {
        let is_reached = are_all_mutual(case, vec![case.played.after().clone()]);
        return is_reached.then(|| format!("It is a mutual zugzwang, and {} has to move.", !mover));
    }
    are_all_mutual(case, positions_after(&case.replies)).then(|| {
        let mut replies = Vec::from_iter(case.replies.iter().map(Move::san));
        replies.sort_unstable();
        let replies = either(&replies);
        format!("After {replies} it is a mutual zugzwang, and {mover} has to move.")
    })
}

/// Whether each position is a mutual zugzwang, both with the clock ignored and under the fifty-move rule.
fn are_all_mutual(case: &MoveToExplain, positions: Vec<Position>) -> bool {
    let mut pairs = Vec::new();
    for position in positions {
        match position.after_null_move() {
            Ok(passed) if !position.is_stalemate() => pairs.extend([position, passed]),
            _ => return false,
        }
    }
    let is_mutual = |pair: &[_]| {
        let (own, other) = (pair[0], pair[1]);
        Correspondence::is_mutual(own, other) == Some(true)
            && ResultRange::from(own).at_most < ResultRange::from(!other).at_least
    };
    !pairs.is_empty() && case.lookup.bounds(&pairs).chunks(2).all(is_mutual)
}
