//! The solver's one operation: which cells of a row have a move into a set.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, prelude::*, u64x8};

use super::inner;
use super::links::{Links, role_in};
use super::planes::CellSet;
use crate::chess::geometry::{attacks, between, reach};
use crate::chess::{
    BIT, BLOCK, Bitboard, Cells, Color, ROW, Role, RowBits, SLOTS, Square, Symmetry, WORD,
};
use crate::slice::Layout;

/// The moves of one side's mobile men.
pub(super) struct Moves {
    /// The roles of the `BIT`, `WORD` and `ROW` men, if they are this side's.
    roles: [Option<Role>; BLOCK],
    pub links: Links,
}

/// A row, and the squares that its outer men take.
#[derive(Clone, Copy)]
pub(super) struct RowPlace {
    pub block: usize,
    pub row: Square,
    pub occupied: Bitboard,
}

impl Moves {
    pub fn new(layout: &Layout, side: Color) -> Moves {
        Moves {
            roles: [BIT, WORD, ROW].map(|slot| role_in(layout, slot, side)),
            links: Links::new(layout, side),
        }
    }

    /// The rows of a block that may have a move into `targets`.
    #[inline(always)]
    pub fn near(&self, block: usize, targets: &CellSet) -> Bitboard {
        let present = targets.rows(block);
        let mut rows = present.only_if(self.roles[BIT].is_some() || self.roles[WORD].is_some());
        if let Some(role) = self.roles[ROW] {
            for row in present {
                rows |= reach(role, row);
            }
        }
        for (symmetry, links) in self.links.of(block) {
            let mut images = Bitboard::EMPTY;
            for link in links {
                images |= targets.rows(link.block);
            }
            rows |= symmetry.preimage(images);
        }
        rows
    }

    /// Adds the cells from which an outer man has a move into `targets`.
    #[inline(always)]
    pub fn add_outer_origins<S: Simd>(
        &self,
        simd: S,
        place: RowPlace,
        targets: &CellSet,
        origins: &mut RowBits,
    ) {
        let RowPlace {
            block,
            row: from,
            occupied,
        } = place;
        let mut ends = Ends::default();
        if let Some(role) = self.roles[ROW] {
            let reached = attacks(role, from, occupied) & targets.rows(block);
            let steps = if role == Role::Knight {
                reached
            } else {
                reached & reach(Role::King, from)
            };
            for to in steps {
                ends.steps.push(targets.row(block, to));
            }
            for to in reached - steps {
                ends.rays.push((targets.row(block, to), between(from, to)));
            }
        }
        for &(symmetry, ref links) in self.links.of(block) {
            let to = symmetry.image(from);
            for link in links {
                if targets.rows(link.block).contains(to) {
                    let row = targets.row(link.block, to);
                    if link.passes.is_empty() {
                        ends.steps.push(row);
                    } else if (link.passes & occupied).is_empty() {
                        ends.rays.push((row, link.images));
                    }
                }
            }
            if ends.steps.is_empty() && ends.rays.is_empty() {
                continue;
            }
            if symmetry == Symmetry::IDENTITY {
                ends.unite(simd, origins);
            } else if origins.is_full(simd) {
                return;
            } else {
                // Turning a row is costly, so the rows that need the same turn are united first.
                let mut images = RowBits::EMPTY;
                ends.unite(simd, &mut images);
                let turned = images.cells(simd).preimage(symmetry);
                for rank in 0..8 {
                    origins.add_rank(rank, turned.0[rank]);
                }
            }
            ends.steps.clear();
            ends.rays.clear();
        }
    }

    /// Adds the cells from which an inner man has a move into `targets`. He can pass through the `placed` ones.
    #[inline(always)]
    pub fn add_inner_origins<S: Simd>(
        &self,
        simd: S,
        place: RowPlace,
        targets: &CellSet,
        placed: &RowBits,
        origins: &mut RowBits,
    ) {
        let roles = [self.roles[BIT], self.roles[WORD]];
        if roles != [None; 2]
            && targets.rows(place.block).contains(place.row)
            && !origins.is_full(simd)
        {
            inner::add_origins(
                simd,
                roles,
                targets.row(place.block, place.row),
                placed,
                origins,
            );
        }
    }
}

/// The rows in which some moves end. Listing them first lets their cache misses overlap.
#[derive(Default)]
struct Ends<'a> {
    /// A man has no more than eight moves that pass no square.
    steps: ArrayVec<&'a RowBits, { 8 * SLOTS }>,
    /// Each with the squares that its move passes. A queen has no more than nineteen.
    rays: ArrayVec<(&'a RowBits, Bitboard), { 19 * SLOTS }>,
}

impl Ends<'_> {
    /// Adds their cells in which no inner man is in the way: half a row at a time, which fits the registers of AVX2.
    #[inline(always)]
    fn unite<S: Simd>(&self, simd: S, union: &mut RowBits) {
        for first in [0, 4] {
            let mut half = [u64x8::splat(simd, 0); 4];
            for (i, words) in half.iter_mut().enumerate() {
                *words = union.rank(simd, first + i);
            }
            for row in &self.steps {
                for (i, words) in half.iter_mut().enumerate() {
                    *words |= row.rank(simd, first + i);
                }
            }
            for &(row, passes) in &self.rays {
                for (i, words) in half.iter_mut().enumerate() {
                    *words |=
                        row.rank(simd, first + i) & Cells::rank_avoiding(simd, passes, first + i);
                }
            }
            for (i, &words) in half.iter().enumerate() {
                union.set_rank(first + i, words);
            }
        }
    }
}
