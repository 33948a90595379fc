//! The moves of one side that lead from block to block.

use crate::chess::geometry::{between, reach};
use crate::chess::{BLOCK, Bitboard, Color, Role, Squares, Symmetry};
use crate::slice::Layout;

pub(super) struct Link {
    pub block: usize,
    /// The squares that the move passes.
    pub passes: Bitboard,
    /// The squares that the move passes, as the block that it leads to has them.
    pub images: Bitboard,
}

/// The links of a block that one symmetry folds.
type Folded = (Symmetry, Vec<Link>);

pub(super) struct Links {
    by_block: Vec<Vec<Folded>>,
    /// Each block's key in the order of a sweep.
    order: Vec<u32>,
}

impl Links {
    pub fn new(layout: &Layout, side: Color) -> Links {
        let blocks = || (0..layout.blocks()).map(|block| layout.squares(block));
        Links {
            by_block: blocks()
                .map(|squares| links(layout, &squares, side))
                .collect(),
            order: blocks()
                .map(|squares| order(layout, &squares, side))
                .collect(),
        }
    }

    /// A block's links. The links that need no symmetry come first, even if there are none.
    #[inline(always)]
    pub fn of(&self, block: usize) -> &[Folded] {
        &self.by_block[block]
    }

    /// Blocks that are swept in this order find most of what they link to still in the cache.
    pub fn order(&self, block: usize) -> u32 {
        self.order[block]
    }
}

pub(super) fn role_in(layout: &Layout, slot: usize, side: Color) -> Option<Role> {
    layout.men()[slot]
        .filter(|man| man.color == side)
        .map(|man| man.role)
}

fn links(layout: &Layout, squares: &Squares, side: Color) -> Vec<Folded> {
    let mut folded: Vec<Folded> = vec![(Symmetry::IDENTITY, Vec::new())];
    for slot in BLOCK..layout.mobile {
        let Some(role) = role_in(layout, slot, side) else {
            continue;
        };
        let from = squares[slot];
        for to in reach(role, from) {
            let mut moved = *squares;
            moved[slot] = to;
            let Some((block, symmetry)) = layout.block_of(&moved) else {
                continue;
            };
            let link = Link {
                block,
                passes: between(from, to),
                images: between(symmetry.image(from), symmetry.image(to)),
            };
            match folded.iter_mut().find(|alike| alike.0 == symmetry) {
                Some((_, alike)) => alike.push(link),
                None => folded.push((symmetry, vec![link])),
            }
        }
    }
    folded
}

/// The block's least number, with the side's innermost man as the lowest digit.
fn order(layout: &Layout, squares: &Squares, side: Color) -> u32 {
    let slots = BLOCK..layout.mobile;
    let mover = (slots.clone()).find(|&slot| role_in(layout, slot, side).is_some());
    let number = |symmetry: Symmetry| {
        let others = slots.clone().rev().filter(|&slot| Some(slot) != mover);
        let digits = others
            .chain(mover)
            .map(|slot| symmetry.image(squares[slot]));
        digits.fold(0, |number, square| number << 6 | u32::from(square.index()))
    };
    layout.symmetries().map(number).min().unwrap_or(0)
}
