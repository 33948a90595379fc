//! Gives the solver the positions after a promotion straight from a file.
//!
//! The new piece is one of a row's digits, so only one row in sixteen is ever decoded.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, Simd};
use rayon::prelude::*;

use super::Folder;
use super::file::TableFile;
use crate::simd::dispatch;
use crate::solve::Promoted;
use crate::table::layout::BIT;
use crate::table::{Decided, Layout, Lineup, Metric, Score, Scores, Sheet, transpose};
use crate::{Color, Error, Material};

pub(crate) struct Stored {
    pub folder: Arc<Folder>,
    pub metric: Metric,
}

impl Promoted for Stored {
    fn lower(
        &self,
        level: Level,
        layout: &Layout,
        lineup: &Lineup,
        turn: Color,
        scores: &mut Scores,
    ) -> Result<(), Error> {
        let (ending, flip) = lineup.ending();
        let head = self.folder.head(ending.material)?;
        let rows = Rows {
            stored: self,
            material: ending.material,
            head: &head,
            flip,
            turn,
        };
        let inner = head.key.index.place(lineup, flip, turn).inner;
        let mut part = Part {
            layout,
            scores,
            lineup: *lineup,
        };
        // The layout's words run along `BIT`. If that man is not in the file's rows, each square takes a row.
        let outer: Vec<usize> = (BIT + 1..layout.mobile)
            .filter(|slot| lineup.men[*slot].is_some() && !inner.contains(slot))
            .collect();
        let mut sheets = vec![Score::BLANK; if inner.contains(&BIT) { 1 } else { 64 }];
        for number in 0..1usize << (6 * outer.len()) {
            for (i, &slot) in outer.iter().enumerate() {
                part.lineup.squares[slot] = (number >> (6 * i) & 63) as u8;
            }
            sheets
                .par_iter_mut()
                .enumerate()
                .try_for_each(|(square, sheet)| {
                    let mut lineup = part.lineup;
                    lineup.squares[BIT] = square as u8;
                    rows.read(&lineup, sheet)
                })?;
            dispatch!(level, simd => part.lower(simd, inner, &sheets));
        }
        Ok(())
    }
}

struct Rows<'a> {
    stored: &'a Stored,
    material: Material,
    head: &'a TableFile,
    flip: bool,
    turn: Color,
}

impl Rows<'_> {
    /// The row with the lineup's outer men, as the lineup sees it.
    fn read(&self, lineup: &Lineup, sheet: &mut Sheet) -> Result<(), Error> {
        let Stored { folder, metric } = self.stored;
        let place = self.head.key.index.place(lineup, self.flip, self.turn);
        if !self.head.key.index.is_stored(place.row) {
            sheet.fill([Score::ILLEGAL; 64]);
            return Ok(());
        }
        let mut read = |metric: Metric| {
            folder
                .row(self.material, self.head, place.row, metric)?
                .copy_to(metric, place.symmetry, sheet);
            Ok::<_, Error>(
                sheet
                    .as_flattened()
                    .iter()
                    .fold(0, |deepest, score| score.0.max(deepest)),
            )
        };
        // A mate within a hundred plies is in time, so most rows need no DTZ decoded.
        let in_time = Score::new(
            Metric::Dtm,
            Decided {
                won: false,
                plies: Metric::Dtz.horizon(),
            },
        );
        if read(Metric::Dtm)? > in_time.0 && *metric == Metric::Dtz {
            read(Metric::Dtz)?;
        }
        Ok(())
    }
}

/// A part with fixed men, so that its layout folds no head.
struct Part<'a> {
    layout: &'a Layout,
    scores: &'a mut Scores,
    lineup: Lineup,
}

impl Part<'_> {
    /// Takes in one sheet, or one for each square of the `BIT` man.
    #[inline(always)]
    fn lower<S: Simd>(&mut self, simd: S, [major, minor]: [usize; 2], sheets: &[Sheet]) {
        let (mut lines, mut turned) = (Score::BLANK, Score::BLANK);
        if minor == BIT {
            return self.lower_lines(major, &sheets[0]);
        }
        if major == BIT {
            transpose(simd, &sheets[0], &mut turned);
            return self.lower_lines(minor, &turned);
        }
        for square in self.squares(major) {
            self.lineup.squares[major] = square;
            for (line, sheet) in lines.iter_mut().zip(sheets) {
                *line = sheet[usize::from(square)];
            }
            transpose(simd, &lines, &mut turned);
            self.lower_lines(minor, &turned);
        }
    }

    /// Takes in a line along `BIT` for each square of the man in `slot`.
    #[inline(always)]
    fn lower_lines(&mut self, slot: usize, lines: &Sheet) {
        for square in self.squares(slot) {
            self.lineup.squares[slot] = square;
            let word = self.lineup.squares[BIT + 1..self.layout.mobile]
                .iter()
                .rfold(0, |word, &square| word << 6 | usize::from(square));
            if let Some((block, _)) = self.layout.block(word >> 12) {
                self.scores
                    .block_mut(block)
                    .lower(word % (1 << 12) * 64, &lines[usize::from(square)]);
            }
        }
    }

    /// Where a side has no king, one of the row's own men may be fixed.
    fn squares(&self, slot: usize) -> Range<u8> {
        if slot < self.layout.mobile {
            0..64
        } else {
            self.lineup.squares[slot]..self.lineup.squares[slot] + 1
        }
    }
}
