//! Where each position has its place in a file.
//!
//! A row holds every placement of the two kings, as values change least from one king step to the
//! next. The other men's squares are the digits of the row's number. Of rows that are each other's
//! image, by symmetry or by swapping like men, only the one with the least number is stored.

use crate::Material;
use crate::bitboard::{FIRST_RANK, LAST_RANK, bit};
use crate::man::{Color, Piece, Role};
use crate::table::layout::{BIT, ROW, WORD};
use crate::table::{Lineup, SLOTS, Symmetry};

pub(crate) struct Index {
    /// `BIT` and `WORD`, then the digits of the row's number from the lowest.
    men: [Option<Piece>; SLOTS],
    count: usize,
    symmetries: usize,
}

/// Where the positions with one placement of the outer men are.
pub(crate) struct Place {
    pub row: u64,
    /// The lineup's slots of the men that pick the word and the bit.
    pub inner: [usize; 2],
    /// From the lineup's squares to the row's.
    pub symmetry: Symmetry,
}

impl Place {
    #[inline]
    pub fn cell(&self, squares: &[u8; SLOTS]) -> [usize; 2] {
        [
            self.symmetry.image(squares[self.inner[0]]).into(),
            self.symmetry.image(squares[self.inner[1]]).into(),
        ]
    }
}

impl Index {
    /// For three men or more.
    #[inline]
    pub fn new(material: Material) -> Index {
        let mut index = Index {
            men: [None; SLOTS],
            count: ROW,
            symmetries: if material.pawns() == 0 { 8 } else { 2 },
        };
        // Black's king, and White's or else the strongest man, are in the row.
        let mut inner = 0;
        'search: for role in Role::ALL {
            for color in [Color::Black, Color::White] {
                for _ in 0..material.count(color, role) {
                    index.men[inner] = Some(Piece { color, role });
                    inner += 1;
                    if inner == ROW {
                        break 'search;
                    }
                }
            }
        }
        for role in [
            Role::Knight,
            Role::Bishop,
            Role::Rook,
            Role::Queen,
            Role::Pawn,
        ] {
            for color in [Color::Black, Color::White] {
                let man = Some(Piece { color, role });
                for _ in usize::from(index.men[WORD] == man)..material.count(color, role) {
                    index.men[index.count] = man;
                    index.count += 1;
                }
            }
        }
        index
    }

    /// The number of rows, stored or not. White is to move in the first half.
    pub fn rows(&self) -> u64 {
        2 << self.row_bits()
    }

    /// How many of the board's symmetries the ending has: the first so many of [`Symmetry::all`].
    pub fn symmetries(&self) -> usize {
        self.symmetries
    }

    /// The lineup must be of this material, with `flip` as [`Lineup::ending`] gives it.
    #[inline]
    pub fn place(&self, lineup: &Lineup, flip: bool, turn: Color) -> Place {
        let slots = lineup
            .slots_of(&self.men[..self.count], flip)
            .expect("the material is the same");
        let mut squares = [0; SLOTS];
        for (square, slot) in squares.iter_mut().zip(slots) {
            *square = lineup.squares[usize::from(slot) % SLOTS];
        }
        let (row, symmetry) = self.least(squares, Symmetry::mirror(false, flip));
        let black_to_move = (turn == Color::Black) != flip;
        Place {
            row: u64::from(black_to_move) << self.row_bits() | row,
            inner: [slots[WORD].into(), slots[BIT].into()],
            symmetry,
        }
    }

    /// The men of a row, with the outer ones on their squares, and the side to move.
    pub fn lineup(&self, row: u64) -> (Lineup, Color) {
        let mut lineup = Lineup {
            men: self.men,
            ..Lineup::default()
        };
        for slot in ROW..self.count {
            lineup.squares[slot] = (row >> (6 * (slot - ROW)) & 63) as u8;
        }
        (
            lineup,
            if row >> self.row_bits() == 0 {
                Color::White
            } else {
                Color::Black
            },
        )
    }

    pub fn is_stored(&self, row: u64) -> bool {
        let (lineup, _) = self.lineup(row);
        let mut occupied = 0;
        for (slot, man) in lineup.iter().skip(ROW) {
            let barred = if man.role == Role::Pawn {
                occupied | FIRST_RANK | LAST_RANK
            } else {
                occupied
            };
            if barred & bit(lineup.squares[slot]) != 0 {
                return false;
            }
            occupied |= bit(lineup.squares[slot]);
        }
        self.least(lineup.squares, Symmetry::IDENTITY).0 == row % (1 << self.row_bits())
    }

    /// How many placements of the outer men a stored row stands for.
    pub fn images(&self, row: u64) -> u64 {
        let numbers = self.numbers(self.lineup(row).0.squares, Symmetry::IDENTITY);
        (self.symmetries
            / numbers[..self.symmetries]
                .iter()
                .filter(|&&number| number == numbers[0])
                .count()) as u64
    }

    /// How often each position is met: more than once if the `WORD` man has a like among the outer men.
    pub fn copies(&self) -> u64 {
        self.men
            .iter()
            .filter(|&&man| man == self.men[WORD])
            .count() as u64
    }

    fn row_bits(&self) -> usize {
        6 * (self.count - ROW)
    }

    /// The least number among the images of `squares`, seen in `mirror`, and the symmetry that gives it.
    #[inline]
    fn least(&self, squares: [u8; SLOTS], mirror: Symmetry) -> (u64, Symmetry) {
        let numbers = self.numbers(squares, mirror);
        let least =
            (0..self.symmetries).fold(u32::MAX, |least, i| least.min(numbers[i] << 3 | i as u32));
        (
            u64::from(least >> 3),
            Symmetry::nth(least as u8).after_mirror(mirror),
        )
    }

    /// The row number of each image of `squares`, seen in `mirror`.
    #[inline]
    fn numbers(&self, squares: [u8; SLOTS], mirror: Symmetry) -> [u32; 8] {
        // All eight images of a square at once, a byte each.
        let mut digits = [[0u8; 8]; SLOTS];
        for slot in ROW..self.count {
            digits[slot] = Symmetry::all_images(mirror.image(squares[slot]));
            // Of like men, the one on the lower square takes the higher digit.
            for upper in (ROW + 1..slot + 1)
                .rev()
                .take_while(|&upper| self.men[upper] == self.men[upper - 1])
            {
                let (below, above) = digits.split_at_mut(upper);
                for (low, high) in below[upper - 1].iter_mut().zip(&mut above[0]) {
                    (*low, *high) = (u8::max(*low, *high), u8::min(*low, *high));
                }
            }
        }
        let mut numbers = [0u32; 8];
        for digits in digits[ROW..self.count].iter().rev() {
            for (number, &digit) in numbers.iter_mut().zip(digits) {
                *number = *number << 6 | u32::from(digit);
            }
        }
        numbers
    }
}
