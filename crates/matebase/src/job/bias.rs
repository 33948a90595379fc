//! Games that are quicker to solve than chess, and at least as good for one side.

use crate::chess::{Color, Material, Role};
use crate::slice::{Metric, Score, Slice, SliceScores};
use crate::solve::Cutoff;
use crate::store::SMALL;

/// How the rules of five men are bent in favour of one side. Smaller endings are played as in chess.
///
/// His opponent promotes only to a queen, and wins only by a mate within a hundred plies. All his own mates count as in
/// time. A capture apart, five men keep their colours from slice to slice, as one side always has more.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Bias {
    pub favoured: Color,
    /// The plies to which slices without pawns are solved, if not to the end. Beyond those he has won there.
    pub horizon: Option<u16>,
}

impl Bias {
    /// Whether a material has the same scores as in chess, so that it can be shared with other jobs.
    pub(super) fn leaves_exact(self, material: Material) -> bool {
        let is_unrestricted = material.count(!self.favoured, Role::Pawn) == 0;
        material.men() <= SMALL
            || Bias::takes_exact(material) && is_unrestricted && self.horizon.is_none()
    }

    /// Whether exact scores may stand in for a material's. With several pawns they may not, as a DTZ is solved from
    /// them, and they need not be in time.
    pub(super) fn takes_exact(material: Material) -> bool {
        material.pawns() < 2
    }

    /// Whether a material's slices only serve the game at hand. No position of theirs is answered from biased games.
    pub(super) fn is_of_no_later_use(self, material: Material) -> bool {
        Bias::takes_exact(material) && !self.leaves_exact(material)
    }

    pub(super) fn allows_under_promotion(self, promotion: Slice) -> bool {
        promotion.material().men() <= SMALL || promotion.promoter() == Some(self.favoured)
    }

    pub(super) fn cutoff(self, material: Material) -> Option<Cutoff> {
        (material.men() > SMALL && material.pawns() == 0).then_some(Cutoff {
            winner: self.favoured,
            horizon: self.horizon?,
        })
    }

    /// Draws the opponent's deep mates. What is left is in time, so the slice needs no DTZ behind a zeroing move.
    pub(super) fn apply(self, mates: &mut SliceScores) {
        if mates.in_time || self.leaves_exact(mates.layout.ending.material) {
            return;
        }
        for turn in Color::BOTH {
            let is_spoilt = |mate: Score| {
                let decided = mate.decided(Metric::Dtm);
                mate.is_deep() && decided.is_some_and(|mate| mate.won != (turn == self.favoured))
            };
            let blocks = mates.sides[turn]
                .iter_mut()
                .flat_map(|side| side.blocks_mut());
            for mut block in blocks {
                for first in block.deep_words() {
                    let line = block.word(first);
                    let line = line.map(|mate| if is_spoilt(mate) { Score::DRAW } else { mate });
                    block.set_word(first, &line);
                }
            }
        }
        mates.in_time = true;
    }
}
