//! Turns a row's scores into symbols, and back.
//!
//! DTM comes first, for the legal cells. DTZ follows, for those that DTM says are won or lost.

use fearless_simd::{Simd, mask16x32, prelude::*, u16x32};

use super::model::Model;
use super::predict::{self, Guesses, Skewed, WAVES, guess};
use super::rans::Decoder;
use crate::bitboard::Squares;
use crate::table::{Metric, Score, Sheet};

/// Symbols 0 to 2 name a guess, and those after `ESCAPE` a step from the first guess.
const DRAW: u16 = 3;
/// The score follows in three hexadecimal digits.
const ESCAPE: u16 = 4;
/// What each symbol adds: to its guess, to nothing, or to the first guess.
const STEPS: [i16; 16] = [0, 0, 0, 1, 0, -10, -8, -6, -4, -2, 2, 4, 6, 8, 10, 12];
const ORIGINS: [u8; 16] = [0, 1, 2, 3, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
pub(super) const LARGEST_SCORE: u16 = 0xfff;

/// An escape's first digit has one context, its second two and its third sixteen, for each of 16 kinds of DTM.
const ESCAPE_CONTEXTS: u16 = 1 + 2 + 16;
pub(super) const CONTEXTS: usize = predict::CONTEXTS + 16 * ESCAPE_CONTEXTS as usize;

/// A row in both metrics. The scores of its illegal cells are guesses.
pub(super) struct Decoded {
    legal: [u64; 64],
    layers: [Box<Skewed>; 2],
}

impl Decoded {
    pub const BYTES: u64 = (size_of::<Decoded>() + 2 * size_of::<Skewed>()) as u64;

    #[inline]
    pub fn scores(&self, [word, bit]: [usize; 2]) -> [Score; 2] {
        let dtm = Score(self.layers[0].cell(word, bit));
        match self.legal[word] >> bit & 1 {
            0 => [Score::ILLEGAL; 2],
            _ if dtm.0 < Score::DECISIVE => [Score::DRAW; 2],
            _ => [dtm, Score(self.layers[1].cell(word, bit))],
        }
    }
}

/// Goes through a row's cells in the order of the code, with what is known before each.
trait Coder {
    /// Sets the scores of the `cells` among 32, which start as the first guesses.
    fn code<S: Simd>(
        &mut self,
        simd: S,
        at: At,
        cells: u64,
        guesses: &Guesses<S>,
        dtm: &[u16; 32],
        scores: &mut [u16],
    );
}

#[derive(Clone, Copy)]
struct At {
    metric: Metric,
    wave: usize,
    word: usize,
}

#[inline(always)]
fn walk<S: Simd>(simd: S, legal: &[u64; 64], metrics: &[Metric], coder: &mut impl Coder) -> [Box<Skewed>; 2] {
    let mut layers = [Skewed::new(), Skewed::new()];
    for (word, &bits) in legal.iter().enumerate() {
        for bit in 0..64 {
            layers[0].wave_mut(word + bit)[word] = (bits >> bit & 1) as u16;
        }
    }
    let zero = u16x32::splat(simd, 0);
    for &metric in metrics {
        let [dtm, dtz] = &mut layers;
        let (layer, dtm) = if metric == Metric::Dtm { (dtm, None) } else { (dtz, Some(&**dtm)) };
        for wave in 0..WAVES {
            let on_board = if wave < 64 { !0u64 >> (63 - wave) } else { !0 << (wave - 63) };
            for word in [0, 32] {
                let guide = match dtm {
                    Some(dtm) => dtm.lanes(simd, wave, word, (0, 0)),
                    None => zero,
                };
                // Until its turn comes, the DTM layer says which cells are legal.
                let cells = if dtm.is_some() {
                    guide.simd_ge(Score::DECISIVE)
                } else {
                    layer.lanes(simd, wave, word, (0, 0)).simd_ne(0)
                };
                let on_board = on_board >> word & 0xffff_ffff;
                if on_board == 0 || dtm.is_some() && cells.all_false() {
                    continue;
                }
                let guesses = guess(simd, layer, dtm, wave, word);
                let scores = &mut layer.wave_mut(wave)[word..word + 32];
                let filled = if dtm.is_some() { cells } else { mask16x32::from_bitmask(simd, on_board) };
                filled.select(guesses.scores[0], zero).store_slice(scores);
                coder.code(
                    simd,
                    At { metric, wave, word },
                    cells.to_bitmask(),
                    &guesses,
                    &guide.to_array(),
                    scores,
                );
            }
        }
        // The guesses that filled the illegal cells must not guide DTZ.
        for (word, &bits) in legal.iter().enumerate().filter(|_| metric == Metric::Dtm) {
            for bit in Squares(!bits) {
                layer.wave_mut(word + usize::from(bit))[word] = 0;
            }
        }
    }
    layers
}

/// The context of an escape's digit, given the number that the digits before it make.
#[inline(always)]
fn escape_context(digit: usize, before: u16, dtm: u16) -> u16 {
    let kind = (dtm / 8).min(7) * 2 + dtm % 2;
    predict::CONTEXTS as u16 + kind * ESCAPE_CONTEXTS + [0, 1 + before.min(1), 3 + before % 16][digit]
}

#[derive(Clone, Copy)]
pub(super) struct Symbol {
    pub context: u16,
    pub symbol: u16,
}

struct Describer<'a> {
    sheets: [Box<Skewed>; 2],
    symbols: &'a mut [Vec<Symbol>; 2],
}

impl Coder for Describer<'_> {
    #[inline(always)]
    fn code<S: Simd>(
        &mut self,
        simd: S,
        at: At,
        cells: u64,
        guesses: &Guesses<S>,
        dtm: &[u16; 32],
        scores: &mut [u16],
    ) {
        let splat = u16x32::splat(simd, 0);
        let actual = self.sheets[at.metric as usize].lanes(simd, at.wave, at.word, (0, 0));
        let actual = actual.simd_eq(Score::STALEMATE.0).select(splat + Score::DRAW.0, actual);
        let first = guesses.scores[0];
        let step = (actual + 10 - first) >> 1;
        let near = predict::same_result(actual, first) & step.simd_lt(12);
        let mut symbols = near.select(step + step.simd_lt(5).select(splat + 5, splat + 4), splat + ESCAPE);
        symbols = actual.simd_eq(Score::DRAW.0).select(splat + DRAW, symbols);
        for place in (0..3).rev() {
            symbols = actual.simd_eq(guesses.scores[place]).select(splat + place as u16, symbols);
        }
        mask16x32::from_bitmask(simd, cells)
            .select(actual, u16x32::from_slice(simd, scores))
            .store_slice(scores);

        let (contexts, symbols) = (guesses.contexts.to_array(), symbols.to_array());
        let out = &mut self.symbols[at.metric as usize];
        for lane in Squares(cells).map(|lane| usize::from(lane % 32)) {
            out.push(Symbol { context: contexts[lane], symbol: symbols[lane] });
            if symbols[lane] == ESCAPE {
                for digit in 0..3 {
                    let number = scores[lane] >> (8 - 4 * digit);
                    out.push(Symbol {
                        context: escape_context(digit, number / 16, dtm[lane]),
                        symbol: number % 16,
                    });
                }
            }
        }
    }
}

/// Replaces `symbols` by those of a row, for each metric.
#[inline(always)]
pub(super) fn describe<S: Simd>(
    simd: S,
    legal: &[u64; 64],
    sheets: [&Sheet; 2],
    symbols: &mut [Vec<Symbol>; 2],
) {
    symbols.iter_mut().for_each(Vec::clear);
    let mut describer = Describer { sheets: [Skewed::new(), Skewed::new()], symbols };
    for (skewed, sheet) in describer.sheets.iter_mut().zip(sheets) {
        for (word, line) in sheet.iter().enumerate() {
            for (bit, score) in line.iter().enumerate() {
                skewed.wave_mut(word + bit)[word] = score.0;
            }
        }
    }
    walk(simd, legal, &Metric::BOTH, &mut describer);
}

struct Reader<'a> {
    decoder: Decoder<'a>,
    models: &'a [Model; 2],
}

impl Coder for Reader<'_> {
    #[inline(always)]
    fn code<S: Simd>(
        &mut self,
        simd: S,
        at: At,
        cells: u64,
        guesses: &Guesses<S>,
        dtm: &[u16; 32],
        scores: &mut [u16],
    ) {
        let model = &self.models[at.metric as usize];
        let [first, second, third] = guesses.scores;
        let (origins, contexts) =
            ([first.to_array(), second.to_array(), third.to_array(), [0; 32]], guesses.contexts.to_array());
        for lane in Squares(cells).map(|lane| usize::from(lane % 32)) {
            let symbol = self.decoder.symbol(simd, model.shares(contexts[lane]));
            let mut score =
                origins[usize::from(ORIGINS[symbol] % 4)][lane].wrapping_add_signed(STEPS[symbol]);
            if symbol == usize::from(ESCAPE) {
                for digit in 0..3 {
                    score = score * 16
                        + self.decoder.symbol(simd, model.shares(escape_context(digit, score, dtm[lane])))
                            as u16;
                }
            }
            scores[lane] = score;
        }
    }
}

/// Decodes a row's DTM, and its DTZ too if that is the `last` metric wanted. `None` if the code is bad.
#[inline(always)]
pub(super) fn decode<S: Simd>(
    simd: S,
    legal: [u64; 64],
    models: &[Model; 2],
    code: &[u8],
    last: Metric,
) -> Option<Decoded> {
    let mut reader = Reader { decoder: Decoder::new(code)?, models };
    let layers = walk(simd, &legal, &Metric::BOTH[..=last as usize], &mut reader);
    (last == Metric::Dtm || reader.decoder.ended_well()).then_some(Decoded { legal, layers })
}
