//! Reads what people type, paste and save.

mod error;
mod lines;
mod link;
mod men;
mod position;

pub use error::InputError;
pub use lines::{Line, LineError, Lines};
pub use men::read_men;
pub use position::{join_arguments, play_uci, read_position};

/// Quotes a user's text in a message: short, and with no control characters.
pub fn quote(text: &str) -> String {
    let short: String = text.chars().take(40).collect();
    format!(
        "{short:?}{}",
        if short.len() < text.len() { "…" } else { "" }
    )
}
