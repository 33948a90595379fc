//! Maps positions to cells and back, where a mirror image is another position.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::chess::{
    BIT, Bitboard, ByColor, Color, Error, Lineup, Man, Position, ROW, Squares, Symmetry, WORD,
};
use crate::slice::{Layout, Location, Slice};
use crate::solve::Cell;

/// A position as it stands on the board, with its men in the order of their squares.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Diagram {
    pub lineup: Lineup,
    pub turn: Color,
}

/// The stage of each position that is not decided in stage 0.
pub(super) type Late = FxHashMap<Diagram, u16>;

impl Diagram {
    pub fn new(lineup: &Lineup, turn: Color) -> Diagram {
        let mut pieces: Vec<Man> = pieces(lineup).collect();
        pieces.sort_unstable_by_key(|man| man.square);
        let lineup = Lineup {
            pawns: lineup.pawns,
            ..Lineup::of(pieces.into_iter(), lineup.castling())
        };
        Diagram { lineup, turn }
    }

    pub fn of(position: &Position) -> Diagram {
        Diagram::new(&position.lineup(), position.turn())
    }

    pub fn position(&self) -> Result<Position, Error> {
        let position = Position::from_list(&self.lineup.to_list(0), self.turn)?;
        let mut rooks = self.lineup.castling().into_iter();
        rooks.try_fold(position, Position::with_castling)
    }
}

fn pieces(lineup: &Lineup) -> impl Iterator<Item = Man> {
    lineup.pieces.iter().map(|(slot, piece)| Man {
        piece,
        square: lineup.pieces.squares[slot],
    })
}

/// A lineup's image. Mirroring the ranks also swaps the colours. The men keep their slots.
pub(super) fn mirrored(lineup: &Lineup, mirror: Symmetry) -> Lineup {
    let flip = mirror.mirrors_ranks();
    let mut pieces = lineup.pieces.image(mirror);
    pieces.men = pieces.men.map(|man| Some(man?.flipped_if(flip)));
    Lineup {
        pieces,
        pawns: ByColor::from_fn(|color| mirror.preimage(lineup.pawns[color.flipped_if(flip)])),
        castlers: lineup.castlers,
    }
}

/// One of the images of a slice.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Frame {
    pub slice: Slice,
    /// The mirror from the board to the slice, and back.
    pub mirror: Symmetry,
}

impl Frame {
    pub fn of(on_board: &Lineup) -> Frame {
        let Location { slice, mirror, .. } = Location::of(on_board, Color::White);
        Frame { slice, mirror }
    }

    /// The frame of a lineup which is given in this frame's terms.
    pub fn child(self, lineup: &Lineup) -> Frame {
        Frame::of(&mirrored(lineup, self.mirror))
    }
}

/// The cells of an unfolded layout, as positions on the board.
pub(super) struct Grid {
    pub layout: Arc<Layout>,
    /// The layout's mobile men in their slots, and any fixed men.
    pub lineup: Lineup,
    pub mirror: Symmetry,
}

impl Grid {
    /// A colour on the board as one of the grid, or the other way round.
    pub fn color(&self, color: Color) -> Color {
        color.flipped_if(self.mirror.mirrors_ranks())
    }

    /// A diagram's cells, one for each order of its like men; none if its fixed men stand elsewhere. It must have the
    /// grid's material.
    pub fn cells(&self, diagram: &Diagram) -> Vec<Cell> {
        let wanted = mirrored(&diagram.lineup, self.mirror);
        let mut ways = vec![(self.lineup.pieces.squares, Bitboard::EMPTY)];
        for (slot, piece) in self.lineup.pieces.iter() {
            let fits = |man: &Man| {
                let is_mobile = slot < self.layout.mobile;
                man.piece == piece && (is_mobile || man.square == self.lineup.pieces.squares[slot])
            };
            for (mut squares, taken) in std::mem::take(&mut ways) {
                for man in pieces(&wanted).filter(|man| fits(man) && !taken.contains(man.square)) {
                    squares[slot] = man.square;
                    ways.push((squares, taken.with(man.square)));
                }
            }
        }
        let cell = |(squares, _): (Squares, Bitboard)| {
            Some(Cell {
                block: self.layout.block_of(&squares)?.0,
                row: squares[ROW],
                word: squares[WORD],
                bit: squares[BIT],
            })
        };
        ways.into_iter().filter_map(cell).collect()
    }

    /// The position in a cell. `None` for the cell of a capture, in which two men share a square.
    pub fn diagram(&self, cell: Cell, turn: Color) -> Option<Diagram> {
        let mut lineup = self.lineup;
        let squares = &mut lineup.pieces.squares;
        self.layout.place_block(cell.block, squares);
        squares[ROW] = cell.row;
        squares[WORD] = cell.word;
        squares[BIT] = cell.bit;
        let occupied: Bitboard = pieces(&lineup).map(|man| man.square).collect();
        let is_apart = (occupied - lineup.all_pawns()).len() == pieces(&lineup).count();
        is_apart.then(|| Diagram::new(&mirrored(&lineup, self.mirror), self.color(turn)))
    }
}
