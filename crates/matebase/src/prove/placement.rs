//! Where all men but the kings stand, and what is legal around them.
//!
//! A placement has one row of cells: White's king picks the word, and Black's the bit.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, prelude::*, u64x8};

use super::subgame::MAX_PIECES;
use crate::chess::geometry::{attacks, between, betweens, pawn_attacks, pushes, reach, shadows};
use crate::chess::{Bitboard, ByColor, Cells, Color, Man, Role, RowBits, Square};

#[derive(Clone)]
pub(super) struct Placement {
    pub pawns: ByColor<Bitboard>,
    pub pieces: ArrayVec<Man, MAX_PIECES>,
}

impl Placement {
    #[inline(always)]
    pub fn of(&self, color: Color) -> Bitboard {
        let pieces = self.pieces.iter().filter(|man| man.color() == color);
        pieces.fold(self.pawns[color], |set, man| set.with(man.square))
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        let pawns = self.pawns[Color::White] | self.pawns[Color::Black];
        self.pieces
            .iter()
            .fold(pawns, |set, man| set.with(man.square))
    }

    /// Without whatever stands on `square`.
    #[inline(always)]
    pub fn without(&self, square: Square) -> Placement {
        let mut rest = Placement {
            pawns: self.pawns.map(|pawns| pawns.without(square)),
            pieces: ArrayVec::new(),
        };
        for &man in &self.pieces {
            if man.square != square {
                rest.pieces.push(man);
            }
        }
        rest
    }

    /// After a pawn or a piece has moved, and taken what was there. A pawn stays one, even on its last rank.
    #[inline(always)]
    pub fn after(&self, from: Square, to: Square) -> Placement {
        let mut after = self.without(to);
        for man in &mut after.pieces {
            if man.square == from {
                man.square = to;
            }
        }
        after.pawns = after
            .pawns
            .map(|pawns| pawns.without(from) | Bitboard::from(to).only_if(pawns.contains(from)));
        after
    }

    /// The cells that are positions with `turn` to move.
    #[inline(always)]
    pub fn legal<S: Simd>(&self, simd: S, turn: Color) -> Cells<S> {
        let free = Cells::avoiding(simd, self.occupied()) & Cells::load(simd, &KINGS_APART.0);
        free - self.checks(simd, !turn)
    }

    /// The cells in which the king of `color` is in check.
    #[inline(always)]
    pub fn checks<S: Simd>(&self, simd: S, color: Color) -> Cells<S> {
        let mut cells = king_on(simd, color, pawn_attacks(!color, self.pawns[!color]));
        for man in self.pieces.iter().filter(|man| man.color() != color) {
            let seen = attacks(man.role(), man.square, self.occupied());
            let shielded = match color {
                Color::White => betweens(man.square),
                Color::Black => shadows(man.square),
            };
            cells = cells | (king_on(simd, color, seen) - Cells::load(simd, shielded));
        }
        cells
    }

    /// Of some legal cells, the ones in which `side` has no move at all, whatever the rules of a proof forbid.
    #[inline(never)]
    pub fn without_move<S: Simd>(&self, simd: S, side: Color, cells: Cells<S>) -> Cells<S> {
        simd.vectorize(
            #[inline(always)]
            || self.find_without_move(simd, side, cells),
        )
    }

    #[inline(always)]
    fn find_without_move<S: Simd>(&self, simd: S, side: Color, mut cells: Cells<S>) -> Cells<S> {
        let after_step = self.legal(simd, !side).bits();
        for rank in 0..8 {
            cells.0[rank] &= !king_steps(simd, side, &after_step, rank);
        }
        let occupied = self.occupied();
        let own = self.of(side);
        for from in own {
            let targets = match self.pieces.iter().find(|man| man.square == from) {
                Some(man) => attacks(man.role(), from, occupied) - own,
                None => {
                    pushes(side, from, occupied)
                        | (pawn_attacks(side, from.into()) & (occupied - own))
                }
            };
            for to in targets {
                if cells.is_empty() {
                    return cells;
                }
                let after = self.after(from, to).legal(simd, !side);
                cells = cells - (after & Cells::avoiding(simd, between(from, to)));
            }
        }
        for victim in occupied - own {
            let after = self.without(victim).legal(simd, !side);
            cells = cells - king_takes(simd, side, victim, &after.bits());
        }
        cells
    }
}

static KINGS_APART: RowBits = {
    let mut row = RowBits::EMPTY;
    let mut cell = 0usize;
    while cell < 64 * 64 {
        let (white, black) = (cell / 64, cell % 64);
        if (white / 8).abs_diff(black / 8) > 1 || (white % 8).abs_diff(black % 8) > 1 {
            row.0[white] |= 1 << black;
        }
        cell += 1;
    }
    row
};

#[inline(always)]
fn king_on<S: Simd>(simd: S, color: Color, squares: Bitboard) -> Cells<S> {
    match color {
        Color::White => Cells::product(simd, squares, Bitboard::ALL),
        Color::Black => Cells::product(simd, Bitboard::ALL, squares),
    }
}

/// The cells from which the king of `side` goes to `square`, and so into `targets`.
#[inline(always)]
pub(super) fn king_takes<S: Simd>(
    simd: S,
    side: Color,
    square: Square,
    targets: &RowBits,
) -> Cells<S> {
    let origins = reach(Role::King, square);
    match side {
        Color::White => Cells::product(simd, origins, targets.word(square)),
        Color::Black => {
            let arrived = targets.cells(simd) & king_on(simd, side, square.into());
            Cells::product(simd, arrived.words(), origins)
        }
    }
}

/// With White's king on one rank, the cells from which the king of `side` steps into `targets`.
#[inline(always)]
pub(super) fn king_steps<S: Simd>(
    simd: S,
    side: Color,
    targets: &RowBits,
    rank: usize,
) -> u64x8<S> {
    let level = targets.rank(simd, rank);
    if side == Color::Black {
        let beside = (level << 1) & !Bitboard::A_FILE.0 | (level >> 1) & !Bitboard::H_FILE.0;
        return beside | (beside | level) << 8 | (beside | level) >> 8;
    }
    let zero = u64x8::splat(simd, 0);
    let mut above_or_below = zero;
    if rank > 0 {
        above_or_below |= targets.rank(simd, rank - 1);
    }
    if rank < 7 {
        above_or_below |= targets.rank(simd, rank + 1);
    }
    let file = above_or_below | level;
    above_or_below | file.slide::<1>(zero) | zero.slide::<7>(file)
}
