//! What one cell of a table holds.

use super::Sheet;

/// What a table measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// Depth to mate, ignoring the fifty-move rule.
    Dtm,
    /// Distance to the next capture, pawn move or mate, under the fifty-move rule.
    Dtz,
}

impl Metric {
    pub(crate) const BOTH: [Metric; 2] = [Metric::Dtm, Metric::Dtz];

    /// The last ply worth solving. In a DTZ table, what takes longer is a draw.
    pub(crate) fn horizon(self) -> u16 {
        match self {
            Metric::Dtm => 30_000,
            Metric::Dtz => 100,
        }
    }
}

/// A position's value in one metric, for the side to move.
///
/// From `DECISIVE` up, the lowest bit is set for a loss and the others count the depth: moves for
/// DTM, whose plies follow from who wins, and plies for DTZ. Most endings thus fit in a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Score(pub u16);

const DRAWN_RANK: u16 = 0x8000;

/// A won or lost position's score, spelled out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Decided {
    pub won: bool,
    pub plies: u16,
}

impl Score {
    /// Zero, so that memory which was never written holds no position.
    pub const ILLEGAL: Score = Score(0);
    /// A row with no position in it.
    pub const BLANK: Sheet = [[Score::ILLEGAL; 64]; 64];
    pub const DRAW: Score = Score(1);
    /// A draw that en passant would overrule, even with a losing capture.
    pub const STALEMATE: Score = Score(2);
    pub const DECISIVE: u16 = 4;

    #[inline(always)]
    pub fn new(metric: Metric, Decided { won, plies }: Decided) -> Score {
        let depth = if metric == Metric::Dtm {
            plies.div_ceil(2)
        } else {
            plies
        };
        Score(Score::DECISIVE + 2 * depth + u16::from(!won))
    }

    #[inline(always)]
    pub fn decided(self, metric: Metric) -> Option<Decided> {
        let code = self.0.checked_sub(Score::DECISIVE)?;
        let won = code & 1 == 0;
        let plies = if metric == Metric::Dtm {
            code.saturating_sub(1)
        } else {
            code / 2
        };
        Some(Decided { won, plies })
    }

    /// The score as seen through a capture or a pawn move, which starts the DTZ count anew.
    #[inline(always)]
    pub fn zeroed(self, metric: Metric) -> Score {
        if metric == Metric::Dtz && self.0 >= Score::DECISIVE {
            Score(Score::DECISIVE | self.0 & 1)
        } else {
            self
        }
    }

    /// The score of the move that led here, for its mover.
    #[inline(always)]
    pub fn one_ply_earlier(self, metric: Metric) -> Score {
        match self.decided(metric) {
            Some(Decided { won, plies }) => Score::new(
                metric,
                Decided {
                    won: !won,
                    plies: plies + 1,
                },
            ),
            None if self == Score::ILLEGAL => self,
            None => Score::DRAW,
        }
    }

    /// Orders scores from worst to best, with `ILLEGAL` last. A mover picks the lowest among its children.
    #[inline(always)]
    pub fn rank(self) -> u16 {
        let drawn = self.0.wrapping_sub(1) < Score::DECISIVE - 1;
        let decisive = if self.0 & 1 == 1 { self.0 } else { !self.0 };
        if drawn { DRAWN_RANK } else { decisive }
    }

    #[inline(always)]
    pub fn from_rank(rank: u16) -> Score {
        let decisive = if rank < DRAWN_RANK { rank } else { !rank };
        if rank == DRAWN_RANK {
            Score::DRAW
        } else {
            Score(decisive)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_rank_from_quickest_loss_to_quickest_win() {
        for metric in Metric::BOTH {
            let decided = |won, plies| Score::new(metric, Decided { won, plies });
            let order = [
                decided(false, 0),
                decided(false, 2),
                decided(false, 522),
                Score::DRAW,
                decided(true, 523),
                decided(true, 3),
                decided(true, 1),
                Score::ILLEGAL,
            ];
            assert!(order.is_sorted_by(|a, b| a.rank() < b.rank()));
            assert_eq!(order.map(|score| Score::from_rank(score.rank())), order);
            assert_eq!(order[2].one_ply_earlier(metric), order[4]);
            assert_eq!(
                order[4].decided(metric),
                Some(Decided {
                    won: true,
                    plies: 523
                })
            );
        }
    }
}
