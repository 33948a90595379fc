//! An entropy coder for sixteen symbols: range asymmetric numeral systems (Duda).
//!
//! Two states take turns, so that the processor works on two symbols at once. `encode.rs` has the encoder.

use fearless_simd::{Simd, prelude::*, u16x16};

pub(crate) const SYMBOLS: usize = 16;
pub(super) const SCALE_BITS: u32 = 15;
pub(super) const SCALE: u32 = 1 << SCALE_BITS;
/// A state is never below this.
pub(super) const FLOOR: u32 = 1 << 16;

/// Where each symbol's share of `SCALE` starts. No share is empty.
#[derive(Clone)]
pub(crate) struct Shares([u16; SYMBOLS + 1]);

impl Shares {
    /// The weights must not all be zero.
    pub fn new(weights: [u64; SYMBOLS]) -> Shares {
        let total: u64 = weights.iter().sum();
        let mut starts = [0; SYMBOLS + 1];
        let mut sum = 0;
        for (symbol, weight) in weights.into_iter().enumerate() {
            sum += weight;
            starts[symbol + 1] =
                (sum * u64::from(SCALE - SYMBOLS as u32) / total) as u16 + symbol as u16 + 1;
        }
        Shares(starts)
    }

    /// The size of the first symbol's share.
    pub fn first(&self) -> u16 {
        self.0[1]
    }

    /// The start and the size of a symbol's share.
    #[inline(always)]
    pub fn share(&self, symbol: usize) -> (u32, u32) {
        let (start, end) = (self.0[symbol % SYMBOLS], self.0[symbol % SYMBOLS + 1]);
        (start.into(), (end - start).into())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Decoder<'a> {
    next: u32,
    other: u32,
    words: &'a [[u8; 2]],
    read: usize,
}

impl<'a> Decoder<'a> {
    #[inline(always)]
    pub fn new(code: &'a [u8]) -> Option<Decoder<'a>> {
        let (next, code) = code.split_first_chunk()?;
        let (other, code) = code.split_first_chunk()?;
        Some(Decoder {
            next: u32::from_le_bytes(*next),
            other: u32::from_le_bytes(*other),
            words: code.as_chunks().0,
            read: 0,
        })
    }

    /// The next symbol. Past the end of the code it gives nonsense, which [`Decoder::ended_well`] then reports.
    #[inline(always)]
    pub fn symbol<S: Simd>(&mut self, simd: S, shares: &Shares) -> u16 {
        let slot = self.next % SCALE;
        let later = u16x16::from_slice(simd, &shares.0[1..]).simd_gt(slot as u16);
        let symbol = later.to_bitmask().trailing_zeros() as usize % SYMBOLS;
        let (start, size) = shares.share(symbol);
        let state = size * (self.next >> SCALE_BITS) + (slot - start);
        let low = state < FLOOR;
        let filled = state << 16 | self.word();
        self.read += usize::from(low);
        self.next = self.other;
        self.other = std::hint::select_unpredictable(low, filled, state);
        symbol as u16
    }

    /// Takes the next symbol only if it is the first, whose share has this size. That is quick while it is likely.
    #[inline(always)]
    pub fn skip_first(&mut self, size: u16) -> bool {
        let slot = self.next % SCALE;
        if slot >= size.into() {
            return false;
        }
        let mut state = u32::from(size) * (self.next >> SCALE_BITS) + slot;
        if state < FLOOR {
            std::hint::cold_path();
            state = state << 16 | self.word();
            self.read += 1;
        }
        self.next = self.other;
        self.other = state;
        true
    }

    #[inline(always)]
    pub fn ended_well(&self) -> bool {
        (self.next, self.other, self.read) == (FLOOR, FLOOR, self.words.len())
    }

    #[inline(always)]
    fn word(&self) -> u32 {
        let word = self.words.get(self.read);
        word.map_or(0, |&word| u16::from_le_bytes(word).into())
    }
}
