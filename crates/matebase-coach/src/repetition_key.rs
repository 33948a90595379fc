//! A position as a key of a map.

use matebase::Position;

/// Two are equal just where [`Position::repeats`] holds: it is the FEN without its two counters.
pub(crate) fn repetition_key(position: &Position) -> String {
    let mut fen = position.to_string();
    let counters = fen.match_indices(' ').nth(3);
    fen.truncate(counters.map_or(fen.len(), |(blank, _)| blank));
    fen
}
