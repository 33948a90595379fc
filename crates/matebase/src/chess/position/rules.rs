//! The rules of chess, with one change: a side may have no king.
//!
//! shakmaty's Horde has the right moves for that. Its verdicts differ from ours, so none is used.

use shakmaty::variant::Horde;
use shakmaty::{
    Bitboard, Board, CastlingMode, Chess, EnPassantMode, FromSetup, Move, MoveList, Position,
};
use shakmaty::{PositionError, PositionErrorKinds, Setup};

#[derive(Clone, Debug)]
pub(super) enum Rules {
    Chess(Chess),
    Kingless(Horde),
}

macro_rules! either {
    ($rules:expr, $position:ident => $value:expr) => {
        match $rules {
            Rules::Chess($position) => $value,
            Rules::Kingless($position) => $value,
        }
    };
}

/// Accepts a setup also with checks and material that no game could reach, as composers set those up.
fn lenient<P: FromSetup>(setup: Setup) -> Result<P, PositionErrorKinds> {
    P::from_setup(setup, CastlingMode::Standard)
        .or_else(PositionError::ignore_impossible_check)
        .or_else(PositionError::ignore_too_much_material)
        .map_err(|error| error.kinds())
}

impl Rules {
    /// Checks that a setup is legal. The error is the cause, in words.
    pub fn new(setup: Setup) -> Result<Rules, String> {
        let board = &setup.board;
        if let Some(side) = shakmaty::Color::ALL
            .into_iter()
            .find(|&side| (board.kings() & board.by_color(side)).more_than_one())
        {
            return Err(format!("there is more than one {side} king"));
        }
        if let Some(square) = (board.pawns() & Bitboard::BACKRANKS).first() {
            return Err(format!(
                "the pawn on {square} stands on the first or last rank"
            ));
        }
        let (Some(first), Some(last)) = (board.kings().first(), board.kings().last()) else {
            return Err("neither side has a king".into());
        };
        if first.distance(last) == 1 {
            return Err("the kings touch".into());
        }
        let (turn, en_passant) = (setup.turn, setup.ep_square);
        let rules = if first == last {
            lenient(setup).map(Rules::Kingless)
        } else {
            lenient(setup).map(Rules::Chess)
        };
        rules.map_err(|faults| {
            if faults.contains(PositionErrorKinds::OPPOSITE_CHECK) {
                format!("the {} king is in check, but it is {turn}'s move", !turn)
            } else if let Some(square) =
                en_passant.filter(|_| faults.contains(PositionErrorKinds::INVALID_EP_SQUARE))
            {
                format!(
                    "no {} pawn has just passed the en passant square {square}",
                    !turn
                )
            } else {
                let needs = "the king on the e-file and the rook in its corner";
                format!("a castling right needs {needs} (Chess960 castling is not solved)")
            }
        })
    }

    #[inline]
    pub fn board(&self) -> &Board {
        either!(self, position => position.board())
    }

    #[inline]
    pub fn turn(&self) -> shakmaty::Color {
        either!(self, position => position.turn())
    }

    #[inline]
    pub fn clock(&self) -> u32 {
        either!(self, position => position.halfmoves())
    }

    #[inline]
    pub fn castlers(&self) -> Bitboard {
        either!(self, position => position.castles().castling_rights())
    }

    /// The square of an en passant capture, if one is legal.
    #[inline]
    pub fn en_passant(&self) -> Option<shakmaty::Square> {
        either!(self, position => position.legal_ep_square())
    }

    #[inline]
    pub fn is_check(&self) -> bool {
        either!(self, position => position.is_check())
    }

    #[inline]
    pub fn moves(&self) -> MoveList {
        either!(self, position => position.legal_moves())
    }

    #[inline]
    pub fn play(&mut self, legal: Move) {
        either!(self, position => position.play_unchecked(legal));
    }

    /// The setup, with an en passant square only if the capture is legal.
    pub fn setup(&self) -> Setup {
        either!(self, position => position.to_setup(EnPassantMode::Legal))
    }
}
