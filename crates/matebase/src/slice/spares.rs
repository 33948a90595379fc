//! Hands the memory of scores that are done with on to the next slices, as fresh memory is slow.

use std::sync::Arc;

use parking_lot::Mutex;

use super::layout::Layout;
use super::measure::Metric;
use super::scores::Scores;
use super::solved::SolvedSlice;

#[derive(Default)]
pub(crate) struct Spares(Mutex<Vec<Scores>>);

impl Spares {
    /// Takes over the scores of the slices that nothing else holds.
    pub fn add(&self, slices: impl IntoIterator<Item = Arc<SolvedSlice>>) {
        for mut slice in slices.into_iter().filter_map(Arc::into_inner) {
            let metrics = Metric::BOTH.map(|metric| slice.scores[metric].take());
            let sides = metrics
                .into_iter()
                .flatten()
                .flat_map(|scores| scores.sides.into_pairs());
            for mut scores in sides.filter_map(|(_, scores)| scores) {
                scores.forget();
                self.0.lock().push(scores);
            }
        }
    }

    /// Frees all spares but `count` that fit a layout.
    pub fn keep(&self, count: usize, layout: &Layout) {
        let mut spares = self.0.lock();
        spares.retain(|scores| scores.fits(layout));
        spares.truncate(count);
    }

    /// A spare that fits a layout, if there is one. Its cells hold nonsense.
    pub fn take(&self, layout: &Layout) -> Option<Scores> {
        self.0.lock().pop_if(|scores| scores.fits(layout))
    }
}
