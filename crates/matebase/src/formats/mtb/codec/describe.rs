//! From a row's scores to its symbols.
//!
//! All scores are known here, so they are guessed by word and bit, where no lane is off the board. Only the entries
//! that come of it are put in the order of the waves.

use fearless_simd::{Simd, prelude::*, u16x8, u16x32};

use super::predict::{CONTEXTS, Guesses, Lanes, MARGIN, Window, at_least, guess, ones};
use super::rans::SYMBOLS;
use super::waves::Run;
use super::{DRAW, ESCAPE, escape_context, lanes};
use crate::chess::RowBits;
use crate::formats::mtb::code::{self, DECISIVE, DRAWN, NONE};
use crate::slice::{ByMetric, Line, Metric, transpose_tile};

const LARGEST_SCORE: u16 = 0xfff;

/// In each metric a cell takes one symbol, and three more if it escapes. The last run is written whole.
const MOST_ENTRIES: usize = 2 * 4 * 64 * 64 + 32;
/// The entries of DTM are below this number, and those of DTZ start from it.
pub(super) const METRIC_ENTRIES: usize = (CONTEXTS * SYMBOLS).next_power_of_two();
/// An entry that stands for no symbol.
pub(super) const PADDING: u32 = (CONTEXTS * SYMBOLS) as u32;
/// The encoder takes this many entries of a row at a time.
pub(super) const ENTRIES_AT_ONCE: usize = 8;

/// No guess has this entry.
const NO_ENTRY: u16 = u16::MAX;

/// An *entry* is a slot times [`SYMBOLS`], plus a symbol. A slot is its context, but for those of a DTM guess with all
/// twenty votes: they overflow a 16-bit entry, onto contexts in which the second guess would have more than the first.
pub(super) fn context_of(slot: usize) -> usize {
    const UNANIMOUS: usize = 10 * 5 * 12 * 7;
    let unwrapped = slot + (1 << 16) / SYMBOLS;
    match (UNANIMOUS..UNANIMOUS + 12 * 7).contains(&unwrapped) {
        true => unwrapped,
        false => slot,
    }
}

/// For each set of eight lanes, the shuffle of bytes that brings them to the front.
static PACKING: [[u8; 16]; 256] = {
    let mut shuffles = [[0; 16]; 256];
    let mut i: usize = 0;
    while i < 256 * 16 {
        let (set, byte) = (i / 16, i % 16);
        if set >> (byte / 2) & 1 == 1 {
            let place = (set % (1 << (byte / 2))).count_ones() as usize;
            shuffles[set][2 * place + byte % 2] = byte as u8;
        }
        i += 1;
    }
    shuffles
};

const LINE_LEN: usize = MARGIN + 64;

/// A row by word and bit, with a margin of zeros.
struct Framed([[u16; LINE_LEN]; MARGIN + 64]);

impl Framed {
    #[inline(always)]
    fn cell(&self, word: usize, bit: usize) -> u16 {
        self.0[MARGIN + word][MARGIN + bit]
    }

    #[inline(always)]
    fn window<S: Simd>(&self, simd: S, word: usize, bit: usize) -> Window<'_, LINE_LEN, 1> {
        Window::new(simd, self.0.as_flattened(), word * LINE_LEN + bit)
    }
}

/// The symbols of one row, in the order of its code.
pub(crate) struct Entries {
    entries: Box<[u32; MOST_ENTRIES]>,
    /// Where the entries of each metric end.
    ends: ByMetric<usize>,
}

impl Entries {
    pub fn new() -> Entries {
        Entries {
            entries: bytemuck::zeroed_box(),
            ends: ByMetric::default(),
        }
    }

    pub fn of(&self, metric: Metric) -> &[u32] {
        let start = if metric == Metric::Dtm {
            0
        } else {
            self.ends.dtm
        };
        &self.entries[start..self.ends[metric]]
    }

    pub(super) fn len(&self) -> usize {
        self.ends.dtz
    }

    /// All entries, filled up to this many chunks.
    pub(super) fn padded(&mut self, chunks: usize) -> &[[u32; ENTRIES_AT_ONCE]] {
        self.entries[self.ends.dtz..chunks * ENTRIES_AT_ONCE].fill(PADDING);
        &self.entries.as_chunks().0[..chunks]
    }
}

/// Room to find the symbols of one row after another.
pub(crate) struct Describer {
    scores: ByMetric<Framed>,
    /// One metric's entries by word and wave, and by wave and word.
    sheared: [[u16; 128]; 64],
    waves: [[u16; 64]; 128],
}

impl Describer {
    pub fn new() -> Box<Describer> {
        Box::new(Describer {
            scores: ByMetric::from_fn(|_| Framed([[NONE; _]; _])),
            sheared: [[NO_ENTRY; _]; _],
            waves: [[NO_ENTRY; _]; _],
        })
    }

    /// Finds the entries of a row, whose `lines` come word by word, and says whether the format can hold it.
    ///
    /// The decoder will expect a score for just the `legal` cells, so this also fails for a row that the solver has left
    /// blank.
    #[inline(always)]
    pub fn describe<'a, S: Simd>(
        &mut self,
        simd: S,
        legal: &RowBits,
        lines: impl Iterator<Item = ByMetric<&'a Line>>,
        row: &mut Entries,
    ) -> bool {
        let zero = u16x32::splat(simd, NONE);
        let mut largest = zero;
        for (word, lines) in (0..64).zip(lines) {
            for bit in [0, 32] {
                let dtm = u16x32::from_slice(simd, &code::codes(lines.dtm)[bit..][..32]);
                let dtz = u16x32::from_slice(simd, &code::codes(lines.dtz)[bit..][..32]);
                // All draws are alike, and DTZ leaves them out.
                let is_decisive = dtm.simd_ge(DECISIVE);
                let scores = ByMetric {
                    dtm: is_decisive.select(dtm, dtm.min(DRAWN)),
                    dtz: is_decisive.select(dtz, zero),
                };
                for metric in Metric::BOTH {
                    largest |= scores[metric];
                    let line = &mut self.scores[metric].0[MARGIN + word];
                    scores[metric].store_slice(&mut line[MARGIN + bit..][..32]);
                }
            }
        }
        row.ends = ByMetric::default();
        let cells = self.describe_metric(simd, Metric::Dtm, row);
        self.describe_metric(simd, Metric::Dtz, row);
        largest.simd_le(LARGEST_SCORE).all_true() && cells == legal.len()
    }

    /// Adds the entries of one metric, and says how many cells have a score.
    #[inline(always)]
    fn describe_metric<S: Simd>(&mut self, simd: S, metric: Metric, row: &mut Entries) -> usize {
        let dtm = (metric == Metric::Dtz).then_some(&self.scores.dtm);
        let len = Lanes::<S>::LEN;
        for part in 0..64 * 64 / len {
            let (word, bit) = (part * len / 64, part * len % 64);
            let known = self.scores[metric].window(simd, word, bit);
            let scores = known.lower(simd, (0, 0));
            let is_none = scores.simd_eq(NONE);
            let mut entries = ones::<S>(is_none);
            if !is_none.all_true() {
                let dtm = dtm.map(
                    #[inline(always)]
                    |dtm| dtm.window(simd, word, bit),
                );
                let guesses = guess(simd, known, dtm);
                entries |= guesses.contexts * SYMBOLS as u16 + name(simd, scores, &guesses);
            }
            entries.store_slice(&mut self.sheared[word][word + bit..][..len]);
        }
        self.skew(simd);
        self.pack(simd, metric, row)
    }

    #[inline(always)]
    fn skew<S: Simd>(&mut self, simd: S) {
        for word in (0..64).step_by(8) {
            for wave in (word..word + 72).step_by(8) {
                let mut tile = [u16x8::splat(simd, 0); 8];
                for (entries, line) in tile.iter_mut().zip(&self.sheared[word..]) {
                    *entries = u16x8::from_slice(simd, &line[wave..][..8]);
                }
                for (i, entries) in transpose_tile(tile).into_iter().enumerate() {
                    entries.store_slice(&mut self.waves[wave + i][word..][..8]);
                }
            }
        }
    }

    /// Lists each run's entries, and then the digits of its escapes. Says how many cells have an entry.
    #[inline(always)]
    fn pack<S: Simd>(&self, simd: S, metric: Metric, row: &mut Entries) -> usize {
        let dtm = (metric == Metric::Dtz).then_some(&self.scores.dtm);
        let first = (metric as usize * METRIC_ENTRIES) as u32;
        let start = row.ends.dtm;
        let (mut len, mut digits) = (start, 0);
        for &run in Run::ALL {
            let entries = u16x32::from_slice(simd, &self.waves[run.wave][run.word..][..32]);
            let blanks = entries.simd_eq(NO_ENTRY).to_bitmask() as u32;
            let room = &mut row.entries[len..][..32];
            let mut used = 0;
            // Eight lanes are packed by one shuffle on any processor.
            for (eight, cells) in entries.as_chunks().0.iter().zip((!blanks).to_le_bytes()) {
                let packed =
                    u16x8::load_array_ref(simd, eight).swizzle_dyn(PACKING[usize::from(cells)]);
                let (low, high) = packed.widen();
                (low.combine(high) | first).store_slice(&mut room[used..][..8]);
                used += cells.count_ones() as usize;
            }
            len += used;
            let symbols = entries & (SYMBOLS as u16 - 1);
            for lane in lanes(symbols.simd_eq(ESCAPE).to_bitmask()) {
                let word = run.word + usize::from(lane);
                let score = self.scores[metric].cell(word, run.wave - word);
                let guide = dtm.map_or(0, |dtm| dtm.cell(word, run.wave - word));
                for digit in 0..3 {
                    let number = score >> (8 - 4 * digit);
                    let context = escape_context(digit, number / 16, guide);
                    row.entries[len + digit] =
                        first + u32::from(context) * SYMBOLS as u32 + u32::from(number % 16);
                }
                len += 3;
                digits += 3;
            }
        }
        row.ends[metric] = len;
        len - start - digits
    }
}

/// The first symbol that stands for each score.
#[inline(always)]
fn name<S: Simd>(simd: S, scores: Lanes<S>, guesses: &Guesses<S>) -> Lanes<S> {
    let zero = Lanes::<S>::splat(simd, 0);
    let first = guesses.scores[0];
    // Rotated, a difference that is odd comes out too large.
    let step = scores + 10 - first;
    let step = (step >> 1) | (step << 15);
    let is_near = ones::<S>(step.simd_lt(12)) & at_least::<S>(first, DECISIVE as i16);
    let mut symbols = ((step + 1 + at_least::<S>(step, 5)) & is_near) + ESCAPE;
    symbols = scores.simd_eq(DRAWN).select(zero + DRAW, symbols);
    for place in (0..3).rev() {
        symbols = scores
            .simd_eq(guesses.scores[place])
            .select(zero + place as u16, symbols);
    }
    symbols
}
