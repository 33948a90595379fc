//! The one test of a mutual zugzwang.

use super::probe;
use crate::chess::{Error, Outcome, Position};
use crate::job::Context;

/// The outcomes of one placement for each side, were it his move, with which both would rather pass.
pub(crate) const MUTUAL: [[Outcome; 2]; 3] = [
    [Outcome::Loss, Outcome::Loss],
    [Outcome::Loss, Outcome::Draw],
    [Outcome::Draw, Outcome::Loss],
];

pub(crate) fn is_mutual(context: &Context, position: &Position) -> Result<bool, Error> {
    let own = probe::value(context, position)?.outcome();
    if own == Outcome::Win || position.is_check() {
        return Ok(false);
    }
    let other = probe::value(context, &position.after_null_move()?)?.outcome();
    Ok(MUTUAL.contains(&[own, other]))
}
