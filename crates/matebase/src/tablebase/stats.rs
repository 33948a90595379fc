//! Counts over a whole ending, a row at a time.

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::Tablebase;
use super::pool::on_pool;
use crate::material::within_limit;
use crate::store::{Folder, Index, stored_sheet};
use crate::table::layout::{BIT, WORD};
use crate::table::{Metric, Score, Sheet};
use crate::{Color, Error, Material, Position};

/// The rows counted between two reports of progress.
const ROWS_PER_ROUND: usize = 2048;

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
        let plies = (1..self.depths.len()).step_by(2).rfind(|&plies| self.depths[plies] > 0)?;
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
        let mut counts =
            vec![[0u16; 4]; cells.iter().map(|score| usize::from(score.0)).max().unwrap_or(0) + 1];
        for (cell, score) in cells.iter().enumerate() {
            counts[usize::from(score.0)][cell % 4] += 1;
        }
        let counts: Vec<u64> =
            counts.iter().map(|counts| images * u64::from(counts.iter().sum::<u16>())).collect();
        let is_win = |score: u16| Score(score).decided(Metric::Dtm).is_some_and(|mate| mate.won);
        let deepest =
            (0..counts.len() as u16).rfind(|&score| counts[usize::from(score)] > 0 && is_win(score));
        let deepest =
            deepest.and_then(|score| Some((score, row, cells.iter().position(|cell| cell.0 == score)?)));
        Tally { counts, deepest }
    }

    fn merge(mut self, other: Tally) -> Tally {
        self.counts.resize(self.counts.len().max(other.counts.len()), 0);
        self.counts.iter_mut().zip(other.counts).for_each(|(count, more)| *count += more);
        Tally { deepest: self.deepest.max(other.deepest), ..self }
    }
}

impl Tablebase {
    /// Counts an ending's positions with `turn` to move. White is the side that `material` names first.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::value`], and [`Error::Material`] for fewer than three men.
    pub fn stats(&self, material: Material, turn: Color) -> Result<Stats, Error> {
        within_limit(material.men())?;
        if !Folder::keeps(material) {
            return Err(Error::Material { cause: "with two men, every position is drawn".into() });
        }
        self.supply(material.into())?;
        let index = Index::new(material);
        let rows: Vec<u64> =
            (0..index.rows()).filter(|&row| index.lineup(row).1 == turn && index.is_stored(row)).collect();
        let mut tally = Tally::default();
        on_pool(self.threads(), || {
            for (round, some) in rows.chunks(ROWS_PER_ROUND).enumerate() {
                self.report(material, (round * ROWS_PER_ROUND) as f64 / rows.len() as f64)?;
                let tallies = some
                    .par_iter()
                    .map(|&row| Ok(Tally::of(row, index.images(row), &self.sheet(material, &index, row)?)));
                tally = tallies
                    .try_reduce(Tally::default, |a, b| Ok(a.merge(b)))?
                    .merge(std::mem::take(&mut tally));
            }
            self.report(material, 1.0)
        })?;

        let mut stats = Stats { draws: 0, depths: Vec::new(), longest_win: None };
        for (score, count) in (0..).map(Score).zip(tally.counts).skip(1).filter(|&(_, count)| count > 0) {
            let count = count / index.copies();
            match score.decided(Metric::Dtm).map(|mate| usize::from(mate.plies)) {
                Some(plies) => {
                    stats.depths.resize(plies + 1, 0);
                    stats.depths[plies] = count;
                }
                None => stats.draws += count,
            }
        }
        if let Some((_, row, cell)) = tally.deepest {
            let (mut lineup, _) = index.lineup(row);
            (lineup.squares[WORD], lineup.squares[BIT]) = ((cell / 64) as u8, (cell % 64) as u8);
            stats.longest_win = Some(Position::from_lineup(&lineup, turn)?);
        }
        Ok(stats)
    }

    /// The DTM of one of the file's rows, wherever the table is kept.
    fn sheet(&self, material: Material, index: &Index, row: u64) -> Result<Sheet, Error> {
        if let Some(folder) = self.folder_of(material.into()) {
            return folder.sheet(material, row);
        }
        let table = self.shelf.get(material.into(), Metric::Dtm).ok_or(Error::Missing { material })?;
        let (lineup, turn) = index.lineup(row);
        Ok(dispatch!(self.level, simd => stored_sheet(simd, &table, lineup, turn)))
    }
}
