//! Where a position has its cell, among those with one placement of the leading men.
//!
//! Each group of like men is a digit: a combination of the squares that the leading men and the lower groups leave.

use super::cell::Cell;
use super::order::Order;
use crate::chess::{BIT, Bitboard, ROW, Square, Squares, WORD};

/// The cells for each square of the second man, and of the innermost.
pub(super) type CellSheet = [[Cell; 64]; 64];

/// `CHOOSE[k][n]` is the number of ways to pick k of n.
static CHOOSE: [[usize; 64]; 5] = {
    let mut choose = [[0; 64]; 5];
    choose[0] = [1; 64];
    let mut i = 64;
    while i < 5 * 64 {
        let (k, n) = (i / 64, i % 64);
        if n > 0 {
            choose[k][n] = choose[k][n - 1] + choose[k - 1][n - 1];
        }
        i += 1;
    }
    choose
};

pub(super) struct Index {
    /// One term for each man who is not leading.
    terms: Vec<Term>,
    /// The cells for one placement of the leading men.
    pub cells: usize,
}

/// What one man adds to the index. Of like men, he in the lower slot is on the lower square.
struct Term {
    /// The first slot of his group.
    group: usize,
    factor: usize,
}

impl Index {
    pub fn new(order: &Order) -> Index {
        let mut terms = Vec::new();
        let mut factor = 1;
        for men in order.others.chunk_by(|a, b| a == b) {
            let group = terms.len();
            terms.extend(men.iter().map(|_| Term { group, factor }));
            factor *= CHOOSE[men.len()][64 - order.leading.len() - group];
        }
        Index {
            terms,
            cells: factor,
        }
    }

    /// Every placement of the men who stand still within a sheet, and the squares that they and the `leading` take.
    pub fn sheets(&self, squares: Squares, leading: Bitboard) -> Vec<(Squares, Bitboard)> {
        let mut sheets = vec![(squares, leading)];
        for slot in (ROW..self.terms.len()).rev() {
            let place = |(mut squares, occupied): (Squares, Bitboard)| {
                let free = self.free(slot, &squares, occupied).into_iter();
                free.map(move |square| {
                    squares[slot] = square;
                    (squares, occupied.with(square))
                })
            };
            sheets = sheets.into_iter().flat_map(place).collect();
        }
        sheets
    }

    /// Puts the positions of one of the [`Index::sheets`] in their places.
    #[inline(always)]
    pub fn scatter(
        &self,
        (mut squares, occupied): (Squares, Bitboard),
        leading: Bitboard,
        sheet: &CellSheet,
        cells: &mut [Cell],
    ) {
        // What the index gains, beside 1, as the innermost man passes another. He skips a leading man's square.
        let mut gains = [usize::MAX; 64];
        match self.terms.len() {
            0 => cells[0] = sheet[0][0],
            1 => self.scatter_line(&squares, leading, &mut gains, &sheet[0], cells),
            _ => {
                for word in self.free(WORD, &squares, occupied) {
                    squares[WORD] = word;
                    self.scatter_line(
                        &squares,
                        leading,
                        &mut gains,
                        &sheet[word.to_usize()],
                        cells,
                    );
                }
            }
        }
    }

    /// Between two other men, the squares of the innermost one have neighbouring cells.
    #[inline(always)]
    fn scatter_line(
        &self,
        squares: &Squares,
        leading: Bitboard,
        gains: &mut [usize; 64],
        line: &[Cell; 64],
        cells: &mut [Cell],
    ) {
        let mut offset = 0;
        let mut end = 64;
        let mut occupied = leading;
        let mut skipped = leading;
        for (slot, term) in self.terms.iter().enumerate().skip(WORD) {
            let square = squares[slot];
            if term.group == slot {
                skipped = occupied;
            }
            occupied |= square.into();
            let choose = &CHOOSE[slot - term.group + 1];
            let free_below = square.to_usize() - skipped.before(square).len();
            if term.group == BIT {
                offset += choose[free_below];
                end = square.to_usize().min(end);
            } else {
                let unpassed = choose[free_below.saturating_sub(1)];
                offset += term.factor * unpassed;
                gains[square.to_usize()] = term.factor * (choose[free_below] - unpassed);
            }
        }
        let mut start = 0;
        let mut men = occupied.into_iter().map(Square::to_usize);
        while start < end {
            let stop = men.next().unwrap_or(64).min(end);
            if start < stop {
                let place = offset.wrapping_add(start);
                cells[place..place + stop - start].copy_from_slice(&line[start..stop]);
            }
            offset = offset.wrapping_add(gains[stop % 64]);
            start = stop + 1;
        }
    }

    /// The squares for one man, once those in higher slots are placed.
    #[inline(always)]
    fn free(&self, slot: usize, squares: &Squares, occupied: Bitboard) -> Bitboard {
        match self.terms.get(slot + 1) {
            Some(next) if next.group <= slot => (!occupied).before(squares[slot + 1]),
            _ => !occupied,
        }
    }
}
