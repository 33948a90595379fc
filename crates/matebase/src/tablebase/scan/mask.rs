//! Sets of a row's cells.

use crate::Outcome;
use crate::bitboard::Squares;
use crate::table::{Metric, Score, Sheet};

/// By word and bit.
pub(super) type Mask = [u64; 64];

pub(super) fn cells_of(mask: &Mask) -> impl Iterator<Item = usize> {
    mask.iter()
        .enumerate()
        .flat_map(|(word, &bits)| Squares(bits).map(move |bit| word * 64 + usize::from(bit)))
}

pub(super) fn mask_of(sheet: &Sheet, wanted: impl Fn(Score) -> bool) -> Mask {
    sheet.each_ref().map(|line| {
        let flags = line.map(|score| u8::from(wanted(score)));
        // The product gathers eight bytes' lowest bits in its highest byte.
        let gather =
            |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        flags
            .as_chunks()
            .0
            .iter()
            .rfold(0, |word, eight| word << 8 | gather(eight))
    })
}

pub(super) fn with_outcome(sheet: &Sheet, outcome: Outcome) -> Mask {
    match outcome {
        Outcome::Draw => mask_of(sheet, |score| {
            (Score::DRAW.0..Score::DECISIVE).contains(&score.0)
        }),
        _ => mask_of(sheet, |score| {
            score
                .decided(Metric::Dtm)
                .is_some_and(|mate| mate.won == (outcome == Outcome::Win))
        }),
    }
}

pub(super) fn lost_and_drawn(sheet: &Sheet) -> [Mask; 2] {
    [Outcome::Loss, Outcome::Draw].map(|outcome| with_outcome(sheet, outcome))
}
