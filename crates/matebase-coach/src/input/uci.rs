//! Moves in UCI's notation.

use matebase::{Move, Position};

use super::InputError;

/// The position after a move in UCI's notation. `0000` passes the turn, and `e1h1` castles as `e1g1` does.
pub fn play_uci(position: &Position, uci: &str) -> Result<Position, InputError> {
    Ok(match read_uci(position, uci)? {
        Some(legal) => legal.after().clone(),
        None => position.after_null_move()?,
    })
}

/// The legal move with this name in UCI's notation, or `None` for the null move.
pub fn read_uci(position: &Position, uci: &str) -> Result<Option<Move>, InputError> {
    if uci == "0000" && !position.is_check() {
        return Ok(None);
    }
    let name = uci.to_ascii_lowercase();
    let castling = match &*name {
        "e1h1" => "e1g1",
        "e1a1" => "e1c1",
        "e8h8" => "e8g8",
        "e8a8" => "e8c8",
        other => other,
    };
    let fits = |legal: &Move| {
        legal.uci() == name || legal.san().starts_with("O-O") && legal.uci() == castling
    };
    let legal = position.moves().into_iter().find(fits);
    legal.map(Some).ok_or_else(|| InputError::IllegalMove {
        text: uci.into(),
        fen: position.to_string(),
    })
}
