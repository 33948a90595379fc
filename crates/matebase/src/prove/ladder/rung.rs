//! One choice of restrictions, and those that are a step wider.

use crate::chess::{Bitboard, Color, FIFTY_MOVES, Man, Piece, Position, Role, Square};
use crate::prove::claim::{Aim, Claim};
use crate::prove::subgame::{Horizon, Leash, MAX_PIECES, Promotions, Rules, Subgame, pawns_of};

/// The fewest pawns with which a winner tries a tight rung. With fewer, he saves little by keeping them.
const FEWEST_PAWNS_TO_KEEP: usize = 4;
/// The most pawns with which a holder's king gets a zone. With more, he saves most by keeping them, and a zone would
/// save only a quarter of the rest, and often fail.
const MOST_PAWNS_WITH_ZONE: usize = 2;

/// The parts of the [`Rules`] that are widened, each on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rung {
    /// The prover's pawns that may step, and how many of them at a time.
    pub(super) named: Bitboard,
    pub(super) movers: u8,
    pub(super) promotions: Promotions,
    pub(super) followed: u8,
    pub(super) horizon: Horizon,
    /// The prover may not fall behind in pawns, and if he only holds and has few, his king keeps to a zone.
    pub(super) is_tight: bool,
}

impl Rung {
    pub(super) const NARROWEST: Rung = Rung {
        named: Bitboard::EMPTY,
        movers: 0,
        promotions: Promotions::Never,
        followed: 0,
        horizon: Horizon::Quick,
        is_tight: false,
    };

    pub(super) fn is_guess(self) -> bool {
        self.promotions == Promotions::Guessed
    }

    /// Whether `other` lets the prover do more than this rung does, other than to choose other pawns or to follow more.
    pub(super) fn is_exceeded_by(self, other: Rung) -> bool {
        other.movers > self.movers
            || self.is_tight && !other.is_tight
            || !self.is_guess() && other.promotions > self.promotions
    }

    /// Whether `other` allows all that this rung does, the prover's promotions and the horizon apart.
    pub(super) fn is_within(self, other: Rung) -> bool {
        (self.named - other.named).is_empty()
            && self.movers <= other.movers
            && self.followed <= other.followed
            && self.is_tight >= other.is_tight
    }
}

/// What a ladder's rungs start from.
pub(super) struct Base {
    pub claim: Claim,
    /// A position of the slice that the claim is about.
    pub position: Position,
    /// The prover's pieces that keep to their squares until a piece is taken.
    pub posted: Bitboard,
}

impl Base {
    /// The subgame in which a position starts: the base's own, or one after it.
    pub fn subgame(&self, position: &Position, rung: Rung) -> Subgame {
        let prover = self.claim.prover;
        let queens = self.position.squares_of(Piece::new(prover, Role::Queen));
        let pawns = pawns_of(&self.position);
        let unmoved = pawns[prover] & pawns_of(position)[prover];
        let rules = Rules {
            claim: self.claim,
            home: unmoved & rung.named,
            frozen: unmoved - rung.named,
            movers: rung.movers,
            rests_with_queen: queens.is_empty() && rung.promotions != Promotions::Any,
            promotions: rung.promotions,
            most_pieces: self.most_pieces(rung),
            followed: rung.followed,
            horizon: rung.horizon,
            pawn_lead: rung
                .is_tight
                .then(|| pawns[prover].len() as i8 - pawns[!prover].len() as i8),
            ranks: if rung.is_tight && self.has_zone() {
                self.zone()
            } else {
                !0
            },
        };
        Subgame::new(position, rules, self.posted)
    }

    /// Whether a tight rung saves enough to be worth a try.
    pub fn may_be_tight(&self) -> bool {
        self.holds_among_pieces() || self.pieces() > 0 && self.own_pawns() >= FEWEST_PAWNS_TO_KEEP
    }

    pub fn pieces(&self) -> u8 {
        self.position.pieces().len() as u8
    }

    /// The rungs that are one step wider than a solved one, in each way that can matter. `pawns` are the prover's, the
    /// most useful first, and `cut_at` is the least ply at which one of its subgames was stopped.
    pub fn wider(&self, rung: Rung, pawns: &[Square], cut_at: Option<u32>) -> Vec<Rung> {
        let all_pawns = pawns_of(&self.position);
        let (own, opposing) = (all_pawns[self.claim.prover], all_pawns[!self.claim.prover]);
        let mut wider = Vec::new();
        if usize::from(rung.movers) < own.len() {
            let movers = rung.movers + 1;
            let promotions = if movers == 1 {
                self.first_promotions()
            } else {
                rung.promotions
            };
            let most_useful = pawns.iter().take(movers.into()).copied().collect();
            let named = if rung.named == own { own } else { most_useful };
            wider.push(Rung {
                named,
                movers,
                promotions,
                ..rung
            });
        }
        if rung.movers > 0 {
            wider.push(Rung { named: own, ..rung });
            wider.extend(
                self.wider_promotions(rung)
                    .map(|promotions| Rung { promotions, ..rung }),
            );
            // A guess tells whether a wider promotion can help.
            wider.push(Rung {
                promotions: Promotions::Guessed,
                horizon: Horizon::Quick,
                ..rung
            });
        }
        // Following more also lets the prover have more pieces.
        let matters = opposing.any() || rung.promotions == Promotions::Any;
        let all_promoted = self.pieces() + (own | opposing).len() as u8;
        if matters && rung.followed < all_promoted.min(MAX_PIECES as u8) {
            wider.push(Rung {
                followed: (rung.followed + 1).max(self.pieces()),
                ..rung
            });
        }
        if let Some(ply) = cut_at.filter(|_| !rung.is_guess()) {
            let horizon = if ply < FIFTY_MOVES {
                Horizon::Timely
            } else {
                Horizon::Endless
            };
            wider.push(Rung { horizon, ..rung });
        }
        wider
    }

    fn own_pawns(&self) -> usize {
        pawns_of(&self.position)[self.claim.prover].len()
    }

    fn holds_among_pieces(&self) -> bool {
        self.claim.aim == Aim::Hold && self.pieces() >= 2
    }

    /// Whether a tight rung keeps the king to a zone. A winner gets none, as his time goes to what follows a promotion.
    fn has_zone(&self) -> bool {
        self.holds_among_pieces() && self.own_pawns() <= MOST_PAWNS_WITH_ZONE
    }

    /// The king's own half of the board, and the ranks up to the one in front of him.
    fn zone(&self) -> u8 {
        let king = self
            .position
            .squares_of(Piece::new(self.claim.prover, Role::King));
        let fourth_rank = (0..3).fold(Bitboard::home_rank(self.claim.prover), |rank, _| {
            rank.forward(self.claim.prover)
        });
        let front = king | king.forward(self.claim.prover) | fourth_rank;
        let squares = front | front.ahead(!self.claim.prover);
        squares
            .into_iter()
            .fold(0, |ranks, square| ranks | 1 << square.rank())
    }

    fn most_pieces(&self, rung: Rung) -> u8 {
        (self.pieces() + 1).max(rung.followed).min(MAX_PIECES as u8)
    }

    /// The promotions that are tried first. Beside a piece, a queen who keeps to her square costs little more than a
    /// guess, or than no queen.
    pub fn first_promotions(&self) -> Promotions {
        match self.claim.aim {
            _ if self.pieces() == 0 || self.needs_a_moving_queen() => Promotions::Guessed,
            Aim::Hold if self.pieces() == 1 => Promotions::Never,
            Aim::Hold | Aim::Win => Promotions::Leashed(Leash::Square),
        }
    }

    /// A winner with at most a minor piece can seldom mate, or win a piece, while his queen stands still.
    fn needs_a_moving_queen(&self) -> bool {
        let Base {
            claim, position, ..
        } = self;
        let own = position.pieces() & position.squares_of_side(claim.prover);
        let is_minor = |man: Man| matches!(man.role(), Role::Bishop | Role::Knight);
        claim.aim == Aim::Win
            && own != position.pieces()
            && own.len() <= 1
            && position.men_on(own).all(is_minor)
    }

    fn wider_promotions(&self, rung: Rung) -> Option<Promotions> {
        Some(match rung.promotions {
            Promotions::Guessed if self.claim.aim == Aim::Hold => Promotions::Never,
            Promotions::Guessed if self.needs_a_moving_queen() => Promotions::Leashed(Leash::File),
            Promotions::Guessed | Promotions::Never if self.most_pieces(rung) > 1 => {
                Promotions::Leashed(Leash::Square)
            }
            Promotions::Leashed(Leash::Square) => Promotions::Leashed(Leash::File),
            Promotions::Guessed | Promotions::Never | Promotions::Leashed(Leash::File) => {
                Promotions::Queen
            }
            Promotions::Queen => Promotions::Any,
            Promotions::Any => return None,
        })
    }
}

/// The pieces to post: among three or more, all of the prover's but his strongest. While they stand still, a slice has
/// few rows.
pub(crate) fn posts(position: &Position, prover: Color) -> Bitboard {
    let own = position.pieces() & position.squares_of_side(prover);
    let strongest = position.men_on(own).min_by_key(|man| man.role());
    strongest
        .filter(|_| position.pieces().len() > 2)
        .map_or(Bitboard::EMPTY, |man| own.without(man.square))
}
