//! Takes a position from Python: text in any form that the command reads, or the fields of a python-chess `Board`.

use matebase::{Color, Error, Man, Position, Role, Square};
use matebase_coach::Game;
use matebase_coach::input::{self, InputError, read_game};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::{bad_input, exception, without_panic};

/// The order of a [`Board`]'s bitboards.
const ROLES: [Role; 6] = [
    Role::King,
    Role::Queen,
    Role::Rook,
    Role::Bishop,
    Role::Knight,
    Role::Pawn,
];

/// A board's fields, as `fen()` takes many times as long as a probe: the bitboard of each role, White's men, whether
/// White is to move, the rooks that may castle, the square of a legal capture en passant, the clock and the move number.
type Board = (
    (u64, u64, u64, u64, u64, u64),
    u64,
    bool,
    u64,
    Option<u8>,
    u32,
    u32,
);

/// A position with its history.
#[pyclass(name = "Game", module = "matebase._native", frozen)]
pub struct PyGame(pub Game);

#[pymethods]
impl PyGame {
    /// Reads a game from text, with a note for each thing that had to be mended.
    #[staticmethod]
    fn from_text(text: &Bound<'_, PyString>) -> PyResult<(PyGame, Vec<String>)> {
        match without_panic(|| read_game(&text.to_string_lossy()))? {
            Ok((game, notes)) => Ok((PyGame(game), notes)),
            Err(InputError::Position(error)) => Err(exception(error)),
            Err(error) => Err(bad_input(error)),
        }
    }

    /// A game from its boards. `earlier` is in the order of play.
    #[staticmethod]
    fn from_boards(earlier: Vec<Board>, now: Board) -> PyResult<PyGame> {
        let now = read_board(now).map_err(exception)?;
        // A position that we refuse, as for a right to castle in Chess960, cannot stand again.
        let earlier = earlier.into_iter().flat_map(read_board);
        let mut positions = earlier.chain([now.clone()]);
        let mut game = Game::new(positions.next().unwrap_or(now));
        game.extend(positions);
        Ok(PyGame(game))
    }

    fn at_clock_0(&self) -> PyResult<PyGame> {
        let position = self.0.now().clone().with_clock(0);
        Ok(PyGame(Game::new(position.map_err(exception)?)))
    }

    /// Whether python-chess's tablebases take the position, which needs two kings and no right to castle.
    fn is_plain(&self) -> bool {
        let position = self.0.now();
        let kings = position.men().filter(|man| man.role() == Role::King);
        kings.count() == 2 && !position.may_castle()
    }
}

/// Refuses the name of any game but chess.
#[pyfunction]
pub fn check_variant(name: &str) -> PyResult<()> {
    input::check_variant(name).map_err(bad_input)
}

/// The position alone, of a `Game` or a [`Board`].
pub fn read(given: &Bound<'_, PyAny>) -> PyResult<Position> {
    match given.cast_exact::<PyGame>() {
        Ok(game) => Ok(game.get().0.now().clone()),
        Err(_) => read_board(given.extract()?).map_err(exception),
    }
}

fn read_board(board: Board) -> Result<Position, Error> {
    let (by_role, white, is_whites_turn, castling, en_passant, clock, number) = board;
    let men_of = |(role, bitboard)| {
        squares(bitboard)
            .map(move |square| Man::new(color(white >> square.index() & 1 == 1), role, square))
    };
    let men = ROLES.into_iter().zip(<[u64; 6]>::from(by_role));
    let mut position = Position::from_men(men.flat_map(men_of), color(is_whites_turn))?;
    // Each of these steps checks the position anew, which takes as long as a probe.
    if clock > 0 {
        position = position.with_clock(clock)?;
    }
    if number > 1 {
        position = position.with_move_number(number)?;
    }
    if let Some(square) = en_passant.and_then(Square::new) {
        position = position.with_en_passant(square)?;
    }
    squares(castling).try_fold(position, Position::with_castling)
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
