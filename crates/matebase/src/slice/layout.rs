//! Where each position of a slice has its cell.
//!
//! The first three mobile men pick a bit of a word, a word of a row and a row of a block. Any others pick the
//! block, folded by symmetry if no man is fixed. One of those three slots that has no man counts as being on a1.

use std::cmp::Reverse;
use std::ops::Range;

use super::key::{Ending, Slice};
use crate::chess::geometry::reach;
use crate::chess::{
    BLOCK, Bitboard, Color, Lineup, OuterMen, Piece, ROW, Role, SLOTS, Square, Squares, Symmetry,
    WORD,
};

/// Where a slice's positions have their cells. The layout is the same for all slices of an ending.
pub(crate) struct Layout {
    pub ending: Ending,
    /// The mobile men, and then the kings and rooks that may castle. Only those have their squares.
    lineup: Lineup,
    /// The first slot that is not for a mobile man.
    pub mobile: usize,
    symmetries: usize,
    /// For each block, the squares of its men as digits in base 64.
    numbers: Vec<u32>,
    /// For each such number, its block and the symmetry that leads there; `None` if the kings touch.
    blocks: Vec<Option<(u32, Symmetry)>>,
}

/// The index within its block of the first cell of a word.
#[inline(always)]
pub(crate) fn first_cell(row: Square, word: Square) -> usize {
    row.to_usize() << 12 | word.to_usize() << 6
}

impl Layout {
    pub fn new(ending: Ending) -> Layout {
        Layout::folded(ending, if ending.has_fixed_men() { 1 } else { 8 })
    }

    /// A layout with cells of its own for each image of a position.
    pub fn unfolded(ending: Ending) -> Layout {
        Layout::folded(ending, 1)
    }

    /// A layout for solving alone. With four pieces, the strongest may not pick the block, as the writer of a file
    /// needs.
    ///
    /// The outer two are the weakest twins, if there are any, as the solver then needs only half the rows. Else they
    /// are the weakest, who have the fewest other rows to load. The blocks are numbered as in any other layout.
    pub fn quickest(ending: Ending) -> Layout {
        let mut layout = Layout::new(ending);
        if layout.has_four_pieces_alone() {
            let pieces = &mut layout.lineup.pieces.men[..=BLOCK];
            pieces.sort_by_key(|piece| piece.map(weakest_first));
            let outer = pieces.windows(2).position(|pair| pair[0] == pair[1]);
            pieces[outer.unwrap_or(0)..].rotate_left(2);
            pieces.swap(ROW, BLOCK);
        }
        layout
    }

    fn folded(ending: Ending, symmetries: usize) -> Layout {
        let (lineup, mobile) = line_up(ending);
        let mut layout = Layout {
            ending,
            lineup,
            mobile,
            symmetries,
            numbers: Vec::new(),
            blocks: Vec::new(),
        };
        layout.fold_blocks();
        layout
    }

    pub fn men(&self) -> &[Option<Piece>; SLOTS] {
        &self.lineup.pieces.men
    }

    pub fn blocks(&self) -> usize {
        self.numbers.len()
    }

    /// Whether the men are four pieces and the kings, all mobile.
    pub fn has_four_pieces_alone(&self) -> bool {
        let first_king = (self.men().iter().flatten()).position(|man| man.role == Role::King);
        first_king == Some(BLOCK + 1) && !self.ending.has_fixed_men()
    }

    /// With four pieces alone, the blocks that have the same kings. Otherwise each block is a stack of its own.
    pub fn stacks(&self) -> Vec<Range<usize>> {
        let shift = if self.has_four_pieces_alone() { 6 } else { 0 };
        let stacks = self.numbers.chunk_by(|a, b| a >> shift == b >> shift);
        let mut end = 0;
        Vec::from_iter(stacks.map(|stack| {
            end += stack.len();
            end - stack.len()..end
        }))
    }

    /// The squares that the `BIT`, `WORD` or `ROW` man can stand on.
    #[inline(always)]
    pub fn span(&self, slot: usize) -> Bitboard {
        if self.men()[slot].is_some() {
            Bitboard::ALL
        } else {
            Square::A1.into()
        }
    }

    pub fn rows_per_block(&self) -> usize {
        self.span(ROW).len()
    }

    pub fn cells_per_block(&self) -> usize {
        self.rows_per_block() * self.span(WORD).len() * 64
    }

    /// The bytes that a slice takes, with one side to move and in one metric.
    pub fn side_bytes(&self) -> u64 {
        (self.blocks() * self.cells_per_block()) as u64
    }

    /// The men of a slice, with the fixed ones on their squares.
    pub fn lineup(&self, slice: Slice) -> Lineup {
        assert_eq!(slice.ending, self.ending);
        Lineup {
            pawns: slice.pawns,
            ..self.lineup
        }
    }

    /// The symmetries by which the blocks are folded.
    pub fn symmetries(&self) -> impl Iterator<Item = Symmetry> + use<> {
        Symmetry::all().take(self.symmetries)
    }

    /// The squares of all slots, with the men that pick the block on theirs.
    pub fn squares(&self, block: usize) -> Squares {
        let mut squares = self.lineup.pieces.squares;
        self.place_block(block, &mut squares);
        squares
    }

    /// Puts the men that pick the block on their squares.
    #[inline(always)]
    pub fn place_block(&self, block: usize, squares: &mut Squares) {
        for (place, square) in squares[BLOCK..self.mobile].iter_mut().enumerate() {
            *square = Square::digit(self.numbers[block] as usize, place);
        }
    }

    /// The men of a block, with the `ROW` man not yet placed.
    #[inline(always)]
    pub fn outer_men(&self, mut lineup: Lineup, block: usize) -> OuterMen {
        self.place_block(block, &mut lineup.pieces.squares);
        OuterMen::new(lineup, BLOCK)
    }

    /// The block for its men's squares, given as digits in base 64, and the symmetry that leads there.
    #[inline(always)]
    pub fn block(&self, number: usize) -> Option<(usize, Symmetry)> {
        let (block, symmetry) = self.blocks[number]?;
        Some((block as usize, symmetry))
    }

    /// The block of the squares in the layout's own slots, and the symmetry that leads there.
    pub fn block_of(&self, squares: &Squares) -> Option<(usize, Symmetry)> {
        let digits = squares[BLOCK..self.mobile].iter();
        self.block(digits.rfold(0, |number, square| number << 6 | square.to_usize()))
    }

    /// Each block is folded onto its least image. One on the diagonal keeps both its halves.
    fn fold_blocks(&mut self) {
        let men = &self.lineup.pieces.men[BLOCK..self.mobile];
        let is_king = |&place: &usize| men[place].is_some_and(|man| man.role == Role::King);
        let kings: Vec<usize> = (0..men.len()).filter(is_king).collect();
        for number in 0..1usize << (6 * men.len()) {
            let square = |place: usize| Square::digit(number, place);
            let image = |symmetry: Symmetry| {
                let digits = (0..men.len())
                    .map(|place| symmetry.image(square(place)).to_usize() << (6 * place));
                (digits.sum::<usize>() as u32, symmetry)
            };
            let images = self.symmetries().map(image);
            let (least, symmetry) = images.min().unwrap_or((number as u32, Symmetry::IDENTITY));
            let touching = matches!(kings[..], [a, b] if reach(Role::King, square(a)).with(square(a)).contains(square(b)));
            if least == number as u32 && !touching {
                self.numbers.push(least);
            }
            let block = self.numbers.binary_search(&least).ok();
            self.blocks
                .push(block.map(|block| (block as u32, symmetry)));
        }
    }
}

/// Gives each man but the pawns a slot, and says which is the first that is not for a mobile one.
fn line_up(ending: Ending) -> (Lineup, usize) {
    let mut castlers: Vec<(Piece, Square)> = Vec::new();
    for color in Color::BOTH {
        let rooks = ending.castling & Bitboard::home_rank(color);
        if let Some(rook) = rooks.first() {
            castlers.push((Piece::new(color, Role::King), Square(rook.rank() * 8 + 4)));
        }
        castlers.extend(
            rooks
                .into_iter()
                .map(|square| (Piece::new(color, Role::Rook), square)),
        );
    }
    let mut mobile: Vec<Piece> = ending
        .material
        .pieces()
        .filter(|piece| piece.role != Role::Pawn)
        .collect();
    for (castler, _) in &castlers {
        if let Some(place) = mobile.iter().position(|piece| piece == castler) {
            mobile.remove(place);
        }
    }
    order(&mut mobile);

    let mut lineup = Lineup::EMPTY;
    for (slot, &piece) in mobile.iter().enumerate() {
        lineup.pieces.men[slot] = Some(piece);
    }
    let first_fixed = mobile.len().max(BLOCK);
    for (slot, (piece, square)) in (first_fixed..).zip(castlers) {
        lineup.pieces.put(slot, piece, square);
        lineup.castlers |= u8::from(piece.role == Role::Rook) << slot;
    }
    (lineup, first_fixed)
}

/// Orders the mobile men, innermost first, so that the sweeps are cheapest.
///
/// Kings go outermost: the positions of one depth crowd on few king squares, so most rows sleep.
/// The longest slider goes to `WORD`, where a ray costs one step however long it is.
fn order(mobile: &mut [Piece]) {
    mobile.sort_by_key(|&piece| weakest_first(piece));
    let pieces = mobile
        .iter()
        .take(BLOCK)
        .filter(|piece| piece.role != Role::King)
        .count();
    if pieces == BLOCK {
        mobile.swap(WORD, ROW);
    }
}

fn weakest_first(piece: Piece) -> impl Ord {
    Reverse((piece.role, piece.color))
}
