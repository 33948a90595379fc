//! From a row's scores to its symbols.

use fearless_simd::{Simd, mask16x32, prelude::*, u16x8, u16x32};

use super::predict::{self, Guesses, Run, Skewed, guess};
use super::{DRAW, ESCAPE, escape_context, lanes};
use crate::chess::RowBits;
use crate::formats::mtb::code::{self, DECISIVE, DRAWN, NONE};
use crate::slice::{ByMetric, Score, Sheet, transpose};

const LARGEST_SCORE: u16 = 0xfff;

/// A cell takes one symbol, and three more if it escapes. The last run is written whole.
const MOST_SYMBOLS: usize = 4 * 64 * 64 + 32;

/// The symbols of one metric of one row, and their contexts.
pub(crate) struct Symbols {
    /// Only room to work in.
    sheets: [Sheet; 2],
    skewed: Skewed,
    contexts: [u16; MOST_SYMBOLS],
    symbols: [u16; MOST_SYMBOLS],
    len: usize,
    /// The cells that have a score.
    cells: usize,
    /// Whether the format can hold every score.
    fits: bool,
}

impl Symbols {
    pub const EMPTY: Symbols = Symbols {
        sheets: [Score::BLANK; 2],
        skewed: Skewed::EMPTY,
        contexts: [0; _],
        symbols: [0; _],
        len: 0,
        cells: 0,
        fits: true,
    };

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (u16, usize)> + ExactSizeIterator {
        self.contexts[..self.len]
            .iter()
            .zip(&self.symbols[..self.len])
            .map(|(&context, &symbol)| (context, symbol.into()))
    }

    /// Takes in a row, with all draws alike and, for DTZ, less what `dtm` shows to be drawn.
    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, sheet: &Sheet, dtm: Option<&Skewed>) {
        // With each line turned by its word, a column holds a wave and the one 64 later.
        let [turned, waves] = &mut self.sheets;
        for (word, (turned, line)) in turned.iter_mut().zip(sheet).enumerate() {
            let twice = [*line; 2];
            turned.copy_from_slice(&twice.as_flattened()[64 - word..][..64]);
        }
        transpose(simd, turned, waves);
        let zero = u16x32::splat(simd, 0);
        let mut largest = zero;
        for &run in Run::ALL {
            let scores =
                u16x32::from_slice(simd, &code::codes(waves)[run.wave % 64][run.word..][..32]);
            let scores = mask16x32::from_bitmask(simd, run.on_board()).select(scores, zero);
            let scores = match dtm {
                Some(dtm) => dtm
                    .lanes(simd, run, (0, 0))
                    .simd_ge(DECISIVE)
                    .select(scores, zero),
                None => scores.simd_lt(DECISIVE).select(scores.min(DRAWN), scores),
            };
            largest |= scores;
            scores.store_slice(&mut self.skewed.wave_mut(run.wave)[run.word..][..32]);
        }
        self.fits = largest.simd_le(LARGEST_SCORE).all_true();
    }

    #[inline(always)]
    fn describe<S: Simd>(&mut self, simd: S, sheet: &Sheet, dtm: Option<&Skewed>) {
        self.load(simd, sheet, dtm);
        let mut len = 0;
        self.cells = 0;
        for &run in Run::ALL {
            let scores = self.skewed.lanes(simd, run, (0, 0));
            let cells = scores.simd_ne(NONE);
            if cells.all_false() {
                continue;
            }
            self.cells += cells.to_bitmask().count_ones() as usize;
            let guesses = guess(simd, &self.skewed, dtm, run);
            let symbols = name(scores, &guesses);
            // Eight lanes are packed by one shuffle on any processor.
            let [contexts, names, scored] =
                [eights(guesses.contexts), eights(symbols), eights(scores)];
            for i in 0..4 {
                let cells = scored[i].simd_ne(0);
                contexts[i]
                    .compress(cells)
                    .store_slice(&mut self.contexts[len..len + 8]);
                names[i]
                    .compress(cells)
                    .store_slice(&mut self.symbols[len..len + 8]);
                len += cells.to_bitmask().count_ones() as usize;
            }
            for lane in lanes((cells & symbols.simd_eq(ESCAPE)).to_bitmask()) {
                let guide = dtm.map_or(0, |dtm| dtm.cell(run, lane));
                for digit in 0..3 {
                    let number = self.skewed.cell(run, lane) >> (8 - 4 * digit);
                    (self.contexts[len], self.symbols[len]) =
                        (escape_context(digit, number / 16, guide), number % 16);
                    len += 1;
                }
            }
        }
        self.len = len;
    }
}

#[inline(always)]
fn eights<S: Simd>(lanes: u16x32<S>) -> [u16x8<S>; 4] {
    let (low, high) = lanes.split();
    let ((a, b), (c, d)) = (low.split(), high.split());
    [a, b, c, d]
}

/// The first symbol that stands for each score.
#[inline(always)]
fn name<S: Simd>(scores: u16x32<S>, guesses: &Guesses<S>) -> u16x32<S> {
    let zero = u16x32::splat(scores.simd, 0);
    let first = guesses.scores[0];
    let step = (scores + 10 - first) >> 1;
    let near = predict::same_result(scores, first) & step.simd_lt(12);
    let mut symbols = near.select(
        step + step.simd_lt(5).select(zero + 5, zero + 4),
        zero + ESCAPE,
    );
    symbols = scores.simd_eq(DRAWN).select(zero + DRAW, symbols);
    for place in (0..3).rev() {
        symbols = scores
            .simd_eq(guesses.scores[place])
            .select(zero + place as u16, symbols);
    }
    symbols
}

/// Says whether the format can hold the row. The decoder will expect a score for just the `legal` cells, so
/// this also fails for a row that the solver has left blank.
#[inline(always)]
pub(crate) fn describe<S: Simd>(
    simd: S,
    legal: &RowBits,
    sheets: ByMetric<&Sheet>,
    symbols: &mut ByMetric<Symbols>,
) -> bool {
    let ByMetric { dtm, dtz } = symbols;
    dtm.describe(simd, sheets.dtm, None);
    dtz.describe(simd, sheets.dtz, Some(&dtm.skewed));
    dtm.fits && dtz.fits && dtm.cells == legal.len()
}
