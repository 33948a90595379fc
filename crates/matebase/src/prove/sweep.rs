//! One ply of a subgame: the hot loop.
//!
//! It takes a *group* at a time: the rows that differ only in the square of the inner piece. His moves from all of
//! them are found together, by one pass up and down each line of the board.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, prelude::*, u64x8};

use super::placement::king_steps;
use super::rows::{Placements, Rows};
use crate::chess::geometry::{attacks, between, reach};
use crate::chess::{Bitboard, Cells, Color, Role, RowBits, Square};

pub(super) struct Sweep<'a> {
    pub side: Color,
    pub pawns: Bitboard,
    pub placements: &'a Placements,
    /// The cells with the other side to move that a move should reach: the lost ones, or the escapes.
    pub targets: &'a [RowBits],
    pub target_rows: &'a Rows,
    /// For each of `targets`, as in [`Chunk::changed`].
    pub changed: &'a [u8],
}

/// All that a sweep changes in some whole groups.
pub(super) struct Chunk<'a> {
    pub first: usize,
    /// The legal cells that are still undecided. The attacker's are the defender's escapes.
    pub open: &'a mut [RowBits],
    /// A bit for each rank of White's king in which this sweep decided a cell.
    pub changed: &'a mut [u8],
    pub finds: Finds<'a>,
}

pub(super) enum Finds<'a> {
    /// The attacker's cells with a move into a target.
    Wins,
    /// The defender's cells with none. They are added to these.
    Losses(&'a mut [RowBits]),
}

/// The targets that a group leads to by one move of a piece other than the inner one, or by none.
#[derive(Clone, Copy)]
struct Link {
    first: usize,
    passes: Bitboard,
    changed: u8,
}

/// Some cells with White's king on one rank, for each square of the inner piece.
type BySquare<S> = [u64x8<S>; 64];

/// Three queens' moves.
type Links = ArrayVec<Link, { 3 * 27 }>;

impl Sweep<'_> {
    /// The squares of the inner piece. Without one, a group is a single row.
    #[inline(always)]
    pub fn inner_squares(&self) -> Bitboard {
        let rows = &self.placements.rows;
        (rows.inner).map_or(Square::A1.into(), |slot| rows.axes[slot].squares)
    }

    /// Says whether it decided a cell.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, chunk: &mut Chunk) -> bool {
        let rows = &self.placements.rows;
        let inner = rows.inner.map(|slot| rows.axes[slot].piece);
        let slider = inner.filter(|piece| piece.color == self.side);
        let mut here: BySquare<S> = [u64x8::splat(simd, 0); 64];
        let mut reached = here;
        let mut passable = here;
        let mut links = Links::new();
        let mut any = false;
        chunk.changed.fill(0);
        for group in (0..chunk.open.len()).step_by(self.inner_squares().len()) {
            let Some((own, occupied)) = self.link(chunk.first + group, &mut links) else {
                continue;
            };
            let near = own.changed | own.changed << 1 | own.changed >> 1;
            let ranks = links.iter().fold(near, |ranks, link| ranks | link.changed);
            for rank in (0..8).filter(|rank| ranks >> rank & 1 == 1) {
                for (square, row) in self.rows_from(own.first) {
                    here[square.to_usize()] = row.rank(simd, rank);
                    reached[square.to_usize()] = king_steps(simd, self.side, row, rank);
                    passable[square.to_usize()] = Cells::rank_avoiding(simd, square.into(), rank);
                }
                for square in occupied - self.pawns {
                    passable[square.to_usize()] = u64x8::splat(simd, 0);
                }
                match slider.map(|piece| piece.role) {
                    Some(Role::Knight) => jump(self.inner_squares(), &here, &mut reached),
                    Some(role) => self.slide(simd, role, &passable, &here, &mut reached),
                    None => {}
                }
                for link in &links {
                    if link.changed >> rank & 1 == 1 || matches!(chunk.finds, Finds::Losses(_)) {
                        self.follow(simd, link, rank, &mut reached);
                    }
                }
                any |= self.decide(simd, chunk, (group, rank), &reached);
            }
        }
        any
    }

    /// Lists the moves of the side's outer pieces. Gives the group's own targets and its occupied squares, unless
    /// two pieces share one.
    #[inline(always)]
    fn link(&self, row: usize, links: &mut Links) -> Option<(Link, Bitboard)> {
        let pieces = self.placements.pieces(row);
        let outer = (pieces.iter().zip(&self.target_rows.axes).enumerate())
            .filter(|&(slot, _)| Some(slot) != self.placements.rows.inner)
            .map(|(_, pair)| pair);
        let mut first = 0;
        let mut occupied = self.pawns;
        for (man, axis) in outer.clone() {
            if occupied.contains(man.square) {
                return None;
            }
            occupied |= man.square.into();
            first += axis.offset(man.square);
        }
        links.clear();
        for (man, axis) in outer.filter(|(man, _)| man.color() == self.side) {
            let others = first - axis.offset(man.square);
            for to in attacks(man.role(), man.square, occupied) & (axis.squares - occupied) {
                links.push(self.link_to(others + axis.offset(to), between(man.square, to)));
            }
        }
        Some((self.link_to(first, Bitboard::EMPTY), occupied))
    }

    #[inline(always)]
    fn link_to(&self, first: usize, passes: Bitboard) -> Link {
        let mut changed = 0;
        for digit in 0..self.inner_squares().len() {
            changed |= self.changed[first + digit * self.target_stride()];
        }
        Link {
            first,
            passes,
            changed,
        }
    }

    #[inline(always)]
    fn target_stride(&self) -> usize {
        (self.placements.rows.inner).map_or(1, |slot| self.target_rows.axes[slot].stride)
    }

    /// A target for each square of the inner piece.
    #[inline(always)]
    fn rows_from(&self, first: usize) -> impl Iterator<Item = (Square, &RowBits)> {
        let rows = self.targets[first..].iter().step_by(self.target_stride());
        self.inner_squares().into_iter().zip(rows)
    }

    #[inline(always)]
    fn follow<S: Simd>(&self, simd: S, link: &Link, rank: usize, reached: &mut BySquare<S>) {
        let unblocked = Cells::rank_avoiding(simd, link.passes, rank);
        for (square, row) in self.rows_from(link.first) {
            // Without an inner piece the square is a corner, which no move passes.
            if !link.passes.contains(square) {
                reached[square.to_usize()] |= row.rank(simd, rank) & unblocked;
            }
        }
    }

    #[inline(always)]
    fn slide<S: Simd>(
        &self,
        simd: S,
        role: Role,
        passable: &BySquare<S>,
        here: &BySquare<S>,
        reached: &mut BySquare<S>,
    ) {
        let (straight, diagonal) = LINES.split_at(16);
        let lines = match role {
            Role::Rook => straight,
            Role::Bishop => diagonal,
            _ => &LINES,
        };
        let squares = self.inner_squares();
        for line in lines.iter().filter(|line| (line.set & squares).any()) {
            let step = usize::from(line.step);
            let first = usize::from(line.first);
            let mut ends = [first, first + step * usize::from(line.len - 1)];
            let mut rays = [u64x8::splat(simd, 0); 2];
            for _ in 0..line.len {
                for (ray, end) in rays.iter_mut().zip(ends) {
                    let square = end % 64;
                    reached[square] |= *ray;
                    *ray = *ray & passable[square] | here[square];
                }
                ends = [ends[0] + step, ends[1].wrapping_sub(step)];
            }
        }
    }

    /// Says whether it decided a cell.
    #[inline(always)]
    fn decide<S: Simd>(
        &self,
        simd: S,
        chunk: &mut Chunk,
        (group, rank): (usize, usize),
        reached: &BySquare<S>,
    ) -> bool {
        let squares = self.inner_squares();
        let open = &mut chunk.open[group..][..squares.len()];
        let flip = match chunk.finds {
            Finds::Wins => 0,
            Finds::Losses(_) => !0,
        };
        // Few rows change, and a branch on each would be mispredicted.
        let mut changing = Bitboard::EMPTY;
        for (square, row) in squares.into_iter().zip(&*open) {
            let found = row.rank(simd, rank) & (reached[square.to_usize()] ^ flip);
            changing |= Bitboard::from(square).only_if(found.simd_ne(0).any_true());
        }
        for square in changing {
            let digit = squares.before(square).len();
            let before = open[digit].rank(simd, rank);
            let found = before & (reached[square.to_usize()] ^ flip);
            open[digit].set_rank(rank, before ^ found);
            chunk.changed[group + digit] |= 1 << rank;
            if let Finds::Losses(lost) = &mut chunk.finds {
                let lost = &mut lost[group + digit];
                lost.set_rank(rank, lost.rank(simd, rank) | found);
            }
        }
        changing.any()
    }
}

#[inline(always)]
fn jump<S: Simd>(squares: Bitboard, here: &BySquare<S>, reached: &mut BySquare<S>) {
    for from in squares {
        let mut cells = reached[from.to_usize()];
        for to in reach(Role::Knight, from) {
            cells |= here[to.to_usize()];
        }
        reached[from.to_usize()] = cells;
    }
}

#[derive(Clone, Copy)]
struct BoardLine {
    first: u8,
    step: u8,
    len: u8,
    set: Bitboard,
}

impl BoardLine {
    const fn new(first: u8, step: u8, len: u8) -> BoardLine {
        let mut set = 0;
        let mut i = 0;
        while i < len {
            set |= 1 << (first + i * step);
            i += 1;
        }
        let set = Bitboard(set);
        BoardLine {
            first,
            step,
            len,
            set,
        }
    }
}

/// The ranks and files, and then the diagonals.
static LINES: [BoardLine; 42] = {
    let mut lines = [BoardLine::new(0, 9, 8); 42];
    lines[17] = BoardLine::new(7, 7, 8);
    let mut i = 0;
    while i < 8 {
        lines[i as usize] = BoardLine::new(8 * i, 1, 8);
        lines[8 + i as usize] = BoardLine::new(i, 8, 8);
        if 0 < i && i < 7 {
            let four = 14 + 4 * i as usize;
            lines[four] = BoardLine::new(i, 9, 8 - i);
            lines[four + 1] = BoardLine::new(8 * i, 9, 8 - i);
            lines[four + 2] = BoardLine::new(7 - i, 7, 8 - i);
            lines[four + 3] = BoardLine::new(8 * i + 7, 7, 8 - i);
        }
        i += 1;
    }
    lines
};
