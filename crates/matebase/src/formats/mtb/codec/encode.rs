//! From the entries of several rows to their codes.
//!
//! Each state of a code waits for its last step. So the two states of eight rows take their steps together, in one vector.

use fearless_simd::{Simd, f32x16, i32x16, prelude::*, u32x16};

use super::describe::{ENTRIES_AT_ONCE, Entries, METRIC_ENTRIES, PADDING, context_of};
use super::lanes;
use super::model::Model;
use super::predict::CONTEXTS;
use super::rans::{FLOOR, SCALE, SCALE_BITS, SYMBOLS};
use crate::slice::{ByMetric, Metric};

pub(crate) const ROWS_AT_ONCE: usize = 8;

/// A little less than 1, so that no rounding makes a quotient too large. A quotient has 17 bits, so it is at most 1 short.
const UNDERSHOOT: f32 = 1.0 - 1.0 / (1 << 20) as f32;

/// Encodes the rows with one side to move.
pub(crate) struct Encoder {
    /// By entry, the size of its symbol's share in the high half, and the share's start in the low half.
    shares: Box<[u32; 2 * METRIC_ENTRIES]>,
}

impl Encoder {
    pub fn new(models: &ByMetric<Model>) -> Encoder {
        let mut shares: Box<[u32; 2 * METRIC_ENTRIES]> = bytemuck::zeroed_box();
        for (metric, shares) in Metric::BOTH
            .into_iter()
            .zip(shares.chunks_mut(METRIC_ENTRIES))
        {
            for (entry, share) in shares[..CONTEXTS * SYMBOLS].iter_mut().enumerate() {
                let context = context_of(entry / SYMBOLS) as u16;
                let (start, size) = models[metric].shares(context).share(entry % SYMBOLS);
                *share = size << 16 | start;
            }
        }
        // A symbol that is certain leaves a state as it is.
        shares[PADDING as usize] = SCALE << 16;
        Encoder { shares }
    }

    /// The code of each row. It goes back to front, so that the decoder reads front to back.
    #[inline(always)]
    pub fn encode<S: Simd>(
        &self,
        simd: S,
        rows: &mut [Entries; ROWS_AT_ONCE],
    ) -> [Vec<u8>; ROWS_AT_ONCE] {
        let longest = rows.iter().map(Entries::len).max().unwrap_or(0);
        let chunks = longest.div_ceil(ENTRIES_AT_ONCE);
        let rows = rows.each_mut().map(|row| row.padded(chunks));
        let mut words = [(); ROWS_AT_ONCE].map(|()| Vec::<u16>::with_capacity(1024));
        // The second states of all rows, and then their first.
        let mut states = u32x16::splat(simd, FLOOR);
        for chunk in (0..chunks).rev() {
            let mut shares = [[0; ROWS_AT_ONCE]; ENTRIES_AT_ONCE];
            for (row, entries) in rows.iter().enumerate() {
                for (shares, &entry) in shares.iter_mut().rev().zip(&entries[chunk]) {
                    shares[row] = self.shares[entry as usize % self.shares.len()];
                }
            }
            let mut before = [[0; 16]; ENTRIES_AT_ONCE / 2];
            let mut full = 0;
            for (pair, shares) in shares.as_flattened().as_chunks().0.iter().enumerate() {
                before[pair] = states.to_array();
                full |= step(&mut states, u32x16::load_array_ref(simd, shares)) << (16 * pair);
            }
            for lane in lanes(full).map(usize::from) {
                words[lane % ROWS_AT_ONCE].push(before.as_flattened()[lane] as u16);
            }
        }
        let states = states.to_array();
        std::array::from_fn(|row| {
            let mut code = [ROWS_AT_ONCE + row, row]
                .map(|lane| states[lane].to_le_bytes())
                .concat();
            code.extend(words[row].iter().rev().flat_map(|word| word.to_le_bytes()));
            code
        })
    }
}

/// Adds a symbol to each state, and says which of the states had to give up their low word first.
#[inline(always)]
fn step<S: Simd>(states: &mut u32x16<S>, shares: u32x16<S>) -> u64 {
    let (starts, sizes) = (shares & 0xffff, shares >> 16);
    // Signed operations take one instruction, and only a state can be too large for them.
    let is_full = (*states >> (32 - SCALE_BITS))
        .cast_signed()
        .simd_ge(sizes.cast_signed());
    let left = is_full.select(*states >> 16, *states);
    let inverses =
        f32x16::splat(shares.simd, UNDERSHOOT) / sizes.cast_signed().to_float::<f32x16<S>>();
    let quotients = (left.to_float::<f32x16<S>>() * inverses)
        .to_int::<i32x16<S>>()
        .cast_unsigned();
    let rests = left - quotients * sizes;
    let is_exact = rests.cast_signed().simd_lt(sizes.cast_signed());
    let shortfall =
        (u32x16::splat(shares.simd, SCALE) - sizes) & !is_exact.to_vector().cast_unsigned();
    *states = (quotients << SCALE_BITS) + rests + starts + shortfall;
    is_full.to_bitmask()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::{dispatch, levels};

    #[test]
    fn a_step_divides_exactly_beside_every_multiple_of_a_size() {
        let mut random = fastrand::Rng::with_seed(1);
        for size in 1..=SCALE {
            let states: [u32; 16] = std::array::from_fn(|lane| {
                let quotient = if lane < 3 {
                    (1 << 17) - 1
                } else {
                    random.u32(2..1 << 17)
                };
                quotient * size + [0, 1.min(size - 1), size - 1][lane % 3]
            });
            let start = SCALE - size;
            let expected = states.map(|state| state / size * SCALE + state % size + start);
            for level in levels() {
                let found = dispatch!(level, simd => {
                    let mut states = u32x16::load_array(simd, states);
                    let full = step(&mut states, u32x16::splat(simd, size << 16 | start));
                    (full, states.to_array())
                });
                assert_eq!(found, (0, expected), "size {size}");
            }
        }
    }
}
