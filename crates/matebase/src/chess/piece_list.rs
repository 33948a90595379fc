//! A few men in numbered slots.

use super::man::Piece;
use super::material::Material;
use super::square::Square;
use super::symmetry::Symmetry;

/// The slots of a list: room for six men, and the slots that a layout with fewer than three mobile men leaves empty.
pub(crate) const SLOTS: usize = 8;

/// A square for each slot.
pub(crate) type Squares = [Square; SLOTS];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PieceList {
    pub men: [Option<Piece>; SLOTS],
    /// The square of each slot's man. An empty slot's square means nothing.
    pub squares: Squares,
}

impl PieceList {
    pub const EMPTY: PieceList = PieceList {
        men: [None; SLOTS],
        squares: [Square::A1; SLOTS],
    };

    /// The slots that hold a man.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (usize, Piece)> + '_ {
        self.men
            .iter()
            .enumerate()
            .filter_map(|(slot, man)| Some((slot, (*man)?)))
    }

    #[inline(always)]
    pub fn put(&mut self, slot: usize, piece: Piece, square: Square) {
        self.men[slot] = Some(piece);
        self.squares[slot] = square;
    }

    #[inline(always)]
    pub fn slot_of(&self, piece: Piece) -> Option<usize> {
        self.men.iter().position(|&man| man == Some(piece))
    }

    /// The slots that hold `men`, a different one for each. `flip` swaps the colours, and `barred`
    /// has a bit for each slot to pass over.
    #[inline]
    pub fn slots_of(
        &self,
        men: &[Option<Piece>],
        flip: bool,
        mut barred: u8,
    ) -> Option<[u8; SLOTS]> {
        let mut slots = [0; SLOTS];
        for (found, man) in slots.iter_mut().zip(men) {
            let Some(piece) = *man else { continue };
            let wanted = Some(piece.flipped_if(flip));
            *found = (0..SLOTS as u8)
                .find(|&slot| barred >> slot & 1 == 0 && self.men[usize::from(slot)] == wanted)?;
            barred |= 1 << *found;
        }
        Some(slots)
    }

    /// The material, and whether the colours must be swapped to match it.
    #[inline]
    pub fn material(&self) -> (Material, bool) {
        Material::of(self.men.into_iter().flatten())
    }

    pub fn image(self, symmetry: Symmetry) -> PieceList {
        PieceList {
            squares: self.squares.map(|square| symmetry.image(square)),
            ..self
        }
    }
}
