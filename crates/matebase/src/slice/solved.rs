//! Slices that are solved, and tables of them.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::key::{Location, Slice};
use super::layout::Layout;
use super::measure::{ByMetric, Measure, Metric};
use super::scores::Scores;
use super::view::View;
use crate::chess::{ByColor, Color, Lineup, Material};

/// One slice's scores in one measure.
pub(crate) struct SliceScores {
    pub layout: Arc<Layout>,
    pub measure: Measure,
    /// The scores by side to move. A side that nobody reads is not kept.
    pub sides: ByColor<Option<Scores>>,
    /// Every win and loss here stands under the fifty-move rule from clock 0.
    pub in_time: bool,
}

impl SliceScores {
    /// The scores with only `turn` to move, which are not known to be in time.
    pub fn of_side(
        layout: Arc<Layout>,
        measure: Measure,
        turn: Color,
        scores: Scores,
    ) -> SliceScores {
        let mut sides = ByColor::new(None, None);
        sides[turn] = Some(scores);
        SliceScores {
            layout,
            measure,
            sides,
            in_time: false,
        }
    }

    /// The scores as `lineup`, which is at `location`, sees them.
    pub fn view(&self, lineup: &Lineup, location: &Location) -> Option<View<'_>> {
        let scores = self.sides[location.turn].as_ref()?;
        Some(View::new(&self.layout, scores, lineup, location.mirror))
    }

    /// Whether a solve in `measure` may take an exit's worth from these scores.
    pub fn serve(&self, measure: Measure, zeroing: bool) -> bool {
        match measure {
            Measure::DTZ if zeroing => {
                self.measure == Measure::DTZ || self.measure == Measure::Mate && self.in_time
            }
            Measure::FULL_DTZ => self.measure == measure,
            Measure::Zeroing { .. } if zeroing => self.measure == Measure::Mate,
            _ => self.measure == measure,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.sides.iter().flatten().map(Scores::bytes).sum()
    }
}

/// All that is known of a slice. Each metric is solved when it is first needed.
pub(crate) struct SolvedSlice {
    /// The sides to move that are kept.
    pub sides: ByColor<bool>,
    pub scores: ByMetric<OnceLock<SliceScores>>,
}

impl SolvedSlice {
    pub fn new(sides: ByColor<bool>) -> SolvedSlice {
        SolvedSlice {
            sides,
            scores: ByMetric::default(),
        }
    }

    pub fn get(&self, metric: Metric) -> Option<&SliceScores> {
        self.scores[metric].get()
    }

    /// Sets one metric's scores. If that has some already, they stay, as they are the same.
    pub fn set(&self, scores: SliceScores) -> &SliceScores {
        self.scores[scores.measure.metric()].get_or_init(|| scores)
    }

    /// The scores from which a solve in `measure` may take the worth of an exit.
    pub fn serving(&self, measure: Measure, zeroing: bool) -> Option<&SliceScores> {
        let mut known = Metric::BOTH
            .into_iter()
            .filter_map(|metric| self.get(metric));
        known.find(|scores| scores.serve(measure, zeroing))
    }

    pub fn bytes(&self) -> u64 {
        Metric::BOTH
            .into_iter()
            .filter_map(|metric| self.get(metric))
            .map(SliceScores::bytes)
            .sum()
    }
}

impl From<SliceScores> for SolvedSlice {
    fn from(scores: SliceScores) -> SolvedSlice {
        let solved = SolvedSlice::new(ByColor::from_fn(|side| scores.sides[side].is_some()));
        solved.set(scores);
        solved
    }
}

pub(crate) type SliceMap = FxHashMap<Slice, Arc<SolvedSlice>>;

/// The slices of one material.
pub(crate) struct Table {
    pub material: Material,
    pub slices: SliceMap,
}

impl Table {
    /// The scores of a lineup's slice. `None` if the table has no such pawns.
    pub fn view(&self, metric: Metric, lineup: &Lineup, turn: Color) -> Option<View<'_>> {
        let location = Location::of(lineup, turn);
        self.slices
            .get(&location.slice)?
            .get(metric)?
            .view(lineup, &location)
    }
}
