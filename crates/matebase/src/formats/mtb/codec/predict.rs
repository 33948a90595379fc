//! Guesses each score of a row from the same position with a king one step away.
//!
//! The neighbours all have a lower word or a lower bit. So the cells of a *wave*, which have the same
//! sum of word and bit, depend only on earlier waves, and are guessed together with vector instructions.

use fearless_simd::{Simd, mask16x32, prelude::*, u16x32};

use crate::formats::mtb::code::DECISIVE;
use crate::slice::Metric;

pub(super) const WAVES: usize = 127;
/// By the first guess's votes, the second's, how the two differ, and the kind of the first.
pub(super) const GUESS_CONTEXTS: usize = 11 * 5 * 12 * 7;
/// An escape's first digit has one context, its second two and its third sixteen, for each of 16 kinds of DTM.
pub(super) const ESCAPE_CONTEXTS: u16 = 1 + 2 + 16;
pub(crate) const CONTEXTS: usize = GUESS_CONTEXTS + 16 * ESCAPE_CONTEXTS as usize;

/// The furthest neighbour is 16 waves back and 8 words down.
const MARGIN_WAVES: usize = 16;
const MARGIN_WORDS: usize = 8;

/// A row by wave and word, with a margin. Off the board, and where there is no score, it holds zeros.
pub(super) struct Skewed([[u16; MARGIN_WORDS + 64]; MARGIN_WAVES + WAVES]);

impl Skewed {
    pub const EMPTY: Skewed = Skewed([[0; MARGIN_WORDS + 64]; MARGIN_WAVES + WAVES]);

    #[inline(always)]
    pub fn wave_mut(&mut self, wave: usize) -> &mut [u16] {
        &mut self.0[MARGIN_WAVES + wave][MARGIN_WORDS..]
    }

    #[inline(always)]
    pub fn cell(&self, run: Run, lane: u8) -> u16 {
        self.0[MARGIN_WAVES + run.wave][MARGIN_WORDS + run.word + usize::from(lane)]
    }

    /// For the cells of a run, the cells so many words and bits lower.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, run: Run, (words, bits): (usize, usize)) -> u16x32<S> {
        u16x32::from_slice(
            simd,
            &self.0[MARGIN_WAVES + run.wave - words - bits][MARGIN_WORDS + run.word - words..]
                [..32],
        )
    }
}

/// Half a wave: its 32 cells from `word` on.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub wave: usize,
    pub word: usize,
}

impl Run {
    /// Those with a cell on the board, in the order of the code.
    pub const ALL: &[Run; 190] = &{
        let mut runs = [Run { wave: 0, word: 0 }; _];
        let (mut i, mut count) = (0, 0);
        while i < 2 * WAVES {
            let run = Run {
                wave: i / 2,
                word: i % 2 * 32,
            };
            if run.on_board() != 0 {
                runs[count] = run;
                count += 1;
            }
            i += 1;
        }
        runs
    };

    #[inline(always)]
    pub fn both(wave: usize) -> [Run; 2] {
        [Run { wave, word: 0 }, Run { wave, word: 32 }]
    }

    /// The lanes whose bit is a square.
    #[inline(always)]
    pub const fn on_board(self) -> u64 {
        let words = if self.wave < 64 {
            !0u64 >> (63 - self.wave)
        } else {
            !0 << (self.wave - 63)
        };
        words >> self.word & 0xffff_ffff
    }
}

pub(super) struct Guesses<S: Simd> {
    /// The neighbours' scores with the most votes; 0 where there are not so many.
    pub scores: [u16x32<S>; 3],
    pub contexts: u16x32<S>,
}

/// As (words, bits).
const NEIGHBOURS: [(usize, usize); 4] = [(1, 0), (8, 0), (0, 1), (0, 8)];

/// The bits of a neighbour's score that a guess keeps, which leaves six above them for its votes.
const GUESS_BITS: u32 = 10;

/// For DTZ, `dtm` is the whole row's DTM.
#[inline(always)]
pub(super) fn guess<S: Simd>(
    simd: S,
    known: &Skewed,
    dtm: Option<&Skewed>,
    run: Run,
) -> Guesses<S> {
    let zero = u16x32::splat(simd, 0);
    let mut near = [zero; 4];
    let mut votes = [zero + 1; 4];
    for i in 0..4 {
        near[i] = known.lanes(simd, run, NEIGHBOURS[i]);
    }
    // A step that changed nothing beside the other king's old square will likely change nothing here.
    for i in 0..2 {
        for j in 2..4 {
            let corner = known.lanes(simd, run, (NEIGHBOURS[i].0, NEIGHBOURS[j].1));
            votes[i] += when(near[j].simd_eq(corner), 2);
            votes[j] += when(near[i].simd_eq(corner), 2);
        }
    }
    for i in 0..4 {
        near[i] &= (1 << GUESS_BITS) - 1;
        if let Some(dtm) = dtm {
            let change = dtm.lanes(simd, run, (0, 0)) ^ dtm.lanes(simd, run, NEIGHBOURS[i]);
            votes[i] += when(change.simd_eq(0), 4);
            near[i] = (change & 1).simd_eq(0).select(near[i], zero);
        }
    }
    // Like neighbours pool their votes with the first of them.
    let mut keys = [zero; 4];
    for i in 0..4 {
        for j in i + 1..4 {
            let same = near[i].simd_eq(near[j]);
            votes[i] += same.select(votes[j], zero);
            near[j] = same.select(zero, near[j]);
        }
        keys[i] = near[i]
            .simd_eq(0)
            .select(zero, votes[i] << GUESS_BITS | near[i]);
    }
    for (i, j) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
        (keys[i], keys[j]) = (keys[i].max(keys[j]), keys[i].min(keys[j]));
    }
    let mask = (1 << GUESS_BITS) - 1;
    let scores = [keys[0] & mask, keys[1] & mask, keys[2] & mask];
    let metric = if dtm.is_some() {
        Metric::Dtz
    } else {
        Metric::Dtm
    };
    Guesses {
        scores,
        contexts: context(
            metric,
            scores[0],
            scores[1],
            keys[0] >> GUESS_BITS,
            keys[1] >> GUESS_BITS,
        ),
    }
}

#[inline(always)]
fn context<S: Simd>(
    metric: Metric,
    first: u16x32<S>,
    second: u16x32<S>,
    votes: u16x32<S>,
    rival: u16x32<S>,
) -> u16x32<S> {
    let zero = u16x32::splat(first.simd, 0);
    // At most 20 votes are cast for DTM, and 36 for DTZ.
    let shift = if metric == Metric::Dtm { 1 } else { 2 };
    let support = (votes >> shift) * 5 + (rival >> shift).min(4);

    let mut gap = zero + 4;
    for bound in [0, 8, 12, 16, 18, 22, 30] {
        gap += when((second + 14).simd_ge(first + bound), 1);
    }
    gap = same_result(first, second).select(gap, zero + 3);
    gap = first.simd_lt(DECISIVE).select(zero + 2, gap);
    gap = second.simd_lt(DECISIVE).select(second.min(1), gap);

    let decisive = (first & 1) + 1 + when(first.simd_ge(14), 2) + when(first.simd_ge(34), 2);
    (support * 12 + gap) * 7 + first.simd_lt(DECISIVE).select(zero, decisive)
}

/// Whether both are wins or both are losses.
#[inline(always)]
pub(super) fn same_result<S: Simd>(a: u16x32<S>, b: u16x32<S>) -> mask16x32<S> {
    ((a ^ b) & 1).simd_eq(0) & a.min(b).simd_ge(DECISIVE)
}

#[inline(always)]
fn when<S: Simd>(condition: mask16x32<S>, value: u16) -> u16x32<S> {
    let simd = condition.token();
    condition.select(u16x32::splat(simd, value), u16x32::splat(simd, 0))
}
