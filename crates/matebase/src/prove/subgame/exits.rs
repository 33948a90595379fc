//! The captures and pawn moves that the rules of a subgame allow, and where they lead.

use super::key::{Range, Subgame};
use super::rules::Promotions;
use crate::chess::geometry::{between, pawn_attacks, pushes};
use crate::chess::{Bitboard, Color, Man, Piece, Role, Square};
use crate::prove::claim::Aim;

#[derive(Clone, Copy)]
pub(super) enum Victim {
    Pawn(Square),
    /// The piece in this slot.
    Piece(usize),
}

#[derive(Clone, Copy)]
pub(super) struct PawnMove {
    pub from: Square,
    pub to: Square,
    pub victim: Option<Victim>,
}

/// A capture or a pawn move. A `T` stands for the subgame that it leads to.
pub(super) enum Exit<T> {
    /// A capture by the king, or by any piece.
    Capture {
        victim: Victim,
        into: T,
    },
    Pawn {
        step: PawnMove,
        into: T,
        /// The pawns that can take the step en passant, each with where that leads.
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

/// Calls `add` with each exit of one side. `find` is called with each subgame that they lead to, and with the side
/// whose move enters it.
#[inline]
pub(super) fn exits<T>(
    subgame: &Subgame,
    side: Color,
    mut find: impl FnMut(Subgame, Color) -> T,
    mut add: impl FnMut(Exit<T>),
) {
    if subgame.is_harmless() || subgame.must_capture() && side != subgame.rules.claim.prover {
        return;
    }
    let mut find = |child: Subgame, mover| find(child.simplified(), mover);
    for (victim, _) in victims(subgame, !side) {
        let into = find(without(*subgame, Some(victim)), side);
        add(Exit::Capture { victim, into });
    }
    for_each_pawn_move(subgame, side, |step| {
        if !is_allowed(subgame, side, step) {
            return;
        }
        let lifted = without(subgame.without_pawn(step.from), step.victim);
        if Bitboard::BACK_RANKS.contains(step.to) {
            return add_promotions(lifted, side, step, &mut find, &mut add);
        }
        let passed = between(step.from, step.to);
        let takers = pawn_attacks(side, passed) & subgame.pawns[!side];
        let taken_by = |taker| {
            let taken = lifted.without_pawn(taker);
            taken.with_pawn(!side, step.from.halfway(step.to))
        };
        add(Exit::Pawn {
            step,
            into: find(lifted.with_pawn(side, step.to), side),
            en_passant: takers
                .into_iter()
                .map(|taker| (taker, find(taken_by(taker), !side)))
                .collect(),
        });
    });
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
fn for_each_pawn_move(subgame: &Subgame, side: Color, mut visit: impl FnMut(PawnMove)) {
    let obstacles = subgame.obstacles();
    for from in subgame.pawns[side] {
        let mut add = |targets: Bitboard, victim| {
            targets
                .into_iter()
                .for_each(|to| visit(PawnMove { from, to, victim }));
        };
        let attacked = pawn_attacks(side, from.into());
        add(pushes(side, from, obstacles), None);
        for (victim, squares) in victims(subgame, !side) {
            add(attacked & squares, Some(victim));
        }
    }
}

fn is_allowed(subgame: &Subgame, side: Color, step: PawnMove) -> bool {
    let rules = &subgame.rules;
    let rests = rules.rests_with_queen && subgame.has_queen(side) && !subgame.has_queen(!side);
    let away = (subgame.pawns[side] - rules.home - rules.frozen).with(step.from);
    match step.victim {
        _ if side != rules.claim.prover => true,
        Some(Victim::Piece(_)) => true,
        Some(Victim::Pawn(_)) => !rests,
        None if subgame.must_capture() => false,
        None => !rests && !rules.frozen.contains(step.from) && away.len() <= rules.movers.into(),
    }
}

/// Adds the promotions that the rules allow for a step. `lifted` is the subgame without the pawn and what it takes.
fn add_promotions<T>(
    lifted: Subgame,
    side: Color,
    step: PawnMove,
    mut find: impl FnMut(Subgame, Color) -> T,
    mut add: impl FnMut(Exit<T>),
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
        let into = find(lifted.with_promoted(Piece::new(side, role), range), side);
        add(Exit::Promotion { step, role, into });
    };
    let wins_against_queen =
        side == rules.claim.prover && rules.claim.aim == Aim::Win && lifted.has_queen(!side);
    match promotions {
        Promotions::Never => {}
        Promotions::Guessed if wins_against_queen => {}
        Promotions::Guessed => add(Exit::Unfollowed {
            step,
            taken: find(lifted, !side),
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
pub(crate) fn for_each_child(subgame: &Subgame, mut visit: impl FnMut(Subgame)) {
    for side in Color::BOTH {
        exits(subgame, side, |child, _| visit(child), drop);
    }
}
