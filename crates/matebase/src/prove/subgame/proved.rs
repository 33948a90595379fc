//! A solved subgame: one bit for each cell and side to move.

use std::ops::Range;
use std::sync::Arc;

use arrayvec::ArrayVec;

use super::key::{MAX_PIECES, Subgame, pieces_of};
use super::packed::{PackedRow, PackedRows, Slab};
use super::rows::Rows;
use super::shelf::Shelved;
use crate::chess::{Color, Man, Piece, Position, Role, Square};
use crate::prove::claim::Aim;

#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub row: usize,
    /// The prover's king picks the word, and his opponent's the bit.
    pub word: Square,
    pub bit: Square,
}

pub(crate) struct Proved {
    pub subgame: Subgame,
    /// Each of the attacker's wins reaches mate or an exit in at most so many plies.
    pub plies: u32,
    /// The least ply at which this subgame, or one after it, was stopped with more to find.
    pub cut_at: Option<u32>,
    /// The slab that holds the rows, and their place in it. A harmless subgame has no rows.
    pub(super) place: Option<(Arc<Slab>, Range<usize>)>,
}

/// The rows after a move of one side. They are numbered as the rows before his move are, so that he reads them in order.
pub(super) struct RowsAfter<'a> {
    pub rows: Rows,
    packed: Option<PackedRows<'a>>,
    first: usize,
    aim: Aim,
}

impl<'a> RowsAfter<'a> {
    #[inline(always)]
    pub fn get(&self, row: Option<usize>) -> PackedRow<'a> {
        match (self.packed, row) {
            (Some(packed), Some(row)) => packed.get(self.first + row),
            (None, _) if self.aim == Aim::Hold => PackedRow::ALL,
            _ => PackedRow::NONE,
        }
    }
}

impl Proved {
    #[inline]
    pub(super) fn after(&self, mover: Color) -> RowsAfter<'_> {
        let rows = Rows::new(&self.subgame, mover);
        RowsAfter {
            packed: self
                .place
                .as_ref()
                .map(|(slab, words)| slab.rows(words.start)),
            first: rows.len * mover as usize,
            aim: self.subgame.rules.claim.aim,
            rows,
        }
    }

    /// Gives a subgame its words in a slab.
    pub(super) fn placed(self, slab: &Arc<Slab>, words: Range<usize>) -> Proved {
        Proved {
            place: (!self.subgame.is_harmless()).then(|| (slab.clone(), words)),
            ..self
        }
    }

    pub fn shelved(&self) -> Shelved<&[u64]> {
        let words = self
            .place
            .as_ref()
            .map_or(&[][..], |(slab, words)| slab.words(words.clone()));
        Shelved {
            subgame: self.subgame,
            plies: self.plies,
            cut_at: self.cut_at,
            words,
        }
    }

    /// Whether the claim stands in a position with this subgame's men. En passant is ignored.
    pub fn proves_position(&self, position: &Position) -> bool {
        let after = self.after(!position.turn());
        cells_of(&self.subgame, &after.rows, position)
            .any(|cell| after.get(Some(cell.row)).word(cell.word).contains(cell.bit))
    }
}

/// A position's cells in a subgame. It may have several, as either of two like pieces can be the one on a leash.
pub(super) fn cells_of<'a>(
    subgame: &Subgame,
    rows: &'a Rows,
    position: &Position,
) -> impl Iterator<Item = Cell> + use<'a> {
    let king = |color| position.squares_of(Piece::new(color, Role::King)).first();
    let prover = subgame.rules.claim.prover;
    let kings = king(prover).zip(king(!prover));
    let mut pieces: ArrayVec<Man, MAX_PIECES> = pieces_of(position).collect();
    let ways = if subgame.has_leash() { pieces.len() } else { 1 };
    (0..ways).filter_map(move |rotation| {
        if rotation > 0 {
            pieces.rotate_left(1);
        }
        let (word, bit) = kings?;
        Some(Cell {
            row: rows.row(&pieces)?,
            word,
            bit,
        })
    })
}
