//! The squares of the board.

use std::fmt;

/// One of the 64 squares. It is displayed by name, as in `e4`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub(crate) u8);

impl Square {
    pub(crate) const A1: Square = Square(0);

    /// The square with this index: a1 is 0, b1 is 1 and h8 is 63.
    pub fn new(index: u8) -> Option<Square> {
        (index < 64).then_some(Square(index))
    }

    /// The square with this name, such as `e4`.
    pub fn from_name(name: &str) -> Option<Square> {
        match *name.as_bytes() {
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => {
                Some(Square((rank - b'1') * 8 + (file - b'a')))
            }
            _ => None,
        }
    }

    /// All 64 squares, from a1 to h8.
    pub fn all() -> impl Iterator<Item = Square> + Clone {
        (0..64).map(Square)
    }

    /// The index that [`Square::new`] takes.
    pub fn index(self) -> u8 {
        self.0
    }

    /// The index for an array of 64, with no check of bounds left to do.
    #[inline(always)]
    pub(crate) const fn to_usize(self) -> usize {
        (self.0 & 63) as usize
    }

    /// The square that is one digit of a number in base 64.
    #[inline(always)]
    pub(crate) fn digit(number: usize, place: usize) -> Square {
        Square((number >> (6 * place) & 63) as u8)
    }

    /// The rank, from 0 for the first.
    pub fn rank(self) -> u8 {
        self.0 / 8
    }

    /// The file, from 0 for the a-file.
    pub fn file(self) -> u8 {
        self.0 % 8
    }

    /// The moves that a king needs to another square, on an empty board.
    pub fn distance(self, to: Square) -> u8 {
        (self.file().abs_diff(to.file())).max(self.rank().abs_diff(to.rank()))
    }

    /// The square halfway to another on a line.
    pub(crate) fn halfway(self, to: Square) -> Square {
        Square((self.0 + to.0) / 2)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.0 % 8), self.0 / 8 + 1)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
