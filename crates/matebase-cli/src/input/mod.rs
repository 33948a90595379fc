//! Reads what people type, paste and save.

mod lines;
mod link;
mod men;
mod position;

pub use lines::{Line, Lines};
pub use men::read_men;
pub use position::{join_arguments, read_position};

/// Quotes a user's text in a message: short, and with no control characters.
pub fn quote(text: &str) -> String {
    let short: String = text.chars().take(40).collect();
    format!("{short:?}{}", if short.len() < text.len() { "…" } else { "" })
}
