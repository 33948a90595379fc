//! Reads a solved table in the order of its file.

use fearless_simd::{Level, Simd};

use crate::chess::legality::legal_cells;
use crate::chess::{Bitboard, Color, Lineup, PieceList, Role, Square};
use crate::cpu::{Cpu, dispatch};
use crate::formats::mtb::codec::{Describer, Entries, ROWS_AT_ONCE};
use crate::formats::mtb::file::GROUP;
use crate::formats::mtb::index::{BIT_MAN, FIRST_DIGIT, Index, WORD_MAN};
use crate::slice::{ByMetric, Line, Metric, Score, Sheet, Table};

/// The rows that differ only in their lowest digit.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub number: u64,
    /// The squares of that digit for which a row is stored.
    pub rows: Bitboard,
}

impl Group {
    pub fn row(self, square: Square) -> u64 {
        self.number * GROUP + u64::from(square.index())
    }
}

pub(super) fn stored_groups(cpu: Cpu, index: &Index) -> Vec<Group> {
    let mut groups = cpu.map((0..index.rows() / GROUP).collect(), |number| {
        let all = Group {
            number,
            rows: Bitboard::ALL,
        };
        Group {
            number,
            rows: all
                .rows
                .into_iter()
                .filter(|&row| index.is_stored(all.row(row)))
                .collect(),
        }
    });
    groups.retain(|group| group.rows.any());
    groups
}

/// A group's lines with one word, by row. One more keeps a row's lines from competing for a cache set.
type Layer = [Line; GROUP as usize + 1];

/// Holds one group at a time.
pub(super) struct GroupReader<'a> {
    level: Level,
    index: &'a Index,
    /// The scores of the group's rows, by word.
    layers: ByMetric<Vec<Layer>>,
    describer: Box<Describer>,
    entries: [Entries; ROWS_AT_ONCE],
}

/// Takes the numbers of some rows, and their entries. Any further entries are left over from earlier rows.
pub(super) type TakeRows<'a> = dyn FnMut(&[u64], &mut [Entries; ROWS_AT_ONCE]) + 'a;

impl<'a> GroupReader<'a> {
    pub fn new(level: Level, index: &'a Index) -> GroupReader<'a> {
        GroupReader {
            level,
            index,
            layers: ByMetric::from_fn(|_| vec![[Score::BLANK[0]; _]; 64]),
            describer: Describer::new(),
            entries: std::array::from_fn(|_| Entries::new()),
        }
    }

    /// Hands on the stored rows, several at a time. It stops with `None` at a row that the format cannot hold.
    ///
    /// Not generic, so that the kernel is compiled once.
    pub fn describe(&mut self, table: &Table, group: Group, take: &mut TakeRows) -> Option<()> {
        self.read(table, group);
        let rows = Vec::from_iter(group.rows.into_iter().map(|square| group.row(square)));
        for rows in rows.chunks(ROWS_AT_ONCE) {
            for (&row, entries) in rows.iter().zip(&mut self.entries) {
                let (men, turn) = (self.index.men(row), self.index.turn(row));
                let layers = self.layers.dtm.iter().zip(&self.layers.dtz);
                let lines = layers.map(|(dtm, dtz)| ByMetric {
                    dtm: &dtm[(row % GROUP) as usize],
                    dtz: &dtz[(row % GROUP) as usize],
                });
                let describer = &mut *self.describer;
                let fits = dispatch!(self.level, simd => describer.describe(simd, &legal_cells(simd, men, turn), lines, entries));
                fits.then_some(())?;
            }
            take(rows, &mut self.entries);
        }
        Some(())
    }

    fn read(&mut self, table: &Table, group: Group) {
        let first = group.row(Square::A1);
        let rows = Rows {
            table,
            men: self.index.men(first),
            turn: self.index.turn(first),
            squares: group.rows,
        };
        for metric in Metric::BOTH {
            let layers = &mut self.layers[metric];
            dispatch!(self.level, simd => rows.read(simd, metric, layers));
        }
    }
}

/// Some rows of one group, in a table.
struct Rows<'a> {
    table: &'a Table,
    men: PieceList,
    turn: Color,
    squares: Bitboard,
}

impl Rows<'_> {
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, metric: Metric, layers: &mut [Layer]) {
        let mut men = self.men;
        if is_pawn(&men, FIRST_DIGIT) {
            for row in self.squares {
                men.squares[FIRST_DIGIT] = row;
                let sheet = stored_sheet(simd, self.table, metric, men, self.turn);
                for (layer, line) in layers.iter_mut().zip(sheet) {
                    layer[row.to_usize()] = line;
                }
            }
            return;
        }
        // The rows differ in the layout's innermost man, so it is quickest to read across all of them.
        let view = self.table.view(metric, &Lineup::from_list(&men), self.turn);
        let view = view.expect("a stored row's pawns have their slice");
        for (word, [across @ .., _]) in Bitboard::ALL.into_iter().zip(layers) {
            men.squares[WORD_MAN] = word;
            view.sheet(simd, men.squares, [FIRST_DIGIT, BIT_MAN], across);
        }
    }
}

fn is_pawn(men: &PieceList, slot: usize) -> bool {
    men.men[slot].is_some_and(|man| man.role == Role::Pawn)
}

/// One of the file's rows, from a table in memory.
#[inline(always)]
pub(crate) fn stored_sheet<S: Simd>(
    simd: S,
    table: &Table,
    metric: Metric,
    mut men: PieceList,
    turn: Color,
) -> Sheet {
    let mut sheet = Score::BLANK;
    let mut view = None;
    for word in Bitboard::ALL {
        men.squares[WORD_MAN] = word;
        // Each square of a pawn lies in another slice, and one that he shares with another pawn in none.
        if word == Square::A1 || is_pawn(&men, WORD_MAN) {
            view = table.view(metric, &Lineup::from_list(&men), turn);
        }
        if let Some(view) = &view {
            sheet[word.to_usize()] = view.line(simd, &men.squares, BIT_MAN);
        }
    }
    sheet
}

/// A hash of a table's scores in the order of the file, which no tuning of the solver or the codec changes.
#[cfg(feature = "__inside")]
pub(crate) fn fingerprint(table: &Table) -> u64 {
    let index = Index::new(table.material);
    let mut reader = GroupReader::new(Level::new(), &index);
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    for group in stored_groups(Cpu::calling_thread(Level::new()), &index) {
        reader.read(table, group);
        for row in group.rows {
            for metric in Metric::BOTH {
                for layer in &reader.layers[metric] {
                    let ranks = layer[row.to_usize()].map(|score| score.rank().to_le());
                    hash.update(bytemuck::bytes_of(&ranks));
                }
            }
        }
    }
    hash.digest()
}
