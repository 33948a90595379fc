//! Walks a whole table in the order of its file, a row at a time.

use crate::chess::materials::within_limit;
use crate::chess::{Color, Error, Material, PieceList, Position, Square};
use crate::exact::probe::require_table;
use crate::formats::mtb::{BIT_MAN, Index, WORD_MAN, has_file};
use crate::job::Context;
use crate::slice::Sheet;

/// The rows between two reports of progress.
const ROWS_PER_ROUND: usize = 2048;

pub(super) struct Scan<'a> {
    pub context: &'a Context,
    pub material: Material,
    pub index: Index,
}

impl<'a> Scan<'a> {
    /// Builds the table if it is missing and the options allow.
    pub fn new(context: &'a Context, material: Material) -> Result<Scan<'a>, Error> {
        within_limit(material.men())?;
        if !has_file(material) {
            return Err(Error::Material {
                cause: "with two men, every position is drawn".into(),
            });
        }
        require_table(context, material)?;
        Ok(Scan {
            context,
            material,
            index: Index::new(material),
        })
    }

    /// The stored rows with this side to move.
    pub fn rows(&self, turn: Color) -> impl Iterator<Item = u64> {
        let half = self.index.rows() / 2;
        (turn as u64 * half..(turn as u64 + 1) * half).filter(|&row| self.index.is_stored(row))
    }

    /// The DTM of a stored row.
    pub fn sheet(&self, row: u64) -> Result<Sheet, Error> {
        self.context.store.sheet(self.material, row)
    }

    /// The men of one cell.
    pub fn men(&self, row: u64, [word, bit]: [Square; 2]) -> PieceList {
        let mut men = self.index.men(row);
        men.squares[WORD_MAN] = word;
        men.squares[BIT_MAN] = bit;
        men
    }

    pub fn position(&self, row: u64, cell: [Square; 2]) -> Result<Position, Error> {
        Position::from_list(&self.men(row, cell), self.index.turn(row))
    }

    /// Looks at the rows on all threads, and hands on what was seen in each, in order.
    pub fn visit<T: Send>(
        &self,
        rows: &[u64],
        look: impl Fn(u64) -> Result<T, Error> + Sync,
        mut take: impl FnMut(u64, T) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        self.context.on_pool(|cpu| {
            for (round, some) in rows.chunks(ROWS_PER_ROUND).enumerate() {
                self.context.report(
                    self.material,
                    (round * ROWS_PER_ROUND) as f64 / rows.len() as f64,
                )?;
                let seen = cpu.try_map(some.to_vec(), &look)?;
                some.iter()
                    .zip(seen)
                    .try_for_each(|(&row, seen)| take(row, seen))?;
            }
            self.context.report(self.material, 1.0)
        })
    }
}
