//! Reads what people type, paste and save.

mod arguments;
mod board;
mod encoding;
mod epd;
mod error;
mod fields;
mod lines;
mod link;
mod men;
mod pieces;
mod position;
mod rights;
mod row;
mod uci;
mod variant;

pub use arguments::join_arguments;
pub use encoding::Encoding;
pub use epd::read_id;
pub use error::InputError;
pub use lines::{Line, Lines};
pub use men::read_men;
pub use pieces::LineError;
pub(crate) use pieces::{Piece, Pieces};
pub(crate) use position::{read_fields, read_start};
pub use position::{read_game, read_position};
pub use row::Row;
pub use uci::{play_uci, read_uci};
pub use variant::check_variant;
pub(crate) use variant::read_variant;

/// Quotes a user's text in a message: short, and with no control characters.
pub fn quote(text: &str) -> String {
    let short: String = text.chars().take(40).collect();
    format!(
        "{short:?}{}",
        if short.len() < text.len() { "…" } else { "" }
    )
}
