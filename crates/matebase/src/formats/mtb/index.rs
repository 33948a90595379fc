//! Where each position has its place in a file.
//!
//! A row holds every placement of the two kings, as values change least from one king step to the
//! next. The other men's squares are the digits of the row's number. Of rows that are each other's
//! image, by symmetry or by swapping like men, only the one with the least number is stored.

use crate::chess::materials::MAX_MEN;
use crate::chess::{
    BIT, Bitboard, Color, Material, Piece, PieceList, Position, Role, SLOTS, Square, Squares,
    Symmetry, WORD,
};

/// The slot of Black's king, who picks a cell's bit.
pub(crate) const BIT_MAN: usize = 0;
/// The slot of White's king, or else of the strongest man, who picks a cell's word.
pub(crate) const WORD_MAN: usize = 1;
/// The slot of the lowest digit of a row's number.
pub(crate) const FIRST_DIGIT: usize = 2;

// A row's legal cells, which the code leaves unsaid, are worked out for men in these slots.
const _: () = assert!(BIT_MAN == BIT && WORD_MAN == WORD);

/// Whether a material has a table file. Fewer than three men are solved in less time than a file takes to open.
pub(crate) fn has_file(material: Material) -> bool {
    (3..=MAX_MEN).contains(&material.men())
}

pub(crate) struct Index {
    men: [Option<Piece>; SLOTS],
    count: usize,
    symmetries: usize,
}

/// Where the positions with one placement of the digits' men are.
pub(crate) struct Place {
    pub row: u64,
    /// The list's slot of the man who picks the word.
    pub word_man: usize,
    /// The list's slot of the man who picks the bit.
    pub bit_man: usize,
    /// The symmetry from the list's squares to the row's.
    pub symmetry: Symmetry,
}

impl Place {
    /// The word and the bit.
    #[inline]
    pub fn cell(&self, squares: &Squares) -> [Square; 2] {
        [
            self.symmetry.image(squares[self.word_man]),
            self.symmetry.image(squares[self.bit_man]),
        ]
    }
}

impl Index {
    /// The index of a material of three men or more.
    #[inline]
    pub fn new(material: Material) -> Index {
        let symmetries = if material.pawns() == 0 { 8 } else { 2 };
        let mut index = Index {
            men: [None; SLOTS],
            count: 0,
            symmetries,
        };
        'within_row: for role in Role::ALL {
            for color in [Color::Black, Color::White] {
                for _ in 0..material.count(color, role) {
                    index.add(Piece::new(color, role));
                    if index.count == FIRST_DIGIT {
                        break 'within_row;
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
                let man = Piece::new(color, role);
                let placed = usize::from(index.men[WORD_MAN] == Some(man));
                for _ in placed..material.count(color, role) {
                    index.add(man);
                }
            }
        }
        index
    }

    /// The number of rows, stored or not. White is to move in the first half.
    pub fn rows(&self) -> u64 {
        2 << self.row_bits()
    }

    /// How many of the board's symmetries the ending has: they are the first of [`Symmetry::all`].
    pub fn symmetries(&self) -> usize {
        self.symmetries
    }

    /// The list must be of this material, with `flip` as [`PieceList::material`] gives it.
    #[inline]
    pub fn place(&self, list: &PieceList, flip: bool, turn: Color) -> Place {
        let slots = list
            .slots_of(&self.men[..self.count], flip, 0)
            .expect("the material is the same");
        let mut squares = PieceList::EMPTY.squares;
        for (square, slot) in squares.iter_mut().zip(slots) {
            *square = list.squares[usize::from(slot) % SLOTS];
        }
        let (row, symmetry) = self.row(squares, flip, turn);
        Place {
            row,
            word_man: slots[WORD_MAN].into(),
            bit_man: slots[BIT_MAN].into(),
            symmetry,
        }
    }

    /// The row and the cell that [`Index::place`] would give for a position's men. A probe is quicker without a list.
    #[inline]
    pub fn locate(&self, position: &Position, flip: bool) -> (u64, [Square; 2]) {
        let (mut squares, mut placed) = (PieceList::EMPTY.squares, Bitboard::EMPTY);
        for (square, man) in squares
            .iter_mut()
            .zip(self.men.iter().map_while(|&man| man))
        {
            *square = (position.squares_of(man.flipped_if(flip)) - placed)
                .first()
                .expect("the material is the same");
            placed |= (*square).into();
        }
        let (row, symmetry) = self.row(squares, flip, position.turn());
        (
            row,
            [WORD_MAN, BIT_MAN].map(|slot| symmetry.image(squares[slot])),
        )
    }

    /// The men of a row, with those of its digits on their squares.
    pub fn men(&self, row: u64) -> PieceList {
        let mut list = PieceList {
            men: self.men,
            ..PieceList::EMPTY
        };
        for slot in FIRST_DIGIT..self.count {
            list.squares[slot] = Square::digit(row as usize, slot - FIRST_DIGIT);
        }
        list
    }

    pub fn turn(&self, row: u64) -> Color {
        if row >> self.row_bits() == 0 {
            Color::White
        } else {
            Color::Black
        }
    }

    pub fn is_stored(&self, row: u64) -> bool {
        let list = self.men(row);
        let mut occupied = Bitboard::EMPTY;
        for (slot, man) in list.iter().skip(FIRST_DIGIT) {
            let barred = occupied | Bitboard::BACK_RANKS.only_if(man.role == Role::Pawn);
            if barred.contains(list.squares[slot]) {
                return false;
            }
            occupied |= list.squares[slot].into();
        }
        self.least(list.squares, Symmetry::IDENTITY).0 == row % (1 << self.row_bits())
    }

    /// How many placements of the digits' men a stored row stands for.
    pub fn images(&self, row: u64) -> u64 {
        let numbers = self.numbers(self.men(row).squares, Symmetry::IDENTITY);
        let own = numbers[..self.symmetries]
            .iter()
            .filter(|&&number| number == numbers[0]);
        (self.symmetries / own.count()) as u64
    }

    /// How often each position is met: more than once if the word's man has a like among the digits.
    pub fn copies(&self) -> u64 {
        self.men
            .iter()
            .filter(|&&man| man == self.men[WORD_MAN])
            .count() as u64
    }

    #[inline]
    fn add(&mut self, man: Piece) {
        self.men[self.count] = Some(man);
        self.count += 1;
    }

    fn row_bits(&self) -> usize {
        6 * (self.count - FIRST_DIGIT)
    }

    /// The stored row for some squares in the order of the slots, and the symmetry from those to the row's.
    #[inline]
    fn row(&self, squares: Squares, flip: bool, turn: Color) -> (u64, Symmetry) {
        let (row, symmetry) = self.least(squares, Symmetry::mirror(false, flip));
        let black_to_move = turn.flipped_if(flip) == Color::Black;
        (u64::from(black_to_move) << self.row_bits() | row, symmetry)
    }

    /// The least number among the images of `squares`, seen in `mirror`, and the symmetry that gives it.
    #[inline]
    fn least(&self, squares: Squares, mirror: Symmetry) -> (u64, Symmetry) {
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
    fn numbers(&self, squares: Squares, mirror: Symmetry) -> [u32; 8] {
        // All eight images of a square at once, a byte each.
        let mut digits = [[0u8; 8]; SLOTS];
        for slot in FIRST_DIGIT..self.count {
            digits[slot] = Symmetry::all_images(mirror.image(squares[slot]));
            // Of like men, the one on the lower square takes the higher digit.
            let uppers = (FIRST_DIGIT + 1..slot + 1).rev();
            for upper in uppers.take_while(|&upper| self.men[upper] == self.men[upper - 1]) {
                let (below, above) = digits.split_at_mut(upper);
                for (low, high) in below[upper - 1].iter_mut().zip(&mut above[0]) {
                    (*low, *high) = (u8::max(*low, *high), u8::min(*low, *high));
                }
            }
        }
        let mut numbers = [0u32; 8];
        for digits in digits[FIRST_DIGIT..self.count].iter().rev() {
            for (number, &digit) in numbers.iter_mut().zip(digits) {
                *number = *number << 6 | u32::from(digit);
            }
        }
        numbers
    }
}
