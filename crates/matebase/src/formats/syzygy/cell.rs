//! What a file may hold for one position.
//!
//! A reader tries the zeroing moves before it trusts a file, so many cells have a choice of values.

use std::cmp::Reverse;

use crate::chess::{Error, FIFTY_MOVES};
use crate::slice::{Decided, Layout, Metric, Score, Scores};

/// The values that would do.
pub(super) type Cell = u8;

/// A cell that may hold any value.
pub(super) const FREE: Cell = 0;
/// A cell with no value, as it lies past the end.
pub(super) const END: Cell = 1;
/// Plus a result: that one or any worse.
pub(super) const AT_MOST: Cell = 2;
/// Plus a value: only that one.
pub(super) const EXACTLY: Cell = AT_MOST + RESULTS;

/// A WDL file's values are a loss, a blessed loss, a draw, a cursed win and a win.
pub(super) const RESULTS: u8 = 5;
pub(super) const DRAW: u8 = 2;
pub(super) const WIN: u8 = 4;
pub(super) const NO_RESULT: u8 = 15;

/// A number above the score of any DTZ that a cell can hold.
const SCORES: usize = 2048;
/// One word of a slice in this many is counted. The number shares no factor with the sizes of rows and blocks.
const COUNTED_WORDS: usize = 61;

#[inline(always)]
pub(super) fn result(score: Score) -> u8 {
    let cursed = u8::from(score.is_cursed());
    let decided = if score.0 & 1 == 1 {
        cursed
    } else {
        WIN - cursed
    };
    let undecided = if score == Score::ILLEGAL {
        NO_RESULT
    } else {
        DRAW
    };
    if score.0 < Score::DECISIVE {
        undecided
    } else {
        decided
    }
}

/// Numbers the distances of each result from the commonest on, so that wins and losses share their symbols.
pub(super) struct DtzMap {
    /// For wins, losses, cursed wins and blessed losses: the distance that each value stands for.
    pub lists: [Vec<u8>; 4],
    cells: Box<[Cell; SCORES]>,
}

impl DtzMap {
    /// The map for all of one side's scores.
    pub fn new(layout: &Layout, slices: &[&Scores]) -> Result<DtzMap, Error> {
        let largest = slices.iter().map(|scores| scores.largest().0).max();
        let scores = || (Score::DECISIVE..=largest.unwrap_or(0)).map(Score);
        let places = || scores().filter_map(|score| Some((score, place(score)?)));
        if places().any(|(_, (_, distance))| distance > usize::from(Cell::MAX - EXACTLY)) {
            return Err(Error::Material {
                cause: format!("{} has too long a DTZ", layout.ending.material),
            });
        }
        let counts = count(layout, slices);
        let mut totals: [Vec<u64>; 4] = Default::default();
        for (score, (list, distance)) in places() {
            totals[list].resize(distance + 1, 0);
            // Most wins in one are free.
            if (list, distance) != (0, 0) {
                totals[list][distance] += counts[usize::from(score.0)];
            }
        }
        let lists = totals.map(|totals| {
            let mut list = Vec::from_iter(0..totals.len() as u8);
            list.sort_by_key(|&distance| Reverse(totals[usize::from(distance)]));
            list
        });
        let mut cells = Box::new([FREE; SCORES]);
        for (score, (list, distance)) in places() {
            let before = lists[list]
                .iter()
                .take_while(|&&other| other != distance as u8);
            cells[usize::from(score.0)] = EXACTLY + before.count() as u8;
        }
        Ok(DtzMap { lists, cells })
    }

    /// How many values there are.
    pub fn values(&self) -> u8 {
        self.lists.iter().map(Vec::len).fold(1, usize::max) as u8
    }

    #[inline(always)]
    pub fn cell(&self, score: Score) -> Cell {
        self.cells[usize::from(score.0) % SCORES]
    }
}

/// The list of a win or loss, and its distance as the format has it: beyond the rule, in moves.
fn place(score: Score) -> Option<(usize, usize)> {
    let Decided { won, plies } = score.decided(Metric::Dtz)?;
    let list = 2 * usize::from(score.is_cursed()) + usize::from(!won);
    let distance = if score.is_cursed() {
        (plies - FIFTY_MOVES as u16 - 1) / 2
    } else {
        plies.saturating_sub(1)
    };
    Some((list, distance.into()))
}

/// By score, how often it occurs in a sample.
fn count(layout: &Layout, slices: &[&Scores]) -> Vec<u64> {
    let mut counts = vec![0; SCORES];
    let words = layout.cells_per_block() / 64;
    for scores in slices {
        for word in (0..layout.blocks() * words).step_by(COUNTED_WORDS) {
            for score in scores.block(word / words).word(word % words * 64) {
                counts[usize::from(score.0) % SCORES] += 1;
            }
        }
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rule_ends_after_ply_100() {
        for (won, plies, expected) in [
            (false, 0, (0, (1, 0))),
            (false, 1, (0, (1, 0))),
            (false, 100, (0, (1, 99))),
            (false, 101, (1, (3, 0))),
            (true, 103, (3, (2, 1))),
            (true, 102, (3, (2, 0))),
            (true, 100, (WIN, (0, 99))),
        ] {
            let score = Score::new(Metric::Dtz, Decided { won, plies });
            assert_eq!((result(score), place(score).unwrap()), expected);
        }
        assert_eq!(result(Score::STALEMATE), DRAW);
    }
}
