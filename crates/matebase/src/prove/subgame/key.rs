//! A slice under the rules of one proof.

use std::hash::{Hash, Hasher};

use super::rules::{Horizon, Leash, Promotions, Rules};
use crate::chess::{Bitboard, ByColor, Color, Man, Material, Piece, Position, Role, Square};
use crate::prove::claim::Aim;

/// The most pieces that a subgame has a slot for. No exit makes more.
pub(crate) const MAX_PIECES: usize = 4;

const DARK_SQUARES: Bitboard = Bitboard(0xaa55_aa55_aa55_aa55);

/// Where a piece can stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Range {
    Leashed(Leash, Square),
    Dark,
    Light,
    Anywhere,
}

impl Range {
    pub fn of(man: Man) -> Range {
        match man.role() {
            Role::Bishop if DARK_SQUARES.contains(man.square) => Range::Dark,
            Role::Bishop => Range::Light,
            _ => Range::Anywhere,
        }
    }

    pub fn squares(self) -> Bitboard {
        match self {
            Range::Leashed(leash, promotion) => leash.squares(promotion),
            Range::Dark => DARK_SQUARES,
            Range::Light => !DARK_SQUARES,
            Range::Anywhere => Bitboard::ALL,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Subgame {
    pub pawns: ByColor<Bitboard>,
    /// The pieces in ascending order, with the empty slots last.
    slots: [Option<(Piece, Range)>; MAX_PIECES],
    pub rules: Rules,
}

/// The hash leaves out what seldom differs, as a plan hashes millions.
impl Hash for Subgame {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let rules = &self.rules;
        let leashes = self
            .pieces()
            .fold(0, |set, (_, range)| range.squares().0 ^ set << 1);
        let limits = [
            rules.movers,
            rules.followed,
            rules.claim.prover as u8,
            rules.claim.aim as u8,
            rules.horizon as u8,
            rules.ranks,
            rules.pawn_lead.unwrap_or(i8::MIN) as u8,
        ];
        let limits = limits
            .into_iter()
            .fold(0, |all, limit| all << 8 | u64::from(limit));
        (
            self.men(),
            rules.home.0 ^ rules.frozen.0 << 8 ^ limits,
            leashes,
            rules.promotions,
        )
            .hash(state);
    }
}

/// What the subgames that could hold a position have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Men {
    pawns: (Bitboard, Bitboard),
    /// How many pieces there are of each kind, in four bits for each.
    pieces: u64,
}

impl Men {
    /// `None` if no subgame can hold the position: it has too many pieces, or a castling right.
    #[inline]
    pub fn of(position: &Position) -> Option<Men> {
        let is_held = position.pieces().len() <= MAX_PIECES && !position.may_castle();
        is_held.then(|| Men::new(pawns_of(position), pieces_of(position).map(|man| man.piece)))
    }

    fn new(pawns: ByColor<Bitboard>, pieces: impl Iterator<Item = Piece>) -> Men {
        Men {
            pawns: (pawns[Color::White], pawns[Color::Black]),
            pieces: pieces
                .map(|piece| 1 << (4 * (2 * piece.role as u64 + piece.color as u64)))
                .sum(),
        }
    }
}

/// The men other than kings and pawns.
pub(crate) fn pieces_of(position: &Position) -> impl Iterator<Item = Man> {
    position.men_on(position.pieces())
}

pub(crate) fn pawns_of(position: &Position) -> ByColor<Bitboard> {
    ByColor::from_fn(|color| position.squares_of(Piece::new(color, Role::Pawn)))
}

impl Subgame {
    /// The subgame of a position with at most [`MAX_PIECES`]. The prover's pieces on the squares `posted` stay there.
    pub fn new(position: &Position, rules: Rules, posted: Bitboard) -> Subgame {
        let pawns_alone = Subgame::of_pawns(pawns_of(position), rules);
        pieces_of(position)
            .fold(pawns_alone, |subgame, man| {
                let is_posted = posted.contains(man.square) && man.color() == rules.claim.prover;
                let range = if is_posted {
                    Range::Leashed(Leash::Square, man.square)
                } else {
                    Range::of(man)
                };
                subgame.with_piece(man.piece, range)
            })
            .simplified()
    }

    pub fn of_pawns(pawns: ByColor<Bitboard>, rules: Rules) -> Subgame {
        Subgame {
            pawns,
            slots: [None; MAX_PIECES],
            rules,
        }
    }

    pub fn material(&self) -> Material {
        let of_side = |color| {
            let pawns = self.pawns[color]
                .into_iter()
                .map(move |_| Piece::new(color, Role::Pawn));
            pawns.chain([Piece::new(color, Role::King)])
        };
        Material::of(
            Color::BOTH
                .into_iter()
                .flat_map(of_side)
                .chain(self.pieces().map(|(piece, _)| piece)),
        )
        .0
    }

    pub fn men(&self) -> Men {
        Men::new(self.pawns, self.pieces().map(|(piece, _)| piece))
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Piece, Range)> {
        self.slots.into_iter().map_while(|slot| slot)
    }

    pub fn all_pawns(&self) -> Bitboard {
        self.pawns[Color::White] | self.pawns[Color::Black]
    }

    /// The squares that are never free: those of the pawns, and of the pieces that may not move.
    pub fn obstacles(&self) -> Bitboard {
        let posted = self
            .pieces()
            .map(|(_, range)| range.squares())
            .filter(|squares| squares.len() == 1);
        posted.fold(self.all_pawns(), |obstacles, square| obstacles | square)
    }

    /// The squares on which the prover's king proves nothing.
    pub fn barred_to_king(&self) -> Bitboard {
        let ranks = (0..8).filter(|rank| self.rules.ranks >> rank & 1 == 0);
        Bitboard(ranks.map(|rank| 0xff << (8 * rank)).sum())
    }

    /// Whether the prover has just lost a pawn too many, and so must take something at once.
    pub fn must_capture(&self) -> bool {
        let prover = self.rules.claim.prover;
        let lead = self.pawns[prover].len() as i8 - self.pawns[!prover].len() as i8;
        self.rules.pawn_lead.is_some_and(|least| lead < least)
    }

    pub fn has_leash(&self) -> bool {
        self.pieces()
            .any(|(_, range)| matches!(range, Range::Leashed(..)))
    }

    fn has_piece(&self, color: Color) -> bool {
        self.pieces().any(|(piece, _)| piece.color == color)
    }

    pub fn has_queen(&self, color: Color) -> bool {
        self.pieces()
            .any(|(piece, _)| piece == Piece::new(color, Role::Queen))
    }

    /// Whether the attacker cannot mate, so that nothing needs solving. He has only his king, or he is the prover and
    /// has only pawns that may not promote.
    pub fn is_harmless(&self) -> bool {
        let claim = self.rules.claim;
        let is_idle = claim.aim == Aim::Win && self.rules.promotions == Promotions::Never;
        (is_idle || self.pawns[claim.attacker()].is_empty()) && !self.has_piece(claim.attacker())
    }

    /// Whether what the subgame proves is true in chess.
    pub fn is_sound(&self) -> bool {
        self.rules.promotions != Promotions::Guessed
    }

    pub fn with_piece(mut self, piece: Piece, range: Range) -> Subgame {
        self.slots[MAX_PIECES - 1] = Some((piece, range));
        self.sort_slots();
        self
    }

    /// Equal subgames get equal keys, with the empty slots last.
    fn sort_slots(&mut self) {
        (self.slots).sort_unstable_by_key(|slot| (slot.is_none(), *slot));
    }

    /// The subgame after a piece is taken. That lets the others off their leashes, and ends the tightness.
    pub fn without_piece(mut self, slot: usize) -> Subgame {
        self.slots[slot] = None;
        (self.rules.pawn_lead, self.rules.ranks) = (None, !0);
        self.slots[slot..].rotate_left(1);
        if self.has_leash() {
            for (piece, range) in self.slots.iter_mut().flatten() {
                if let Range::Leashed(_, square) = *range {
                    *range = Range::of(Man {
                        piece: *piece,
                        square,
                    });
                }
            }
            self.sort_slots();
        }
        self
    }

    /// The subgame with a promoted piece added. The pawn that it was does not count as lost, for either side.
    pub fn with_promoted(mut self, piece: Piece, range: Range) -> Subgame {
        let change = if piece.color == self.rules.claim.prover {
            -1
        } else {
            1
        };
        self.rules.pawn_lead = self.rules.pawn_lead.map(|lead| lead + change);
        self.with_piece(piece, range)
    }

    pub fn with_pawn(mut self, color: Color, square: Square) -> Subgame {
        self.pawns[color] |= square.into();
        self
    }

    pub fn without_pawn(mut self, square: Square) -> Subgame {
        self.pawns = self.pawns.map(|pawns| pawns.without(square));
        self.rules.home -= square.into();
        self.rules.frozen -= square.into();
        self
    }

    /// The subgame without the rules that can no longer matter, so that proofs under different rules share it.
    pub fn simplified(mut self) -> Subgame {
        let claim = self.rules.claim;
        let pieces = self.pieces().count();
        let free_pawns = (self.pawns[claim.prover] - self.rules.frozen).len() as u8;
        if free_pawns == 0 {
            self.rules.promotions = Promotions::Never;
        }
        let is_harmless = self.is_harmless();
        let may_grow_large = pieces + self.all_pawns().len() > 2;
        let rules = &mut self.rules;
        if is_harmless || rules.pawn_lead <= Some(-(self.pawns[!claim.prover].len() as i8)) {
            rules.pawn_lead = None;
        }
        if is_harmless {
            rules.ranks = !0;
        }
        rules.movers = if is_harmless {
            0
        } else {
            rules.movers.min(free_pawns)
        };
        if rules.movers == free_pawns || rules.movers == 0 {
            rules.home = Bitboard::EMPTY;
        }
        if rules.movers == 0 {
            rules.frozen = Bitboard::EMPTY;
            rules.promotions = Promotions::Never;
        }
        if rules.promotions == Promotions::Never {
            rules.most_pieces = 0;
            rules.rests_with_queen = false;
        }
        if self.pawns[!claim.prover].is_empty() || is_harmless {
            rules.followed = 0;
        }
        if claim.aim == Aim::Hold || is_harmless {
            rules.horizon = Horizon::Endless;
        } else if !may_grow_large {
            rules.horizon = rules.horizon.max(Horizon::Timely);
        }
        self
    }
}
