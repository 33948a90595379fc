//! The board that games are replayed on.
//!
//! The board is shakmaty's, which is quicker than a `Position` that names every move, and castles in Chess960.

use matebase::{Color, Man, Position, Role, Square};
use shakmaty::fen::Fen;
use shakmaty::san::San;
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{CastlingMode, EnPassantMode, Position as _, PositionError, Setup};

use super::notation::read_move;
use super::words::is_null_move;
use super::{Letters, MoveError, PgnError, WrittenGame};
use crate::input::{read_fields, read_variant, shown};
use crate::sizes::{MEN_OF_AN_ENDING, PIECES_OF_AN_ENDING};

/// How PGN writes a null move.
const NULL_MOVE: &str = "--";

#[derive(Clone)]
pub(super) struct Board(VariantPosition);

impl Board {
    /// Where a game starts, and a note for each thing that had to be assumed or dropped.
    pub fn start(game: &WrittenGame) -> Result<(Board, Vec<String>), PgnError> {
        let variant = game.vital_tag("Variant")?.or(game.vital_tag("Rules")?);
        let mode = variant.map_or(Ok(CastlingMode::Standard), read_variant)?;
        game.check_one_fen()?;
        match game.vital_tag("FEN")? {
            Some(text) => {
                Board::read(&shown(text), mode).map_err(|error| PgnError::FenTag(error.to_string()))
            }
            None => Ok((Board(VariantPosition::new(Variant::Chess)), Vec::new())),
        }
    }

    pub fn of(position: &Position) -> Option<Board> {
        let setup = position.to_string().parse::<Fen>().ok()?.into_setup();
        Board::new(setup, CastlingMode::Standard).ok()
    }

    fn read(
        text: &str,
        mode: CastlingMode,
    ) -> Result<(Board, Vec<String>), Box<dyn std::error::Error>> {
        let fields = read_fields(text, mode)?;
        if !fields.moves.is_empty() {
            return Err("it holds moves".into());
        }
        if mode == CastlingMode::Standard {
            // A `Position`'s errors name their causes, and shakmaty's do not.
            fields.fen().parse::<Position>()?;
        }
        let setup = fields.fen().parse::<Fen>()?.into_setup();
        Ok((Board::new(setup, mode)?, fields.notes))
    }

    fn new(setup: Setup, mode: CastlingMode) -> Result<Board, String> {
        // Horde has the moves of a side with no king.
        let is_kingless = setup.board.kings().count() == 1;
        let rules = if is_kingless {
            Variant::Horde
        } else {
            Variant::Chess
        };
        VariantPosition::from_setup(rules, setup, mode)
            .or_else(PositionError::ignore_impossible_check)
            .or_else(PositionError::ignore_too_much_material)
            .map(Board)
            .map_err(|error| error.to_string())
    }

    /// Plays a move as people type it, and returns it in standard notation.
    pub fn play(&mut self, text: &str, letters: &Letters) -> Result<String, MoveError> {
        if is_null_move(text) {
            *self = self.after_null_move().ok_or(MoveError::NullInCheck)?;
            return Ok(NULL_MOVE.into());
        }
        let legal = self.0.legal_moves();
        let played = read_move(&shown(text), &legal, letters)?;
        self.0.play_unchecked(played);
        let suffix = match self.0.is_check() {
            true if self.0.legal_moves().is_empty() => "#",
            true => "+",
            false => "",
        };
        Ok(format!("{}{suffix}", San::disambiguate(played, &legal)))
    }

    /// The board after a null move, or `None` in check. The move counts as a ply for the clock, as any quiet move does.
    pub fn after_null_move(&self) -> Option<Board> {
        let mut setup = self.setup();
        setup.halfmoves = setup.halfmoves.saturating_add(1);
        setup.fullmoves = setup.fullmoves.saturating_add(setup.turn.fold_wb(0, 1));
        setup.swap_turn();
        Board::new(setup, self.0.castles().mode()).ok()
    }

    pub fn men(&self) -> usize {
        self.0.board().occupied().count()
    }

    pub fn is_ending(&self) -> bool {
        let board = self.0.board();
        let pieces = board.occupied() ^ board.pawns() ^ board.kings();
        pieces.count() <= PIECES_OF_AN_ENDING || self.men() <= MEN_OF_AN_ENDING
    }

    pub fn turn(&self) -> Color {
        self.0.turn().fold_wb(Color::White, Color::Black)
    }

    /// The number of the next move.
    pub fn fullmoves(&self) -> u32 {
        self.0.fullmoves().get()
    }

    /// The number of the next move, with its dots.
    pub fn move_number(&self) -> String {
        self.dotted(self.fullmoves())
    }

    /// A move number, with the dots of the side to move.
    pub fn dotted(&self, number: u32) -> String {
        format!("{number}{}", self.0.turn().fold_wb(".", "..."))
    }

    pub fn fen(&self) -> String {
        Fen::from_position(&self.0, EnPassantMode::Legal).to_string()
    }

    /// The board as a `Position`. That fails while a side may castle as only Chess960 does.
    pub fn position(&self) -> Result<Position, PgnError> {
        to_position(&self.setup()).map_err(|cause| PgnError::Unsolvable {
            fen: self.fen(),
            cause,
        })
    }

    fn setup(&self) -> Setup {
        self.0.to_setup(EnPassantMode::Legal)
    }
}

fn to_position(setup: &Setup) -> Result<Position, matebase::Error> {
    let color = |color: shakmaty::Color| color.fold_wb(Color::White, Color::Black);
    let square = |square: shakmaty::Square| Square::new(square.into());
    let men = setup.board.iter().filter_map(|(place, piece)| {
        let role = Role::from_letter(piece.role.upper_char())?;
        Some(Man::new(color(piece.color), role, square(place)?))
    });
    let mut position = Position::from_men(men, color(setup.turn))?
        .with_clock(setup.halfmoves)?
        .with_move_number(setup.fullmoves.get())?;
    if let Some(passed) = setup.ep_square.and_then(square) {
        position = position.with_en_passant(passed)?;
    }
    let mut rooks = setup.castling_rights.into_iter().filter_map(square);
    rooks.try_fold(position, Position::with_castling)
}
