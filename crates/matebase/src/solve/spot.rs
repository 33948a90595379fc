//! One row's place on the board, and which of its cells are positions or checks.

use fearless_simd::Simd;

use super::cells::{Cells, Row};
use super::ledger::first_cell;
use crate::bitboard::{Squares, bit, holds};
use crate::geometry::{attacks, between, betweens, pawn_attacks, reach, shadows};
use crate::man::{Color, Piece, Role};
use crate::table::layout::{BIT, HEAD, ROW, WORD};
use crate::table::{Layout, Lineup, SLOTS};

/// The squares of all men but the two within a row, which are called the *outer* men.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub lineup: Lineup,
    pub block: usize,
    pub occupied: u64,
    /// Two outer men share a square.
    pub crowded: bool,
}

impl Spot {
    /// With the `ROW` man not yet placed.
    #[inline(always)]
    pub fn of_block(layout: &Layout, mut lineup: Lineup, block: usize) -> Spot {
        layout.place_head(block, &mut lineup.squares);
        Spot::new(lineup, block, HEAD)
    }

    /// With the men from slot `first` on placed.
    #[inline(always)]
    fn new(lineup: Lineup, block: usize, first: usize) -> Spot {
        let mut spot = Spot {
            lineup,
            block,
            occupied: 0,
            crowded: false,
        };
        for (slot, _) in lineup.iter().filter(|&(slot, _)| slot >= first) {
            spot.crowded |= holds(spot.occupied, lineup.squares[slot]);
            spot.occupied |= bit(lineup.squares[slot]);
        }
        spot
    }

    #[inline(always)]
    pub fn at_row(&self, row: u8) -> Spot {
        let man = if self.lineup.men[ROW].is_some() {
            bit(row)
        } else {
            0
        };
        // One store for all squares: reading them back together after storing one would stall.
        let squares = u64::from_le_bytes(self.lineup.squares) | u64::from(row) << (8 * ROW);
        Spot {
            lineup: Lineup {
                squares: squares.to_le_bytes(),
                ..self.lineup
            },
            block: self.block,
            occupied: self.occupied | man,
            crowded: self.crowded || self.occupied & man != 0,
        }
    }

    #[inline(always)]
    pub fn row(&self) -> u8 {
        self.lineup.squares[ROW]
    }

    /// The index within its block of the first cell of a word.
    #[inline(always)]
    pub fn cell(&self, word: u8) -> usize {
        first_cell(self.row(), word)
    }

    /// The cells in which every man has a square of his own.
    #[inline(always)]
    pub fn real<S: Simd>(&self, simd: S) -> Cells<S> {
        let free = if self.crowded { 0 } else { !self.occupied };
        match self.lineup.men {
            [_, Some(_), ..] => Cells::product(simd, free, free) & Cells::apart(simd),
            [Some(_), ..] => Cells::product(simd, 1, free),
            _ => Cells::product(simd, 1, u64::from(!self.crowded)),
        }
    }

    /// Of the real cells, those in which the king of `color` is in check. With `xray`, nothing blocks.
    #[inline(always)]
    pub fn checks<S: Simd>(&self, simd: S, color: Color, xray: bool) -> Cells<S> {
        match self.lineup.men.iter().position(|&man| {
            man == Some(Piece {
                color,
                role: Role::King,
            })
        }) {
            Some(king) => self.attacked(simd, king, !color, xray),
            None => Cells::none(simd),
        }
    }

    /// Of the real cells, those in which `by` attacks the man in slot `target`.
    #[inline(always)]
    pub fn attacked<S: Simd>(&self, simd: S, target: usize, by: Color, xray: bool) -> Cells<S> {
        let mut cells = Cells::none(simd);
        for slot in 0..self.lineup.men.len() {
            if let Some(attacker) = self.lineup.men[slot]
                && attacker.color == by
            {
                cells = cells | self.attack(simd, attacker, slot, target, xray);
            }
        }
        cells
    }

    #[inline(always)]
    fn attack<S: Simd>(
        &self,
        simd: S,
        attacker: Piece,
        slot: usize,
        target: usize,
        xray: bool,
    ) -> Cells<S> {
        let blockers = if xray { 0 } else { self.occupied };
        // Only a pawn's attacks have a direction, and a pawn is never inner: look from the outer of the two.
        let (near, far) = (slot.min(target), slot.max(target));
        if far == WORD {
            let mut row = Row::EMPTY;
            for from in 0..64 {
                row.0[usize::from(from)] = reach(attacker.role, from);
            }
            for blocker in Squares(blockers) {
                for from in 0..64 {
                    row.0[usize::from(from)] &= !shadows(from)[usize::from(blocker)];
                }
            }
            return Cells::load(simd, &row.0);
        }
        let (from, to) = (self.lineup.squares[far], self.lineup.squares[near]);
        let seen = match attacker.role {
            Role::Pawn if far == slot => pawn_attacks(attacker.color, from),
            Role::Pawn => pawn_attacks(!attacker.color, from),
            role => attacks(role, from, blockers),
        };
        let (aligned, blocked) = match near {
            BIT => (
                Cells::product(simd, !0, seen),
                Cells::load(simd, shadows(from)),
            ),
            WORD => (
                Cells::product(simd, seen, !0),
                Cells::load(simd, betweens(from)),
            ),
            _ if holds(seen, to) => {
                let all = Cells::product(simd, !0, !0);
                (all, all - Cells::avoiding(simd, between(from, to)))
            }
            _ => return Cells::none(simd),
        };
        // A ghost's shadow is empty, as it stands in a corner.
        if xray { aligned } else { aligned - blocked }
    }
}

/// The legal positions with the men in slots `WORD` and `BIT` on any squares, a bit each.
#[inline(always)]
pub(crate) fn legal_cells<S: Simd>(simd: S, mut lineup: Lineup, turn: Color) -> [u64; 64] {
    // A pawn is never inner, so one in `WORD` is set on each of its squares in turn.
    let pawn = lineup.men[WORD].take_if(|man| man.role == Role::Pawn);
    lineup.men[SLOTS - 1] = pawn;
    let mut words = [0; 64];
    for square in if pawn.is_some() { 8..56 } else { 0..1 } {
        lineup.squares[SLOTS - 1] = square;
        let spot = Spot::new(lineup, 0, ROW);
        let legal = (spot.real(simd) - spot.checks(simd, !turn, false)).row().0;
        if pawn.is_none() {
            return legal;
        }
        words[usize::from(square)] = legal[0];
    }
    words
}
