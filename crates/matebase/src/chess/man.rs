//! Colours, roles, and the men made of them.

use std::fmt;
use std::ops::{Index, IndexMut, Not};

use super::square::Square;

/// A side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Color {
    White,
    Black,
}

impl Color {
    pub(crate) const BOTH: [Color; 2] = [Color::White, Color::Black];

    pub(crate) fn flipped_if(self, flip: bool) -> Color {
        if flip { !self } else { self }
    }
}

impl Not for Color {
    type Output = Color;

    fn not(self) -> Color {
        match self {
            Color::White => Color::Black,
            Color::Black => Color::White,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Color::White => "White",
            Color::Black => "Black",
        })
    }
}

/// One item for each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ByColor<T>([T; 2]);

impl<T> ByColor<T> {
    pub const fn new(white: T, black: T) -> ByColor<T> {
        ByColor([white, black])
    }

    #[inline(always)]
    pub fn from_fn(mut make: impl FnMut(Color) -> T) -> ByColor<T> {
        ByColor([make(Color::White), make(Color::Black)])
    }

    pub fn try_from_fn<E>(mut make: impl FnMut(Color) -> Result<T, E>) -> Result<ByColor<T>, E> {
        Ok(ByColor([make(Color::White)?, make(Color::Black)?]))
    }

    #[inline(always)]
    pub fn map<U>(self, change: impl FnMut(T) -> U) -> ByColor<U> {
        ByColor(self.0.map(change))
    }

    /// The item of `color`, and the item of his opponent.
    pub fn both_mut(&mut self, color: Color) -> (&mut T, &mut T) {
        let [white, black] = &mut self.0;
        match color {
            Color::White => (white, black),
            Color::Black => (black, white),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter()
    }

    pub fn into_pairs(self) -> impl Iterator<Item = (Color, T)> {
        Color::BOTH.into_iter().zip(self.0)
    }
}

impl<T> Index<Color> for ByColor<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, color: Color) -> &T {
        &self.0[color as usize]
    }
}

impl<T> IndexMut<Color> for ByColor<T> {
    #[inline(always)]
    fn index_mut(&mut self, color: Color) -> &mut T {
        &mut self.0[color as usize]
    }
}

/// A kind of man, in the order in which material is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Role {
    King,
    Queen,
    Rook,
    Bishop,
    Knight,
    Pawn,
}

impl Role {
    pub(crate) const ALL: [Role; 6] = [
        Role::King,
        Role::Queen,
        Role::Rook,
        Role::Bishop,
        Role::Knight,
        Role::Pawn,
    ];
    pub(crate) const PROMOTIONS: [Role; 4] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

    /// The English capital letter: one of `KQRBNP`.
    pub fn letter(self) -> char {
        char::from(b"KQRBNP"[self as usize])
    }

    /// The role with this English letter, in either case.
    pub fn from_letter(letter: char) -> Option<Role> {
        Role::ALL
            .into_iter()
            .find(|role| role.letter() == letter.to_ascii_uppercase())
    }
}

/// A man without a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Piece {
    pub color: Color,
    pub role: Role,
}

impl Piece {
    pub fn new(color: Color, role: Role) -> Piece {
        Piece { color, role }
    }

    pub fn flipped_if(self, flip: bool) -> Piece {
        Piece::new(self.color.flipped_if(flip), self.role)
    }
}

/// A man on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Man {
    pub(crate) piece: Piece,
    pub(crate) square: Square,
}

impl Man {
    /// A man of this colour and role on this square.
    pub fn new(color: Color, role: Role, square: Square) -> Man {
        Man {
            piece: Piece { color, role },
            square,
        }
    }

    /// The side that the man belongs to.
    pub fn color(self) -> Color {
        self.piece.color
    }

    /// The kind of man.
    pub fn role(self) -> Role {
        self.piece.role
    }

    /// The square on which the man stands.
    pub fn square(self) -> Square {
        self.square
    }
}
