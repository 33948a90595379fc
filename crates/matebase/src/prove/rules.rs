//! What is to be proved, and how the prover is restricted.

use crate::chess::geometry::reach;
use crate::chess::{Bitboard, Bounds, Color, FIFTY_MOVES, Outcome, Role, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Aim {
    /// To force mate.
    Win,
    /// Never to be mated.
    Hold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Claim {
    pub prover: Color,
    pub aim: Aim,
}

impl Claim {
    pub fn all() -> impl Iterator<Item = Claim> {
        let of_both = |aim| Color::BOTH.map(|prover| Claim { prover, aim });
        [Aim::Hold, Aim::Win].into_iter().flat_map(of_both)
    }

    /// The claim that a prover gets at least this. A loss needs none.
    pub fn strongest(prover: Color, at_least: Outcome) -> Option<Claim> {
        let mut claims = Claim::all();
        claims.find(|claim| claim.prover == prover && claim.least_for_prover() == at_least)
    }

    pub fn least_for_prover(self) -> Outcome {
        match self.aim {
            Aim::Win => Outcome::Win,
            Aim::Hold => Outcome::Draw,
        }
    }

    /// What the claim says, as `side` sees it.
    pub fn bounds(self, side: Color, clock: u32) -> Bounds {
        let own = Bounds::between(self.least_for_prover(), Outcome::Win, clock);
        if self.prover == side { own } else { !own }
    }

    /// `bounds` are as `side` sees them.
    pub fn follows_from(self, bounds: Bounds, side: Color) -> bool {
        let own = if self.prover == side { bounds } else { !bounds };
        own.at_least() >= self.least_for_prover()
    }

    pub fn is_open_in(self, bounds: Bounds, side: Color) -> bool {
        !self.follows_from(bounds, side) && !self.denial().follows_from(bounds, side)
    }

    /// The side that tries to mate. The other is the defender.
    pub fn attacker(self) -> Color {
        self.prover.flipped_if(self.aim == Aim::Hold)
    }

    /// The claim that is true just if this one is false.
    pub fn denial(self) -> Claim {
        Claim {
            prover: !self.prover,
            aim: match self.aim {
                Aim::Win => Aim::Hold,
                Aim::Hold => Aim::Win,
            },
        }
    }
}

/// The squares that a new queen keeps to until a piece is taken. A slice costs in proportion to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Leash {
    Square,
    File,
    /// The squares that are one move away.
    Lines,
}

impl Leash {
    pub fn squares(self, promotion: Square) -> Bitboard {
        match self {
            Leash::Square => promotion.into(),
            Leash::File => Bitboard(Bitboard::A_FILE.0 << (promotion.index() % 8)),
            Leash::Lines => reach(Role::Queen, promotion).with(promotion),
        }
    }
}

/// What the prover's pawns may become. From `Never` on, each allows more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Promotions {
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
pub(super) enum Horizon {
    /// As `Timely`, but a large slice stops much sooner.
    Quick,
    /// For as long as the fifty-move rule allows.
    Timely,
    /// To the end, so the win may be one that the rule spoils.
    Endless,
}

impl Horizon {
    /// A slice with more rows has three pieces that move.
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
pub(super) struct Rules {
    pub claim: Claim,
    /// The prover's pawns that have not moved yet.
    pub home: Bitboard,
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
}
