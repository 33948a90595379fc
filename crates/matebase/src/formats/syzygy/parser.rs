//! Spells cells in symbols.
//!
//! A cell may allow many values, so no tree of prefixes leads to the best symbol. Instead each symbol is a bit, and
//! each cell strikes out those that disagree with it, 256 at a time.

use fearless_simd::{Level, Simd, prelude::*, u64x4};

use super::cell::{AT_MOST, Cell, END, EXACTLY, FREE, RESULTS};
use crate::cpu::dispatch;

/// The most values that a symbol can stand for.
pub(super) const LONGEST: usize = 256;
/// How many cells strike symbols out before it is asked whether any symbol is left.
const STEP: usize = 8;

/// A bit for each symbol of a band.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Symbols([u64; 4]);

pub(super) struct Parser {
    bands: Vec<Band>,
    /// How many different cells there are.
    width: usize,
}

/// Up to 256 symbols, the preferred ones first.
struct Band {
    /// The number and length of each.
    symbols: Vec<(u16, u16)>,
    /// By place within a symbol, and by cell: the symbols that agree with it, or have ended before.
    agreeing: Vec<Symbols>,
    places: usize,
}

impl Parser {
    /// Takes the number and values of each symbol, the preferred ones first. Each single value must be among them.
    pub fn new(values: u8, symbols: &[(u16, &[u8])]) -> Parser {
        let width = usize::from(EXACTLY) + usize::from(values);
        Parser {
            bands: symbols
                .chunks(256)
                .map(|band| Band::new(width, band))
                .collect(),
            width,
        }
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
        'bands: for band in &self.bands {
            let mut left = u64x4::splat(simd, !0);
            let mut agreeing = &band.agreeing[..];
            for cells in cells[..band.places].as_chunks::<STEP>().0 {
                for (place, &cell) in cells.iter().enumerate() {
                    left &= u64x4::load_array_ref(
                        simd,
                        &agreeing[place * self.width + usize::from(cell)].0,
                    );
                }
                if left.simd_eq(0).all_true() {
                    continue 'bands;
                }
                agreeing = &agreeing[STEP * self.width..];
            }
            let word = left.simd_eq(0).to_bitmask().trailing_ones() as usize;
            return band.symbols[64 * word + left.to_array()[word % 4].trailing_zeros() as usize];
        }
        unreachable!("each cell allows some value, and that is a symbol")
    }
}

impl Band {
    fn new(width: usize, symbols: &[(u16, &[u8])]) -> Band {
        let longest = symbols.iter().map(|(_, values)| values.len()).max();
        let places = longest.unwrap_or(0).next_multiple_of(STEP);
        let mut agreeing = vec![Symbols::default(); places * width];
        for (bit, (_, values)) in symbols.iter().enumerate() {
            let cells = values.iter().map(|value| EXACTLY + value).chain([END]);
            for (row, cell) in agreeing.chunks_mut(width).zip(cells) {
                row[usize::from(cell)].0[bit / 64] |= 1 << (bit % 64);
            }
        }
        let mut ended = Symbols::default();
        for row in agreeing.chunks_mut(width) {
            ended.add(row[usize::from(END)]);
            let (choices, exact) = row.split_at_mut(EXACTLY.into());
            let mut so_far = ended;
            for (value, exact) in (0..).zip(exact) {
                so_far.add(*exact);
                exact.add(ended);
                if value < RESULTS {
                    choices[usize::from(AT_MOST + value)] = so_far;
                }
            }
            choices[usize::from(FREE)] = so_far;
            choices[usize::from(END)] = ended;
        }
        let with_length = |&(number, values): &(u16, &[u8])| (number, values.len() as u16);
        Band {
            symbols: symbols.iter().map(with_length).collect(),
            agreeing,
            places,
        }
    }
}

impl Symbols {
    fn add(&mut self, other: Symbols) {
        self.0 = std::array::from_fn(|word| self.0[word] | other.0[word]);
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
        let parse = |cells: &[Cell]| Parser::new(3, &symbols).parse(Level::new(), cells);
        assert_eq!(parse(&[FREE, EXACTLY + 2, AT_MOST + 2]), [4]);
        assert_eq!(parse(&[FREE, AT_MOST + 1, EXACTLY + 2]), [3, 2]);
        assert_eq!(parse(&[EXACTLY + 2, FREE]), [2, 2]);
    }
}
