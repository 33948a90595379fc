//! Counts over a whole ending, a row at a time.

use super::rows::Scan;
use crate::chess::{Color, Error, Material, Position, Square};
use crate::job::Context;
use crate::slice::{Metric, Score, Sheet};

/// The legal positions of an ending with one side to move, counted by their depth to mate.
///
/// Every placement on the board counts, with no symmetry folded and like men not told apart. There are
/// no en passant or castling rights, and the clock is ignored.
#[derive(Clone, Debug)]
pub struct Stats {
    draws: u64,
    depths: Vec<u64>,
    longest_win: Option<Position>,
}

impl Stats {
    /// The positions that the side to move wins.
    pub fn wins(&self) -> u64 {
        self.depths.iter().skip(1).step_by(2).sum()
    }

    /// The positions that are drawn.
    pub fn draws(&self) -> u64 {
        self.draws
    }

    /// The positions that the side to move loses.
    pub fn losses(&self) -> u64 {
        self.depths.iter().step_by(2).sum()
    }

    /// The positions at each number of plies from mate: odd for wins and even for losses.
    pub fn depths(&self) -> &[u64] {
        &self.depths
    }

    /// The plies of the longest win, and one position that takes them.
    pub fn longest_win(&self) -> Option<(u32, &Position)> {
        let plies = (1..self.depths.len())
            .step_by(2)
            .rfind(|&plies| self.depths[plies] > 0)?;
        Some((plies as u32, self.longest_win.as_ref()?))
    }
}

/// The cells of each score, and the deepest win as (score, row, cell).
#[derive(Default)]
struct Tally {
    counts: Vec<u64>,
    deepest: Option<(u16, u64, usize)>,
}

impl Tally {
    fn of(row: u64, images: u64, sheet: &Sheet) -> Tally {
        let cells = sheet.as_flattened();
        // Neighbours are often alike, and a counter is slow to bump twice running.
        let mut counts = vec![
            [0u16; 4];
            cells
                .iter()
                .map(|score| usize::from(score.0))
                .max()
                .unwrap_or(0)
                + 1
        ];
        for (cell, score) in cells.iter().enumerate() {
            counts[usize::from(score.0)][cell % 4] += 1;
        }
        let counts: Vec<u64> = counts
            .iter()
            .map(|counts| images * u64::from(counts.iter().sum::<u16>()))
            .collect();
        let is_win = |score: u16| {
            Score(score)
                .decided(Metric::Dtm)
                .is_some_and(|mate| mate.won)
        };
        let deepest = (0..counts.len() as u16)
            .rfind(|&score| counts[usize::from(score)] > 0 && is_win(score));
        let deepest = deepest
            .and_then(|score| Some((score, row, cells.iter().position(|cell| cell.0 == score)?)));
        Tally { counts, deepest }
    }

    fn add(&mut self, other: Tally) {
        self.counts
            .resize(self.counts.len().max(other.counts.len()), 0);
        self.counts
            .iter_mut()
            .zip(other.counts)
            .for_each(|(count, more)| *count += more);
        self.deepest = self.deepest.max(other.deepest);
    }
}

pub(crate) fn stats(context: &Context, material: Material, turn: Color) -> Result<Stats, Error> {
    let scan = Scan::new(context, material)?;
    let mut tally = Tally::default();
    let look = |row: u64| Ok(Tally::of(row, scan.index.images(row), &scan.sheet(row)?));
    scan.visit(&Vec::from_iter(scan.rows(turn)), look, |_, seen| {
        tally.add(seen);
        Ok(())
    })?;

    let mut stats = Stats {
        draws: 0,
        depths: Vec::new(),
        longest_win: None,
    };
    for (score, count) in (0..)
        .map(Score)
        .zip(tally.counts)
        .skip(1)
        .filter(|&(_, count)| count > 0)
    {
        let count = count / scan.index.copies();
        match score
            .decided(Metric::Dtm)
            .map(|mate| usize::from(mate.plies))
        {
            Some(plies) => {
                stats.depths.resize(plies + 1, 0);
                stats.depths[plies] = count;
            }
            None => stats.draws += count,
        }
    }
    if let Some((_, row, cell)) = tally.deepest {
        stats.longest_win =
            Some(scan.position(row, [Square::digit(cell, 1), Square::digit(cell, 0)])?);
    }
    Ok(stats)
}
