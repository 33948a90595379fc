//! Numbers the placements of a subgame's pieces.

use arrayvec::ArrayVec;

use super::key::{MAX_PIECES, Range, Subgame};
use super::placement::Placement;
use crate::chess::{Bitboard, Color, Man, Piece, Square};

/// One piece's digit in the number of a row.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub piece: Piece,
    /// The piece's range, without the pawns' squares.
    pub squares: Bitboard,
    pub stride: usize,
}

impl Axis {
    /// A square's number among the piece's squares.
    #[inline(always)]
    pub fn digit(&self, square: Square) -> usize {
        self.squares.before(square).len()
    }
}

/// The rows in the order in which one side's moves are swept.
pub(super) struct Rows {
    /// An axis for each piece, in the order of the subgame's slots.
    pub axes: ArrayVec<Axis, MAX_PIECES>,
    /// The slot whose stride is 1: that of the side's strongest piece without a leash, or else of any such.
    pub inner: Option<usize>,
    pub len: usize,
}

impl Rows {
    #[inline]
    pub fn new(subgame: &Subgame, mover: Color) -> Rows {
        let inner = (subgame.pieces().enumerate())
            .filter(|(_, (_, range))| !matches!(range, Range::Leashed(..)))
            .min_by_key(|(_, (piece, _))| piece.color != mover)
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
        Rows { axes, inner, len }
    }

    /// How many rows a subgame has, with either side to move.
    pub fn count(subgame: &Subgame) -> usize {
        let squares = |(_, range): (Piece, Range)| (range.squares() - subgame.all_pawns()).len();
        subgame.pieces().map(squares).product()
    }

    /// The squares of the inner piece. A *group* of rows differs only in those. Without such a piece, it is a single row.
    #[inline(always)]
    pub fn inner_squares(&self) -> Bitboard {
        self.inner
            .map_or(Square::A1.into(), |slot| self.axes[slot].squares)
    }

    /// What one step in a slot's digit adds to the number of a group.
    pub fn group_stride(&self, slot: usize) -> usize {
        match Some(slot) == self.inner {
            true => 0,
            false => self.axes[slot].stride / self.inner_squares().len(),
        }
    }

    /// The row of a placement with this subgame's slots. An empty slot counts as its first square.
    #[inline(always)]
    pub fn row_of(&self, placement: &Placement) -> usize {
        let offset = |(axis, man): (&Axis, &Option<Man>)| {
            man.map_or(0, |man| axis.digit(man.square) * axis.stride)
        };
        self.axes.iter().zip(&placement.slots).map(offset).sum()
    }

    /// The row of some pieces, or `None` if one is off his leash. The first like piece that fits takes the first axis.
    #[inline(always)]
    pub fn row(&self, pieces: &[Man]) -> Option<usize> {
        let mut row = 0;
        let mut placed = Bitboard::EMPTY;
        for axis in &self.axes {
            let free = axis.squares - placed;
            let man =
                (pieces.iter()).find(|man| man.piece == axis.piece && free.contains(man.square))?;
            placed |= man.square.into();
            row += axis.digit(man.square) * axis.stride;
        }
        Some(row)
    }
}

/// Turns the number of a row into its placement.
pub(super) struct Placements {
    pub rows: Rows,
    pub pawns_alone: Placement,
    /// The squares of each axis, by digit.
    squares: ArrayVec<ArrayVec<Square, 64>, MAX_PIECES>,
}

impl Placements {
    pub fn new(subgame: &Subgame, mover: Color) -> Placements {
        let rows = Rows::new(subgame, mover);
        let listed = |axis: &Axis| axis.squares.into_iter().collect();
        Placements {
            pawns_alone: Placement {
                prover: subgame.rules.claim.prover,
                pawns: subgame.pawns,
                slots: Default::default(),
                occupied: subgame.all_pawns(),
            },
            squares: rows.axes.iter().map(listed).collect(),
            rows,
        }
    }

    #[inline(always)]
    pub fn digit(&self, row: usize, slot: usize) -> usize {
        (row as u32 / self.rows.axes[slot].stride as u32 % self.squares[slot].len() as u32) as usize
    }

    /// A row's placement, or `None` if two pieces share a square. The piece in the slot `left_out` is not placed.
    #[inline(always)]
    pub fn get(&self, row: usize, left_out: Option<usize>) -> Option<Placement> {
        let mut placement = self.pawns_alone;
        for (slot, axis) in self
            .rows
            .axes
            .iter()
            .enumerate()
            .filter(|&(slot, _)| Some(slot) != left_out)
        {
            let square = self.squares[slot][self.digit(row, slot)];
            if placement.occupied.contains(square) {
                return None;
            }
            placement.occupied |= square.into();
            placement.slots[slot] = Some(Man {
                piece: axis.piece,
                square,
            });
        }
        Some(placement)
    }
}
