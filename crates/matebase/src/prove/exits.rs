//! The captures and pawn moves that the rules of a subgame allow, and where they lead.

use super::rules::{Aim, Promotions};
use super::subgame::{Range, Subgame};
use crate::chess::geometry::{between, pawn_attacks, pushes};
use crate::chess::{Bitboard, Color, Man, Piece, Role, Square};

#[derive(Clone, Copy)]
pub(super) enum Victim {
    Pawn(Square),
    /// The one in this slot.
    Piece(usize),
}

#[derive(Clone, Copy)]
pub(super) struct PawnMove {
    pub from: Square,
    pub to: Square,
    pub victim: Option<Victim>,
}

/// A `T` stands for a subgame.
pub(super) enum Exit<T> {
    /// By the king, or by any piece.
    Capture {
        victim: Victim,
        into: T,
    },
    Pawn {
        step: PawnMove,
        into: T,
        /// The pawns that can answer it so, each with where that leads.
        en_passant: Vec<(Square, T)>,
    },
    Promotion {
        step: PawnMove,
        role: Role,
        into: T,
    },
    /// A promotion that is not followed. It achieves its mover's aim, unless taking the new piece at once foils it.
    Unfollowed {
        step: PawnMove,
        taken: T,
    },
}

/// The exits of one side. `find` is called with each subgame that they lead to.
pub(super) fn exits<T>(
    subgame: &Subgame,
    side: Color,
    mut find: impl FnMut(Subgame) -> T,
) -> Vec<Exit<T>> {
    let mut exits = Vec::new();
    if subgame.is_harmless() {
        return exits;
    }
    let mut find = |child: Subgame| find(child.simplified());
    for (victim, _) in victims(subgame, !side) {
        let into = find(without(*subgame, Some(victim)));
        exits.push(Exit::Capture { victim, into });
    }
    for step in pawn_moves(subgame, side) {
        if !is_allowed(subgame, side, step) {
            continue;
        }
        let lifted = without(subgame.without_pawn(step.from), step.victim);
        if Bitboard::BACK_RANKS.contains(step.to) {
            add_promotions(&mut exits, lifted, side, step, &mut find);
            continue;
        }
        let passed = between(step.from, step.to);
        let takers = pawn_attacks(side, passed) & subgame.pawns[!side];
        let taken_by = |taker| {
            let taken = lifted.without_pawn(taker);
            taken.with_pawn(!side, step.from.halfway(step.to))
        };
        exits.push(Exit::Pawn {
            step,
            into: find(lifted.with_pawn(side, step.to)),
            en_passant: takers
                .into_iter()
                .map(|taker| (taker, find(taken_by(taker))))
                .collect(),
        });
    }
    exits
}

/// The men of one colour that can be taken, each with the squares that he can stand on.
fn victims(subgame: &Subgame, color: Color) -> impl Iterator<Item = (Victim, Bitboard)> {
    let free = !subgame.all_pawns();
    let pawns = subgame.pawns[color].into_iter();
    let pieces = subgame.pieces().enumerate();
    pawns.map(|pawn| (Victim::Pawn(pawn), pawn.into())).chain(
        pieces
            .filter(move |(_, (piece, _))| piece.color == color)
            .map(move |(slot, (_, range))| (Victim::Piece(slot), range.squares() & free)),
    )
}

fn without(subgame: Subgame, victim: Option<Victim>) -> Subgame {
    match victim {
        Some(Victim::Pawn(square)) => subgame.without_pawn(square),
        Some(Victim::Piece(slot)) => subgame.without_piece(slot),
        None => subgame,
    }
}

/// The pawn moves that are possible for some placement of the pieces.
fn pawn_moves(subgame: &Subgame, side: Color) -> Vec<PawnMove> {
    let mut moves = Vec::new();
    for from in subgame.pawns[side] {
        let mut add = |targets: Bitboard, victim| {
            moves.extend(targets.into_iter().map(|to| PawnMove { from, to, victim }));
        };
        add(pushes(side, from, subgame.all_pawns()), None);
        for (victim, squares) in victims(subgame, !side) {
            add(pawn_attacks(side, from.into()) & squares, Some(victim));
        }
    }
    moves
}

fn is_allowed(subgame: &Subgame, side: Color, step: PawnMove) -> bool {
    let rules = &subgame.rules;
    let rests = rules.rests_with_queen && subgame.has_queen(side) && !subgame.has_queen(!side);
    let away = (subgame.pawns[side] - rules.home).with(step.from);
    match step.victim {
        _ if side != rules.claim.prover => true,
        Some(Victim::Piece(_)) => true,
        Some(Victim::Pawn(_)) => !rests,
        None => !rests && away.len() <= rules.movers.into(),
    }
}

/// `lifted` is without the pawn, and without what it takes.
fn add_promotions<T>(
    exits: &mut Vec<Exit<T>>,
    lifted: Subgame,
    side: Color,
    step: PawnMove,
    mut find: impl FnMut(Subgame) -> T,
) {
    let rules = lifted.rules;
    let pieces = lifted.pieces().count() as u8 + 1;
    let promotions = match side == rules.claim.prover {
        true if pieces > rules.most_pieces => Promotions::Never,
        true => rules.promotions,
        false if pieces > rules.followed => Promotions::Guessed,
        false => Promotions::Any,
    };
    let mut promote = |role: Role, leashed: Option<Range>| {
        let range = leashed.unwrap_or(Range::of(Man::new(side, role, step.to)));
        let into = find(lifted.with_piece(Piece::new(side, role), range));
        exits.push(Exit::Promotion { step, role, into });
    };
    let wins_against_queen =
        side == rules.claim.prover && rules.claim.aim == Aim::Win && lifted.has_queen(!side);
    match promotions {
        Promotions::Never => {}
        Promotions::Guessed if wins_against_queen => {}
        Promotions::Guessed => exits.push(Exit::Unfollowed {
            step,
            taken: find(lifted),
        }),
        Promotions::Leashed(leash) if pieces == rules.most_pieces => {
            promote(Role::Queen, Some(Range::Leashed(leash, step.to)));
        }
        Promotions::Leashed(_) | Promotions::Queen => promote(Role::Queen, None),
        Promotions::Any => Role::PROMOTIONS
            .into_iter()
            .for_each(|role| promote(role, None)),
    }
}

/// Calls `visit` with each subgame that an exit of either side leads to.
pub(super) fn for_each_child(subgame: &Subgame, mut visit: impl FnMut(Subgame)) {
    for side in Color::BOTH {
        exits(subgame, side, &mut visit);
    }
}
