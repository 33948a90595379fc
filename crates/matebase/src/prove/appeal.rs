//! Which of two equal moves a person would play.

use std::cmp::Reverse;

use crate::chess::{Color, Move, Piece, Role};

/// What the least piece is worth, in pawns.
const PIECE: i32 = 3;

/// How readily a person would play a move: greater is likelier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Appeal {
    /// What the move takes or promotes to, less the most that can be taken in reply, in pawns.
    gain: i32,
    is_no_under_promotion: bool,
    /// The rank that a pawn reaches.
    advance: u8,
    /// The squared distance between the kings afterwards.
    kings_apart: Reverse<u8>,
}

impl Appeal {
    pub fn gives_a_piece_away(self) -> bool {
        self.gain <= -PIECE
    }
}

pub(super) fn appeal(legal: &Move, mover: Color) -> Appeal {
    let pawns_worth = |role: Role| match role {
        Role::King => 0,
        Role::Queen => 9,
        Role::Rook => 5,
        Role::Bishop | Role::Knight => PIECE,
        Role::Pawn => 1,
    };
    let bare = legal.bare();
    let promoted = legal.promotion().map_or(0, |role| pawns_worth(role) - 1);
    let replies = legal.after().bare_moves();
    let at_risk = replies.filter_map(|reply| reply.capture()).map(pawns_worth);
    let gain = legal.capture().map_or(0, pawns_worth) + promoted - at_risk.max().unwrap_or(0);
    let rank = bare.to().rank();
    let advance = match (bare.role(), mover) {
        (Role::Pawn, Color::White) => rank,
        (Role::Pawn, Color::Black) => 7 - rank,
        _ => 0,
    };
    let king = |color| {
        legal
            .after()
            .squares_of(Piece::new(color, Role::King))
            .first()
    };
    let kings_apart = king(mover).zip(king(!mover)).map_or(0, |(own, other)| {
        own.rank().abs_diff(other.rank()).pow(2) + own.file().abs_diff(other.file()).pow(2)
    });
    Appeal {
        gain,
        is_no_under_promotion: !bare.is_under_promotion(),
        advance,
        kings_apart: Reverse(kings_apart),
    }
}
