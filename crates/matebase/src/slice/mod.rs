//! The slice, which is the unit of solving, caching and planning, and its scores in memory.

mod buffer;
mod key;
mod layout;
mod measure;
mod score;
mod scores;
mod solved;
mod spares;
mod view;

pub(crate) use self::buffer::Buffer;
pub(crate) use self::key::{Ending, Location, Slice};
pub(crate) use self::layout::{Layout, first_cell};
pub use self::measure::Metric;
pub(crate) use self::measure::{ByMetric, Measure};
pub(crate) use self::score::{Decided, Line, Score, Sheet, lower_line, transpose, transpose_tile};
pub(crate) use self::scores::{BlockMut, Scores};
pub(crate) use self::solved::{SliceMap, SliceScores, SolvedSlice, Table};
pub(crate) use self::spares::Spares;
pub(crate) use self::view::View;
