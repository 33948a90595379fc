//! A slice under the rules of one proof.

use super::rules::{Aim, Horizon, Leash, Promotions, Rules};
use crate::chess::{Bitboard, ByColor, Color, Man, Piece, Position, Role, Square};

/// Beside kings and pawns: the three of a position, and one that is promoted.
pub(super) const MAX_PIECES: usize = 4;

const DARK_SQUARES: Bitboard = Bitboard(0xaa55_aa55_aa55_aa55);

/// Where a piece can stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Range {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Subgame {
    pub pawns: ByColor<Bitboard>,
    /// In ascending order, with the empty slots last.
    slots: [Option<(Piece, Range)>; MAX_PIECES],
    pub rules: Rules,
}

/// What the subgames that could hold a position have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Men {
    pawns: ByColor<Bitboard>,
    pieces: [Option<Piece>; MAX_PIECES],
}

impl Men {
    /// `None` with too many pieces.
    pub fn of(position: &Position) -> Option<Men> {
        let mut pieces = pieces_of(position).map(|man| man.piece);
        let mut men = Men {
            pawns: pawns_of(position),
            pieces: std::array::from_fn(|_| pieces.next()),
        };
        men.pieces.sort_by_key(|piece| (piece.is_none(), *piece));
        pieces.next().is_none().then_some(men)
    }
}

/// The men other than kings and pawns.
pub(super) fn pieces_of(position: &Position) -> impl Iterator<Item = Man> {
    position
        .men()
        .filter(|man| !matches!(man.role(), Role::King | Role::Pawn))
}

pub(super) fn pawns_of(position: &Position) -> ByColor<Bitboard> {
    ByColor::from_fn(|color| position.squares_of(Piece::new(color, Role::Pawn)))
}

impl Subgame {
    /// There must be no more than [`MAX_PIECES`].
    pub fn new(position: &Position, rules: Rules) -> Subgame {
        let pawns_alone = Subgame {
            pawns: pawns_of(position),
            slots: [None; MAX_PIECES],
            rules,
        };
        pieces_of(position)
            .fold(pawns_alone, |subgame, man| {
                subgame.with_piece(man.piece, Range::of(man))
            })
            .simplified()
    }

    pub fn men(&self) -> Men {
        Men {
            pawns: self.pawns,
            pieces: self.slots.map(|slot| slot.map(|(piece, _)| piece)),
        }
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Piece, Range)> {
        self.slots.into_iter().map_while(|slot| slot)
    }

    pub fn all_pawns(&self) -> Bitboard {
        self.pawns[Color::White] | self.pawns[Color::Black]
    }

    pub fn has_queen(&self, color: Color) -> bool {
        self.pieces()
            .any(|(piece, _)| piece == Piece::new(color, Role::Queen))
    }

    /// The attacker has only his king, so nothing is lost and nothing needs solving.
    pub fn is_harmless(&self) -> bool {
        let attacker = self.rules.claim.attacker();
        self.pawns[attacker].is_empty() && self.pieces().all(|(piece, _)| piece.color != attacker)
    }

    /// Whether what it proves is true in chess.
    pub fn is_sound(&self) -> bool {
        self.rules.promotions != Promotions::Guessed
    }

    pub fn with_piece(mut self, piece: Piece, range: Range) -> Subgame {
        self.slots[MAX_PIECES - 1] = Some((piece, range));
        self.slots.sort_by_key(|slot| (slot.is_none(), *slot));
        self
    }

    /// Losing a piece also lets a queen off her leash.
    pub fn without_piece(mut self, slot: usize) -> Subgame {
        self.slots[slot] = None;
        self.slots[slot..].rotate_left(1);
        for (_, range) in self.slots.iter_mut().flatten() {
            if matches!(range, Range::Leashed(..)) {
                *range = Range::Anywhere;
            }
        }
        self
    }

    pub fn with_pawn(mut self, color: Color, square: Square) -> Subgame {
        self.pawns[color] |= square.into();
        self
    }

    pub fn without_pawn(mut self, square: Square) -> Subgame {
        self.pawns = self.pawns.map(|pawns| pawns.without(square));
        self.rules.home -= square.into();
        self
    }

    /// Without the rules that can no longer matter, so that proofs under different rules share it.
    pub fn simplified(mut self) -> Subgame {
        let claim = self.rules.claim;
        let is_harmless = self.is_harmless();
        let own_pawns = self.pawns[claim.prover].only_if(!is_harmless).len() as u8;
        let may_grow_large = self.pieces().count() + self.all_pawns().len() > 2;
        let rules = &mut self.rules;
        rules.movers = rules.movers.min(own_pawns);
        if rules.movers == own_pawns || rules.movers == 0 {
            rules.home = Bitboard::EMPTY;
        }
        if rules.movers == 0 {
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
