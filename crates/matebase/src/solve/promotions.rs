//! What a pawn on its last rank is worth: the best of the four promotions.
//!
//! Each promoted ending is as large as the one being solved, but only a sixteenth of it follows a
//! promotion. Copying that out lets the four be fetched, and dropped, one at a time.

use fearless_simd::{Level, Simd};
use rayon::prelude::*;

use super::Children;
use super::spot::Spot;
use crate::Error;
use crate::bitboard::{FIRST_RANK, LAST_RANK, Squares, holds};
use crate::man::{Color, Piece, Role};
use crate::simd::dispatch;
use crate::table::layout::{BIT, ROW, WORD};
use crate::table::{BlockMut, Ending, Layout, Lineup, Score, Scores, Table, View};

/// The scores of an ending that a promotion leads to, wherever they are kept.
pub(crate) trait Promoted: Send + Sync {
    /// Lowers each of a part's `scores` to that of the same position here. `lineup` is the part's, but promoted.
    ///
    /// A promotion zeroes, so for DTZ the scores need only say who wins in time.
    fn lower(
        &self,
        level: Level,
        layout: &Layout,
        lineup: &Lineup,
        turn: Color,
        scores: &mut Scores,
    ) -> Result<(), Error>;
}

impl Promoted for Table {
    fn lower(
        &self,
        level: Level,
        layout: &Layout,
        lineup: &Lineup,
        turn: Color,
        scores: &mut Scores,
    ) -> Result<(), Error> {
        let view =
            View::new(self, lineup, turn).expect("the other pawns stand on ordinary squares");
        let blocks: Vec<BlockMut> = scores.blocks_mut().collect();
        blocks
            .into_par_iter()
            .enumerate()
            .for_each(|(block, mut scores)| {
                let spot = Spot::of_block(layout, *lineup, block);
                dispatch!(level, simd => lower_block(simd, layout, spot, &view, &mut scores));
            });
        Ok(())
    }
}

/// The lineup with the pawn on the last rank made a `role`.
fn promote(mut lineup: Lineup, role: Role) -> Lineup {
    for (man, square) in lineup.men.iter_mut().zip(lineup.squares) {
        if let Some(Piece {
            role: pawn @ Role::Pawn,
            ..
        }) = man
            && holds(FIRST_RANK | LAST_RANK, square)
        {
            *pawn = role;
        }
    }
    lineup
}

/// The ending that the positions of a promoting layout belong to, once the pawn is a `role`.
pub(super) fn ending(layout: &Layout, role: Role) -> Ending {
    promote(layout.lineup(0), role).ending().0
}

/// Lowers one side of one part to what promoting to `role` is worth.
pub(super) fn lower(
    level: Level,
    (role, child): (Role, &dyn Promoted),
    layout: &Layout,
    (part, turn): (usize, Color),
    scores: &mut Scores,
) -> Result<(), Error> {
    child.lower(
        level,
        layout,
        &promote(layout.lineup(part), role),
        turn,
        scores,
    )
}

/// A table of the positions just after `color` has promoted. It has no scores with `color` to move.
pub(super) fn best_promotions(
    level: Level,
    ending: Ending,
    color: Color,
    children: &dyn Children,
) -> Result<Table, Error> {
    let mut table = Table::new(Layout::promoting(ending, color));
    let Table { layout, parts } = &mut table;
    for part in parts.iter_mut() {
        part[!color as usize] = Scores::new(layout)?;
    }
    for role in Role::PROMOTIONS {
        let child = children.promoted(self::ending(layout, role))?;
        parts
            .par_iter_mut()
            .enumerate()
            .try_for_each(|(part, sides)| {
                lower(
                    level,
                    (role, &*child),
                    layout,
                    (part, !color),
                    &mut sides[!color as usize],
                )
            })?;
    }
    Ok(table)
}

#[inline(always)]
fn lower_block<S: Simd>(simd: S, layout: &Layout, block: Spot, view: &View, scores: &mut BlockMut) {
    let mut sheet = Score::BLANK;
    for row in Squares(layout.span(ROW)) {
        let spot = block.at_row(row);
        if spot.crowded {
            continue;
        }
        view.sheet(simd, spot.lineup.squares, [WORD, BIT], &mut sheet);
        for word in Squares(layout.span(WORD)) {
            scores.lower(spot.cell(word), &sheet[usize::from(word)]);
        }
    }
}
