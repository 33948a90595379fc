//! The solver's one operation: of some cells, which have no move into a set.

use fearless_simd::Simd;

use super::cells::Cells;
use super::inner::{bit_moves, word_moves};
use super::planes::Rows;
use super::spot::Spot;
use crate::bitboard::{Squares, bit, holds};
use crate::geometry::{attacks, between, reach};
use crate::man::{Color, Role};
use crate::table::layout::{BIT, HEAD, ROW, WORD};
use crate::table::{Layout, SLOTS, Symmetry};

/// A move of a man of the head, which leads to another block.
struct Link {
    block: u32,
    symmetry: Symmetry,
    passes: u64,
}

/// The moves of one side's mobile men.
pub(super) struct Moves {
    /// The roles of this side's inner men.
    inner: [Option<Role>; HEAD],
    /// By block, with the cheapest symmetries first.
    links: Vec<Vec<Link>>,
}

impl Moves {
    pub fn new(layout: &Layout, side: Color) -> Moves {
        let role = |slot: usize| {
            layout.men()[slot]
                .filter(|man| man.color == side)
                .map(|man| man.role)
        };
        let links_from = |block: usize| {
            let mut squares = [0; SLOTS];
            layout.place_head(block, &mut squares);
            let mut links = Vec::new();
            for slot in HEAD..layout.mobile {
                for to in Squares(role(slot).map_or(0, |role| reach(role, squares[slot]))) {
                    let mut moved = squares;
                    moved[slot] = to;
                    let head = moved[HEAD..layout.mobile]
                        .iter()
                        .rfold(0, |head, &square| head << 6 | usize::from(square));
                    let passes = between(squares[slot], to);
                    links.extend(layout.block(head).map(|(block, symmetry)| Link {
                        block: block as u32,
                        symmetry,
                        passes,
                    }));
                }
            }
            links.sort_by_key(|link| link.symmetry);
            links
        };
        Moves {
            inner: [BIT, WORD, ROW].map(role),
            links: (0..layout.blocks()).map(links_from).collect(),
        }
    }

    /// The rows of a block that may have a move into `targets`.
    #[inline(always)]
    pub fn near(&self, block: usize, targets: &Rows) -> u64 {
        let present = targets.present(block);
        let mut rows = if self.inner[BIT].is_some() || self.inner[WORD].is_some() {
            present
        } else {
            0
        };
        if let Some(role) = self.inner[ROW] {
            for row in Squares(present) {
                rows |= reach(role, row);
            }
        }
        for link in &self.links[block] {
            rows |= link.symmetry.preimage(targets.present(link.block as usize));
        }
        rows
    }

    /// Those of the real `cells` of a row that have no move into `targets`.
    #[inline(always)]
    pub fn miss<S: Simd>(
        &self,
        simd: S,
        spot: &Spot,
        mut cells: Cells<S>,
        targets: &Rows,
    ) -> Cells<S> {
        let (from, present) = (spot.row(), targets.present(spot.block));
        if holds(present, from) {
            let row = &targets.row(spot.block, from).0;
            if let Some(role) = self.inner[WORD] {
                cells = cells - word_moves(simd, role, Cells::load(simd, row), spot.occupied);
            }
            if let Some(role) = self.inner[BIT] {
                cells = cells - bit_moves(simd, role, Cells::load(simd, row), spot.occupied);
            }
        }
        if let Some(role) = self.inner[ROW] {
            for to in Squares(attacks(role, from, spot.occupied) & present) {
                if cells.is_empty() {
                    return cells;
                }
                let row = Cells::load(simd, &targets.row(spot.block, to).0);
                cells = cells - unblocked(simd, row, between(from, to));
            }
        }
        for link in &self.links[spot.block] {
            let to = link.symmetry.image(from);
            if targets.present(link.block as usize) & bit(to) != 0
                && link.passes & spot.occupied == 0
            {
                if cells.is_empty() {
                    return cells;
                }
                let row = Cells::load(simd, &targets.row(link.block as usize, to).0)
                    .preimage(link.symmetry);
                cells = cells - unblocked(simd, row, link.passes);
            }
        }
        cells
    }
}

#[inline(always)]
fn unblocked<S: Simd>(simd: S, cells: Cells<S>, passes: u64) -> Cells<S> {
    if passes == 0 {
        cells
    } else {
        cells & Cells::avoiding(simd, passes)
    }
}
