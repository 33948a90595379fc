//! What a job wants to know of its slices.

use super::bias::Bias;
use crate::chess::legality::Attacks;
use crate::chess::{ByColor, Color, Material};
use crate::slice::{Measure, Metric, SliceScores, SolvedSlice};
use crate::store::Scoring;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Goal {
    /// The DTM of every slice, and the DTZ of those that need it.
    Both,
    Only(Metric),
    /// The DTM under the fifty-move rule, from clock 0.
    UnderRule,
    /// The DTM when attacks pass through men.
    Xray,
    /// The DTZ, of cursed wins and blessed losses too.
    FullDtz,
    /// The DTM of every slice, and the DTZ of the roots, in a game that favours one side.
    Biased(Bias),
}

impl Goal {
    pub fn scoring(self, material: Material) -> Scoring {
        match self {
            Goal::Biased(bias) if !bias.leaves_exact(material) => Scoring::Favouring(bias.favoured),
            Goal::Both | Goal::Only(_) | Goal::Biased(_) => Scoring::Chess,
            Goal::UnderRule => Scoring::UnderRule,
            Goal::Xray => Scoring::Xray,
            Goal::FullDtz => Scoring::FullDtz,
        }
    }

    /// The metric in which every slice is solved.
    pub fn metric(self) -> Metric {
        match self {
            Goal::Only(metric) => metric,
            Goal::FullDtz => Metric::Dtz,
            _ => Metric::Dtm,
        }
    }

    /// What the solver counts for a metric.
    pub fn measure(self, metric: Metric) -> Measure {
        if self == Goal::FullDtz {
            Measure::FULL_DTZ
        } else {
            metric.into()
        }
    }

    /// Whether a slice that is solved for DTM also needs its DTZ.
    pub(super) fn adds_dtz(self, need: DtzNeed, is_deep: bool) -> bool {
        match self {
            Goal::Both => need == DtzNeed::Always || is_deep && need >= DtzNeed::IfDeep,
            Goal::Biased(_) => need == DtzNeed::Always,
            _ => false,
        }
    }

    pub(super) fn bias(self) -> Option<Bias> {
        match self {
            Goal::Biased(bias) => Some(bias),
            _ => None,
        }
    }

    /// Some scores as the goal's game has them.
    pub(super) fn biased(self, mut scores: SliceScores) -> SliceScores {
        if let Some(bias) = self.bias() {
            bias.apply(&mut scores);
        }
        scores
    }

    pub fn attacks(self) -> Attacks {
        if self == Goal::Xray {
            Attacks::Xray
        } else {
            Attacks::Blocked
        }
    }
}

/// What is needed of one slice.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Need {
    /// The sides to move.
    pub sides: ByColor<bool>,
    pub dtz: DtzNeed,
}

/// When a slice's DTZ is needed. Each case includes those before it.
///
/// Behind a zeroing move it only matters who wins in time, and every mate within a hundred plies is in time. So
/// unless a slice is *deep*, with a longer mate, its DTM says all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum DtzNeed {
    /// The DTZ is needed if a deep mate here could be the best of four promotions.
    IfChosen,
    IfDeep,
    /// The DTZ is needed if a slice that leads here with the clock running needs its own.
    WithParent,
    Always,
}

impl Need {
    pub const EVERYTHING: Need = Need {
        sides: ByColor::new(true, true),
        dtz: DtzNeed::Always,
    };

    pub fn side(turn: Color, dtz: DtzNeed) -> Need {
        Need {
            sides: ByColor::from_fn(|side| side == turn),
            dtz,
        }
    }

    pub fn and(self, other: Need) -> Need {
        Need {
            sides: ByColor::from_fn(|side| self.sides[side] || other.sides[side]),
            dtz: self.dtz.max(other.dtz),
        }
    }

    pub fn has_sides(self, solved: &SolvedSlice) -> bool {
        Color::BOTH
            .into_iter()
            .all(|side| solved.sides[side] || !self.sides[side])
    }

    /// Whether a job will never have to solve anything of this slice.
    pub(super) fn is_met(self, goal: Goal, solved: &SolvedSlice) -> bool {
        let Some(scores) = solved.get(goal.metric()).filter(|_| self.has_sides(solved)) else {
            return false;
        };
        let behind_zeroing = self.dtz <= DtzNeed::IfDeep;
        match goal {
            Goal::Both => solved.get(Metric::Dtz).is_some() || behind_zeroing && scores.in_time,
            Goal::Biased(_) => solved.get(Metric::Dtz).is_some() || behind_zeroing,
            Goal::UnderRule => behind_zeroing,
            Goal::Only(_) | Goal::Xray | Goal::FullDtz => true,
        }
    }
}
