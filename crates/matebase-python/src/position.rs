//! Takes a position from Python: text in any form that the command reads, or a python-chess `Board`.

use matebase::{Color, Man, Position, Role, Square};
use matebase_coach::input::{InputError, check_variant, read_position};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::answers::warn;
use crate::errors::{bad_input, exception, without_panic};

pub fn read(given: &Bound<'_, PyAny>) -> PyResult<Position> {
    let py = given.py();
    if let Ok(text) = given.cast::<PyString>() {
        return read_text(py, &text.to_string_lossy());
    }
    match given.getattr_opt(intern!(py, "uci_variant"))? {
        Some(variant) => {
            check_variant(variant.cast::<PyString>()?.to_str()?).map_err(bad_input)?;
            read_board(given)
        }
        None => Err(PyTypeError::new_err(format!(
            "a position is a str or a chess.Board, not {}",
            given.get_type().name()?
        ))),
    }
}

fn read_text(py: Python<'_>, text: &str) -> PyResult<Position> {
    match without_panic(|| read_position(text))? {
        Ok((position, notes)) => {
            notes.iter().try_for_each(|note| warn(py, note))?;
            Ok(position)
        }
        Err(InputError::Position(error)) => Err(exception(error)),
        Err(error) => Err(bad_input(error)),
    }
}

/// From its bitboards, as `fen()` takes many times as long as a probe.
fn read_board(board: &Bound<'_, PyAny>) -> PyResult<Position> {
    let py = board.py();
    let [_, white]: [u64; 2] = board.getattr(intern!(py, "occupied_co"))?.extract()?;
    let mut men = Vec::new();
    for (role, name) in [
        (Role::King, intern!(py, "kings")),
        (Role::Queen, intern!(py, "queens")),
        (Role::Rook, intern!(py, "rooks")),
        (Role::Bishop, intern!(py, "bishops")),
        (Role::Knight, intern!(py, "knights")),
        (Role::Pawn, intern!(py, "pawns")),
    ] {
        for square in squares(board.getattr(name)?.extract()?) {
            men.push(Man::new(
                color(white >> square.index() & 1 == 1),
                role,
                square,
            ));
        }
    }
    let turn = color(board.getattr(intern!(py, "turn"))?.is_truthy()?);
    let clock = board.getattr(intern!(py, "halfmove_clock"))?.extract()?;
    let number: u32 = board.getattr(intern!(py, "fullmove_number"))?.extract()?;
    let mut position = Position::from_men(men, turn)
        .and_then(|position| position.with_clock(clock)?.with_move_number(number.max(1)))
        .map_err(exception)?;
    if board.getattr(intern!(py, "castling_rights"))?.is_truthy()? {
        for rook in squares(board.call_method0("clean_castling_rights")?.extract()?) {
            position = position.with_castling(rook).map_err(exception)?;
        }
    }
    let passed: Option<u8> = board.getattr(intern!(py, "ep_square"))?.extract()?;
    if let Some(square) = passed.and_then(Square::new)
        && board.call_method0("has_legal_en_passant")?.is_truthy()?
    {
        position = position.with_en_passant(square).map_err(exception)?;
    }
    Ok(position)
}

fn color(is_white: bool) -> Color {
    if is_white { Color::White } else { Color::Black }
}

fn squares(mut bitboard: u64) -> impl Iterator<Item = Square> {
    std::iter::from_fn(move || {
        let square = Square::new(bitboard.trailing_zeros() as u8)?;
        bitboard &= bitboard - 1;
        Some(square)
    })
}
