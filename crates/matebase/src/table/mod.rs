//! A solved ending in memory, and the index that finds a position in it.

mod buffer;
pub(crate) mod layout;
mod lineup;
mod pages;
mod score;
mod scores;
mod spool;
pub(crate) mod symmetry;
mod view;

pub(crate) use buffer::Buffer;
pub(crate) use layout::Layout;
pub(crate) use lineup::{Ending, Lineup, SLOTS};
pub(crate) use pages::{Page, Pages};
pub use score::Metric;
pub(crate) use score::{Decided, Score};
pub(crate) use scores::{BlockMut, Line, Scores, Sheet};
pub(crate) use spool::Spool;
pub(crate) use symmetry::Symmetry;
pub(crate) use view::{View, transpose};

use std::collections::BTreeSet;

use crate::Color;

/// One metric of one ending.
pub(crate) struct Table {
    pub layout: Layout,
    /// By part and side to move.
    pub parts: Vec<[Scores; 2]>,
}

impl Table {
    /// With no part filled in yet.
    pub fn new(layout: Layout) -> Table {
        Table {
            parts: (0..layout.parts()).map(|_| Default::default()).collect(),
            layout,
        }
    }

    /// Frees every side of a part but these.
    pub fn keep_only(&mut self, sides: &BTreeSet<(usize, Color)>) {
        for (part, both) in self.parts.iter_mut().enumerate() {
            for (turn, scores) in Color::BOTH.into_iter().zip(both) {
                if !scores.is_empty() && !sides.contains(&(part, turn)) {
                    *scores = Scores::default();
                }
            }
        }
    }
}
