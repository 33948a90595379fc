//! An entropy coder for sixteen symbols: range asymmetric numeral systems (Duda).
//!
//! Two states take turns, so that the processor works on two symbols at once.

use fearless_simd::{Simd, prelude::*, u16x16};

pub(crate) const SYMBOLS: usize = 16;
const SCALE_BITS: u32 = 15;
const SCALE: u32 = 1 << SCALE_BITS;
/// A state is never below this.
const FLOOR: u32 = 1 << 16;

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
    fn share(&self, symbol: usize) -> (u32, u32) {
        let (start, end) = (self.0[symbol % SYMBOLS], self.0[symbol % SYMBOLS + 1]);
        (start.into(), (end - start).into())
    }
}

/// A symbol's share, in the form that encodes it without a division.
#[derive(Clone, Copy)]
pub(crate) struct CodeStep {
    /// 2⁶⁴ over the share's size, rounded up. A state has 32 bits and the error 15, so the quotient is exact.
    inverse: u64,
    /// A state this large must first give up a word.
    limit: u32,
    start: u16,
    /// The size of all other shares.
    rest: u16,
}

impl CodeStep {
    pub fn all(shares: &Shares) -> [CodeStep; SYMBOLS] {
        std::array::from_fn(|symbol| {
            let (start, size) = shares.share(symbol);
            let (limit, rest) = (size << (32 - SCALE_BITS), (SCALE - size) as u16);
            match (u64::MAX / u64::from(size)).checked_add(1) {
                Some(inverse) => CodeStep {
                    inverse,
                    limit,
                    start: start as u16,
                    rest,
                },
                // For a size of 1 the quotient comes out one short, which the start makes up for.
                None => CodeStep {
                    inverse: u64::MAX,
                    limit,
                    start: start as u16 + rest,
                    rest,
                },
            }
        })
    }
}

/// Encodes back to front, so that the decoder reads front to back.
pub(crate) struct Encoder {
    next: u32,
    other: u32,
    words: Vec<u16>,
}

impl Encoder {
    pub fn new() -> Encoder {
        Encoder {
            next: FLOOR,
            other: FLOOR,
            words: Vec::with_capacity(4096),
        }
    }

    /// Puts symbols, each as its place in `steps`, before all that were given so far.
    pub fn prepend(&mut self, symbols: &[u32], steps: &[CodeStep]) {
        let (mut next, mut other) = (self.next, self.other);
        let (odd, pairs) = symbols.as_rchunks();
        for &[first, second] in pairs.iter().rev() {
            other = self.encode(other, &steps[second as usize]);
            next = self.encode(next, &steps[first as usize]);
        }
        if let &[first] = odd {
            (next, other) = (self.encode(other, &steps[first as usize]), next);
        }
        (self.next, self.other) = (next, other);
    }

    /// As [`Encoder::prepend`], for two codes. Each state waits for its last step, so four keep the processor busier.
    pub fn prepend_both([one, two]: &mut [Encoder; 2], symbols: [&[u32]; 2], steps: &[CodeStep]) {
        let shared = symbols[0].len().min(symbols[1].len()) / 2 * 2;
        let [(rest_of_one, of_one), (rest_of_two, of_two)] =
            symbols.map(|symbols| symbols.split_at(symbols.len() - shared));
        let mut states = [one.next, one.other, two.next, two.other];
        for (&[a, b], &[c, d]) in of_one.as_chunks().0.iter().zip(of_two.as_chunks().0).rev() {
            states[1] = one.encode(states[1], &steps[b as usize]);
            states[3] = two.encode(states[3], &steps[d as usize]);
            states[0] = one.encode(states[0], &steps[a as usize]);
            states[2] = two.encode(states[2], &steps[c as usize]);
        }
        [one.next, one.other, two.next, two.other] = states;
        one.prepend(rest_of_one, steps);
        two.prepend(rest_of_two, steps);
    }

    #[inline(always)]
    fn encode(&mut self, mut state: u32, step: &CodeStep) -> u32 {
        // Most symbols take less than a bit, so a branch is quicker than a store that waits for its address.
        if state >= step.limit {
            std::hint::cold_path();
            self.words.push(state as u16);
            state >>= 16;
        }
        let quotient = ((u128::from(state) * u128::from(step.inverse)) >> 64) as u32;
        state + u32::from(step.start) + quotient * u32::from(step.rest)
    }

    pub fn finish(self, out: &mut Vec<u8>) {
        out.extend(
            [self.next, self.other]
                .into_iter()
                .flat_map(u32::to_le_bytes),
        );
        out.extend(self.words.iter().rev().flat_map(|word| word.to_le_bytes()));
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
