//! The eight symmetries of the board.

use super::bitboard::Bitboard;
use super::square::Square;

/// Mirrors the files, then the ranks, then swaps files with ranks; each only if its bit is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Symmetry(u8);

static IMAGES: [[u8; 64]; 8] = {
    let mut images = [[0; 64]; 8];
    let mut i = 0;
    while i < 8 * 64 {
        let (symmetry, square) = (i / 64, i % 64);
        let mirrored = square ^ ((symmetry & 1) * 7) ^ ((symmetry >> 1 & 1) * 56);
        images[symmetry][square] = if symmetry & 4 == 0 {
            mirrored
        } else {
            mirrored % 8 * 8 + mirrored / 8
        } as u8;
        i += 1;
    }
    images
};

/// Swapping the bits under each mask with those that lie its shift above them transposes a bitboard.
pub(crate) const TRANSPOSING_SWAPS: [(u64, u32); 3] = [
    (0x0000_0000_f0f0_f0f0, 28),
    (0x0000_cccc_0000_cccc, 14),
    (0x00aa_00aa_00aa_00aa, 7),
];

impl Symmetry {
    pub const IDENTITY: Symmetry = Symmetry(0);

    pub fn all() -> impl Iterator<Item = Symmetry> {
        (0..8).map(Symmetry)
    }

    /// The symmetry that the lowest three bits give, in the order of [`Symmetry::all`].
    pub fn nth(number: u8) -> Symmetry {
        Symmetry(number % 8)
    }

    /// The index of a square's image under each symmetry, in order.
    #[inline(always)]
    pub fn all_images(Square(square): Square) -> [u8; 8] {
        let turned = square % 8 * 8 + square / 8;
        [
            square,
            square ^ 7,
            square ^ 56,
            square ^ 63,
            turned,
            turned ^ 56,
            turned ^ 7,
            turned ^ 63,
        ]
    }

    pub fn mirror(files: bool, ranks: bool) -> Symmetry {
        Symmetry(u8::from(files) | u8::from(ranks) << 1)
    }

    #[inline(always)]
    pub fn mirrors_files(self) -> bool {
        self.0 & 1 != 0
    }

    #[inline(always)]
    pub fn mirrors_ranks(self) -> bool {
        self.0 & 2 != 0
    }

    #[inline(always)]
    pub fn transposes(self) -> bool {
        self.0 & 4 != 0
    }

    /// This symmetry, done after one that does not transpose.
    #[inline(always)]
    pub fn after_mirror(self, mirror: Symmetry) -> Symmetry {
        Symmetry(self.0 ^ mirror.0)
    }

    /// The index of the square that each square goes to.
    #[inline(always)]
    pub fn images(self) -> &'static [u8; 64] {
        &IMAGES[usize::from(self.0 & 7)]
    }

    #[inline(always)]
    pub fn image(self, square: Square) -> Square {
        Square(self.images()[square.to_usize()])
    }

    /// The squares whose images are in `set`.
    #[inline(always)]
    pub fn preimage(self, Bitboard(mut set): Bitboard) -> Bitboard {
        if self.transposes() {
            for (mask, shift) in TRANSPOSING_SWAPS {
                let swapped = (set ^ set >> shift) & mask;
                set ^= swapped | swapped << shift;
            }
        }
        if self.mirrors_files() {
            set = set.reverse_bits().swap_bytes();
        }
        Bitboard(if self.mirrors_ranks() {
            set.swap_bytes()
        } else {
            set
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn preimage_undoes_image() {
        for symmetry in Symmetry::all() {
            for square in Bitboard::ALL {
                let image = symmetry.image(square);
                assert_eq!(symmetry.preimage(image.into()), square.into());
                assert_eq!(
                    Symmetry::all_images(square)[usize::from(symmetry.0)],
                    image.index()
                );
            }
        }
    }
}
