//! Suggestions from outside. They change the order of the work, and never a result.

use crate::chess::{Move, Outcome};

#[derive(Clone, Default)]
pub(crate) struct Hints {
    /// The expected result for the side to move.
    pub expected: Option<Outcome>,
    /// Lines of play from the position.
    pub lines: Vec<Vec<Move>>,
    /// So many other positions are waiting that the same subgames may answer, where a search answers just one.
    pub others_waiting: usize,
}
