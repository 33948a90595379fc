//! The solver's one operation: of some cells, which have no move into a set.

use fearless_simd::Simd;

use super::inner::{bit_moves, word_moves};
use super::planes::CellSet;
use crate::chess::geometry::{attacks, between, reach};
use crate::chess::{
    BIT, BLOCK, Bitboard, Cells, Color, PieceList, ROW, Role, Square, Symmetry, WORD,
};
use crate::slice::Layout;

/// A move that leads to another block.
struct Link {
    block: u32,
    symmetry: Symmetry,
    passes: Bitboard,
}

/// The moves of one side's mobile men.
pub(super) struct Moves {
    /// The roles of the `BIT`, `WORD` and `ROW` men, if they are this side's.
    roles: [Option<Role>; BLOCK],
    /// By block, with the cheapest symmetries first.
    links: Vec<Vec<Link>>,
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
            links: (0..layout.blocks())
                .map(|block| links(layout, block, side))
                .collect(),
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
        for link in &self.links[block] {
            rows |= link.symmetry.preimage(targets.rows(link.block as usize));
        }
        rows
    }

    /// Those of some placements in a row that have no move into `targets`.
    #[inline(always)]
    pub fn miss<S: Simd>(
        &self,
        simd: S,
        place: RowPlace,
        mut cells: Cells<S>,
        targets: &CellSet,
    ) -> Cells<S> {
        let RowPlace {
            block,
            row: from,
            occupied,
        } = place;
        let present = targets.rows(block);
        if present.contains(from) {
            let row = &targets.row(block, from).0;
            if let Some(role) = self.roles[WORD] {
                cells = cells - word_moves(simd, role, Cells::load(simd, row), occupied);
            }
            if let Some(role) = self.roles[BIT] {
                cells = cells - bit_moves(simd, role, Cells::load(simd, row), occupied);
            }
        }
        if let Some(role) = self.roles[ROW] {
            for to in attacks(role, from, occupied) & present {
                if cells.is_empty() {
                    return cells;
                }
                let row = Cells::load(simd, &targets.row(block, to).0);
                cells = cells - unblocked(simd, row, between(from, to));
            }
        }
        for link in &self.links[block] {
            let to = link.symmetry.image(from);
            if targets.rows(link.block as usize).contains(to) && (link.passes & occupied).is_empty()
            {
                if cells.is_empty() {
                    return cells;
                }
                let row = Cells::load(simd, &targets.row(link.block as usize, to).0);
                cells = cells - unblocked(simd, row.preimage(link.symmetry), link.passes);
            }
        }
        cells
    }
}

fn role_in(layout: &Layout, slot: usize, side: Color) -> Option<Role> {
    layout.men()[slot]
        .filter(|man| man.color == side)
        .map(|man| man.role)
}

fn links(layout: &Layout, block: usize, side: Color) -> Vec<Link> {
    let mut squares = PieceList::EMPTY.squares;
    layout.place_block(block, &mut squares);
    let mut links = Vec::new();
    for slot in BLOCK..layout.mobile {
        let Some(role) = role_in(layout, slot, side) else {
            continue;
        };
        for to in reach(role, squares[slot]) {
            let mut moved = squares;
            moved[slot] = to;
            if let Some((block, symmetry)) = layout.block_of(&moved) {
                links.push(Link {
                    block: block as u32,
                    symmetry,
                    passes: between(squares[slot], to),
                });
            }
        }
    }
    links.sort_by_key(|link| link.symmetry);
    links
}

#[inline(always)]
fn unblocked<S: Simd>(simd: S, cells: Cells<S>, passes: Bitboard) -> Cells<S> {
    if passes.is_empty() {
        cells
    } else {
        cells & Cells::avoiding(simd, passes)
    }
}
