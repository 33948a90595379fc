//! What a subgame's exits decide, before any move within it is tried.
//!
//! A cell *suits* a side if he achieves his aim there: it is proved for the prover, and unproved for his opponent.

use arrayvec::ArrayVec;
use fearless_simd::Simd;

use super::exits::{Exit, PawnMove, Victim, exits};
use super::key::{MAX_PIECES, Subgame};
use super::packed::PackedRow;
use super::placement::Placement;
use super::proved::{Proved, RowsAfter};
use crate::chess::geometry::{between, reach};
use crate::chess::{Bitboard, Cells, Color, Man, Role, Square};
use crate::cpu::kernel;

/// A solved subgame that a move leads to.
struct Child<'a> {
    mover: Color,
    after: RowsAfter<'a>,
}

impl Child<'_> {
    /// A placement's row, or `None` if none of its cells suits the mover. With a piece off his leash, it proves nothing.
    #[inline(always)]
    fn row(&self, placement: &Placement) -> Option<PackedRow<'_>> {
        // The last slot comes first, so that a new queen is the one who takes the leash.
        let mut pieces = ArrayVec::<Man, { MAX_PIECES + 1 }>::new();
        for man in placement.slots.iter().rev().flatten() {
            pieces.push(*man);
        }
        Some(self.after.get(self.after.rows.row(&pieces)))
            .filter(|row| !row.is_all(self.mover != placement.prover))
    }

    /// The cells that suit the mover, who has just made this placement by passing some squares.
    #[inline(always)]
    fn suiting<S: Simd>(
        &self,
        simd: S,
        placement: &Placement,
        passed: Bitboard,
    ) -> Option<Cells<S>> {
        let proved = self.row(placement)?.unpack();
        let legal = placement.out_of_check(simd, self.mover, passed);
        Some(match self.mover == placement.prover {
            true => legal & proved.cells(simd),
            false => legal - proved.cells(simd),
        })
    }

    #[inline(always)]
    fn remove_suiting<S: Simd>(
        &self,
        simd: S,
        placement: &Placement,
        passed: Bitboard,
        cells: &mut Cells<S>,
    ) {
        if let Some(suiting) = self.suiting(simd, placement, passed) {
            *cells = *cells - suiting;
        }
    }

    /// Takes from `cells` those in which the mover's king or a piece takes the man on `square`, and that suit him.
    #[inline(always)]
    fn remove_captures<S: Simd>(
        &self,
        simd: S,
        placement: &Placement,
        square: Square,
        cells: &mut Cells<S>,
    ) {
        let taken = placement.without(square);
        let mut others = taken.letting_king_stand(self.mover, square);
        if others.any()
            && let Some(row) = self.row(&taken)
        {
            others &= if self.mover == placement.prover {
                row.word(square)
            } else {
                !row.column(square)
            };
            *cells =
                *cells - placement.kings_on(simd, self.mover, reach(Role::King, square), others);
        }
        for man in placement.pieces(self.mover) {
            let passed = between(man.square, square);
            if reach(man.role(), man.square).contains(square)
                && (passed & placement.occupied).is_empty()
            {
                self.remove_suiting(simd, &taken.after(man.square, square), passed, cells);
            }
        }
    }
}

/// The exits of one side.
pub(super) struct Seeder<'a> {
    side: Color,
    is_attacker: bool,
    exits: Vec<Exit<Child<'a>>>,
    /// The least [`Proved::cut_at`] of the children.
    pub cut_at: Option<u32>,
}

impl<'a> Seeder<'a> {
    pub fn new(
        subgame: &Subgame,
        side: Color,
        solved: impl Fn(&Subgame) -> &'a Proved,
    ) -> Seeder<'a> {
        let mut cut_at = None;
        let mut found = Vec::with_capacity(16);
        let find = |child: Subgame, mover: Color| {
            let proved = solved(&child);
            cut_at = cut_at.into_iter().chain(proved.cut_at).min();
            Child {
                mover,
                after: proved.after(mover),
            }
        };
        exits(subgame, side, find, |exit| found.push(exit));
        Seeder {
            side,
            is_attacker: side == subgame.rules.claim.attacker(),
            exits: found,
            cut_at,
        }
    }

    /// The legal cells with this side to move in which no exit suits him, nor does stalemate save him.
    #[inline(always)]
    pub fn undecided<S: Simd>(&self, simd: S, placement: &Placement) -> Cells<S> {
        let mut cells = placement.legal(simd, self.side);
        for exit in &self.exits {
            self.remove_suited(simd, placement, exit, &mut cells);
        }
        if !self.is_attacker && !placement.has_free_piece(self.side) && !cells.is_empty() {
            let unchecked = cells & placement.out_of_check(simd, self.side, Bitboard::EMPTY);
            cells = cells - placement.without_move(simd, self.side, unchecked);
        }
        cells
    }

    /// Takes from `cells` those in which the side can take an exit that suits him.
    #[inline(always)]
    fn remove_suited<S: Simd>(
        &self,
        simd: S,
        placement: &Placement,
        exit: &Exit<Child>,
        cells: &mut Cells<S>,
    ) {
        match exit {
            Exit::Capture { victim, into } => {
                if let Some(square) = square_of(*victim, placement) {
                    into.remove_captures(simd, placement, square, cells);
                }
            }
            Exit::Pawn { step, .. }
            | Exit::Promotion { step, .. }
            | Exit::Unfollowed { step, .. }
                if !is_possible(*step, placement) => {}
            Exit::Pawn {
                step,
                into,
                en_passant,
            } if en_passant.is_empty() => {
                into.remove_suiting(
                    simd,
                    &placement.after(step.from, step.to),
                    between(step.from, step.to),
                    cells,
                );
            }
            Exit::Pawn {
                step,
                into,
                en_passant,
            } => {
                let after = placement.after(step.from, step.to);
                *cells = *cells
                    - kernel(
                        simd,
                        #[inline(always)]
                        || self.despite_en_passant(simd, &after, *step, into, en_passant),
                    );
            }
            Exit::Promotion { step, role, into } => {
                let mut after = placement.without(step.from).without(step.to);
                after.slots[MAX_PIECES] = Some(Man::new(self.side, *role, step.to));
                after.occupied |= step.to.into();
                into.remove_suiting(simd, &after, Bitboard::EMPTY, cells);
            }
            Exit::Unfollowed { step, taken } => {
                // Neither the move's legality nor the capture depends on what the pawn becomes.
                let after = placement.after(step.from, step.to);
                let mut suited = after.out_of_check(simd, self.side, Bitboard::EMPTY);
                taken.remove_captures(simd, &after, step.to, &mut suited);
                *cells = *cells - suited;
            }
        }
    }

    /// The cells after a double step that suit the side although some pawns can take it.
    #[inline(always)]
    fn despite_en_passant<S: Simd>(
        &self,
        simd: S,
        after: &Placement,
        step: PawnMove,
        into: &Child,
        takers: &[(Square, Child)],
    ) -> Cells<S> {
        let passed = step.from.halfway(step.to);
        let mut cells = into
            .suiting(simd, after, passed.into())
            .unwrap_or(Cells::none(simd));
        let mut possible = Cells::none(simd);
        let mut unfoiled = Cells::all(simd);
        for (taker, into) in takers {
            let taken = after.without(step.to).after(*taker, passed);
            possible = possible | taken.legal(simd, self.side);
            into.remove_suiting(simd, &taken, Bitboard::EMPTY, &mut unfoiled);
        }
        if self.is_attacker {
            // What the subgame holds for stalemate is none: the capture is forced.
            cells = cells
                | after.without_move(simd, !self.side, possible & after.legal(simd, !self.side));
        }
        cells & unfoiled
    }
}

#[inline(always)]
fn square_of(victim: Victim, placement: &Placement) -> Option<Square> {
    match victim {
        Victim::Pawn(square) => Some(square),
        Victim::Piece(slot) => placement.slots[slot].map(|man| man.square),
    }
}

#[inline(always)]
fn is_possible(step: PawnMove, placement: &Placement) -> bool {
    match step.victim {
        Some(victim) => square_of(victim, placement) == Some(step.to),
        None => (between(step.from, step.to).with(step.to) & placement.occupied).is_empty(),
    }
}
