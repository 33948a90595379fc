//! What a score counts.

use std::ops::{Index, IndexMut};

use crate::chess::FIFTY_MOVES;

/// More plies than any ending takes.
const FAR: u16 = 30_000;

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
}

/// One item for each metric.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ByMetric<T> {
    pub dtm: T,
    pub dtz: T,
}

impl<T> ByMetric<T> {
    #[inline(always)]
    pub fn from_fn(mut make: impl FnMut(Metric) -> T) -> ByMetric<T> {
        ByMetric {
            dtm: make(Metric::Dtm),
            dtz: make(Metric::Dtz),
        }
    }
}

impl<T> Index<Metric> for ByMetric<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, metric: Metric) -> &T {
        match metric {
            Metric::Dtm => &self.dtm,
            Metric::Dtz => &self.dtz,
        }
    }
}

impl<T> IndexMut<Metric> for ByMetric<T> {
    #[inline(always)]
    fn index_mut(&mut self, metric: Metric) -> &mut T {
        match metric {
            Metric::Dtm => &mut self.dtm,
            Metric::Dtz => &mut self.dtz,
        }
    }
}

/// What the solver counts, and so what a zeroing exit is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    /// The plies to mate.
    Mate,
    /// The plies to a zeroing move or mate, plus those by which the mate after it is longer than `slack`.
    ///
    /// So with `n` plies left on the clock, a cell that counts at most `n` mates in time, and within `n + slack`
    /// plies. What counts more than `horizon` is left a draw. If that is beyond the fifty-move rule, see
    /// [`Measure::FULL_DTZ`].
    Zeroing { slack: u16, horizon: u16 },
}

impl Measure {
    /// Any mate will do after a zeroing move, as long as it stands under the rule.
    pub const DTZ: Measure = Measure::Zeroing {
        slack: u16::MAX,
        horizon: FIFTY_MOVES as u16,
    };

    /// The DTZ, going on where the rule draws. A zeroing move into such a result counts 101, so that a count above
    /// 100 always means a cursed win or a blessed loss.
    ///
    /// This measure is right with up to five men, or without pawns: behind en passant, no result may be at the rule's edge.
    pub const FULL_DTZ: Measure = Measure::Zeroing {
        slack: u16::MAX,
        horizon: FAR,
    };

    /// The metric in whose code its scores are.
    #[inline(always)]
    pub fn metric(self) -> Metric {
        match self {
            Measure::Mate => Metric::Dtm,
            Measure::Zeroing { .. } => Metric::Dtz,
        }
    }

    /// The last ply worth solving.
    pub fn horizon(self) -> u16 {
        match self {
            Measure::Mate => FAR,
            Measure::Zeroing { horizon, .. } => horizon,
        }
    }
}

impl From<Metric> for Measure {
    fn from(metric: Metric) -> Measure {
        match metric {
            Metric::Dtm => Measure::Mate,
            Metric::Dtz => Measure::DTZ,
        }
    }
}
