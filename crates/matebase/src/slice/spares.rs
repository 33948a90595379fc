//! Hands the memory of one table's scores on to the next table, as fresh memory is slow.

use std::sync::{Arc, Mutex};

use super::layout::Layout;
use super::measure::Metric;
use super::scores::Scores;
use super::solved::Table;
use crate::cpu::lock;

#[derive(Default)]
pub(crate) struct Spares(Mutex<Vec<Scores>>);

impl Spares {
    /// Takes over those of a table's scores that nothing else holds.
    pub fn add(&self, table: Arc<Table>) {
        let slices = Arc::into_inner(table)
            .into_iter()
            .flat_map(|table| table.slices.into_values());
        for mut slice in slices.filter_map(Arc::into_inner) {
            let metrics = Metric::BOTH.map(|metric| slice.scores[metric].take());
            let sides = metrics
                .into_iter()
                .flatten()
                .flat_map(|scores| scores.sides.into_pairs());
            for mut scores in sides.filter_map(|(_, scores)| scores) {
                scores.forget();
                lock(&self.0).push(scores);
            }
        }
    }

    /// Frees all but so many that fit a layout.
    pub fn keep(&self, count: usize, layout: &Layout) {
        let mut spares = lock(&self.0);
        spares.retain(|scores| scores.fits(layout));
        spares.truncate(count);
    }

    /// Its cells hold nonsense.
    pub fn take(&self, layout: &Layout) -> Option<Scores> {
        lock(&self.0).pop_if(|scores| scores.fits(layout))
    }
}
