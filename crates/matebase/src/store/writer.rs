//! Writes a solved ending as a table file.

use std::io::{self, Seek, SeekFrom, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use super::codec::{self, CONTEXTS, LARGEST_SCORE, Symbols};
use super::file::{GROUP, HEADER_LEN, Key, LENGTHS_LEN, head_checksum, title};
use super::index::Index;
use super::model::Counts;
use super::rans;
use crate::bitboard::{Squares, bit};
use crate::lock;
use crate::man::{Color, Role};

use crate::table::layout::{BIT, ROW, WORD};
use crate::table::{Lineup, Score, Sheet, Table, View};

/// The models are counted on these rows of about so many groups: more would take time and save little.
const SAMPLE_GROUPS: usize = 96;
const SAMPLE_ROWS: u64 = 0x9249_2492_4924_9249;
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
    let mut readers: Vec<Rows> =
        (0..rayon::current_num_threads()).map(|_| Rows::new(level, &index, tables)).collect();
    let mut body = models(&mut readers, &groups);
    let key = Key::read(material, &body).expect("the models were just written");
    let front = [title(material), (body.len() as u64).to_le_bytes().to_vec()].concat();

    let mut directory = vec![0u32; (index.rows() / GROUP) as usize];
    out.seek(SeekFrom::Start((HEADER_LEN + body.len() + 4 * directory.len()) as u64))?;
    for (batch, done) in groups.chunks(BATCH_GROUPS).zip((0..).step_by(BATCH_GROUPS)) {
        if !tick(f64::from(done) / groups.len() as f64) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        for (group, bytes) in
            batch.iter().zip(share_out(&mut readers, batch, |rows, group| encode(rows, &key, group)))
        {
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

/// Does `work` for each group in parallel. A reader is too large to make anew for each.
fn share_out<T: Send>(
    readers: &mut [Rows],
    groups: &[Group],
    work: impl Fn(&mut Rows, Group) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&i| i < groups.len());
    let work_through =
        |rows: &mut Rows| std::iter::from_fn(take).map(|i| (i, work(rows, groups[i]))).collect::<Vec<_>>();
    let mut done: Vec<(usize, T)> = readers.par_iter_mut().flat_map_iter(work_through).collect();
    done.sort_unstable_by_key(|(i, _)| *i);
    done.into_iter().map(|(_, result)| result).collect()
}

/// The four models, as the file holds them.
fn models(readers: &mut [Rows], groups: &[Group]) -> Vec<u8> {
    let sample = groups.iter().step_by((groups.len() / SAMPLE_GROUPS) | 1);
    let sample: Vec<Group> = sample.map(|&group| Group { rows: group.rows & SAMPLE_ROWS, ..group }).collect();
    let counts = [[(); 2]; 2].map(|side| side.map(|()| Mutex::new(Counts::new(CONTEXTS))));
    share_out(readers, &sample, |rows, group| {
        rows.describe(group, |_, turn, symbols| {
            for (symbols, counts) in symbols.iter().zip(&counts[turn as usize]) {
                lock(counts).add(symbols.iter());
            }
        });
    });
    let mut bytes = Vec::new();
    counts.as_flattened().iter().for_each(|counts| lock(counts).write(&mut bytes));
    bytes
}

fn encode(rows: &mut Rows, key: &Key, group: Group) -> Option<Vec<u8>> {
    let mut bytes = vec![0; LENGTHS_LEN];
    let mut fits = true;
    rows.describe(group, |row, turn, symbols| {
        let start = bytes.len();
        let mut encoder = rans::Encoder::new(symbols[0].iter().len() + symbols[1].iter().len());
        for (symbols, model) in symbols.iter().zip(&key.models[turn as usize]).rev() {
            encoder.prepend(symbols.iter().map(|(context, symbol)| (model.shares(context), symbol)));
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
    symbols: Box<[Symbols; 2]>,
    /// No score read so far is larger.
    largest: u16,
}

impl<'a> Rows<'a> {
    fn new(level: Level, index: &'a Index, tables: [&'a Table; 2]) -> Rows<'a> {
        let sheets = [(); 2].map(|()| vec![[[Score::ILLEGAL; 64]; 64]; GROUP as usize]);
        Rows { level, index, tables, sheets, symbols: Box::new([Symbols::EMPTY; 2]), largest: 0 }
    }

    fn read(&mut self, group: Group) {
        let (lineup, turn) = self.index.lineup(group.number * GROUP);
        for (table, sheets) in self.tables.into_iter().zip(&mut self.sheets) {
            self.largest |=
                dispatch!(self.level, simd => read_group(simd, table, lineup, turn, group.rows, sheets));
        }
    }

    /// Hands on each stored row's number, side to move and symbols.
    fn describe(&mut self, group: Group, mut take: impl FnMut(u64, Color, &[Symbols; 2])) {
        self.read(group);
        for row in Squares(group.rows) {
            let number = group.number * GROUP + u64::from(row);
            let (_, turn) = self.index.lineup(number);
            let (sheets, symbols) =
                (self.sheets.each_ref().map(|sheets| &sheets[usize::from(row)]), &mut self.symbols);
            dispatch!(self.level, simd => codec::describe(simd,  sheets, symbols));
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
    let mut bits = 0;
    for row in Squares(rows) {
        for score in sheets[usize::from(row)].as_flattened() {
            bits |= score.0;
        }
    }
    bits
}

/// One of the file's rows, from a table in memory.
#[inline(always)]
pub(crate) fn stored_sheet<S: Simd>(simd: S, table: &Table, mut lineup: Lineup, turn: Color) -> Sheet {
    let mut sheet = [[Score::ILLEGAL; 64]; 64];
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
