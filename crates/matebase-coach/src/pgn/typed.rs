//! Reads one move that is given on its own, as on a command line.

use matebase::{Move, Position};

use super::board::Board;
use super::{Letters, MoveError};
use crate::input::{quote, read_uci};

/// Why some text is no move of a position.
#[derive(Debug, thiserror::Error)]
#[error("move {}: {fault}", quote(.text))]
pub struct TypedMoveError {
    text: String,
    fault: MoveError,
}

/// A move in SAN or UCI's notation. It may have its number before it, and `!` or `?` behind it.
pub fn read_typed_move(position: &Position, text: &str) -> Result<Move, TypedMoveError> {
    let trimmed = text.trim().trim_end_matches(['!', '?']);
    let unnumbered = trimmed.trim_start_matches(|c: char| c.is_ascii_digit());
    let bare = match unnumbered.starts_with(['.', '…']) {
        true => unnumbered.trim_start_matches(['.', '…', ' ']),
        false => trimmed,
    };
    if let Ok(Some(legal)) = read_uci(position, bare) {
        return Ok(legal);
    }
    // A small b is a pawn's file first, and else the bishop.
    let as_bishop = |fault| match bare.strip_prefix('b') {
        Some(rest) => read_san(position, &format!("B{rest}")).or(Err(fault)),
        None => Err(fault),
    };
    let legal = read_san(position, bare).or_else(as_bishop);
    legal.map_err(|fault| TypedMoveError {
        text: text.into(),
        fault,
    })
}

fn read_san(position: &Position, text: &str) -> Result<Move, MoveError> {
    let mut board = Board::of(position).ok_or(MoveError::Illegal)?;
    let san = board.play(text, &Letters::default())?;
    let mut moves = position.moves().into_iter();
    let legal = moves.find(|legal| legal.san() == san);
    legal.ok_or(MoveError::Illegal)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_read_as_people_type_it() {
        let position = "4k3/P7/8/8/2p5/1P6/8/R3KB1R w KQ".parse().unwrap();
        let read = |text| read_typed_move(&position, text).map(|legal| legal.san().to_owned());
        for (san, texts) in [
            ("bxc4", &["bxc4", "bc", "b3c4", "B3C4", "12. bxc4!?"][..]),
            ("Bxc4", &["Bxc4", "Bc4", "Bf1xc4", "♗c4", " 1.Bxc4+ "]),
            ("Bd3", &["bd3", "f1-d3"]),
            ("Kd2", &["kd2", "3... Kd2??"]),
            ("O-O-O", &["0-0-0", "o-o-o", "e1c1", "e1a1", "5. 0-0-0"]),
            ("a8=N", &["a8N", "a7a8n", "a8=n"]),
        ] {
            for text in texts {
                assert_eq!(read(text).unwrap(), san, "{text}");
            }
        }
        for (text, cause) in [
            ("Ke3", "illegal move"),
            ("--", "illegal move"),
            ("a8", "promotion piece is missing"),
            ("", "no move"),
        ] {
            let error = read(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
