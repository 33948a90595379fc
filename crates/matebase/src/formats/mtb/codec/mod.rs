//! Turns a row's scores into symbols, and back.
//!
//! DTM comes first, for the legal cells. DTZ follows, for those that DTM says are won or lost.

mod model;
mod predict;
mod rans;

use std::sync::Arc;

use fearless_simd::{Simd, mask16x32, prelude::*, u16x8, u16x32};

pub(super) use self::model::{Counts, Model};
pub(super) use self::predict::CONTEXTS;
use self::predict::{ESCAPE_CONTEXTS, GUESS_CONTEXTS, Guesses, Run, Skewed, WAVES, guess};
use self::rans::Decoder;
pub(super) use self::rans::{Encoder, SYMBOLS, Step};
use super::code::{self, DECISIVE, DRAWN, NONE};
use crate::chess::{Bitboard, RowBits, Square};
use crate::slice::{ByMetric, Metric, Score, Sheet, transpose};

/// Symbols 0 to 2 name a guess. Those after `ESCAPE` name a depth from 5 below the first guess to 6 above.
const DRAW: u16 = 3;
/// The score follows the run's symbols, in three hexadecimal digits.
const ESCAPE: u16 = 4;
const LARGEST_SCORE: u16 = 0xfff;

/// A row in both metrics, by wave and word. A wave shares its line with the one 64 later.
pub(crate) struct Decoded(ByMetric<[[u16; 64]; 64]>);

impl Decoded {
    #[inline(always)]
    pub fn score(&self, metric: Metric, [word, bit]: [Square; 2]) -> Score {
        code::score(self.0[metric][(word.to_usize() + bit.to_usize()) % 64][word.to_usize()])
    }

    /// The row by word and bit.
    #[inline(always)]
    pub fn sheet<S: Simd>(&self, simd: S, metric: Metric) -> Sheet {
        let mut sheet = Score::BLANK;
        transpose(simd, code::scores(&self.0[metric]), &mut sheet);
        for (word, line) in sheet.iter_mut().enumerate() {
            let twice = [*line; 2];
            line.copy_from_slice(&twice.as_flattened()[word..][..64]);
        }
        sheet
    }
}

/// The lanes that are set in a mask.
#[inline(always)]
fn lanes(mask: u64) -> impl Iterator<Item = u8> {
    Bitboard(mask).into_iter().map(Square::index)
}

/// The context of an escape's digit, given the number that the digits before it make.
#[inline(always)]
fn escape_context(digit: usize, before: u16, dtm: u16) -> u16 {
    let kind = (dtm / 8).min(7) * 2 + dtm % 2;
    GUESS_CONTEXTS as u16 + kind * ESCAPE_CONTEXTS + [0, 1 + before.min(1), 3 + before % 16][digit]
}

/// A cell takes one symbol, and three more if it escapes. The last run is written whole.
const MOST_SYMBOLS: usize = 4 * 64 * 64 + 32;

/// The symbols of one metric of one row, and their contexts.
pub(super) struct Symbols {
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

/// The scores that symbols stand for, escapes apart.
#[inline(always)]
fn resolve<S: Simd>(symbols: u16x32<S>, guesses: &Guesses<S>) -> u16x32<S> {
    let zero = u16x32::splat(symbols.simd, 0);
    let mut scores =
        guesses.scores[0] + symbols + symbols - symbols.simd_lt(10).select(zero + 20, zero + 18);
    scores = symbols.simd_eq(DRAW).select(zero + DRAWN, scores);
    for place in 0..3 {
        scores = symbols
            .simd_eq(place as u16)
            .select(guesses.scores[place], scores);
    }
    scores
}

/// Says whether the format can hold the row. The decoder will expect a score for just the `legal` cells, so
/// this also fails for a row that the solver has left blank.
#[inline(always)]
pub(super) fn describe<S: Simd>(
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

/// Decodes a row's DTM, and its DTZ too if that is the `last` metric wanted. `None` if the code is bad.
#[inline(always)]
pub(super) fn decode<S: Simd>(
    simd: S,
    legal: RowBits,
    models: &ByMetric<Model>,
    code: &[u8],
    last: Metric,
) -> Option<Arc<Decoded>> {
    let mut decoder = Decoder::new(code)?;
    let mut dtm = Skewed::EMPTY;
    let mut dtz = Skewed::EMPTY;
    let legal = by_wave(legal.0);
    for wave in 0..WAVES {
        let mut cells = [0; 2];
        for (cells, run) in cells.iter_mut().zip(Run::both(wave)) {
            *cells = legal[wave % 64] >> run.word & run.on_board();
        }
        decode_wave(simd, &mut decoder, &models.dtm, wave, cells, &mut dtm, None);
    }
    if last == Metric::Dtz {
        for wave in 0..WAVES {
            let mut cells = [0; 2];
            for (cells, run) in cells.iter_mut().zip(Run::both(wave)) {
                *cells = dtm.lanes(simd, run, (0, 0)).simd_ge(DECISIVE).to_bitmask();
            }
            decode_wave(
                simd,
                &mut decoder,
                &models.dtz,
                wave,
                cells,
                &mut dtz,
                Some(&dtm),
            );
        }
        decoder.ended_well().then_some(())?;
    }
    let mut decoded = Decoded(ByMetric {
        dtm: [[NONE; 64]; 64],
        dtz: [[NONE; 64]; 64],
    });
    for &run in Run::ALL {
        let dtm = dtm.lanes(simd, run, (0, 0));
        // What DTM says is drawn, or illegal, is so in DTZ too.
        let dtz = dtm
            .simd_ge(DECISIVE)
            .select(dtz.lanes(simd, run, (0, 0)), dtm);
        for (layer, scores) in [(&mut decoded.0.dtm, dtm), (&mut decoded.0.dtz, dtz)] {
            let line = &mut layer[run.wave % 64][run.word..][..32];
            (scores | u16x32::from_slice(simd, line)).store_slice(line);
        }
    }
    Some(Arc::new(decoded))
}

/// Decodes these cells of a wave's two runs.
#[inline(always)]
fn decode_wave<S: Simd>(
    simd: S,
    decoder: &mut Decoder,
    model: &Model,
    wave: usize,
    cells: [u64; 2],
    known: &mut Skewed,
    dtm: Option<&Skewed>,
) {
    let runs = Run::both(wave);
    // Neither run depends on the other, so the processor can work on both guesses at once.
    let mut guesses = [None, None];
    for half in 0..2 {
        if cells[half] != 0 {
            guesses[half] = Some(guess(simd, known, dtm, runs[half]));
        }
    }
    for half in 0..2 {
        let Some(guesses) = &guesses[half] else {
            continue;
        };
        let run = runs[half];
        let contexts = guesses.contexts.to_array();
        let mut symbols = [0; 32];
        for lane in lanes(cells[half]).map(|lane| usize::from(lane % 32)) {
            symbols[lane] = decoder.symbol(simd, model.shares(contexts[lane])) as u16;
        }
        let symbols = u16x32::load_array(simd, symbols);
        let scores = &mut known.wave_mut(wave)[run.word..][..32];
        let wanted = mask16x32::from_bitmask(simd, cells[half]);
        wanted
            .select(resolve(symbols, guesses), u16x32::splat(simd, NONE))
            .store_slice(scores);
        for lane in lanes(symbols.simd_eq(ESCAPE).to_bitmask()) {
            let guide = dtm.map_or(0, |dtm| dtm.cell(run, lane));
            let mut score = 0;
            for digit in 0..3 {
                score = score * 16
                    + decoder.symbol(simd, model.shares(escape_context(digit, score, guide)))
                        as u16;
            }
            scores[usize::from(lane % 32)] = score;
        }
    }
}

/// Turns bits by word into bits by wave, where a wave shares its word with the one 64 later.
#[inline(always)]
fn by_wave(mut words: [u64; 64]) -> [u64; 64] {
    for (word, bits) in words.iter_mut().enumerate() {
        *bits = bits.rotate_left(word as u32);
    }
    // A transposition: swap the off-diagonal quarters of ever smaller squares.
    for size in [32, 16, 8, 4, 2, 1] {
        let mask = u64::MAX / ((1 << size) + 1);
        for square in words.chunks_exact_mut(2 * size) {
            let (upper, lower) = square.split_at_mut(size);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let swapped = (*upper >> size ^ *lower) & mask;
                (*upper, *lower) = (*upper ^ swapped << size, *lower ^ swapped);
            }
        }
    }
    words
}
