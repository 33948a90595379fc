//! Where all men but the kings stand, and what is legal around them.
//!
//! A placement has one row of cells: the prover's king picks the word, and his opponent's the bit.

use fearless_simd::{Simd, prelude::*, u64x8};

use super::key::MAX_PIECES;
use crate::chess::geometry::{attacks, between, betweens, pawn_attacks, pushes, reach, shadows};
use crate::chess::{Bitboard, ByColor, Cells, Color, Man, Role, RowBits, Square};
use crate::cpu::kernel;

/// A slot for each piece of a subgame, and one for a pawn that has just promoted.
pub(super) type Slots = [Option<Man>; MAX_PIECES + 1];

#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub prover: Color,
    pub pawns: ByColor<Bitboard>,
    pub slots: Slots,
    pub occupied: Bitboard,
}

impl Placement {
    #[inline(always)]
    pub fn pieces(&self, color: Color) -> impl Iterator<Item = Man> {
        self.slots
            .iter()
            .flatten()
            .copied()
            .filter(move |man| man.color() == color)
    }

    #[inline(always)]
    pub fn sees(&self, man: Man) -> Bitboard {
        attacks(man.role(), man.square, self.occupied)
    }

    /// The placement without whatever stands on `square`.
    #[inline(always)]
    pub fn without(mut self, square: Square) -> Placement {
        self.pawns = self.pawns.map(|pawns| pawns.without(square));
        self.occupied -= square.into();
        for slot in &mut self.slots {
            *slot = slot.filter(|man| man.square != square);
        }
        self
    }

    /// The placement after a pawn or a piece has moved, and taken what was there. A pawn stays one on its last rank.
    #[inline(always)]
    pub fn after(self, from: Square, to: Square) -> Placement {
        let mut after = if self.occupied.contains(to) {
            self.without(to)
        } else {
            self
        };
        for man in after.slots.iter_mut().flatten() {
            if man.square == from {
                man.square = to;
            }
        }
        let moved =
            |set: Bitboard| set.without(from) | Bitboard::from(to).only_if(set.contains(from));
        after.pawns = after.pawns.map(moved);
        after.occupied = moved(after.occupied);
        after
    }

    /// The cells with the king of `color` on one of `own`, and the other on one of `others`.
    #[inline(always)]
    pub fn kings_on<S: Simd>(
        &self,
        simd: S,
        color: Color,
        own: Bitboard,
        others: Bitboard,
    ) -> Cells<S> {
        let (words, bits) = if color == self.prover {
            (own, others)
        } else {
            (others, own)
        };
        Cells::product(simd, words, bits)
    }

    /// The cells that are positions with `turn` to move.
    #[inline(always)]
    pub fn legal<S: Simd>(&self, simd: S, turn: Color) -> Cells<S> {
        self.out_of_check(simd, !turn, Bitboard::EMPTY) & KINGS_APART.cells(simd)
    }

    /// The cells in which no pawn or piece checks the king of `color`, and both kings are on free squares but `avoided`.
    #[inline(always)]
    pub fn out_of_check<S: Simd>(&self, simd: S, color: Color, avoided: Bitboard) -> Cells<S> {
        let free = !(self.occupied | avoided);
        let mut cells = self.kings_on(
            simd,
            color,
            free - pawn_attacks(!color, self.pawns[!color]),
            free,
        );
        for man in self.pieces(!color) {
            let shielded = match color == self.prover {
                true => betweens(man.square),
                false => shadows(man.square),
            };
            cells = cells
                - (self.kings_on(simd, color, self.sees(man), Bitboard::ALL)
                    - Cells::load(simd, shielded));
        }
        cells
    }

    /// The other king's squares at which the king of `color` may stand on `square`.
    #[inline(always)]
    pub fn letting_king_stand(&self, color: Color, square: Square) -> Bitboard {
        let is_guarded = pawn_attacks(!color, self.pawns[!color]).contains(square);
        let mut squares = (!reach(Role::King, square)).only_if(!is_guarded);
        for man in self.pieces(!color) {
            let passed = between(man.square, square);
            let checks = reach(man.role(), man.square).contains(square)
                && (passed & self.occupied).is_empty();
            squares &= if checks { passed } else { Bitboard::ALL };
        }
        squares
    }

    /// Whether a piece of `side` has a move wherever the kings stand, unless there is a check. Each king blocks one step.
    #[inline(always)]
    pub fn has_free_piece(&self, side: Color) -> bool {
        self.pieces(side).any(|man| {
            let (seen, own) = (self.sees(man), self.squares_of(side));
            let steps = reach(Role::King, man.square) | reach(Role::Knight, man.square);
            let may_pin =
                |other: Man| self.sees(other).contains(man.square) && !seen.contains(other.square);
            ((seen & steps) - own).len() > 2 && !self.pieces(!side).any(may_pin)
        })
    }

    /// The cells among some legal ones in which `side` has no move at all, whatever the rules of a proof forbid.
    #[inline(always)]
    pub fn without_move<S: Simd>(&self, simd: S, side: Color, cells: Cells<S>) -> Cells<S> {
        kernel(
            simd,
            #[inline(always)]
            || self.find_without_move(simd, side, cells),
        )
    }

    #[inline(always)]
    fn find_without_move<S: Simd>(&self, simd: S, side: Color, mut cells: Cells<S>) -> Cells<S> {
        cells = cells - king_steps(simd, side == self.prover, self.legal(simd, !side));
        let own = self.squares_of(side);
        for from in own {
            let targets = match self.pieces(side).find(|man| man.square == from) {
                Some(man) => self.sees(man) - own,
                None => {
                    pushes(side, from, self.occupied)
                        | (pawn_attacks(side, from.into()) & (self.occupied - own))
                }
            };
            for to in targets {
                if cells.is_empty() {
                    return cells;
                }
                cells = cells
                    - self
                        .after(from, to)
                        .out_of_check(simd, side, between(from, to));
            }
        }
        for victim in self.occupied - own {
            let others = self.without(victim).letting_king_stand(side, victim);
            cells = cells - self.kings_on(simd, side, reach(Role::King, victim), others);
        }
        cells
    }

    #[inline(always)]
    fn squares_of(&self, color: Color) -> Bitboard {
        self.pieces(color)
            .fold(self.pawns[color], |set, man| set.with(man.square))
    }
}

static KINGS_APART: RowBits = {
    let mut row = RowBits::EMPTY;
    let mut cell = 0usize;
    while cell < 64 * 64 {
        let (word, bit) = (cell / 64, cell % 64);
        if (word / 8).abs_diff(bit / 8) > 1 || (word % 8).abs_diff(bit % 8) > 1 {
            row.0[word] |= 1 << bit;
        }
        cell += 1;
    }
    row
};

/// The cells from which one king steps into `targets`.
#[inline(always)]
pub(super) fn king_steps<S: Simd>(simd: S, is_prover: bool, Cells(targets): Cells<S>) -> Cells<S> {
    let mut cells = Cells::none(simd);
    let zero = u64x8::splat(simd, 0);
    for rank in 0..8 {
        cells.0[rank] = match is_prover {
            true => {
                let below = if rank > 0 { targets[rank - 1] } else { zero };
                let above = if rank < 7 { targets[rank + 1] } else { zero };
                steps_across_words(targets[rank], below | above)
            }
            false => steps_within_words(targets[rank]),
        };
    }
    cells
}

/// The steps of the prover's king from one rank, given the targets on that rank and on those beside it.
#[inline(always)]
pub(super) fn steps_across_words<S: Simd>(level: u64x8<S>, above_or_below: u64x8<S>) -> u64x8<S> {
    let zero = u64x8::splat(level.simd, 0);
    let file = above_or_below | level;
    above_or_below | file.slide::<1>(zero) | zero.slide::<7>(file)
}

/// The steps of the king of the prover's opponent.
#[inline(always)]
pub(super) fn steps_within_words<S: Simd>(level: u64x8<S>) -> u64x8<S> {
    let beside = (level << 1) & !Bitboard::A_FILE.0 | (level >> 1) & !Bitboard::H_FILE.0;
    beside | (beside | level) << 8 | (beside | level) >> 8
}
