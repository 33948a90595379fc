//! Reads FEN. shakmaty parses; this adds the causes that its errors leave out.

use shakmaty::Setup;
use shakmaty::fen::{Fen, ParseFenError};

use crate::chess::man::Role;

/// Reads a FEN. The error is the cause, in words.
pub(super) fn parse(text: &str) -> Result<Setup, String> {
    let fields: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || c == '_')
        .filter(|field| !field.is_empty())
        .take(7)
        .collect();
    check_board(fields.first().ok_or("it is empty")?)?;
    let field = |i: usize| -> String {
        fields
            .get(i)
            .map_or("", |field| field)
            .chars()
            .take(20)
            .collect()
    };
    if fields.len() > 6 {
        return Err(format!("{:?} follows its six fields", field(6)));
    }
    let clock = || format!("the clock must be a number of plies, not {:?}", field(4));
    let number = || format!("the move number must be a number, not {:?}", field(5));
    let setup = Fen::from_ascii(fields.join(" ").as_bytes())
        .map(Fen::into_setup)
        .map_err(|error| match error {
            ParseFenError::InvalidTurn => {
                format!("the side to move must be w or b, not {:?}", field(1))
            }
            ParseFenError::InvalidCastling => {
                format!("{:?} is not a set of castling rights", field(2))
            }
            ParseFenError::InvalidEpSquare => format!("{:?} is not an en passant square", field(3)),
            ParseFenError::InvalidHalfmoveClock => clock(),
            ParseFenError::InvalidFullmoves => number(),
            other => other.to_string(),
        })?;
    if setup.remaining_checks.is_some() {
        return Err("it counts checks, and three-check chess is not solved".into());
    }
    Ok(setup)
}

fn check_board(board: &str) -> Result<(), String> {
    let known = |c: char| matches!(c, '/' | '1'..='8') || Role::from_letter(c).is_some();
    if let Some(letter) = board.chars().find(|&c| !known(c)) {
        return Err(format!("{letter:?} is not a piece letter"));
    }
    let ranks = board.split('/').count();
    if ranks != 8 {
        return Err(format!("the board needs 8 ranks, and has {ranks}"));
    }
    for (rank, text) in (1..=8).rev().zip(board.split('/')) {
        let squares: u64 = text
            .chars()
            .map(|c| u64::from(c.to_digit(10).unwrap_or(1)))
            .sum();
        if squares != 8 {
            return Err(format!("rank {rank} needs 8 squares, and has {squares}"));
        }
    }
    Ok(())
}
