//! From a row's code to its scores.

use std::sync::Arc;

use fearless_simd::{Simd, mask16x32, prelude::*, u16x32};

use super::model::Model;
use super::predict::{Lanes, MARGIN, Window, guess};
use super::rans::Decoder;
use super::waves::{Run, WAVES};
use super::{DRAW, ESCAPE, escape_context, lanes};
use crate::chess::bitboard::transpose_bits;
use crate::chess::{RowBits, Square};
use crate::formats::mtb::code::{self, DECISIVE, DRAWN, NONE};
use crate::slice::{ByMetric, Metric, Score, Sheet, transpose};

/// A row whose code has fewer bytes than this has few symbols but the first.
const PLAIN_CODE: usize = 1000;

/// How much of a row is wanted. A code can only be read from its start.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    /// The whole row in this metric, and so in DTM.
    Whole(Metric),
    /// Both scores of the cell with this word and bit.
    Cell([Square; 2]),
}

/// The first waves of a row, as many as `waves` says for each metric.
pub(crate) struct Decoded {
    /// The scores by wave and word. A wave shares its line with the one 64 later.
    scores: ByMetric<[[u16; 64]; 64]>,
    waves: ByMetric<usize>,
}

impl Decoded {
    /// A cell's scores. `None` if the decoding stopped short of it.
    #[inline(always)]
    pub fn scores(&self, [word, bit]: [Square; 2]) -> Option<ByMetric<Score>> {
        let wave = word.to_usize() + bit.to_usize();
        let score = |metric: Metric| {
            (wave < self.waves[metric]).then(|| self.scores[metric][wave % 64][word.to_usize()])
        };
        let dtm = score(Metric::Dtm)?;
        let dtz = if dtm < DECISIVE {
            dtm
        } else {
            score(Metric::Dtz)?
        };
        Some(ByMetric {
            dtm: code::score(dtm),
            dtz: code::score(dtz),
        })
    }

    /// The row by word and bit, in a metric that is whole.
    #[inline(always)]
    pub fn sheet<S: Simd>(&self, simd: S, metric: Metric) -> Sheet {
        let mut sheet = Score::BLANK;
        transpose(simd, code::scores(&self.scores[metric]), &mut sheet);
        for (word, line) in sheet.iter_mut().enumerate() {
            let twice = [*line; 2];
            line.copy_from_slice(&twice.as_flattened()[word..][..64]);
        }
        sheet
    }

    /// Takes in the first `waves` waves. What DTM says is drawn, or illegal, is so in DTZ too.
    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, metric: Metric, waves: usize, layers: [&Skewed; 2]) {
        self.waves[metric] = waves;
        for &run in Run::ALL.iter().take_while(|run| run.wave < waves) {
            let dtm = layers[0].run(simd, run);
            let scores = dtm.simd_ge(DECISIVE).select(layers[1].run(simd, run), dtm);
            let line = &mut self.scores[metric][run.wave % 64][run.word..][..32];
            (scores | u16x32::from_slice(simd, line)).store_slice(line);
        }
    }
}

/// Decodes a row as far as `extent` asks. `None` if the code is bad.
#[inline(always)]
pub(crate) fn decode<S: Simd>(
    simd: S,
    legal: RowBits,
    models: &ByMetric<Model>,
    code: &[u8],
    extent: Extent,
) -> Option<Arc<Decoded>> {
    let mut reader = SymbolReader {
        decoder: Decoder::new(code)?,
        model: &models.dtm,
        is_plain: code.len() < PLAIN_CODE,
    };
    let mut shared = Arc::new(Decoded {
        scores: ByMetric::from_fn(|_| [[NONE; 64]; 64]),
        waves: ByMetric::default(),
    });
    let decoded = Arc::get_mut(&mut shared)?;
    let wanted = match extent {
        Extent::Whole(_) => WAVES,
        Extent::Cell([word, bit]) => word.to_usize() + bit.to_usize() + 1,
    };
    let mut dtm = Skewed::EMPTY;
    let legal = by_wave(legal.0);
    let mut waves = 0;
    while waves < WAVES {
        let mut cells = [0; 2];
        for (cells, run) in cells.iter_mut().zip(Run::both(waves)) {
            *cells = legal[waves % 64] >> run.word & run.on_board();
        }
        decode_wave(simd, &mut reader, waves, cells, &mut dtm, None);
        waves += 1;
        if let Extent::Cell([word, _]) = extent
            && waves == wanted
            && dtm.wave(waves - 1)[word.to_usize()] < DECISIVE
        {
            decoded.take(simd, Metric::Dtm, waves, [&dtm, &dtm]);
            return Some(shared);
        }
    }
    decoded.take(simd, Metric::Dtm, WAVES, [&dtm, &dtm]);
    if extent == Extent::Whole(Metric::Dtm) {
        return Some(shared);
    }
    let mut dtz = Skewed::EMPTY;
    reader.model = &models.dtz;
    for wave in 0..wanted {
        let mut cells = [0; 2];
        for (cells, run) in cells.iter_mut().zip(Run::both(wave)) {
            *cells = dtm.run(simd, run).simd_ge(DECISIVE).to_bitmask();
        }
        decode_wave(simd, &mut reader, wave, cells, &mut dtz, Some(&dtm));
    }
    decoded.take(simd, Metric::Dtz, wanted, [&dtm, &dtz]);
    (wanted < WAVES || reader.decoder.ended_well()).then_some(shared)
}

const WAVE_LEN: usize = MARGIN + 64;

/// A row by wave and word, with a margin of zeros.
struct Skewed([[u16; WAVE_LEN]; 2 * MARGIN + WAVES]);

impl Skewed {
    const EMPTY: Skewed = Skewed([[NONE; _]; _]);

    #[inline(always)]
    fn wave(&self, wave: usize) -> &[u16] {
        &self.0[2 * MARGIN + wave][MARGIN..]
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, run: Run) -> u16x32<S> {
        u16x32::from_slice(simd, &self.wave(run.wave)[run.word..][..32])
    }

    #[inline(always)]
    fn run_mut(&mut self, run: Run) -> &mut [u16] {
        &mut self.0[2 * MARGIN + run.wave][MARGIN + run.word..][..32]
    }

    #[inline(always)]
    fn window<S: Simd>(
        &self,
        simd: S,
        run: Run,
        lane: usize,
    ) -> Window<'_, { WAVE_LEN + 1 }, WAVE_LEN> {
        Window::new(
            simd,
            self.0.as_flattened(),
            run.wave * WAVE_LEN + run.word + lane,
        )
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct RunGuesses {
    scores: [[u16; 32]; 3],
    contexts: [u16; 32],
}

impl RunGuesses {
    /// Guesses at least these cells.
    #[inline(always)]
    fn make<S: Simd>(
        &mut self,
        simd: S,
        known: &Skewed,
        dtm: Option<&Skewed>,
        run: Run,
        mut cells: u32,
    ) {
        let len = Lanes::<S>::LEN;
        while cells != 0 {
            let lane = cells.trailing_zeros() as usize / len * len;
            cells &= !(u32::MAX >> (32 - len) << lane);
            let dtm = dtm.map(
                #[inline(always)]
                |dtm| dtm.window(simd, run, lane),
            );
            let guesses = guess(simd, known.window(simd, run, lane), dtm);
            for (scores, guessed) in self.scores.iter_mut().zip(guesses.scores) {
                guessed.store_slice(&mut scores[lane..][..len]);
            }
            guesses
                .contexts
                .store_slice(&mut self.contexts[lane..][..len]);
        }
    }
}

struct SymbolReader<'a> {
    decoder: Decoder<'a>,
    model: &'a Model,
    /// Most symbols are the first, so that a branch on that is quicker than a search.
    is_plain: bool,
}

impl SymbolReader<'_> {
    #[inline(always)]
    fn symbol<S: Simd>(&mut self, simd: S, context: u16) -> u16 {
        self.decoder.symbol(simd, self.model.shares(context))
    }

    /// The symbols of these cells of a run. On its own, the loop keeps all in registers.
    #[inline(never)]
    fn run<S: Simd>(&mut self, simd: S, contexts: &[u16; 32], cells: u64) -> [u16; 32] {
        simd.vectorize(
            #[inline(always)]
            || {
                let SymbolReader {
                    mut decoder,
                    model,
                    is_plain,
                } = *self;
                let mut symbols = [0; 32];
                let lanes = lanes(cells).map(|lane| usize::from(lane % 32));
                if is_plain {
                    for lane in lanes {
                        if !decoder.skip_first(model.first_share(contexts[lane])) {
                            symbols[lane] = decoder.symbol(simd, model.shares(contexts[lane]));
                        }
                    }
                } else {
                    for lane in lanes {
                        symbols[lane] = decoder.symbol(simd, model.shares(contexts[lane]));
                    }
                }
                self.decoder = decoder;
                symbols
            },
        )
    }
}

/// Decodes these cells of a wave's two runs.
#[inline(always)]
fn decode_wave<S: Simd>(
    simd: S,
    reader: &mut SymbolReader,
    wave: usize,
    cells: [u64; 2],
    known: &mut Skewed,
    dtm: Option<&Skewed>,
) {
    let runs = Run::both(wave);
    // Neither run depends on the other, so the processor can work on both guesses at once.
    let mut guesses = [RunGuesses::default(); 2];
    for half in 0..2 {
        guesses[half].make(simd, known, dtm, runs[half], cells[half] as u32);
    }
    for half in 0..2 {
        if cells[half] == 0 {
            continue;
        }
        let (run, guesses) = (runs[half], &guesses[half]);
        let symbols = u16x32::load_array(simd, reader.run(simd, &guesses.contexts, cells[half]));
        let scores = known.run_mut(run);
        let wanted = mask16x32::from_bitmask(simd, cells[half]);
        wanted
            .select(resolve(symbols, guesses), u16x32::splat(simd, NONE))
            .store_slice(scores);
        for lane in lanes(symbols.simd_eq(ESCAPE).to_bitmask()) {
            let guide = dtm.map_or(0, |dtm| dtm.wave(wave)[run.word + usize::from(lane)]);
            let mut score = 0;
            for digit in 0..3 {
                score = score * 16 + reader.symbol(simd, escape_context(digit, score, guide));
            }
            scores[usize::from(lane % 32)] = score;
        }
    }
}

/// The scores that symbols stand for, escapes apart.
#[inline(always)]
fn resolve<S: Simd>(symbols: u16x32<S>, guesses: &RunGuesses) -> u16x32<S> {
    let zero = u16x32::splat(symbols.simd, 0);
    let mut scores = u16x32::load_array(symbols.simd, guesses.scores[0]) + symbols + symbols
        - symbols.simd_lt(10).select(zero + 20, zero + 18);
    scores = symbols.simd_eq(DRAW).select(zero + DRAWN, scores);
    for place in 0..3 {
        scores = symbols.simd_eq(place as u16).select(
            u16x32::load_array(symbols.simd, guesses.scores[place]),
            scores,
        );
    }
    scores
}

/// Turns bits by word into bits by wave, where a wave shares its word with the one 64 later.
#[inline(always)]
fn by_wave(mut words: [u64; 64]) -> [u64; 64] {
    for (word, bits) in words.iter_mut().enumerate() {
        *bits = bits.rotate_left(word as u32);
    }
    transpose_bits(words)
}
