//! Reads what people type, paste and save.

mod arguments;
mod board;
mod cells;
mod column;
mod encoding;
mod epd;
mod error;
mod fields;
mod format;
mod fragments;
mod lines;
mod link;
mod men;
mod position;
mod rights;
mod rows;
mod table;
mod text;
mod uci;
mod variant;

pub use arguments::join_arguments;
pub use encoding::Encoding;
pub use error::InputError;
pub use format::Format;
pub use fragments::LineError;
pub(crate) use fragments::{Fragment, Fragments};
pub use lines::{Line, Lines};
pub use men::read_men;
pub(crate) use position::{read_fields, read_start};
pub use position::{read_game, read_position};
pub use rows::{Entry, Row, Rows};
pub(crate) use text::{is_invisible, shown_char};
pub use text::{quote, shown, to_bytes};
pub use uci::{play_uci, read_uci};
pub use variant::check_variant;
pub(crate) use variant::read_variant;
