//! A solved subgame: one bit for each cell and side to move.

use arrayvec::ArrayVec;

use super::rows::Rows;
use super::slab::SlabRows;
use super::subgame::{MAX_PIECES, Subgame, pieces_of};
use crate::chess::{ByColor, Color, Man, Piece, Position, Role, RowBits, Square};

#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub turn: Color,
    pub row: usize,
    pub kings: ByColor<Square>,
}

impl Cell {
    pub fn is_in(self, rows: &[RowBits]) -> bool {
        rows[self.row]
            .word(self.kings[Color::White])
            .contains(self.kings[Color::Black])
    }
}

pub(super) struct Proved {
    pub subgame: Subgame,
    /// The rows with White to move, and then with Black: the legal cells that suit the side who has just moved.
    pub bits: SlabRows,
    /// Each of the attacker's wins reaches mate or an exit in at most so many plies.
    pub plies: u32,
    /// The least ply at which it, or a subgame after it, was stopped with more to find.
    pub cut_at: Option<u32>,
}

impl Proved {
    pub fn rows(&self, turn: Color) -> &[RowBits] {
        let (white, black) = self.bits.split_at(self.bits.len() / 2);
        ByColor::new(white, black)[turn]
    }

    /// Whether the claim stands in a legal cell.
    pub fn proves(&self, cell: Cell) -> bool {
        cell.is_in(self.rows(cell.turn)) == (cell.turn != self.subgame.rules.claim.prover)
    }

    /// Whether the claim stands in a position with this subgame's men. En passant is ignored.
    pub fn proves_position(&self, position: &Position) -> bool {
        cells_of(&self.subgame, position).any(|cell| self.proves(cell))
    }
}

/// A position may have several cells in a subgame, as any of the prover's queens can be the one on the leash.
pub(super) fn cells_of(
    subgame: &Subgame,
    position: &Position,
) -> impl Iterator<Item = Cell> + use<> {
    let king = |color| position.squares_of(Piece::new(color, Role::King)).first();
    let kings = king(Color::White).zip(king(Color::Black));
    let turn = position.turn();
    let rows = Rows::new(subgame, turn);
    let mut pieces: ArrayVec<Man, MAX_PIECES> = pieces_of(position).collect();
    (0..pieces.len().max(1)).filter_map(move |rotation| {
        pieces.rotate_left(rotation.min(1));
        let (white, black) = kings?;
        Some(Cell {
            turn,
            row: rows.row(&pieces)?,
            kings: ByColor::new(white, black),
        })
    })
}
