//! How the prover is restricted in a subgame.

use crate::chess::{Bitboard, FIFTY_MOVES, Square};
use crate::prove::claim::Claim;

/// The squares that a new queen keeps to until a piece is taken. A slice costs in proportion to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Leash {
    Square,
    File,
}

impl Leash {
    pub fn squares(self, promotion: Square) -> Bitboard {
        match self {
            Leash::Square => promotion.into(),
            Leash::File => Bitboard(Bitboard::A_FILE.0 << promotion.file()),
        }
    }
}

/// What the prover's pawns may become. From `Never` on, each allows more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Promotions {
    /// A queen that is not taken at once is held to achieve his aim. That proves nothing, but tells what to try.
    Guessed,
    Never,
    /// A queen, on this leash if she brings the pieces to the most that are allowed.
    Leashed(Leash),
    Queen,
    Any,
}

/// How long a slice is searched for the prover's wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Horizon {
    /// As `Timely`, but a large slice stops much sooner.
    Quick,
    /// As many plies as the fifty-move rule allows.
    Timely,
    /// Any number of plies, so the win may be one that the rule spoils.
    Endless,
}

impl Horizon {
    /// The most rows of a slice that is not large. One with more has three pieces that move.
    const LARGE: usize = 5 * 64 * 64;
    const QUICK_PLIES: u32 = 16;

    /// The depth of a win that takes so many plies within its subgame. It is 100 more unless the subgames after it
    /// keep to the fifty-move rule, and so it is never less than the DTZ.
    pub fn depth(self, plies: u32) -> u32 {
        match self {
            Horizon::Quick | Horizon::Timely => plies,
            Horizon::Endless => FIFTY_MOVES + plies,
        }
    }

    /// The last ply that is searched, in a slice of so many rows.
    pub fn last_ply(self, rows: usize) -> u32 {
        match self {
            Horizon::Quick if rows > Horizon::LARGE => Horizon::QUICK_PLIES,
            Horizon::Quick | Horizon::Timely => FIFTY_MOVES,
            Horizon::Endless => u32::MAX,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rules {
    pub claim: Claim,
    /// The prover's pawns that have not moved yet.
    pub home: Bitboard,
    /// The prover's pawns that may only capture. They are not in `home`.
    pub frozen: Bitboard,
    /// A step may leave at most so many of the prover's pawns away from home.
    pub movers: u8,
    /// The prover's pawns only take pieces while he alone has a queen.
    pub rests_with_queen: bool,
    pub promotions: Promotions,
    /// The most pieces, of both sides, that the prover's promotion may leave on the board.
    pub most_pieces: u8,
    /// The most pieces that the opponent's promotion may leave on the board. Beyond that, it is conceded unless the
    /// new piece is taken at once.
    pub followed: u8,
    pub horizon: Horizon,
    /// The prover's least lead in pawns. Until a piece is taken, he must take something at once if he falls below it.
    pub pawn_lead: Option<i8>,
    /// Until a piece is taken, the prover's king keeps to these ranks, a bit for each.
    pub ranks: u8,
}
