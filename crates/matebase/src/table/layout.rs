//! Where each position of an ending has its cell.
//!
//! *Fixed* men are pawns, and kings and rooks that may castle: they never come back to a square,
//! so each placement of them is a *part* of the table that is solved on its own. The other men are
//! *mobile*. Within a part, the three *inner* ones pick a bit of a word, a word of a row and a row of
//! a block. Any others are the *head*, which picks the block, folded by symmetry if nothing is fixed.
//!
//! An inner slot with no man holds a *ghost* on a1, where it is never between two squares.

use super::lineup::{Ending, Lineup, SLOTS, home_rank};
use super::symmetry::Symmetry;
use crate::bitboard::{FIRST_RANK, LAST_RANK, Squares, bit, holds};
use crate::geometry::reach;
use crate::man::{Color, Piece, Role};

pub(crate) const BIT: usize = 0;
pub(crate) const WORD: usize = 1;
pub(crate) const ROW: usize = 2;
/// The first slot of the head, and the number of inner slots.
pub(crate) const HEAD: usize = 3;

/// The pawns of each colour.
type Placement = [u64; 2];

pub(crate) struct Layout {
    pub ending: Ending,
    /// Inner men, head, castlers, pawns. Only the castlers have their squares.
    lineup: Lineup,
    /// The number of slots taken by mobile men and ghosts.
    pub mobile: usize,
    /// Sorted. Of a placement and its mirror image only the lesser is here, unless castling tells them apart.
    placements: Vec<Placement>,
    /// For each block, the head's squares as digits in base 64.
    heads: Vec<u32>,
    /// For each such number, its block and the symmetry that leads there; `None` if the kings touch.
    blocks: Vec<Option<(u32, Symmetry)>>,
}

impl Layout {
    pub fn new(ending: Ending) -> Layout {
        Layout::build(ending, None)
    }

    /// The positions in which a pawn of `color` has just reached its last rank.
    pub fn promoting(ending: Ending, color: Color) -> Layout {
        Layout::build(ending, Some(color))
    }

    fn build(ending: Ending, promoter: Option<Color>) -> Layout {
        let (lineup, mobile) = line_up(ending);
        let mut layout = Layout {
            ending,
            lineup,
            mobile,
            placements: Vec::new(),
            heads: Vec::new(),
            blocks: Vec::new(),
        };
        layout.place_pawns(promoter);
        layout.fold_heads();
        layout
    }

    pub fn men(&self) -> &[Option<Piece>; SLOTS] {
        &self.lineup.men
    }

    pub fn parts(&self) -> usize {
        self.placements.len()
    }

    pub fn blocks(&self) -> usize {
        self.heads.len()
    }

    /// The squares that an inner slot can stand on.
    #[inline(always)]
    pub fn span(&self, slot: usize) -> u64 {
        if self.lineup.men[slot].is_some() {
            !0
        } else {
            1
        }
    }

    pub fn rows_per_block(&self) -> usize {
        self.span(ROW).count_ones() as usize
    }

    pub fn words_per_row(&self) -> usize {
        self.span(WORD).count_ones() as usize
    }

    pub fn cells_per_block(&self) -> usize {
        self.rows_per_block() * self.words_per_row() * 64
    }

    /// The memory that one part takes in one metric, in bytes.
    pub fn part_bytes(&self) -> u64 {
        2 * (self.blocks() * self.cells_per_block()) as u64
    }

    /// The men of a part, with the fixed ones on their squares.
    pub fn lineup(&self, part: usize) -> Lineup {
        let mut lineup = self.lineup;
        let mut pawns = self.placements[part].map(Squares);
        for (slot, piece) in self
            .lineup
            .iter()
            .filter(|(_, piece)| piece.role == Role::Pawn)
        {
            lineup.squares[slot] = pawns[piece.color as usize].next().unwrap_or_default();
        }
        lineup
    }

    /// The part with these pawns, and whether it holds their mirror image.
    pub fn part(&self, pawns: Placement) -> Option<(usize, bool)> {
        let folded = self.fold(pawns);
        Some((
            self.placements.binary_search(&folded).ok()?,
            folded != pawns,
        ))
    }

    /// Puts the head on the squares of a block.
    #[inline(always)]
    pub fn place_head(&self, block: usize, squares: &mut [u8; SLOTS]) {
        for (i, square) in squares[HEAD..self.mobile].iter_mut().enumerate() {
            *square = (self.heads[block] >> (6 * i) & 63) as u8;
        }
    }

    /// The block for a head, given as digits in base 64, and the symmetry that leads there.
    #[inline(always)]
    pub fn block(&self, head: usize) -> Option<(usize, Symmetry)> {
        let (block, symmetry) = self.blocks[head]?;
        Some((block as usize, symmetry))
    }

    fn fold(&self, pawns: Placement) -> Placement {
        let mirror = Symmetry::mirror(self.ending.castling == 0, false);
        pawns.min(pawns.map(|side| mirror.preimage(side)))
    }

    fn place_pawns(&mut self, promoter: Option<Color>) {
        let castlers = (self.mobile..SLOTS)
            .filter(|&slot| self.lineup.men[slot].is_some_and(|man| man.role != Role::Pawn));
        let taken = castlers.fold(0, |taken, slot| taken | bit(self.lineup.squares[slot]));
        let [white, black] = Color::BOTH.map(|color| {
            let count = self.ending.material.count(color, Role::Pawn);
            if promoter != Some(color) {
                return subsets(!(FIRST_RANK | LAST_RANK), count);
            }
            let goals = Squares(0xff << home_rank(!color) & !taken);
            let others = subsets(!(FIRST_RANK | LAST_RANK), count - 1);
            goals
                .flat_map(|goal| others.iter().map(move |pawns| pawns | bit(goal)))
                .collect()
        });
        let pairs = white
            .iter()
            .flat_map(|&white| black.iter().map(move |&black| [white, black]));
        self.placements = pairs
            .filter(|&pawns| pawns[0] & pawns[1] == 0 && self.fold(pawns) == pawns)
            .collect();
        self.placements.sort_unstable();
    }

    /// Each head is folded onto its least image. One on the diagonal keeps both halves of its block.
    fn fold_heads(&mut self) {
        let men = &self.lineup.men[HEAD..self.mobile];
        let symmetries = if self.lineup.men[self.mobile].is_none() {
            8
        } else {
            1
        };
        let square = |head: u32, i: usize| (head >> (6 * i) & 63) as u8;
        let kings: Vec<usize> = (0..men.len())
            .filter(|&i| men[i].is_some_and(|man| man.role == Role::King))
            .collect();
        for head in 0..1u32 << (6 * men.len()) {
            let near = |king: u8| reach(Role::King, king) | bit(king);
            let touching =
                matches!(kings[..], [a, b] if holds(near(square(head, a)), square(head, b)));
            let images = Symmetry::all().take(symmetries).map(|symmetry| {
                let image =
                    (0..men.len()).map(|i| u32::from(symmetry.image(square(head, i))) << (6 * i));
                (image.sum::<u32>(), symmetry)
            });
            let (least, symmetry) = images.min().unwrap_or((head, Symmetry::IDENTITY));
            if least == head && !touching {
                self.heads.push(head);
            }
            self.blocks.push(
                self.heads
                    .binary_search(&least)
                    .ok()
                    .map(|block| (block as u32, symmetry)),
            );
        }
    }
}

fn subsets(set: u64, count: usize) -> Vec<u64> {
    if count == 0 {
        return vec![0];
    }
    let with_highest = |square: u8| {
        subsets(set & (bit(square) - 1), count - 1)
            .into_iter()
            .map(move |rest| rest | bit(square))
    };
    Squares(set).flat_map(with_highest).collect()
}

/// Gives each man a slot, and says how many slots are not for fixed men.
fn line_up(ending: Ending) -> (Lineup, usize) {
    let mut mobile: Vec<Piece> = ending
        .material
        .pieces()
        .filter(|piece| piece.role != Role::Pawn)
        .collect();
    let mut castlers: Vec<(Piece, u8)> = Vec::new();
    for color in Color::BOTH
        .into_iter()
        .filter(|&color| ending.castlers(color) != 0)
    {
        castlers.push((
            Piece {
                color,
                role: Role::King,
            },
            home_rank(color) + 4,
        ));
        castlers.extend(Squares(ending.castlers(color)).map(|square| {
            (
                Piece {
                    color,
                    role: Role::Rook,
                },
                square,
            )
        }));
    }
    for (castler, _) in &castlers {
        if let Some(i) = mobile.iter().position(|piece| piece == castler) {
            mobile.remove(i);
        }
    }
    order(&mut mobile);

    let mut lineup = Lineup::default();
    for (slot, &piece) in mobile.iter().enumerate() {
        lineup.men[slot] = Some(piece);
    }
    let first_fixed = mobile.len().max(HEAD);
    let pawns = ending
        .material
        .pieces()
        .filter(|piece| piece.role == Role::Pawn)
        .map(|pawn| (pawn, 0));
    for (slot, (piece, square)) in (first_fixed..).zip(castlers.into_iter().chain(pawns)) {
        lineup.men[slot] = Some(piece);
        lineup.squares[slot] = square;
        lineup.castlers |= u8::from(piece.role == Role::Rook) << slot;
    }
    (lineup, first_fixed)
}

/// Orders the mobile men, innermost first, so that the sweeps are cheapest.
///
/// Kings go outermost: the positions of one depth crowd on few king squares, so most rows sleep.
/// The longest slider goes to `WORD`, where a ray costs one step however long it is. But if the `ROW` man
/// has a twin in the head he stays, as the solver then needs only half the rows.
fn order(mobile: &mut [Piece]) {
    mobile.sort_by_key(|piece| std::cmp::Reverse((piece.role, piece.color)));
    let pieces = mobile
        .iter()
        .take(HEAD)
        .filter(|piece| piece.role != Role::King)
        .count();
    if pieces == HEAD && mobile.get(HEAD) != Some(&mobile[ROW]) {
        mobile.swap(WORD, ROW);
    }
}
