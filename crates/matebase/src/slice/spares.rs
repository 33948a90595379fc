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

    /// Keeps `count` spares that fit a layout, and as many others as fit in `room` bytes. The rest are freed.
    pub fn keep(&self, mut count: usize, layout: &Layout, mut room: u64) {
        self.0.lock().retain(|scores| {
            if scores.fits(layout) && count > 0 {
                count -= 1;
                return true;
            }
            room.checked_sub(scores.bytes())
                .inspect(|&left| room = left)
                .is_some()
        });
    }

    pub fn clear(&self) {
        self.0.lock().clear();
    }

    /// A spare that fits a layout, if there is one. Its cells hold nonsense.
    pub fn take(&self, layout: &Layout) -> Option<Scores> {
        let mut spares = self.0.lock();
        let place = spares.iter().rposition(|scores| scores.fits(layout))?;
        Some(spares.swap_remove(place))
    }
}
