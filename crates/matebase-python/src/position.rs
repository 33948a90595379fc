//! Takes a position from Python: text in any form that the command reads, or a python-chess `Board`.

use matebase::{Color, Man, Position, Role, Square};
use matebase_coach::Game;
use matebase_coach::input::{InputError, check_variant, read_game};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyString};

use crate::answers::warn;
use crate::errors::{self, bad_input, exception, without_panic};

enum Given {
    Text(Game),
    Board,
}

/// The position alone, with no history.
pub fn read(given: &Bound<'_, PyAny>) -> PyResult<Position> {
    match recognise(given)? {
        Given::Text(game) => Ok(game.now().clone()),
        Given::Board => read_board(given),
    }
}

/// The position with its history: a text's `moves`, or a board's move stack.
pub fn read_with_history(given: &Bound<'_, PyAny>) -> PyResult<Game> {
    match recognise(given)? {
        Given::Text(game) => Ok(game),
        Given::Board => read_move_stack(given),
    }
}

fn recognise(given: &Bound<'_, PyAny>) -> PyResult<Given> {
    let py = given.py();
    if let Ok(text) = given.cast::<PyString>() {
        return read_text(py, &text.to_string_lossy()).map(Given::Text);
    }
    match given.getattr_opt(intern!(py, "uci_variant"))? {
        Some(variant) => {
            check_variant(variant.cast::<PyString>()?.to_str()?).map_err(bad_input)?;
            Ok(Given::Board)
        }
        None => Err(PyTypeError::new_err(format!(
            "a position is a str or a chess.Board, not {}",
            given.get_type().name()?
        ))),
    }
}

fn read_text(py: Python<'_>, text: &str) -> PyResult<Game> {
    match without_panic(|| read_game(text))? {
        Ok((game, notes)) => {
            notes.iter().try_for_each(|note| warn(py, note))?;
            Ok(game)
        }
        Err(InputError::Position(error)) => Err(exception(error)),
        Err(error) => Err(bad_input(error)),
    }
}

/// Takes back the moves since the last capture or pawn move, on a copy of the board.
fn read_move_stack(board: &Bound<'_, PyAny>) -> PyResult<Game> {
    let py = board.py();
    let now = read_board(board)?;
    let stack = board.getattr(intern!(py, "move_stack"))?.len()?;
    let plies = stack.min(now.clock() as usize);
    let mut positions = vec![now];
    if plies > 0 {
        let keywords = [("stack", plies)].into_py_dict(py)?;
        let copy = board.call_method("copy", (), Some(&keywords))?;
        for _ in 0..plies {
            copy.call_method0(intern!(py, "pop"))?;
            match read_board(&copy) {
                // A position that we refuse, as for a right to castle in Chess960, cannot stand again.
                Err(error) if error.is_instance_of::<errors::InputError>(py) => {}
                earlier => positions.push(earlier?),
            }
        }
    }
    let mut game = Game::new(positions.swap_remove(positions.len() - 1));
    game.extend(positions.into_iter().rev());
    Ok(game)
}

/// Reads the bitboards, as `fen()` takes many times as long as a probe.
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
