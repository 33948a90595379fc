//! The GUI's board, and UCI's names for its moves.
//!
//! The board is shakmaty's, because a `Position` cannot castle as Chess960 does, and the other engine still plays such games.

use matebase::Position;
use matebase_coach::input::read_position;
use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{Bitboard, CastlingMode, EnPassantMode, Move, Position as _, PositionError, Setup};

#[derive(Clone)]
pub struct GuiBoard(VariantPosition);

impl GuiBoard {
    /// Reads the words of `position` that come before its moves.
    pub fn read(text: &str, mode: CastlingMode) -> anyhow::Result<GuiBoard> {
        if text == "startpos" {
            return GuiBoard::new(Setup::initial(), mode);
        }
        // Our own reader would drop or refuse the rights of Chess960.
        if mode.is_chess960()
            && let Ok(fen) = text.trim_start_matches("fen").trim().parse::<Fen>()
            && fen.as_setup().castling_rights.any()
            && let Ok(board) = GuiBoard::new(fen.into_setup(), mode)
        {
            return Ok(board);
        }
        GuiBoard::of(&read_position(text)?.0, mode)
    }

    fn of(position: &Position, mode: CastlingMode) -> anyhow::Result<GuiBoard> {
        GuiBoard::new(position.to_string().parse::<Fen>()?.into_setup(), mode)
    }

    fn new(setup: Setup, mode: CastlingMode) -> anyhow::Result<GuiBoard> {
        // Horde has the moves of a side with no king.
        let rules = match setup.board.kings().count() {
            1 => Variant::Horde,
            _ => Variant::Chess,
        };
        let position = VariantPosition::from_setup(rules, setup, mode)
            .or_else(PositionError::ignore_invalid_castling_rights)
            .or_else(PositionError::ignore_impossible_check)
            .or_else(PositionError::ignore_too_much_material)?;
        Ok(GuiBoard(position))
    }

    pub fn rules(&self) -> &VariantPosition {
        &self.0
    }

    pub fn mode(&self) -> CastlingMode {
        self.0.castles().mode()
    }

    pub fn fen(&self) -> String {
        Fen::from_position(&self.0, EnPassantMode::Legal).to_string()
    }

    /// The board as a `Position`. `None` while a side may castle as only Chess960 does.
    pub fn position(&self) -> Option<Position> {
        self.fen().parse().ok()
    }

    /// The position with its castling rights dropped, if it has any.
    pub fn without_castling(&self) -> Option<Position> {
        let mut setup = self.0.to_setup(EnPassantMode::Legal);
        let rights = std::mem::replace(&mut setup.castling_rights, Bitboard::EMPTY);
        let plain = GuiBoard::new(setup, self.mode()).ok()?;
        plain.position().filter(|_| rights.any())
    }

    /// The legal move of this name. Castling may be written as the king's move, or as taking the rook.
    pub fn find(&self, name: &str) -> Option<Move> {
        let uci: UciMove = name.to_ascii_lowercase().parse().ok()?;
        uci.to_move(&self.0).ok()
    }

    /// A move's name as the GUI writes it, here or later in the game.
    pub fn name(&self, legal: Move) -> String {
        legal.to_uci(self.mode()).to_string()
    }

    /// The name of a move of the tables as the GUI writes it, here or later in the game.
    pub fn name_of_table_move(&self, legal: &matebase::Move) -> String {
        if self.mode().is_chess960() && legal.san().starts_with("O-O") {
            legal.uci().replace('g', "h").replace('c', "a")
        } else {
            legal.uci()
        }
    }

    pub fn after(&self, legal: Move) -> GuiBoard {
        let mut after = self.clone();
        after.0.play_unchecked(legal);
        after
    }

    /// The board after a pass. `None` in check, and while a side may castle as only Chess960 does.
    pub fn after_null_move(&self) -> Option<GuiBoard> {
        GuiBoard::of(&self.position()?.after_null_move().ok()?, self.mode()).ok()
    }
}
