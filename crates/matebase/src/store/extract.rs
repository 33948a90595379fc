//! Reads from a file the positions that one exit leads to, into the layout of the slice that it leaves.
//!
//! The man who has just moved stands still in all of them, so only a few of the file's rows are decoded.

use std::sync::Arc;

use fearless_simd::Simd;
use parking_lot::Mutex;
use quick_cache::sync::Cache;

use super::folder::Folder;
use crate::chess::{
    BIT, Bitboard, Color, Error, Lineup, Material, PieceList, ROW, Square, Squares, WORD,
};
use crate::cpu::{Cpu, dispatch};
use crate::formats::mtb::Index;
use crate::slice::{Layout, Line, Metric, Score, Scores, Sheet, first_cell, lower_line, transpose};

/// Which of a file's scores are wanted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Reading {
    Exact(Metric),
    /// Only who wins under the fifty-move rule from clock 0, which is all that matters behind a zeroing move.
    InTime,
}

/// The rows that the exits of castling slices lead to, which meet each row many times over.
pub(crate) struct RowCache(Cache<(Material, u64, Reading), Arc<Sheet>>);

impl RowCache {
    /// Room for the rows of five men with a rook on an edge, and one side to move.
    const ROWS: usize = 16_000;
    pub const BYTES: u64 = (RowCache::ROWS * size_of::<Sheet>()) as u64;

    pub fn new() -> RowCache {
        RowCache(Cache::new(RowCache::ROWS))
    }
}

/// Some of the rows that an exit leads to: for each placement of their other men, the squares of the `BIT` man.
pub(crate) struct RowSet(Vec<Bitboard>);

pub(crate) struct StoredRows<'a> {
    pub folder: &'a Folder,
    pub reading: Reading,
    pub cache: Option<&'a RowCache>,
}

impl StoredRows<'_> {
    /// Lowers each of `scores` to that of the same position in the file of each lineup.
    ///
    /// The scores are in `layout`, which has fixed men, and the lineups have that layout's mobile men in the same
    /// slots. Several must have the same two men within their files' rows. It reads `only` some rows, or else all, and
    /// says in which the lowest scores are deep.
    pub fn lower(
        &self,
        cpu: Cpu,
        layout: &Layout,
        (lineups, turn): (&[Lineup], Color),
        only: Option<&RowSet>,
        scores: &mut Scores,
    ) -> Result<RowSet, Error> {
        let copy_of = |lineup: &Lineup| Copying::new(layout, lineup.to_list(layout.mobile), turn);
        let copies = Vec::from_iter(lineups.iter().map(copy_of));
        let copy = &copies[0];
        assert!(
            copies
                .iter()
                .all(|other| [other.across, other.along] == [copy.across, copy.along])
        );
        let is_digit = |&slot: &usize| {
            layout.men()[slot].is_some() && slot != copy.across && slot != copy.along
        };
        let digits: Vec<usize> = (WORD..layout.mobile).filter(is_digit).collect();
        // The layout's words run along `BIT`. If that man is not within the file's rows, each square takes a row.
        let bits = if copy.along == BIT {
            Square::A1.into()
        } else {
            Bitboard::ALL
        };
        let scores = Mutex::new(scores);
        let deep = cpu.try_map((0..1usize << (6 * digits.len())).collect(), |number| {
            let wanted = only.map_or(bits, |only| only.0[number]);
            let mut deep = Bitboard::EMPTY;
            if wanted.is_empty() {
                return Ok(deep);
            }
            let mut squares = copy.men.squares;
            for (place, &slot) in digits.iter().enumerate() {
                squares[slot] = Square::digit(number, place);
            }
            let len = copy.squares(copy.across).len();
            let mut lines = vec![Score::BLANK[0]; bits.len() * len];
            for bit in wanted {
                squares[BIT] = bit;
                let lines = &mut lines[bit.to_usize() * len..][..len];
                for copy in &copies {
                    self.lower_lines(cpu, copy, &squares, lines)?;
                }
                deep |= Bitboard::from(bit).only_if(is_deep(lines));
            }
            dispatch!(cpu.level, simd => copy.lower(simd, squares, &lines, &mut scores.lock()));
            Ok(deep)
        })?;
        Ok(RowSet(deep))
    }

    /// Lowers `lines` by the row with the mobile men on these squares: a line along one of the row's own two men for
    /// each square of the other.
    fn lower_lines(
        &self,
        cpu: Cpu,
        copy: &Copying,
        squares: &Squares,
        lines: &mut [Line],
    ) -> Result<(), Error> {
        let mut men = copy.men;
        let mobile = copy.layout.mobile;
        men.squares[..mobile].copy_from_slice(&squares[..mobile]);
        let place = copy.index.place(&men, copy.flip, copy.turn);
        let read = || self.sheet(copy, place.row).map(Arc::new);
        let sheet = match self.cache {
            Some(RowCache(cache)) => {
                cache.get_or_insert_with(&(copy.material, place.row, self.reading), read)?
            }
            None => read()?,
        };
        let along = place.symmetry.images();
        for (square, lowest) in copy.squares(copy.across).into_iter().zip(lines) {
            let across = place.symmetry.image(square).to_usize();
            let line = if copy.across == place.word_man {
                along.map(|along| sheet[across][usize::from(along % 64)])
            } else {
                along.map(|along| sheet[usize::from(along % 64)][across])
            };
            dispatch!(cpu.level, _simd => lower_line(lowest, &line));
        }
        Ok(())
    }

    fn sheet(&self, copy: &Copying, row: u64) -> Result<Sheet, Error> {
        if !copy.index.is_stored(row) {
            return Ok(Score::BLANK);
        }
        let read = |metric: Metric| self.folder.sheet(copy.material, row, metric);
        let Reading::Exact(metric) = self.reading else {
            // A mate within a hundred plies is in time, so most rows need no DTZ decoded.
            let dtm = read(Metric::Dtm)?;
            return if is_deep(&dtm) {
                read(Metric::Dtz)
            } else {
                Ok(dtm)
            };
        };
        read(metric)
    }
}

fn is_deep(lines: &[Line]) -> bool {
    let codes = lines.as_flattened().iter();
    Score(codes.fold(0, |deepest, score| score.0.max(deepest))).is_deep()
}

/// How a file's rows map into a layout.
struct Copying<'a> {
    layout: &'a Layout,
    men: PieceList,
    turn: Color,
    material: Material,
    flip: bool,
    index: Index,
    /// The slots of the two men within the file's rows. The second is `BIT` if either is, and else mobile if either is.
    across: usize,
    along: usize,
}

impl<'a> Copying<'a> {
    fn new(layout: &'a Layout, men: PieceList, turn: Color) -> Copying<'a> {
        let (material, flip) = men.material();
        let index = Index::new(material);
        let place = index.place(&men, flip, turn);
        let across = place.word_man.max(place.bit_man);
        let along = place.word_man.min(place.bit_man);
        Copying {
            layout,
            men,
            turn,
            material,
            flip,
            index,
            across,
            along,
        }
    }

    fn squares(&self, slot: usize) -> Bitboard {
        if slot < self.layout.mobile {
            Bitboard::ALL
        } else {
            self.men.squares[slot].into()
        }
    }

    /// Takes in the lines of one row, or of one row after another for each square of the `BIT` man.
    #[inline(always)]
    fn lower<S: Simd>(&self, simd: S, mut squares: Squares, lines: &[Line], scores: &mut Scores) {
        let across = self.squares(self.across);
        let mut by_bit = Score::BLANK;
        let mut turned = Score::BLANK;
        for (number, square) in across.into_iter().enumerate() {
            squares[self.across] = square;
            if self.along == BIT {
                self.lower_word(simd, &squares, &lines[number], scores);
                continue;
            }
            for (line, row) in by_bit.iter_mut().zip(lines.chunks(across.len())) {
                *line = row[number];
            }
            transpose(simd, &by_bit, &mut turned);
            for square in self.squares(self.along) {
                squares[self.along] = square;
                self.lower_word(simd, &squares, &turned[square.to_usize()], scores);
            }
        }
    }

    #[inline(always)]
    fn lower_word<S: Simd>(&self, simd: S, squares: &Squares, line: &Line, scores: &mut Scores) {
        if let Some((block, _)) = self.layout.block_of(squares) {
            scores
                .block_mut(block)
                .lower(simd, first_cell(squares[ROW], squares[WORD]), line);
        }
    }
}
