//! What one cell of a table holds.

use fearless_simd::{Simd, prelude::*, u16x8};

use super::measure::{Measure, Metric};
use crate::chess::{FIFTY_MOVES, Outcome, Value};

/// The scores along one man's 64 squares, with all other men standing still.
pub(crate) type Line = [Score; 64];

/// The scores of a row, by word and bit.
pub(crate) type Sheet = [Line; 64];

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

    /// A DTM, which the side to move wins if the plies are odd.
    pub fn mate_in(plies: u16) -> Score {
        let won = plies % 2 == 1;
        Score::new(Metric::Dtm, Decided { won, plies })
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

    /// The value of a position with this DTM. `None` if either score says that it is no position.
    pub fn value(self, dtz: Score, clock: u32) -> Option<Value> {
        if self == Score::ILLEGAL || dtz == Score::ILLEGAL {
            return None;
        }
        let Some(mate) = self.decided(Metric::Dtm) else {
            return Some(Value::draw(clock));
        };
        let outcome = if mate.won {
            Outcome::Win
        } else {
            Outcome::Loss
        };
        let dtz = dtz.decided(Metric::Dtz).map(|zeroing| zeroing.plies.into());
        Some(Value::decided(outcome, mate.plies.into(), dtz, clock))
    }

    /// Whether the score is a DTM that the fifty-move rule could spoil even from clock 0.
    #[inline(always)]
    pub fn is_deep(self) -> bool {
        self.0
            > Score::new(
                Metric::Dtm,
                Decided {
                    won: false,
                    plies: FIFTY_MOVES as u16,
                },
            )
            .0
    }

    /// Whether the score is a DTZ that the fifty-move rule spoils even from clock 0.
    #[inline(always)]
    pub fn is_cursed(self) -> bool {
        self.0 > Score::DECISIVE + 2 * FIFTY_MOVES as u16 + 1
    }

    /// The shortest DTZ that has this one's result under the fifty-move rule. It fits in a byte.
    #[inline(always)]
    pub fn shortest_alike(self) -> Score {
        let plies = u16::from(self.is_cursed()) * (FIFTY_MOVES as u16 + 1);
        Score(self.0.min(Score::DECISIVE + 2 * plies + (self.0 & 1)))
    }

    /// What a solve in `measure` makes of this score, which lies behind a capture or a pawn move.
    ///
    /// The score must be a DTM, unless the slack is so large that only who wins matters.
    #[inline(always)]
    pub fn zeroed(self, measure: Measure) -> Score {
        match measure {
            Measure::FULL_DTZ if self.0 >= Score::DECISIVE => {
                let late = u16::from(self.is_cursed()) * FIFTY_MOVES as u16;
                Score(Score::DECISIVE + 2 * late + (self.0 & 1))
            }
            Measure::Zeroing { slack, .. } if self.0 >= Score::DECISIVE => {
                let late = self
                    .0
                    .saturating_sub(Score::DECISIVE + 1)
                    .saturating_sub(slack);
                Score(Score::DECISIVE + 2 * late + (self.0 & 1))
            }
            _ => self,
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

/// Gives each cell its score in `line`, if that is worse for the side to move.
#[inline(always)]
pub(crate) fn lower_line(lowest: &mut Line, line: &Line) {
    for (lowest, score) in lowest.iter_mut().zip(line) {
        *lowest = Score::from_rank(lowest.rank().min(score.rank()));
    }
}

/// Swaps words and bits, tile by tile.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(simd: S, from: &Sheet, to: &mut Sheet) {
    for tile in 0..64 {
        let (top, left) = (tile / 8 * 8, tile % 8 * 8);
        let mut lines = [u16x8::splat(simd, 0); 8];
        for i in 0..8 {
            lines[i] =
                u16x8::from_slice(simd, bytemuck::cast_slice(&from[top + i][left..left + 8]));
        }
        lines = transpose_tile(lines);
        for i in 0..8 {
            lines[i].store_slice(bytemuck::cast_slice_mut(&mut to[left + i][top..top + 8]));
        }
    }
}

/// Transposes a tile by three perfect shuffles.
#[inline(always)]
pub(crate) fn transpose_tile<S: Simd>(mut lines: [u16x8<S>; 8]) -> [u16x8<S>; 8] {
    for _ in 0..3 {
        let before = lines;
        for i in 0..4 {
            (lines[2 * i], lines[2 * i + 1]) = before[i].interleave(before[i + 4]);
        }
    }
    lines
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

    #[test]
    fn a_zeroing_move_leaves_only_what_is_beyond_the_slack() {
        let loss_in = |metric, plies| Score::new(metric, Decided { won: false, plies });
        let mate = loss_in(Metric::Dtm, 30);
        assert_eq!(mate.zeroed(Measure::Mate), mate);
        assert_eq!(mate.zeroed(Measure::DTZ), loss_in(Metric::Dtz, 0));
        assert_eq!(
            mate.zeroed(Measure::Zeroing {
                slack: 23,
                horizon: 100
            }),
            loss_in(Metric::Dtz, 7)
        );
        for (plies, left) in [(100, 0), (101, 100), (300, 100)] {
            assert_eq!(
                loss_in(Metric::Dtz, plies).zeroed(Measure::FULL_DTZ),
                loss_in(Metric::Dtz, left)
            );
        }
        assert!(!loss_in(Metric::Dtm, 100).is_deep());
        assert!(
            loss_in(Metric::Dtm, 100)
                .one_ply_earlier(Metric::Dtm)
                .is_deep()
        );
    }
}
