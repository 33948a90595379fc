//! Guesses each score of a row from the same position with a king one step away.
//!
//! The neighbours all have a lower word or a lower bit. So the cells of a *wave*, which have the same
//! sum of word and bit, depend only on earlier waves, and are guessed together with vector instructions.

use fearless_simd::{Simd, mask16x32, prelude::*, u16x32};

use crate::table::{Metric, Score};

pub(super) const WAVES: usize = 127;
/// By the first guess's votes, the second's, how the two differ, and the kind of the first.
pub(super) const CONTEXTS: usize = 11 * 5 * 12 * 7;

/// The furthest neighbour is 16 waves back and 8 words down.
const MARGIN_WAVES: usize = 16;
const MARGIN_WORDS: usize = 8;

/// A row by wave and word, with a margin. Off the board it holds zeros.
pub(super) struct Skewed([[u16; MARGIN_WORDS + 64]; MARGIN_WAVES + WAVES]);

impl Skewed {
    pub fn new() -> Box<Skewed> {
        Box::new(Skewed([[0; MARGIN_WORDS + 64]; MARGIN_WAVES + WAVES]))
    }

    #[inline(always)]
    pub fn cell(&self, word: usize, bit: usize) -> u16 {
        self.0[MARGIN_WAVES + word + bit][MARGIN_WORDS + word]
    }

    #[inline(always)]
    pub fn wave_mut(&mut self, wave: usize) -> &mut [u16] {
        &mut self.0[MARGIN_WAVES + wave][MARGIN_WORDS..]
    }

    /// For 32 cells of a wave from `word` on, the cells so many words and bits lower.
    #[inline(always)]
    pub fn lanes<S: Simd>(
        &self,
        simd: S,
        wave: usize,
        word: usize,
        (words, bits): (usize, usize),
    ) -> u16x32<S> {
        u16x32::from_slice(
            simd,
            &self.0[MARGIN_WAVES + wave - words - bits][MARGIN_WORDS + word - words..][..32],
        )
    }
}

pub(super) struct Guesses<S: Simd> {
    /// The neighbours' scores with the most votes; 0 where there are not so many.
    pub scores: [u16x32<S>; 3],
    pub contexts: u16x32<S>,
}

/// As (words, bits).
const NEIGHBOURS: [(usize, usize); 4] = [(1, 0), (8, 0), (0, 1), (0, 8)];

/// For 32 cells of a wave, from `word` on. For DTZ, `dtm` is the whole row's DTM.
#[inline(always)]
pub(super) fn guess<S: Simd>(
    simd: S,
    known: &Skewed,
    dtm: Option<&Skewed>,
    wave: usize,
    word: usize,
) -> Guesses<S> {
    let zero = u16x32::splat(simd, 0);
    let (mut near, mut weights) = ([zero; 4], [zero + 1; 4]);
    for i in 0..4 {
        near[i] = known.lanes(simd, wave, word, NEIGHBOURS[i]);
    }
    // A step that changed nothing beside the other king's old square will likely change nothing here.
    for i in 0..2 {
        for j in 2..4 {
            let corner = known.lanes(simd, wave, word, (NEIGHBOURS[i].0, NEIGHBOURS[j].1));
            weights[i] += when(near[j].simd_eq(corner), 2);
            weights[j] += when(near[i].simd_eq(corner), 2);
        }
    }
    for i in 0..4 {
        let mut counts = near[i].simd_ne(0);
        if let Some(dtm) = dtm {
            let (here, there) =
                (dtm.lanes(simd, wave, word, (0, 0)), dtm.lanes(simd, wave, word, NEIGHBOURS[i]));
            weights[i] += when(here.simd_eq(there), 4);
            counts &= same_result(here, there);
        }
        weights[i] = counts.select(weights[i], zero);
    }
    let mut votes = weights;
    for i in 0..4 {
        for j in i + 1..4 {
            let same = near[i].simd_eq(near[j]);
            votes[i] += same.select(weights[j], zero);
            votes[j] += same.select(weights[i], zero);
        }
    }
    let (mut scores, mut most) = ([zero; 3], [zero; 3]);
    for place in 0..3 {
        for i in 0..4 {
            scores[place] = votes[i].simd_gt(most[place]).select(near[i], scores[place]);
            most[place] = most[place].max(votes[i]);
        }
        for i in 0..4 {
            votes[i] = near[i].simd_eq(scores[place]).select(zero, votes[i]);
        }
    }
    let metric = if dtm.is_some() { Metric::Dtz } else { Metric::Dtm };
    Guesses { scores, contexts: context(metric, scores[0], scores[1], most[0], most[1]) }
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
    gap = first.simd_lt(Score::DECISIVE).select(zero + 2, gap);
    gap = second.simd_lt(Score::DECISIVE).select(second.min(1), gap);

    let decisive = (first & 1) + 1 + when(first.simd_ge(14), 2) + when(first.simd_ge(34), 2);
    (support * 12 + gap) * 7 + first.simd_lt(Score::DECISIVE).select(zero, decisive)
}

/// Whether both are wins or both are losses.
#[inline(always)]
pub(super) fn same_result<S: Simd>(a: u16x32<S>, b: u16x32<S>) -> mask16x32<S> {
    ((a ^ b) & 1).simd_eq(0) & a.min(b).simd_ge(Score::DECISIVE)
}

#[inline(always)]
fn when<S: Simd>(condition: mask16x32<S>, value: u16) -> u16x32<S> {
    let simd = condition.token();
    condition.select(u16x32::splat(simd, value), u16x32::splat(simd, 0))
}
