//! The moves of one piece from all his squares at once, by one pass up and down each line of the board.

use fearless_simd::{Simd, u64x8};

use super::plane::Strip;
use crate::chess::geometry::reach;
use crate::chess::{Bitboard, Role};

/// A strip for each square of the piece.
pub(super) struct Slides {
    /// The cells that a move should reach.
    pub targets: [Strip; 64],
    /// The cells in which nothing stands on the square.
    pub passable: [Strip; 64],
    /// The cells that have such a move.
    pub reached: [Strip; 64],
}

impl Slides {
    pub fn new() -> Box<Slides> {
        let empty = [Strip::EMPTY; 64];
        Box::new(Slides {
            targets: empty,
            passable: empty,
            reached: empty,
        })
    }

    /// Adds the piece's moves from some squares to `reached`.
    #[inline(always)]
    pub fn add_moves<S: Simd>(&mut self, simd: S, role: Role, squares: Bitboard) {
        if role == Role::Knight {
            return self.jump(simd, squares);
        }
        if role != Role::Bishop {
            for line in 0..8 {
                self.slide(simd, 8 * line, 1, 8);
            }
            for line in 0..8 {
                self.slide(simd, line, 8, 8);
            }
        }
        if role != Role::Rook {
            for line in DIAGONALS.iter().filter(|line| (line.set & squares).any()) {
                self.slide(simd, line.first.into(), line.step.into(), line.len.into());
            }
        }
    }

    #[inline(always)]
    fn slide<S: Simd>(&mut self, simd: S, first: usize, step: usize, len: usize) {
        let last = first + step * (len - 1);
        let mut rays = [
            self.targets[first % 64].get(simd),
            self.targets[last % 64].get(simd),
        ];
        for distance in 1..len {
            for (ray, square) in rays
                .iter_mut()
                .zip([first + step * distance, last - step * distance])
            {
                let square = square % 64;
                let reached = self.reached[square].get(simd) | *ray;
                self.reached[square].set(reached);
                *ray = *ray & self.passable[square].get(simd) | self.targets[square].get(simd);
            }
        }
    }

    #[inline(always)]
    fn jump<S: Simd>(&mut self, simd: S, squares: Bitboard) {
        for from in squares {
            let mut cells: u64x8<S> = self.reached[from.to_usize()].get(simd);
            for to in reach(Role::Knight, from) {
                cells |= self.targets[to.to_usize()].get(simd);
            }
            self.reached[from.to_usize()].set(cells);
        }
    }
}

#[derive(Clone, Copy)]
struct Diagonal {
    first: u8,
    step: u8,
    len: u8,
    set: Bitboard,
}

impl Diagonal {
    const fn new(first: u8, step: u8, len: u8) -> Diagonal {
        let mut set = 0;
        let mut i = 0;
        while i < len {
            set |= 1 << (first + i * step);
            i += 1;
        }
        let set = Bitboard(set);
        Diagonal {
            first,
            step,
            len,
            set,
        }
    }
}

static DIAGONALS: [Diagonal; 26] = {
    let mut lines = [Diagonal::new(0, 9, 8); 26];
    lines[1] = Diagonal::new(7, 7, 8);
    let mut i = 1;
    while i < 7 {
        let four = 4 * i as usize - 2;
        lines[four] = Diagonal::new(i, 9, 8 - i);
        lines[four + 1] = Diagonal::new(8 * i, 9, 8 - i);
        lines[four + 2] = Diagonal::new(7 - i, 7, 8 - i);
        lines[four + 3] = Diagonal::new(8 * i + 7, 7, 8 - i);
        i += 1;
    }
    lines
};
