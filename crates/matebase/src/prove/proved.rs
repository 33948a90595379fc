//! A solved subgame: one bit for each cell and side to move.

use arrayvec::ArrayVec;

use super::placement::Placement;
use super::subgame::{MAX_PIECES, Subgame, pieces_of};
use crate::chess::{Bitboard, ByColor, Color, Man, Piece, Position, Role, RowBits, Square};
use crate::slice::Buffer;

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

/// Numbers the placements of a subgame's pieces.
#[derive(Clone)]
pub(super) struct Rows {
    pub axes: ArrayVec<Axis, MAX_PIECES>,
    pub len: usize,
}

impl Rows {
    pub fn new(subgame: &Subgame) -> Rows {
        let mut rows = Rows {
            axes: ArrayVec::new(),
            len: 1,
        };
        for (piece, range) in subgame.pieces() {
            let squares = range.squares() - subgame.all_pawns();
            rows.axes.push(Axis {
                piece,
                squares,
                stride: rows.len,
            });
            rows.len *= squares.len();
        }
        rows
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
    pawns: ByColor<Bitboard>,
    axes: ArrayVec<(Piece, ArrayVec<Square, 64>), MAX_PIECES>,
}

impl Placements {
    pub fn new(subgame: &Subgame, rows: &Rows) -> Placements {
        let listed = |axis: &Axis| (axis.piece, axis.squares.into_iter().collect());
        Placements {
            pawns: subgame.pawns,
            axes: rows.axes.iter().map(listed).collect(),
        }
    }

    /// `None` if two pieces share a square.
    #[inline(always)]
    pub fn get(&self, row: usize) -> Option<Placement> {
        let mut rest = row as u32;
        let mut taken = Bitboard::EMPTY;
        let mut pieces = ArrayVec::new();
        for (piece, squares) in &self.axes {
            let square = squares[(rest % squares.len() as u32) as usize];
            rest /= squares.len() as u32;
            taken |= square.into();
            pieces.push(Man {
                piece: *piece,
                square,
            });
        }
        (taken.len() == pieces.len()).then_some(Placement {
            pawns: self.pawns,
            pieces,
        })
    }
}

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
    pub bits: Buffer<RowBits>,
    /// Each of the attacker's wins reaches mate or an exit in at most so many plies.
    pub plies: u32,
    /// It, or a subgame after it, stopped at its horizon with more to find.
    pub is_cut_short: bool,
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

    /// A cell that proves the claim for a position with this subgame's men. En passant is ignored.
    pub fn proving_cell(&self, position: &Position) -> Option<Cell> {
        self.cells_of(position).find(|&cell| self.proves(cell))
    }

    /// A position may have several, as any of the prover's queens can be the one on the leash.
    pub fn cells_of(&self, position: &Position) -> impl Iterator<Item = Cell> + use<> {
        let king = |color| position.squares_of(Piece::new(color, Role::King)).first();
        let kings = king(Color::White).zip(king(Color::Black));
        let turn = position.turn();
        let rows = Rows::new(&self.subgame);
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
}
