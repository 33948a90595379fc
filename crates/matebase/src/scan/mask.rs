//! Picks a row's cells by their scores.

use crate::chess::{Bitboard, Outcome, RowBits, Square};
use crate::slice::{Metric, Score, Sheet};

/// The cells in which the side to move loses, and the cells in which it draws.
#[derive(Clone, Copy)]
pub(super) struct Outcomes<T> {
    pub lost: T,
    pub drawn: T,
}

impl Outcomes<RowBits> {
    pub fn of(sheet: &Sheet) -> Outcomes<RowBits> {
        Outcomes {
            lost: with_outcome(sheet, Outcome::Loss),
            drawn: with_outcome(sheet, Outcome::Draw),
        }
    }
}

impl<T> Outcomes<T> {
    pub fn map<U>(&self, change: impl Fn(&T) -> U) -> Outcomes<U> {
        Outcomes {
            lost: change(&self.lost),
            drawn: change(&self.drawn),
        }
    }
}

/// The cells of a set, each as its word and its bit.
pub(super) fn cells_of(cells: &RowBits) -> impl Iterator<Item = [Square; 2]> {
    Bitboard::ALL
        .into_iter()
        .flat_map(|word| cells.word(word).into_iter().map(move |bit| [word, bit]))
}

pub(super) fn mask_of(sheet: &Sheet, wanted: impl Fn(Score) -> bool) -> RowBits {
    RowBits(sheet.each_ref().map(|line| {
        let flags = line.map(|score| u8::from(wanted(score)));
        // The product gathers eight bytes' lowest bits in its highest byte.
        let gather =
            |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        flags
            .as_chunks()
            .0
            .iter()
            .rfold(0, |word, eight| word << 8 | gather(eight))
    }))
}

pub(super) fn with_outcome(sheet: &Sheet, outcome: Outcome) -> RowBits {
    mask_of(sheet, |score| has_outcome(score, outcome))
}

#[inline(always)]
pub(super) fn has_outcome(score: Score, outcome: Outcome) -> bool {
    match outcome {
        Outcome::Draw => (Score::DRAW.0..Score::DECISIVE).contains(&score.0),
        _ => score
            .decided(Metric::Dtm)
            .is_some_and(|mate| mate.won == (outcome == Outcome::Win)),
    }
}
