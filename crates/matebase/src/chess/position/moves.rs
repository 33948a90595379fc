//! A legal move, with its name and the position after it, or bare.

use shakmaty::CastlingMode;
use shakmaty::uci::UciMove;

use super::{Position, our_role};
use crate::chess::man::Role;
use crate::chess::square::Square;

/// A legal move of some position.
#[derive(Clone, Debug)]
pub struct Move {
    pub(super) legal: shakmaty::Move,
    pub(super) san: String,
    pub(super) after: Position,
}

impl Move {
    /// The move in standard algebraic notation, with `+` or `#`.
    pub fn san(&self) -> &str {
        &self.san
    }

    /// The move as in the UCI protocol: `e7e8q`, and `e1g1` for castling.
    pub fn uci(&self) -> String {
        self.legal.to_uci(CastlingMode::Standard).to_string()
    }

    /// Whether the move is a capture or a pawn move, which resets the clock.
    pub fn is_zeroing(&self) -> bool {
        self.legal.is_zeroing()
    }

    /// The kind of man that moves. Castling is the king's move.
    pub fn role(&self) -> Role {
        self.bare().role()
    }

    /// The square on which the moving man arrives.
    pub fn to(&self) -> Square {
        match self.legal.to_uci(CastlingMode::Standard) {
            UciMove::Normal { to, .. } => Square(to as u8),
            _ => self.bare().to(),
        }
    }

    /// The kind of man that the move takes.
    pub fn capture(&self) -> Option<Role> {
        self.bare().capture()
    }

    /// What a pawn becomes by the move.
    pub fn promotion(&self) -> Option<Role> {
        self.bare().promotion()
    }

    /// The position that the move leads to.
    pub fn after(&self) -> &Position {
        &self.after
    }

    pub(crate) fn bare(&self) -> BareMove {
        BareMove(self.legal)
    }
}

/// A legal move, without its name and the position after it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct BareMove(pub(super) shakmaty::Move);

impl BareMove {
    pub fn is_zeroing(self) -> bool {
        self.0.is_zeroing()
    }

    pub fn role(self) -> Role {
        our_role(self.0.role())
    }

    pub fn from(self) -> Square {
        Square(self.0.from().unwrap_or(self.0.to()) as u8)
    }

    pub fn to(self) -> Square {
        Square(self.0.to() as u8)
    }

    pub fn capture(self) -> Option<Role> {
        self.0.capture().map(our_role)
    }

    pub fn promotion(self) -> Option<Role> {
        self.0.promotion().map(our_role)
    }

    pub fn is_under_promotion(self) -> bool {
        self.promotion().is_some_and(|role| role != Role::Queen)
    }

    pub fn is_promotion(self) -> bool {
        self.0.is_promotion()
    }

    pub fn is_en_passant(self) -> bool {
        self.0.is_en_passant()
    }
}
