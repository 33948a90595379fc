//! Numbers the placements of a subgame's pieces.

use arrayvec::ArrayVec;

use super::placement::Placement;
use super::subgame::{MAX_PIECES, Range, Subgame};
use crate::chess::{Bitboard, ByColor, Color, Man, Piece, Square};

/// One piece's digit in the number of a row.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub piece: Piece,
    /// His range, without the pawns' squares.
    pub squares: Bitboard,
    pub stride: usize,
}

impl Axis {
    /// What standing on one of his squares adds to the row's number.
    #[inline(always)]
    pub fn offset(&self, square: Square) -> usize {
        self.squares.before(square).len() * self.stride
    }
}

/// The rows with one side to move.
pub(super) struct Rows {
    /// In the order of the subgame's slots.
    pub axes: ArrayVec<Axis, MAX_PIECES>,
    /// The slot whose stride is 1: that of the side's strongest piece without a leash, or else of any such.
    pub inner: Option<usize>,
}

impl Rows {
    pub fn new(subgame: &Subgame, turn: Color) -> Rows {
        let inner = (subgame.pieces().enumerate())
            .filter(|(_, (_, range))| !matches!(range, Range::Leashed(..)))
            .min_by_key(|(_, (piece, _))| piece.color != turn)
            .map(|(slot, _)| slot);
        let axis = |(piece, range): (Piece, Range)| Axis {
            piece,
            squares: range.squares() - subgame.all_pawns(),
            stride: 0,
        };
        let mut axes: ArrayVec<Axis, MAX_PIECES> = subgame.pieces().map(axis).collect();
        let mut len = 1;
        let outer = (0..axes.len()).filter(|&slot| Some(slot) != inner);
        for slot in inner.into_iter().chain(outer) {
            axes[slot].stride = len;
            len *= axes[slot].squares.len();
        }
        Rows { axes, inner }
    }

    /// How many there are with either side to move.
    pub fn count(subgame: &Subgame) -> usize {
        let squares = |(_, range): (Piece, Range)| (range.squares() - subgame.all_pawns()).len();
        subgame.pieces().map(squares).product()
    }

    /// `None` if a piece is off his leash. Of like pieces, the first that fits takes the first axis.
    #[inline(always)]
    pub fn row(&self, pieces: &[Man]) -> Option<usize> {
        let mut row = 0;
        let mut placed = Bitboard::EMPTY;
        for axis in &self.axes {
            let free = axis.squares - placed;
            let man = pieces
                .iter()
                .find(|man| man.piece == axis.piece && free.contains(man.square))?;
            placed |= man.square.into();
            row += axis.offset(man.square);
        }
        Some(row)
    }
}

/// From the number of a row to its placement.
pub(super) struct Placements {
    pub rows: Rows,
    pawns: ByColor<Bitboard>,
    /// For each axis, by digit.
    squares: ArrayVec<ArrayVec<Square, 64>, MAX_PIECES>,
}

impl Placements {
    pub fn new(subgame: &Subgame, turn: Color) -> Placements {
        let rows = Rows::new(subgame, turn);
        let listed = |axis: &Axis| axis.squares.into_iter().collect();
        Placements {
            pawns: subgame.pawns,
            squares: rows.axes.iter().map(listed).collect(),
            rows,
        }
    }

    /// Two pieces may share a square.
    #[inline(always)]
    pub fn pieces(&self, row: usize) -> ArrayVec<Man, MAX_PIECES> {
        let mut pieces = ArrayVec::new();
        for (axis, squares) in self.rows.axes.iter().zip(&self.squares) {
            let digit = row as u32 / axis.stride as u32 % squares.len() as u32;
            pieces.push(Man {
                piece: axis.piece,
                square: squares[digit as usize],
            });
        }
        pieces
    }

    /// `None` if two pieces share a square.
    #[inline(always)]
    pub fn get(&self, row: usize) -> Option<Placement> {
        let pieces = self.pieces(row);
        let taken: Bitboard = pieces.iter().map(|man| man.square).collect();
        (taken.len() == pieces.len()).then_some(Placement {
            pawns: self.pawns,
            pieces,
        })
    }
}
