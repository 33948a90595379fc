//! Numbers the symbols that a text needs, and gives them canonical codes: the longest are the lowest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::grammar::Symbol;

/// The most bits of a code. Readers allow 32, but the generator's verifier warns of that.
const LONGEST_CODE: u8 = 31;
/// In place of a right half, this number marks a single value.
const NO_SYMBOL: u32 = 0xfff;

#[derive(Clone, Copy, Default)]
pub(super) struct Code {
    pub bits: u32,
    /// The code's length in bits, or 0 for a symbol that is not used.
    pub len: u8,
    /// How many values the symbol stands for.
    pub values: u16,
}

pub(super) struct Codes {
    /// The codes, by the grammar's numbers.
    pub codes: Vec<Code>,
    /// The end of a part's header: the lengths of the codes, and the symbols.
    pub header: Vec<u8>,
}

impl Codes {
    /// There must be two symbols, though only one need be used.
    pub fn new(symbols: &[Symbol], uses: &[u64]) -> Codes {
        let lengths = lengths(uses);
        let mut is_needed: Vec<bool> = lengths.iter().map(|&len| len > 0).collect();
        for (number, symbol) in symbols.iter().enumerate().rev() {
            for half in symbol.pair.into_iter().flatten() {
                is_needed[usize::from(half)] |= is_needed[number];
            }
        }
        let mut needed: Vec<usize> = (0..symbols.len())
            .filter(|&number| is_needed[number])
            .collect();
        needed.sort_by_key(|&number| Reverse(lengths[number]));

        let mut codes = vec![Code::default(); symbols.len()];
        let longest = lengths[needed[0]];
        let mut shortest = longest;
        let mut bits = 0;
        for &number in needed.iter().filter(|&&number| lengths[number] > 0) {
            bits >>= shortest - lengths[number];
            shortest = lengths[number];
            codes[number] = Code {
                bits,
                len: shortest,
                values: symbols[number].values.len() as u16,
            };
            bits += 1;
        }
        let mut header = vec![longest, shortest];
        for len in shortest..=longest {
            let first = needed.partition_point(|&number| lengths[number] > len);
            header.extend((first as u16).to_le_bytes());
        }
        write_symbols(symbols, &needed, &mut header);
        Codes { codes, header }
    }
}

/// Each has its place in `needed` as its number.
fn write_symbols(symbols: &[Symbol], needed: &[usize], header: &mut Vec<u8>) {
    let mut places = vec![0; symbols.len()];
    for (place, &number) in (0..).zip(needed) {
        places[number] = place;
    }
    header.extend((needed.len() as u16).to_le_bytes());
    for symbol in needed.iter().map(|&number| &symbols[number]) {
        let [left, right] = match symbol.pair {
            Some(pair) => pair.map(|half| places[usize::from(half)]),
            None => [symbol.values[0].into(), NO_SYMBOL],
        };
        header.extend(&(left | right << 12).to_le_bytes()[..3]);
    }
    header.resize(header.len().next_multiple_of(2), 0);
}

/// Each symbol's length in a complete code.
fn lengths(uses: &[u64]) -> Vec<u8> {
    let mut weights = uses.to_vec();
    if weights.iter().filter(|&&weight| weight > 0).count() < 2 {
        weights[usize::from(uses[0] > 0)] = 1;
    }
    loop {
        let lengths = unlimited_lengths(&weights);
        if lengths.iter().all(|&len| len <= LONGEST_CODE) {
            return lengths;
        }
        weights
            .iter_mut()
            .for_each(|weight| *weight = weight.div_ceil(2));
    }
}

fn unlimited_lengths(weights: &[u64]) -> Vec<u8> {
    let used = weights
        .iter()
        .copied()
        .zip(0..)
        .filter(|&(weight, _)| weight > 0);
    let mut trees: BinaryHeap<Reverse<(u64, usize)>> = used.map(Reverse).collect();
    let mut parents = vec![None; weights.len()];
    while let Some((Reverse(first), Reverse(second))) = trees.pop().zip(trees.pop()) {
        let parent = parents.len();
        parents[first.1] = Some(parent);
        parents[second.1] = Some(parent);
        parents.push(None);
        trees.push(Reverse((first.0 + second.0, parent)));
    }
    let mut depths = vec![0; parents.len()];
    for (node, parent) in parents.into_iter().enumerate().rev() {
        depths[node] = parent.map_or(0, |parent| depths[parent] + 1);
    }
    depths.truncate(weights.len());
    depths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_is_complete_and_short_enough() {
        let doubling: Vec<u64> = (0..50).map(|power| 1 << power).collect();
        for uses in [&[7, 0, 0][..], &[0, 0, 7], &[1, 0, 2, 3], &doubling] {
            let lengths = lengths(uses);
            let coded = lengths.iter().filter(|&&len| len > 0);
            assert_eq!(
                coded.map(|len| 1u64 << (LONGEST_CODE - len)).sum::<u64>(),
                1 << LONGEST_CODE
            );
            assert!(
                uses.iter()
                    .zip(&lengths)
                    .all(|(&uses, &len)| uses == 0 || len > 0)
            );
        }
    }
}
