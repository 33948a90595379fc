//! One ply of a subgame: the hot loop.
//!
//! A sweep takes one rank of the prover's king and one *group* at a time: the rows that differ only in the square of the
//! inner piece. That piece's moves from all of them are found together.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use arrayvec::ArrayVec;
use fearless_simd::{Simd, prelude::*, u64x8};

use super::placement::{Placement, king_steps, steps_across_words, steps_within_words};
use super::plane::{Strip, cells_at};
use super::rows::{Placements, Rows};
use super::slides::Slides;
use crate::chess::geometry::between;
use crate::chess::{Bitboard, Cells, Color, Role};
use crate::cpu::prefetch;

pub(super) struct Sweep<'a> {
    pub side: Color,
    pub placements: &'a Placements,
    /// Whether a target has changed in the last ply, by rank and group.
    pub awake: &'a [AtomicBool],
    /// The cells with the other side to move that a move should reach: the lost ones, or the escapes.
    pub targets: &'a [Strip],
    pub other_rows: &'a Rows,
    pub other_awake: &'a [AtomicBool],
}

/// All that a sweep changes in some whole groups of one rank.
pub(super) struct Chunk<'a> {
    pub rank: usize,
    pub first_group: usize,
    /// The legal cells that are still undecided. The attacker's are the defender's escapes.
    pub open: &'a mut [Strip],
    /// The defender's sweep adds the cells with no move into a target to these. The attacker's wins those with one.
    pub lost: Option<&'a mut [Strip]>,
}

/// The group that one move of a piece other than the inner one leads to.
#[derive(Clone, Copy)]
struct Link {
    first_target: usize,
    passes: Bitboard,
    is_awake: bool,
}

/// The links of one group. There is room for three queens' moves.
type Links = ArrayVec<Link, { 3 * 27 }>;

impl Sweep<'_> {
    /// Sweeps one chunk, and says whether it decided a cell.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, chunk: &mut Chunk, slides: &mut Slides) -> bool {
        let rows = &self.placements.rows;
        let squares = rows.inner_squares();
        let inner = rows.inner.map(|slot| rows.axes[slot].piece);
        let slider = inner
            .filter(|piece| piece.color == self.side)
            .map(|piece| piece.role);
        let has_links = (rows.axes.iter().enumerate())
            .any(|(slot, axis)| axis.piece.color == self.side && Some(slot) != rows.inner);
        let mut links = Links::new();
        let (mut is_prepared, mut any) = (false, false);
        for first in (0..chunk.open.len()).step_by(squares.len()) {
            let group = chunk.first_group + first / squares.len();
            let is_awake = self.is_awake_by_king(chunk.rank, group);
            let outer = (is_awake || has_links)
                .then(|| self.placements.get(group * squares.len(), rows.inner));
            let Some(outer) = outer.flatten() else {
                continue;
            };
            if has_links {
                self.link(&outer, chunk.rank, group, &mut links);
            }
            if !is_awake && !links.iter().any(|link| link.is_awake) {
                continue;
            }
            let first_target = self.other_rows.row_of(&outer);
            self.step_king(simd, chunk.rank, first_target, slides);
            if rows.len > squares.len() {
                self.prefetch(simd, chunk, first, first_target);
            }
            if let Some(role) = slider {
                if !std::mem::replace(&mut is_prepared, true) {
                    prepare(simd, slides, squares, chunk.rank);
                }
                slide(
                    simd,
                    slides,
                    role,
                    (squares, outer.occupied & squares),
                    chunk.rank,
                );
            }
            for link in links
                .iter()
                .filter(|link| link.is_awake || chunk.lost.is_some())
            {
                self.follow(simd, link, chunk.rank, slides);
            }
            any |= self.decide(simd, chunk, first, &outer, slides);
        }
        any
    }

    #[inline(always)]
    fn is_awake(&self, rank: usize, group: usize) -> bool {
        self.awake[rank * (self.awake.len() / 8) + group].load(Relaxed)
    }

    #[inline(always)]
    fn is_awake_by_king(&self, rank: usize, group: usize) -> bool {
        let is_beside = || {
            self.is_awake(rank.saturating_sub(1), group) || self.is_awake((rank + 1).min(7), group)
        };
        self.is_awake(rank, group) || self.is_prover() && is_beside()
    }

    #[inline(always)]
    fn is_prover(&self) -> bool {
        self.side == self.placements.pawns_alone.prover
    }

    /// Lists the moves of the side's outer pieces.
    #[inline(always)]
    fn link(&self, outer: &Placement, rank: usize, group: usize, links: &mut Links) {
        let (rows, first_target) = (&self.placements.rows, self.other_rows.row_of(outer));
        links.clear();
        for (slot, axis) in self.other_rows.axes.iter().enumerate() {
            let Some(man) = outer.slots[slot].filter(|man| man.color() == self.side) else {
                continue;
            };
            let (digit, group_stride) = (axis.digit(man.square), rows.group_stride(slot));
            for to in outer.sees(man) & (axis.squares - outer.occupied) {
                links.push(Link {
                    first_target: first_target - digit * axis.stride + axis.digit(to) * axis.stride,
                    passes: between(man.square, to),
                    is_awake: self.is_awake(
                        rank,
                        group - digit * group_stride + axis.digit(to) * group_stride,
                    ),
                });
            }
        }
    }

    /// The targets of one rank from a row on, and the distance between those of a group.
    #[inline(always)]
    fn targets_from(&self, rank: usize, row: usize) -> (&[Strip], usize) {
        let stride =
            (self.placements.rows.inner).map_or(1, |slot| self.other_rows.axes[slot].stride);
        (&self.targets[rank * self.other_rows.len + row..], stride)
    }

    /// Loads a group's own targets, and starts `reached` with the king's steps.
    #[inline(always)]
    fn step_king<S: Simd>(&self, simd: S, rank: usize, first_target: usize, slides: &mut Slides) {
        let (level, stride) = self.targets_from(rank, first_target);
        let squares = self.placements.rows.inner_squares().into_iter().enumerate();
        if self.is_prover() {
            // At the edge, the one rank beside it stands for both.
            let beside = [rank.abs_diff(1), 7 - rank.abs_diff(6)];
            let [below, above] = beside.map(|rank| self.targets_from(rank, first_target).0);
            for (digit, square) in squares {
                let (row, square) = (digit * stride, square.to_usize());
                let targets = level[row].get(simd);
                slides.targets[square].set(targets);
                slides.reached[square].set(steps_across_words(
                    targets,
                    below[row].get(simd) | above[row].get(simd),
                ));
            }
        } else {
            for (digit, square) in squares {
                let targets = level[digit * stride].get(simd);
                slides.targets[square.to_usize()].set(targets);
                slides.reached[square.to_usize()].set(steps_within_words(targets));
            }
        }
    }

    /// Asks for the group's cells, and for what are likely to be the next group's targets, before the piece's moves.
    #[inline(always)]
    fn prefetch<S: Simd>(&self, simd: S, chunk: &Chunk, first: usize, first_target: usize) {
        let above = if self.is_prover() {
            (chunk.rank + 1).min(7)
        } else {
            chunk.rank
        };
        let (level, stride) = self.targets_from(above, first_target);
        let len = self.placements.rows.inner_squares().len();
        for digit in 0..len {
            prefetch(simd, &chunk.open[first + digit]);
            if let Some(lost) = &chunk.lost {
                prefetch(simd, &lost[first + digit]);
            }
            if let Some(next) = level.get(digit * stride + 1) {
                prefetch(simd, next);
            }
        }
    }

    #[inline(always)]
    fn follow<S: Simd>(&self, simd: S, link: &Link, rank: usize, slides: &mut Slides) {
        let unblocked = Cells::rank_avoiding(simd, link.passes, rank);
        let (targets, stride) = self.targets_from(rank, link.first_target);
        for (digit, square) in self.placements.rows.inner_squares().into_iter().enumerate() {
            // Without an inner piece the square is a corner, which no move passes.
            if !link.passes.contains(square) {
                let reached = &mut slides.reached[square.to_usize()];
                reached.set(reached.get(simd) | targets[digit * stride].get(simd) & unblocked);
            }
        }
    }

    /// Decides the cells of the group that starts at `first`. If there are any, it wakes the other side's groups, and
    /// says so.
    #[inline(always)]
    fn decide<S: Simd>(
        &self,
        simd: S,
        chunk: &mut Chunk,
        first: usize,
        outer: &Placement,
        slides: &Slides,
    ) -> bool {
        let rows = &self.placements.rows;
        let squares = rows.inner_squares();
        let open = &mut chunk.open[first..][..squares.len()];
        let mut changed = 0u64;
        let mut note = |digit: usize, found: u64x8<S>| {
            changed |= u64::from(!found.simd_eq(0).all_true()) << digit
        };
        match &mut chunk.lost {
            None => {
                for (digit, (square, open)) in squares.into_iter().zip(open).enumerate() {
                    let (before, reached) =
                        (open.get(simd), slides.reached[square.to_usize()].get(simd));
                    open.set(before & !reached);
                    note(digit, before & reached);
                }
            }
            Some(lost) => {
                for (digit, ((square, open), lost)) in squares
                    .into_iter()
                    .zip(open)
                    .zip(&mut lost[first..])
                    .enumerate()
                {
                    let (before, reached) =
                        (open.get(simd), slides.reached[square.to_usize()].get(simd));
                    open.set(before & reached);
                    lost.set(lost.get(simd) | before & !reached);
                    note(digit, before & !reached);
                }
            }
        }
        if changed != 0 {
            self.wake(chunk.rank, outer, changed);
        }
        changed != 0
    }

    /// Wakes the other side's groups that hold the changed rows. `digits` are the inner piece's digits in those rows.
    #[inline(always)]
    fn wake(&self, rank: usize, outer: &Placement, digits: u64) {
        let mut without_their_inner = *outer;
        if let Some(slot) = self.other_rows.inner {
            without_their_inner.slots[slot] = None;
        }
        let group =
            self.other_rows.row_of(&without_their_inner) / self.other_rows.inner_squares().len();
        let awake = &self.other_awake[rank * (self.other_awake.len() / 8) + group..];
        let stride =
            (self.placements.rows.inner).map_or(0, |slot| self.other_rows.group_stride(slot));
        for digit in Bitboard(if stride == 0 { 1 } else { digits }) {
            // Threads share these lines, so they are only written where they change.
            let flag = &awake[digit.to_usize() * stride];
            if !flag.load(Relaxed) {
                flag.store(true, Relaxed);
            }
        }
    }

    /// The sweep of a subgame with a single row, in which only the kings move.
    #[inline(always)]
    pub fn run_single_row<S: Simd>(
        &self,
        simd: S,
        open: &mut [Strip],
        lost: Option<&mut [Strip]>,
    ) -> bool {
        let reached = king_steps(simd, self.is_prover(), cells_at(simd, self.targets, 0));
        let before = cells_at(simd, open, 0);
        let found = if lost.is_some() {
            before - reached
        } else {
            before & reached
        };
        for (open, left) in open.iter_mut().zip((before - found).0) {
            open.set(left);
        }
        for (lost, found) in lost.into_iter().flatten().zip(found.0) {
            lost.set(lost.get(simd) | found);
        }
        !found.is_empty()
    }
}

/// Sets which squares the inner piece can pass. Outside his `squares` stand the pawns, or else he never gets there.
#[inline(always)]
fn prepare<S: Simd>(simd: S, slides: &mut Slides, squares: Bitboard, rank: usize) {
    for square in squares {
        slides.passable[square.to_usize()].set(Cells::rank_avoiding(simd, square.into(), rank));
    }
    for square in !squares {
        slides.passable[square.to_usize()] = Strip::EMPTY;
        slides.targets[square.to_usize()] = Strip::EMPTY;
    }
}

/// Adds the inner piece's moves to `reached`. The outer pieces stand on the squares `blocked`.
#[inline(always)]
fn slide<S: Simd>(
    simd: S,
    slides: &mut Slides,
    role: Role,
    (squares, blocked): (Bitboard, Bitboard),
    rank: usize,
) {
    for square in blocked {
        slides.passable[square.to_usize()] = Strip::EMPTY;
    }
    slides.add_moves(simd, role, squares);
    for square in blocked {
        slides.passable[square.to_usize()].set(Cells::rank_avoiding(simd, square.into(), rank));
    }
}
