//! Reads solved tables in the order of the file.

use fearless_simd::{Level, Simd};
use rayon::prelude::*;

use crate::bitboard::{Squares, bit};
use crate::man::{Color, Role};
use crate::simd::dispatch;
use crate::store::codec::{self, Symbols};
use crate::store::file::GROUP;
use crate::store::index::Index;
use crate::table::layout::{BIT, ROW, WORD};
use crate::table::{Lineup, Score, Sheet, Table, View};

#[derive(Clone, Copy)]
pub(super) struct Group {
    pub number: u64,
    /// Which of its rows are stored.
    pub rows: u64,
}

pub(super) fn stored_groups(index: &Index) -> Vec<Group> {
    let group = |number: u64| Group {
        number,
        rows: (0..64)
            .filter(|&row| index.is_stored(number * GROUP + u64::from(row)))
            .map(bit)
            .sum(),
    };
    (0..index.rows() / GROUP)
        .into_par_iter()
        .map(group)
        .filter(|group| group.rows != 0)
        .collect()
}

/// Holds one group at a time.
pub(super) struct Rows<'a> {
    level: Level,
    index: &'a Index,
    /// By metric and row of the group.
    sheets: [Vec<Sheet>; 2],
    symbols: Box<[Symbols; 2]>,
}

impl<'a> Rows<'a> {
    pub fn new(level: Level, index: &'a Index) -> Rows<'a> {
        let sheets = [(); 2].map(|()| vec![Score::BLANK; GROUP as usize]);
        Rows {
            level,
            index,
            sheets,
            symbols: Box::new([Symbols::EMPTY; 2]),
        }
    }

    fn read(&mut self, tables: [&Table; 2], group: Group) {
        let (lineup, turn) = self.index.lineup(group.number * GROUP);
        for (table, sheets) in tables.into_iter().zip(&mut self.sheets) {
            dispatch!(self.level, simd => read_group(simd, table, lineup, turn, group.rows, sheets));
        }
    }

    /// Hands on each stored row's number, side to move and symbols.
    pub fn describe(
        &mut self,
        tables: [&Table; 2],
        group: Group,
        mut take: impl FnMut(u64, Color, &[Symbols; 2]),
    ) {
        self.read(tables, group);
        for row in Squares(group.rows) {
            let number = group.number * GROUP + u64::from(row);
            let (_, turn) = self.index.lineup(number);
            let (sheets, symbols) = (
                self.sheets
                    .each_ref()
                    .map(|sheets| &sheets[usize::from(row)]),
                &mut self.symbols,
            );
            dispatch!(self.level, simd => codec::describe(simd, sheets, symbols));
            take(number, turn, &self.symbols);
        }
    }
}

/// Fills the sheets of `rows`.
#[inline(always)]
fn read_group<S: Simd>(
    simd: S,
    table: &Table,
    mut lineup: Lineup,
    turn: Color,
    rows: u64,
    sheets: &mut [Sheet],
) {
    let mut across = Score::BLANK;
    if lineup.men[ROW].is_some_and(|man| man.role == Role::Pawn) {
        for row in Squares(rows) {
            lineup.squares[ROW] = row;
            sheets[usize::from(row)] = stored_sheet(simd, table, lineup, turn);
        }
    } else {
        // The rows differ in the solver's innermost man, so it is quickest to read across all of them.
        let view = View::new(table, &lineup, turn).expect("a stored row's pawns have their part");
        for word in 0..64 {
            lineup.squares[WORD] = word;
            view.sheet(simd, lineup.squares, [ROW, BIT], &mut across);
            for row in Squares(rows).map(usize::from) {
                sheets[row][usize::from(word)] = across[row];
            }
        }
    }
}

/// One of the file's rows, from a table in memory.
#[inline(always)]
pub(crate) fn stored_sheet<S: Simd>(
    simd: S,
    table: &Table,
    mut lineup: Lineup,
    turn: Color,
) -> Sheet {
    let mut sheet = Score::BLANK;
    let mut view = None;
    for (word, line) in (0..).zip(&mut sheet) {
        lineup.squares[WORD] = word;
        // Each square of a pawn lies in another part.
        if word == 0 || lineup.men[WORD].is_some_and(|man| man.role == Role::Pawn) {
            view = View::new(table, &lineup, turn);
        }
        if let Some(view) = &view {
            *line = view.line(simd, &lineup.squares, BIT);
        }
    }
    sheet
}

/// A hash of an ending's scores in the order of the file, which no tuning of the solver or the codec changes.
#[cfg(test)]
pub(crate) fn fingerprint(tables: [&Table; 2]) -> u64 {
    let index = Index::new(tables[0].layout.ending.material);
    let mut rows = Rows::new(Level::new(), &index);
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    for group in stored_groups(&index) {
        rows.read(tables, group);
        for row in Squares(group.rows) {
            for sheets in &rows.sheets {
                let scores = sheets[usize::from(row)].as_flattened().iter();
                hash.update(
                    &scores
                        .flat_map(|score| score.rank().to_le_bytes())
                        .collect::<Vec<u8>>(),
                );
            }
        }
    }
    hash.digest()
}
