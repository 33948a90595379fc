//! Sets of squares.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not, Sub, SubAssign};

use super::man::Color;
use super::square::Square;

/// A bit for each square: a1 is the lowest, b1 the next. It iterates from a1 on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bitboard(pub u64);

impl Bitboard {
    pub const EMPTY: Bitboard = Bitboard(0);
    pub const ALL: Bitboard = Bitboard(!0);
    pub const A_FILE: Bitboard = Bitboard(0x0101_0101_0101_0101);
    pub const H_FILE: Bitboard = Bitboard(Bitboard::A_FILE.0 << 7);
    pub const BACK_RANKS: Bitboard = Bitboard(0xff << 56 | 0xff);

    pub fn home_rank(color: Color) -> Bitboard {
        Bitboard(0xff << (56 * color as u32))
    }

    #[inline(always)]
    pub fn contains(self, square: Square) -> bool {
        (self & square.into()).any()
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub fn first(self) -> Option<Square> {
        self.any().then_some(Square(self.0.trailing_zeros() as u8))
    }

    #[inline(always)]
    pub fn with(self, square: Square) -> Bitboard {
        self | square.into()
    }

    #[inline(always)]
    pub fn without(self, square: Square) -> Bitboard {
        self - square.into()
    }

    /// The squares of the set that come before `square`.
    #[inline(always)]
    pub fn before(self, square: Square) -> Bitboard {
        Bitboard(self.0 & (Bitboard::from(square).0 - 1))
    }

    /// The set itself if the condition holds, and else the empty set.
    #[inline(always)]
    pub fn only_if(self, condition: bool) -> Bitboard {
        if condition { self } else { Bitboard::EMPTY }
    }

    /// The set moved one rank further, as the pawns of `color` go.
    #[inline(always)]
    pub fn forward(self, color: Color) -> Bitboard {
        match color {
            Color::White => Bitboard(self.0 << 8),
            Color::Black => Bitboard(self.0 >> 8),
        }
    }

    /// All squares further on their files, as the pawns of `color` go.
    #[inline(always)]
    pub fn ahead(self, color: Color) -> Bitboard {
        let further = |Bitboard(set), ranks: u32| match color {
            Color::White => Bitboard(set | set << (8 * ranks)),
            Color::Black => Bitboard(set | set >> (8 * ranks)),
        };
        [1, 2, 4].into_iter().fold(self.forward(color), further)
    }

    /// The set moved one file towards the h-file.
    #[inline(always)]
    pub fn east(self) -> Bitboard {
        Bitboard(self.0 << 1) - Bitboard::A_FILE
    }

    #[inline(always)]
    pub fn west(self) -> Bitboard {
        Bitboard(self.0 >> 1) - Bitboard::H_FILE
    }

    /// The squares one file to either side.
    #[inline(always)]
    pub fn beside(self) -> Bitboard {
        self.east() | self.west()
    }
}

/// Swaps the index of each bit with that of its word, by swapping the off-diagonal quarters of ever smaller squares.
#[inline(always)]
pub(crate) fn transpose_bits(mut words: [u64; 64]) -> [u64; 64] {
    for size in [32, 16, 8, 4, 2, 1] {
        let mask = u64::MAX / ((1 << size) + 1);
        for square in words.chunks_exact_mut(2 * size) {
            let (upper, lower) = square.split_at_mut(size);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let swapped = (*upper >> size ^ *lower) & mask;
                (*upper, *lower) = (*upper ^ swapped << size, *lower ^ swapped);
            }
        }
    }
    words
}

impl From<Square> for Bitboard {
    #[inline(always)]
    fn from(square: Square) -> Bitboard {
        Bitboard(1 << square.to_usize())
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Bitboard {
        squares.into_iter().fold(Bitboard::EMPTY, Bitboard::with)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = SquareIter;

    #[inline(always)]
    fn into_iter(self) -> SquareIter {
        SquareIter(self)
    }
}

pub(crate) struct SquareIter(Bitboard);

impl Iterator for SquareIter {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let SquareIter(rest) = self;
        let square = rest.first()?;
        rest.0 &= rest.0 - 1;
        Some(square)
    }
}

impl Not for Bitboard {
    type Output = Bitboard;

    #[inline(always)]
    fn not(self) -> Bitboard {
        Bitboard(!self.0)
    }
}

macro_rules! operator {
    ($trait:ident::$method:ident, $assign_trait:ident::$assign:ident, |$a:ident, $b:ident| $value:expr) => {
        impl $trait for Bitboard {
            type Output = Bitboard;

            #[inline(always)]
            fn $method(self, Bitboard($b): Bitboard) -> Bitboard {
                let $a = self.0;
                Bitboard($value)
            }
        }

        impl $assign_trait for Bitboard {
            #[inline(always)]
            fn $assign(&mut self, other: Bitboard) {
                *self = $trait::$method(*self, other);
            }
        }
    };
}

operator!(BitAnd::bitand, BitAndAssign::bitand_assign, |a, b| a & b);
operator!(BitOr::bitor, BitOrAssign::bitor_assign, |a, b| a | b);
operator!(Sub::sub, SubAssign::sub_assign, |a, b| a & !b);
