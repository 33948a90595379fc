//! Spells cells in symbols.
//!
//! A cell may allow many values, so no tree of prefixes leads to the best symbol. Instead each symbol is a bit, and
//! each cell strikes out those that disagree with it, 256 at a time.

use std::ops::Range;

use fearless_simd::{Level, Simd, prelude::*, u64x4};

use super::cell::{AT_MOST, Cell, END, EXACTLY, FREE, RESULTS};
use crate::cpu::{Cpu, dispatch};

/// The most values that a symbol can stand for.
pub(super) const LONGEST: usize = 256;
/// How many cells strike symbols out before it is asked whether any symbol is left.
const STEP: usize = 8;
/// How many symbols are struck out together.
const BAND: usize = 256;

/// A bit for each symbol of a band.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Symbols([u64; BAND / 64]);

pub(super) struct Parser {
    bands: Vec<Band>,
    /// By cell, the bands that have all symbols which can start with it.
    starting: Vec<Range<usize>>,
}

/// Some symbols. Of those that start with the same value, the preferred ones come first.
struct Band {
    /// The number and length of each.
    symbols: Vec<(u16, u16)>,
    /// By step, by cell, and by place within the step: the symbols that agree with the cell, or have ended before.
    agreeing: Vec<[Symbols; STEP]>,
    /// By step, the symbols that go on after it.
    longer: Vec<Symbols>,
}

impl Parser {
    /// Takes the number and values of each symbol, the preferred ones first. Each single value must be among them.
    pub fn new(cpu: Cpu, values: u8, symbols: &[(u16, &[u8])]) -> Parser {
        let width = usize::from(EXACTLY) + usize::from(values);
        let mut bands = Vec::from_iter(symbols.chunks(BAND));
        let mut starting = vec![0..bands.len(); width];
        // Most symbols start at a cell with one value. A second list, sorted by first value, has fewer bands to try there.
        let mut sorted = symbols.to_vec();
        if bands.len() > 1 {
            sorted.sort_by_key(|(_, values)| values[0]);
            let below = |value: u8| sorted.partition_point(|(_, values)| values[0] < value);
            for (value, range) in (0..).zip(&mut starting[EXACTLY.into()..]) {
                *range = bands.len() + below(value) / BAND
                    ..bands.len() + below(value + 1).div_ceil(BAND);
            }
            bands.extend(sorted.chunks(BAND));
        }
        let bands = cpu.map(bands, |symbols| Band::new(width, symbols));
        Parser { bands, starting }
    }

    /// Turns cells into symbols. At each step it takes the first symbol that fits.
    pub fn parse(&self, level: Level, cells: &[Cell]) -> Vec<u16> {
        let padded = [cells, &[END; LONGEST]].concat();
        let mut text = Vec::new();
        dispatch!(level, simd => {
            let mut start = 0;
            while start < cells.len() {
                let (symbol, length) = self.first_fit(simd, &padded[start..]);
                text.push(symbol);
                start += usize::from(length);
            }
        });
        text.shrink_to_fit();
        text
    }

    #[inline(always)]
    fn first_fit<S: Simd>(&self, simd: S, cells: &[Cell]) -> (u16, u16) {
        let width = self.starting.len();
        let steps = cells[..LONGEST].as_chunks::<STEP>().0;
        for band in &self.bands[self.starting[usize::from(cells[0])].clone()] {
            let mut left = u64x4::splat(simd, !0);
            let mut rest = &band.agreeing[..];
            for (cells, longer) in steps.iter().zip(&band.longer) {
                let agreeing;
                (agreeing, rest) = rest.split_at(width);
                for (place, &cell) in cells.iter().enumerate() {
                    left &= agreeing[usize::from(cell)][place].load(simd);
                }
                if (left & longer.load(simd)).simd_eq(0).all_true() {
                    break;
                }
            }
            let word = left.simd_eq(0).to_bitmask().trailing_ones() as usize;
            if let Some(bits) = left.to_array().get(word) {
                return band.symbols[64 * word + bits.trailing_zeros() as usize];
            }
        }
        unreachable!("each cell allows some value, and that is a symbol")
    }
}

impl Band {
    fn new(width: usize, symbols: &[(u16, &[u8])]) -> Band {
        let longest = symbols.iter().map(|(_, values)| values.len()).max();
        let steps = longest.unwrap_or(0).div_ceil(STEP);
        let mut agreeing = vec![[Symbols::default(); STEP]; steps * width];
        let mut longer = vec![Symbols::default(); steps];
        for (bit, (_, values)) in symbols.iter().enumerate() {
            let cells = values.iter().map(|value| EXACTLY + value).chain([END]);
            for (place, cell) in (0..steps * STEP).zip(cells) {
                agreeing[place / STEP * width + usize::from(cell)][place % STEP].insert(bit);
            }
            for longer in &mut longer[..(values.len() - 1) / STEP] {
                longer.insert(bit);
            }
        }
        let mut ended = Symbols::default();
        for by_cell in agreeing.chunks_mut(width) {
            for place in 0..STEP {
                ended.add(by_cell[usize::from(END)][place]);
                let (choices, exact) = by_cell.split_at_mut(EXACTLY.into());
                let mut so_far = ended;
                for (value, exact) in (0..).zip(exact) {
                    so_far.add(exact[place]);
                    exact[place].add(ended);
                    if value < RESULTS {
                        choices[usize::from(AT_MOST + value)][place] = so_far;
                    }
                }
                choices[usize::from(FREE)][place] = so_far;
                choices[usize::from(END)][place] = ended;
            }
        }
        let with_length = |&(number, values): &(u16, &[u8])| (number, values.len() as u16);
        Band {
            symbols: symbols.iter().map(with_length).collect(),
            agreeing,
            longer,
        }
    }
}

impl Symbols {
    fn insert(&mut self, symbol: usize) {
        self.0[symbol / 64] |= 1 << (symbol % 64);
    }

    fn add(&mut self, other: Symbols) {
        self.0 = std::array::from_fn(|word| self.0[word] | other.0[word]);
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> u64x4<S> {
        u64x4::load_array_ref(simd, &self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_symbol_that_the_cells_allow_is_taken_but_none_that_passes_the_end() {
        let symbols: [(u16, &[u8]); 5] = [
            (4, &[2, 2, 2]),
            (3, &[0, 1]),
            (2, &[2]),
            (1, &[1]),
            (0, &[0]),
        ];
        let cpu = Cpu::calling_thread(Level::new());
        let parse = |cells: &[Cell]| Parser::new(cpu, 3, &symbols).parse(cpu.level, cells);
        assert_eq!(parse(&[FREE, EXACTLY + 2, AT_MOST + 2]), [4]);
        assert_eq!(parse(&[FREE, AT_MOST + 1, EXACTLY + 2]), [3, 2]);
        assert_eq!(parse(&[EXACTLY + 2, FREE]), [2, 2]);
    }
}
