//! Sets of squares as the bits of a word: a1 is the lowest, b1 the next.

pub(crate) const FIRST_RANK: u64 = 0xff;
pub(crate) const LAST_RANK: u64 = 0xff << 56;
pub(crate) const A_FILE: u64 = 0x0101_0101_0101_0101;
pub(crate) const H_FILE: u64 = A_FILE << 7;

#[inline(always)]
pub(crate) const fn bit(square: u8) -> u64 {
    1 << (square & 63)
}

#[inline(always)]
pub(crate) const fn holds(set: u64, square: u8) -> bool {
    set & bit(square) != 0
}

/// The squares of a set, lowest first.
pub(crate) struct Squares(pub u64);

impl Iterator for Squares {
    type Item = u8;

    #[inline(always)]
    fn next(&mut self) -> Option<u8> {
        if self.0 == 0 {
            return None;
        }
        let square = self.0.trailing_zeros() as u8;
        self.0 &= self.0 - 1;
        Some(square)
    }
}
