//! What a subgame's exits decide, before any move within it is tried.

use fearless_simd::Simd;

use super::exits::{Exit, PawnMove, Victim, exits};
use super::placement::{Placement, king_takes};
use super::proved::Proved;
use super::rows::Rows;
use super::subgame::Subgame;
use crate::chess::geometry::{attacks, between};
use crate::chess::{ByColor, Cells, Color, Man, RowBits, Square};

/// A solved subgame that an exit leads to.
struct Child<'a> {
    rows: ByColor<Rows>,
    bits: ByColor<&'a [RowBits]>,
}

impl Child<'_> {
    /// The cells that suit `mover`, who has just made this placement. Off his leash, none does.
    #[inline(always)]
    fn good_for(&self, mover: Color, placement: &Placement) -> &RowBits {
        match self.rows[!mover].row(&placement.pieces) {
            Some(row) => &self.bits[!mover][row],
            None => &RowBits::EMPTY,
        }
    }

    /// The cells in which the king or a piece of `side` takes the man on `square`, and that suits him.
    #[inline(always)]
    fn by_taking<S: Simd>(
        &self,
        simd: S,
        side: Color,
        placement: &Placement,
        square: Square,
    ) -> Cells<S> {
        let after_king = self.good_for(side, &placement.without(square));
        let mut cells = king_takes(simd, side, square, after_king);
        for man in placement.pieces.iter().filter(|man| man.color() == side) {
            if attacks(man.role(), man.square, placement.occupied()).contains(square) {
                let after = self.good_for(side, &placement.after(man.square, square));
                let unblocked = Cells::avoiding(simd, between(man.square, square));
                cells = cells | (after.cells(simd) & unblocked);
            }
        }
        cells
    }
}

pub(super) struct Seeder<'a> {
    attacker: Color,
    exits: ByColor<Vec<Exit<Child<'a>>>>,
    /// The least [`Proved::cut_at`] of the children.
    pub cut_at: Option<u32>,
}

impl<'a> Seeder<'a> {
    pub fn new(subgame: &Subgame, solved: impl Fn(&Subgame) -> &'a Proved) -> Seeder<'a> {
        let mut cut_at = None;
        let mut find = |child: Subgame| {
            let proved = solved(&child);
            cut_at = cut_at.into_iter().chain(proved.cut_at).min();
            Child {
                rows: ByColor::from_fn(|turn| Rows::new(&child, turn)),
                bits: ByColor::from_fn(|turn| proved.rows(turn)),
            }
        };
        Seeder {
            attacker: subgame.rules.claim.attacker(),
            exits: ByColor::from_fn(|side| exits(subgame, side, &mut find)),
            cut_at,
        }
    }

    /// The legal cells with `side` to move in which no exit suits him, nor does stalemate save him.
    #[inline(always)]
    pub fn undecided<S: Simd>(&self, simd: S, side: Color, placement: &Placement) -> Cells<S> {
        let mut cells = placement.legal(simd, side);
        for exit in &self.exits[side] {
            cells = cells - self.suited(simd, side, placement, exit);
        }
        if side != self.attacker {
            let unchecked = cells - placement.checks(simd, side);
            cells = cells - placement.without_move(simd, side, unchecked);
        }
        cells
    }

    /// The cells in which `side` can take an exit that suits him. Illegal ones may be among them.
    #[inline(always)]
    fn suited<S: Simd>(
        &self,
        simd: S,
        side: Color,
        placement: &Placement,
        exit: &Exit<Child>,
    ) -> Cells<S> {
        match exit {
            Exit::Capture { victim, into } => {
                into.by_taking(simd, side, placement, square_of(*victim, placement))
            }
            Exit::Pawn { step, .. }
            | Exit::Promotion { step, .. }
            | Exit::Unfollowed { step, .. }
                if !is_possible(*step, placement) =>
            {
                Cells::none(simd)
            }
            Exit::Pawn {
                step,
                into,
                en_passant,
            } => {
                let after = placement.after(step.from, step.to);
                let mut cells = Cells::load(simd, &into.good_for(side, &after).0);
                if !en_passant.is_empty() {
                    cells = self.despite_en_passant(simd, side, (&after, *step), en_passant, cells);
                }
                cells & Cells::avoiding(simd, between(step.from, step.to))
            }
            Exit::Promotion { step, role, into } => {
                let after = promoted(placement, *step, Man::new(side, *role, step.to));
                Cells::load(simd, &into.good_for(side, &after).0)
            }
            Exit::Unfollowed { step, taken } => {
                // Neither the move's legality nor the capture depends on what the pawn becomes.
                let after = placement.after(step.from, step.to);
                after.legal(simd, !side) - taken.by_taking(simd, !side, &after, step.to)
            }
        }
    }

    /// From the cells after a double step that suit `side` if it cannot be taken, to those that do although it can.
    #[inline(always)]
    fn despite_en_passant<S: Simd>(
        &self,
        simd: S,
        side: Color,
        (after, step): (&Placement, PawnMove),
        takers: &[(Square, Child)],
        mut cells: Cells<S>,
    ) -> Cells<S> {
        let mut possible = Cells::none(simd);
        let mut foiled = Cells::none(simd);
        for (taker, into) in takers {
            let passed = step.from.halfway(step.to);
            let taken = after.without(step.to).after(*taker, passed);
            possible = possible | taken.legal(simd, side);
            foiled = foiled | Cells::load(simd, &into.good_for(!side, &taken).0);
        }
        if side == self.attacker {
            // What the subgame holds for stalemate is none: the capture is forced.
            cells = cells | after.without_move(simd, !side, possible & after.legal(simd, !side));
        }
        cells - foiled
    }
}

#[inline(always)]
fn square_of(victim: Victim, placement: &Placement) -> Square {
    match victim {
        Victim::Pawn(square) => square,
        Victim::Piece(slot) => placement.pieces[slot].square,
    }
}

#[inline(always)]
fn is_possible(step: PawnMove, placement: &Placement) -> bool {
    match step.victim {
        Some(victim) => square_of(victim, placement) == step.to,
        None => (between(step.from, step.to).with(step.to) & placement.occupied()).is_empty(),
    }
}

#[inline(always)]
fn promoted(placement: &Placement, step: PawnMove, man: Man) -> Placement {
    let mut after = placement.without(step.from).without(step.to);
    // First, so that she is the queen who takes the leash.
    after.pieces.insert(0, man);
    after
}
