//! Writes a solved ending as a table file.

use std::io::{self, Seek, SeekFrom, Write};

use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use super::codec::{self, CONTEXTS, LARGEST_SCORE, Symbol};
use super::file::{GROUP, HEADER_LEN, Key, LENGTHS_LEN, head_checksum, title};
use super::index::Index;
use super::model::Counts;
use super::rans;
use crate::bitboard::{Squares, bit};
use crate::man::{Color, Role};
use crate::solve::legal_cells;
use crate::table::layout::{BIT, ROW, WORD};
use crate::table::{Lineup, Score, Sheet, Table, View};

/// The models are counted on about so many groups: more would take time and save nothing.
const SAMPLE_GROUPS: usize = 128;
/// The groups that are encoded, in parallel, before any is written.
const BATCH_GROUPS: usize = 256;

/// Writes both metrics. `tick` hears the share done so far, and stops the work by returning false.
pub(super) fn write(
    out: &mut (impl Write + Seek),
    level: Level,
    tables: [&Table; 2],
    tick: &dyn Fn(f64) -> bool,
) -> io::Result<()> {
    let material = tables[0].layout.ending.material;
    let index = Index::new(material);
    let groups = stored_groups(&index);
    let rows = || Rows::new(level, &index, tables);

    let counts = || [[(); 2]; 2].map(|side| side.map(|()| Counts::new(CONTEXTS)));
    let sample = groups.par_iter().step_by((groups.len() / SAMPLE_GROUPS) | 1).with_min_len(8);
    let counted = sample.fold(
        || (rows(), counts()),
        |(mut rows, mut counts), &group| {
            rows.describe(group, |_, turn, symbols| count(symbols, &mut counts[turn as usize]));
            (rows, counts)
        },
    );
    let merge = |[[a, b], [c, d]]: [[Counts; 2]; 2], [[e, f], [g, h]]: [[Counts; 2]; 2]| {
        [[a.merge(e), b.merge(f)], [c.merge(g), d.merge(h)]]
    };
    let mut body = Vec::new();
    for counts in counted.map(|(_, counts)| counts).reduce(counts, merge).as_flattened() {
        counts.write(&mut body);
    }
    let key = Key::read(material, &body).expect("the models were just written");
    let front = [title(material), (body.len() as u64).to_le_bytes().to_vec()].concat();

    let mut directory = vec![0u32; (index.rows() / GROUP) as usize];
    out.seek(SeekFrom::Start((HEADER_LEN + body.len() + 4 * directory.len()) as u64))?;
    for (batch, done) in groups.chunks(BATCH_GROUPS).zip((0..).step_by(BATCH_GROUPS)) {
        if !tick(f64::from(done) / groups.len() as f64) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let encoded: Vec<_> = batch
            .par_iter()
            .with_min_len(2)
            .map_init(rows, |rows, &group| encode(rows, &key, group))
            .collect();
        for (group, bytes) in batch.iter().zip(encoded) {
            let bytes = bytes.ok_or_else(|| io::Error::other("a row does not fit the format"))?;
            directory[group.number as usize] = bytes.len() as u32;
            out.write_all(&bytes)?;
        }
    }
    body.extend(directory.into_iter().flat_map(u32::to_le_bytes));
    out.rewind()?;
    out.write_all(&[&front[..], &head_checksum(&front, &body).to_le_bytes(), &body].concat())
}

#[derive(Clone, Copy)]
struct Group {
    number: u64,
    /// Which of its rows are stored.
    rows: u64,
}

fn stored_groups(index: &Index) -> Vec<Group> {
    let group = |number: u64| Group {
        number,
        rows: (0..64).filter(|&row| index.is_stored(number * GROUP + u64::from(row))).map(bit).sum(),
    };
    (0..index.rows() / GROUP).into_par_iter().map(group).filter(|group| group.rows != 0).collect()
}

fn count(symbols: &[Vec<Symbol>; 2], counts: &mut [Counts; 2]) {
    for (symbols, counts) in symbols.iter().zip(counts) {
        for symbol in symbols {
            counts.0[usize::from(symbol.context)][usize::from(symbol.symbol)] += 1;
        }
    }
}

fn encode(rows: &mut Rows, key: &Key, group: Group) -> Option<Vec<u8>> {
    let mut bytes = vec![0; LENGTHS_LEN];
    let mut fits = true;
    rows.describe(group, |row, turn, symbols| {
        let start = bytes.len();
        let mut encoder = rans::Encoder::new(symbols[0].len() + symbols[1].len());
        for (symbols, model) in symbols.iter().zip(&key.models[turn as usize]).rev() {
            encoder
                .prepend(symbols.iter().map(|symbol| (model.shares(symbol.context), symbol.symbol.into())));
        }
        encoder.finish(&mut bytes);
        bytes.extend(key.checksum(row, &bytes[start..]));
        match u16::try_from(bytes.len() - start) {
            Ok(len) => bytes[2 * (row % GROUP) as usize..][..2].copy_from_slice(&len.to_le_bytes()),
            Err(_) => fits = false,
        }
    });
    (fits && rows.largest <= LARGEST_SCORE).then_some(bytes)
}

/// Reads solved tables in the order of the file, a group at a time.
struct Rows<'a> {
    level: Level,
    index: &'a Index,
    tables: [&'a Table; 2],
    /// By metric and row of the group.
    sheets: [Vec<Sheet>; 2],
    symbols: [Vec<Symbol>; 2],
    /// No score read so far is larger.
    largest: u16,
}

impl<'a> Rows<'a> {
    fn new(level: Level, index: &'a Index, tables: [&'a Table; 2]) -> Rows<'a> {
        let sheets = [(); 2].map(|()| vec![[[Score::ILLEGAL; 64]; 64]; GROUP as usize]);
        Rows { level, index, tables, sheets, symbols: Default::default(), largest: 0 }
    }

    fn read(&mut self, group: Group) {
        let (lineup, turn) = self.index.lineup(group.number * GROUP);
        for (table, sheets) in self.tables.into_iter().zip(&mut self.sheets) {
            self.largest |=
                dispatch!(self.level, simd => read_group(simd, table, lineup, turn, group.rows, sheets));
        }
    }

    /// Hands on each stored row's number, side to move and symbols.
    fn describe(&mut self, group: Group, mut take: impl FnMut(u64, Color, &[Vec<Symbol>; 2])) {
        self.read(group);
        for row in Squares(group.rows) {
            let number = group.number * GROUP + u64::from(row);
            let (lineup, turn) = self.index.lineup(number);
            let (sheets, symbols) =
                (self.sheets.each_ref().map(|sheets| &sheets[usize::from(row)]), &mut self.symbols);
            dispatch!(self.level, simd => codec::describe(simd, &legal_cells(simd, lineup, turn), sheets, symbols));
            take(number, turn, &self.symbols);
        }
    }
}

/// Fills the sheets of `rows`, and returns all their scores' bits together.
#[inline(always)]
fn read_group<S: Simd>(
    simd: S,
    table: &Table,
    mut lineup: Lineup,
    turn: Color,
    rows: u64,
    sheets: &mut [Sheet],
) -> u16 {
    let mut across = [[Score::ILLEGAL; 64]; 64];
    let mut bits = 0;
    for word in 0..64 {
        lineup.squares[WORD] = word;
        // The rows differ in the solver's innermost man, so it is quickest to read across all of them.
        if lineup.men[ROW].is_some_and(|man| man.role != Role::Pawn) {
            let view = View::new(table, &lineup, turn).expect("a stored row's pawns have their part");
            view.sheet(simd, lineup.squares, [ROW, BIT], &mut across);
        } else {
            for row in Squares(rows) {
                lineup.squares[ROW] = row;
                across[usize::from(row)] = match View::new(table, &lineup, turn) {
                    Some(view) => view.line(simd, &lineup.squares, BIT),
                    None => [Score::ILLEGAL; 64],
                };
            }
        }
        for row in Squares(rows).map(usize::from) {
            sheets[row][usize::from(word)] = across[row];
            for score in across[row] {
                bits |= score.0;
            }
        }
    }
    bits
}

/// A hash of an ending's scores in the order of the file, which no tuning of the solver or the codec changes.
#[cfg(test)]
pub(crate) fn fingerprint(tables: [&Table; 2]) -> u64 {
    let index = Index::new(tables[0].layout.ending.material);
    let mut rows = Rows::new(Level::new(), &index, tables);
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    for group in stored_groups(&index) {
        rows.read(group);
        for row in Squares(group.rows) {
            for sheets in &rows.sheets {
                let scores = sheets[usize::from(row)].as_flattened().iter();
                hash.update(&scores.flat_map(|score| score.rank().to_le_bytes()).collect::<Vec<u8>>());
            }
        }
    }
    hash.digest()
}
