//! Maps of squares and corresponding squares, as programs read them and as people do.

mod json;
mod numbering;
mod signs;
mod svg;

pub use self::json::{CorrespondenceJson, MapJson};
pub use self::numbering::{Group, NUMBERS_MEAN, Numbering, no_zugzwang_in_words};
pub(crate) use self::signs::role_name;
pub use self::signs::{Mark, Sign, caption, legend, marks};
pub(crate) use self::svg::map_figure;
pub use self::svg::{correspondence_svg, map_svg, position_svg};

use matebase::Square;

use crate::input::quote;

/// A text that names no square.
#[derive(Debug, thiserror::Error)]
#[error("{0} is no square; name that of the man to map, as in e4")]
pub struct NoSquare(String);

/// Reads a square's name, in either case.
pub fn read_square(text: &str) -> Result<Square, NoSquare> {
    Square::from_name(&text.trim().to_lowercase()).ok_or_else(|| NoSquare(quote(text)))
}
