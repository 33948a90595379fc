//! Guesses each score of a row from the same position with a king one step away.

use fearless_simd::{Simd, prelude::*};

use crate::formats::mtb::code::DECISIVE;

/// The number of contexts: by the first guess's votes, the second's, how the two differ, and the kind of the first.
pub(super) const GUESS_CONTEXTS: usize = 11 * 5 * 12 * 7;
/// An escape's first digit has one context, its second two and its third sixteen, for each of 16 kinds of DTM.
pub(super) const ESCAPE_CONTEXTS: u16 = 1 + 2 + 16;
pub(crate) const CONTEXTS: usize = GUESS_CONTEXTS + 16 * ESCAPE_CONTEXTS as usize;

/// The furthest neighbour is this many words and bits lower.
pub(super) const MARGIN: usize = 8;

/// As many scores as fit in a register. [`guess`] needs all the registers that there are.
pub(super) type Lanes<S> = <S as Simd>::u16s;

/// Some adjacent cells of a row in which the next word is `WORD` places on and the next bit `BIT`, with their
/// neighbours.
///
/// Off the board, and where there is no score, the row holds zeros.
#[derive(Clone, Copy)]
pub(super) struct Window<'a, const WORD: usize, const BIT: usize>(&'a [u16]);

impl<'a, const WORD: usize, const BIT: usize> Window<'a, WORD, BIT> {
    /// Where the row has word 0 and bit 0.
    pub const ORIGIN: usize = MARGIN * (WORD + BIT);

    /// The first cell is so far past the origin.
    #[inline(always)]
    pub fn new<S: Simd>(_: S, row: &'a [u16], first: usize) -> Self {
        Window(&row[first..][..Self::ORIGIN + Lanes::<S>::LEN])
    }

    /// The cells that are `words` words and `bits` bits lower.
    #[inline(always)]
    pub fn lower<S: Simd>(self, simd: S, (words, bits): (usize, usize)) -> Lanes<S> {
        Lanes::<S>::from_slice(
            simd,
            &self.0[Self::ORIGIN - words * WORD - bits * BIT..][..Lanes::<S>::LEN],
        )
    }
}

pub(super) struct Guesses<S: Simd> {
    /// The neighbours' scores with the most votes; 0 where there are fewer than three.
    pub scores: [Lanes<S>; 3],
    pub contexts: Lanes<S>,
}

/// How far back each neighbour is, as (words, bits).
const NEIGHBOURS: [(usize, usize); 4] = [(1, 0), (8, 0), (0, 1), (0, 8)];

/// The bits of a neighbour's score that a guess keeps, which leaves six above them for its votes.
const GUESS_BITS: u32 = 10;
const GUESS_MASK: u16 = (1 << GUESS_BITS) - 1;

/// Guesses some cells from their neighbours. For DTZ, `dtm` has the same cells' DTM.
#[inline(always)]
pub(super) fn guess<S: Simd, const WORD: usize, const BIT: usize>(
    simd: S,
    known: Window<WORD, BIT>,
    dtm: Option<Window<WORD, BIT>>,
) -> Guesses<S> {
    let zero = Lanes::<S>::splat(simd, 0);
    let mut near = [zero; 4];
    for i in 0..4 {
        near[i] = known.lower(simd, NEIGHBOURS[i]);
    }
    // A step that changed nothing beside the other king's old square will likely change nothing here.
    let mut hints = [zero; 4];
    for i in 0..2 {
        for j in 2..4 {
            let corner = known.lower(simd, (NEIGHBOURS[i].0, NEIGHBOURS[j].1));
            hints[i] -= ones::<S>(near[j].simd_eq(corner));
            hints[j] -= ones::<S>(near[i].simd_eq(corner));
        }
    }
    let mut votes = [zero; 4];
    for i in 0..4 {
        votes[i] = (hints[i] << (GUESS_BITS + 1)) | (1 << GUESS_BITS);
        near[i] &= GUESS_MASK;
        if let Some(dtm) = dtm {
            let change = dtm.lower(simd, (0, 0)) ^ dtm.lower(simd, NEIGHBOURS[i]);
            votes[i] += ones::<S>(change.simd_eq(0)) & (4 << GUESS_BITS);
            near[i] &= (change & 1) - 1;
        }
    }
    // Like neighbours pool their votes with the first of them.
    let mut keys = [zero; 4];
    for i in 0..4 {
        for j in i + 1..4 {
            let same = ones::<S>(near[i].simd_eq(near[j]));
            votes[i] += same & votes[j];
            near[j] &= !same;
        }
        keys[i] = (votes[i] | near[i]) & !ones::<S>(near[i].simd_eq(0));
    }
    for (i, j) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
        (keys[i], keys[j]) = (keys[i].max(keys[j]), keys[i].min(keys[j]));
    }
    // At most 20 votes are cast for DTM, and 36 for DTZ.
    let coarseness = if dtm.is_none() { 1 } else { 2 };
    Guesses {
        scores: [
            keys[0] & GUESS_MASK,
            keys[1] & GUESS_MASK,
            keys[2] & GUESS_MASK,
        ],
        contexts: context(simd, keys[0], keys[1], coarseness),
    }
}

#[inline(always)]
fn context<S: Simd>(simd: S, best: Lanes<S>, rival: Lanes<S>, coarseness: u32) -> Lanes<S> {
    let zero = Lanes::<S>::splat(simd, 0);
    let shift = GUESS_BITS + coarseness;
    let support = (best >> shift) * 5 + (rival >> shift).min(4);
    let (first, second) = (best & GUESS_MASK, rival & GUESS_MASK);
    let is_decisive = at_least::<S>(first, DECISIVE as i16);

    let mut gap = zero + 1;
    for bound in [-14, -6, -2, 2, 4, 8, 16] {
        gap -= at_least::<S>(second - first, bound);
    }
    let is_same_result = ((first ^ second) & 1) - 1;
    gap = ((gap & is_same_result) + 1) & is_decisive;
    gap = ((gap + 1) & at_least::<S>(second, DECISIVE as i16)) + second.min(1);

    let depth = at_least::<S>(first, 14) + at_least::<S>(first, 34);
    let kind = ((first & 1) + 1 - depth - depth) & is_decisive;
    support * (12 * 7) + gap * 7 + kind
}

/// All bits of each lane that is set, which is also -1. Masking with it is quicker than selecting.
#[inline(always)]
pub(super) fn ones<S: Simd>(mask: S::mask16s) -> Lanes<S> {
    mask.to_vector().cast_unsigned()
}

/// The lanes that are at least `bound`, marked as by [`ones`]. The test is signed, as that takes one instruction.
#[inline(always)]
pub(super) fn at_least<S: Simd>(lanes: Lanes<S>, bound: i16) -> Lanes<S> {
    ones::<S>(lanes.cast_signed().simd_gt(bound - 1))
}
