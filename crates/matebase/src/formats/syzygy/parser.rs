//! Spells cells in symbols.
//!
//! A cell may allow many values, so no tree of prefixes leads to the best symbol. Instead each symbol is a bit, and
//! each cell strikes out those that disagree with it, 256 at a time.

use fearless_simd::{Level, Simd, prelude::*, u64x4};

use super::cell::{AT_MOST, Cell, END, EXACTLY, FREE, RESULTS};
use crate::cpu::{Cpu, dispatch};

/// The most values that a symbol can stand for.
pub(super) const LONGEST: usize = 256;
/// How many cells strike symbols out before it is asked whether any symbol goes on.
const STEP: usize = 8;

/// A bit for each symbol of a band.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Symbols([u64; 4]);

/// A symbol's place in the order of preference.
type Rank = u16;

pub(super) struct Parser {
    /// By rank, each symbol's number and length.
    symbols: Vec<(u16, u16)>,
    bands: Vec<Band>,
    /// By cell: the bands that have a symbol which can start there, each after the best such rank, and in that order.
    starting: Vec<Vec<(Rank, usize)>>,
    /// How many different cells there are.
    width: usize,
}

/// Up to 256 symbols, the preferred ones first. Few bands share a first value, so most need not be tried.
struct Band {
    ranks: Vec<Rank>,
    /// By place within a symbol, and by cell: the symbols that agree with it, or have ended before.
    agreeing: Vec<Symbols>,
    /// By step: the symbols that go on after it.
    running: Vec<Symbols>,
}

impl Parser {
    /// Takes the number and values of each symbol, the preferred ones first. Each single value must be among them.
    pub fn new(cpu: Cpu, values: u8, symbols: &[(u16, &[u8])]) -> Parser {
        let width = usize::from(EXACTLY) + usize::from(values);
        let mut ranked = Vec::from_iter((0..).zip(symbols.iter().map(|&(_, values)| values)));
        ranked.sort_by_key(|(_, values)| values[0]);
        let bands = cpu.map(ranked.chunks_mut(256).collect(), |band| {
            band.sort_unstable();
            Band::new(width, band)
        });
        let starting_at = |cell: usize| {
            let best =
                |(number, band): (usize, &Band)| Some((band.first(band.agreeing[cell].0)?, number));
            let mut starting = Vec::from_iter(bands.iter().enumerate().filter_map(best));
            starting.sort_unstable();
            starting
        };
        Parser {
            symbols: Vec::from_iter(
                symbols
                    .iter()
                    .map(|&(number, values)| (number, values.len() as u16)),
            ),
            starting: (0..width).map(starting_at).collect(),
            bands,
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
        let mut found = Rank::MAX;
        for &(best, band) in &self.starting[usize::from(cells[0])] {
            if best > found {
                break;
            }
            let fit = self.bands[band].first_fit(simd, self.width, cells);
            found = fit.unwrap_or(Rank::MAX).min(found);
        }
        // Each cell allows some value, and that is a symbol.
        self.symbols[usize::from(found)]
    }
}

impl Band {
    fn new(width: usize, symbols: &[(Rank, &[u8])]) -> Band {
        let longest = symbols.iter().map(|(_, values)| values.len()).max();
        let steps = longest.unwrap_or(0).div_ceil(STEP);
        let mut agreeing = vec![Symbols::default(); steps * STEP * width];
        let mut running = vec![Symbols::default(); steps];
        for (bit, (_, values)) in symbols.iter().enumerate() {
            let cells = values.iter().map(|value| EXACTLY + value).chain([END]);
            for (row, cell) in agreeing.chunks_mut(width).zip(cells) {
                row[usize::from(cell)].insert(bit);
            }
            running[..(values.len() - 1) / STEP]
                .iter_mut()
                .for_each(|step| step.insert(bit));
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
        Band {
            ranks: symbols.iter().map(|&(rank, _)| rank).collect(),
            agreeing,
            running,
        }
    }

    #[inline(always)]
    fn first_fit<S: Simd>(&self, simd: S, width: usize, cells: &[Cell]) -> Option<Rank> {
        let mut left = u64x4::splat(simd, !0);
        let mut agreeing = &self.agreeing[..];
        for (cells, running) in cells.as_chunks::<STEP>().0.iter().zip(&self.running) {
            for (place, &cell) in cells.iter().enumerate() {
                left &= u64x4::load_array_ref(simd, &agreeing[place * width + usize::from(cell)].0);
            }
            if (left & u64x4::load_array_ref(simd, &running.0))
                .simd_eq(0)
                .all_true()
            {
                break;
            }
            agreeing = &agreeing[STEP * width..];
        }
        self.first(left.to_array())
    }

    /// The best rank among some of the band's symbols.
    #[inline(always)]
    fn first(&self, symbols: [u64; 4]) -> Option<Rank> {
        let place = |later: u32, word: &u64| word.trailing_zeros() + u32::from(*word == 0) * later;
        self.ranks
            .get(symbols.iter().rfold(0, place) as usize)
            .copied()
    }
}

impl Symbols {
    fn insert(&mut self, bit: usize) {
        self.0[bit / 64] |= 1 << (bit % 64);
    }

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
        let parser = Parser::new(Cpu::calling_thread(Level::new()), 3, &symbols);
        let parse = |cells: &[Cell]| parser.parse(Level::new(), cells);
        assert_eq!(parse(&[FREE, EXACTLY + 2, AT_MOST + 2]), [4]);
        assert_eq!(parse(&[FREE, AT_MOST + 1, EXACTLY + 2]), [3, 2]);
        assert_eq!(parse(&[EXACTLY + 2, FREE]), [2, 2]);
    }
}
