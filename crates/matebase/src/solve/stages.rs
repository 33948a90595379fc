//! Holds cells back, to learn which wins lead through them.
//!
//! A held cell counts as drawn until its *stage*. The wins only grow from stage to stage, so each goes on from where
//! the last one stopped, and all of them take one solve. A ply then stands for a stage, and not for a move.

use super::planes::{Cell, Frontier, Plane};
use crate::chess::{ByColor, Color};
use crate::slice::{Decided, Measure, Metric, Score};

/// Room for the plies that seeding adds to a child's: one for the exit, one for en passant, and one for a loss.
const PLIES_PER_STAGE: u16 = 4;
/// Longer than any mate, and odd, so that a win and a loss round into the same stage.
const SLACK: u16 = 4095;

/// The measure of a solve in stages. Behind an exit, it puts every true DTM in stage 0.
pub(crate) const STAGED: Measure = Measure::Zeroing {
    slack: SLACK,
    horizon: PLIES_PER_STAGE * (Stages::LAST + 1),
};

/// The DTM to give a child's cell, so that it is seeded in this stage.
pub(crate) fn staged_score(won: bool, stage: u16) -> Score {
    let plies = SLACK + PLIES_PER_STAGE * stage;
    Score::new(Metric::Dtm, Decided { won, plies })
}

/// Cells with their stages, by side to move.
pub(crate) struct Stages {
    pub winner: Color,
    pub held: ByColor<Vec<(Cell, u16)>>,
    /// The result: what was decided after stage 0, the cells of captures included.
    pub late: ByColor<Vec<(Cell, u16)>>,
}

impl Stages {
    /// The last stage whose plies still fit in a score.
    pub const LAST: u16 = 4000;

    /// Takes back what a sweep has found too soon, and notes what it has found late.
    pub(super) fn review(&mut self, ply: u16, turn: Color, open: &mut Plane, found: &mut Frontier) {
        let now = ply / PLIES_PER_STAGE;
        for &(cell, stage) in &self.held[turn] {
            if stage > now && found.remove(cell) {
                open.add_seed(cell, PLIES_PER_STAGE * stage);
                // The winner's open cells are the loser's escapes. A loser's cell is opened by its seed.
                if turn == self.winner {
                    open.reopen(cell);
                }
            }
        }
        if now > 0 {
            self.late[turn].extend(found.cells().map(|cell| (cell, now)));
        }
    }
}
