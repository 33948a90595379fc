//! A table of positions, whose heading says what each column is.

use super::InputError;
use super::board::{is_position_like, starts_with_board};
use super::cells::{Cells, RowReader, SEPARATORS};
use super::column::{Column, ColumnKind, side, words};
use super::fields::{CLOCK, Fields, TURN};

pub(super) struct CsvTable {
    reader: RowReader,
    columns: Vec<Column>,
}

impl CsvTable {
    /// The table that these lines head, if they name a column of positions. `declared` is the separator of `sep=`.
    pub fn headed_by(heading: &str, declared: Option<char>) -> Option<CsvTable> {
        let tables = SEPARATORS.into_iter().chain(declared).map(|separator| {
            let reader = RowReader::new(separator);
            let names = reader.cells(heading).texts;
            let columns = names.into_iter().map(Column::new).collect();
            CsvTable { reader, columns }
        });
        let known = |table: &CsvTable| table.columns.iter().flat_map(|one| one.kind).count();
        tables
            .filter(|table| {
                table.is_plainly_headed() || table.fen_column().is_some() && table.has_columns()
            })
            .max_by_key(|table| (known(table), table.columns.len()))
    }

    /// Whether a column is called just "FEN" or the like, as no sentence or bad row would have it.
    pub fn is_plainly_headed(&self) -> bool {
        self.holding(ColumnKind::Position).next().is_some()
    }

    /// Whether this heading may follow that of another table, as in files that were joined. A bad row must not.
    pub fn may_follow(&self, other: &CsvTable) -> bool {
        let names = |table: &CsvTable| {
            table
                .columns
                .iter()
                .map(|one| one.name.clone())
                .collect::<Vec<_>>()
        };
        self.holding(ColumnKind::Position)
            .any(|place| self.columns[place].is_sure)
            || names(self) == names(other)
    }

    /// Whether there are several columns. With only one, each line is a position as it stands.
    pub fn has_columns(&self) -> bool {
        self.columns.len() > 1
    }

    pub fn cells(&self, row: &str) -> Cells {
        self.reader.cells(row)
    }

    /// Whether the line has a board in a column of positions, and so does not go on with an earlier row.
    pub fn starts_row(&self, line: &str) -> bool {
        let cells = self.cells(line).texts;
        starts_with_board(self.position(&cells))
    }

    /// Whether the line starts with an empty cell, though a semicolon may also start a comment.
    pub fn starts_with_separator(&self, line: &str) -> bool {
        line.starts_with(self.reader.separator)
    }

    /// Whether the cells lie under the heading's names. If not, the row is read as one with no heading, or is refused
    /// if another column bears on its position.
    pub fn fits(&self, cells: &[String]) -> Result<bool, InputError> {
        let bears_on_position = |column: &Column| {
            matches!(
                column.kind,
                Some(ColumnKind::Field(_) | ColumnKind::IsTurnOf(_) | ColumnKind::Variant)
            )
        };
        let is_shifted = cells.len() > self.columns.len();
        if is_shifted && self.columns.iter().any(bears_on_position) {
            return Err(InputError::TooManyCells(cells.len(), self.columns.len()));
        }
        match self.position(cells) {
            _ if is_shifted => Ok(false),
            "" if cells.len() == 1 && is_position_like(&cells[0]) => Ok(false),
            "" => Err(InputError::NoCell),
            _ => Ok(true),
        }
    }

    /// The cell of the FEN's column. A column such as "Board" may hold something else, and then any cell will do.
    pub fn position<'a>(&self, cells: &'a [String]) -> &'a str {
        let named = || self.holding(ColumnKind::Position);
        let fits = |&place: &usize| cells.get(place).is_some_and(|cell| is_position_like(cell));
        let place = self
            .fen_column()
            .or_else(|| named().chain(0..cells.len()).find(fits))
            .or_else(|| named().next());
        place
            .and_then(|place| cells.get(place))
            .map_or("", |cell| cell)
    }

    pub fn id<'a>(&self, cells: &'a [String]) -> Option<&'a String> {
        let place = self.holding(ColumnKind::Id).next()?;
        cells.get(place).filter(|id| !id.is_empty())
    }

    /// Gives the position what the other cells of its row say of it.
    pub fn complete(&self, cells: &[String], fields: &mut Fields) -> Result<(), InputError> {
        let mut row: Vec<(&Column, &String)> = self.columns.iter().zip(cells).collect();
        row.sort_by_key(|(column, _)| !column.is_sure);
        for (column, cell) in &row {
            column.apply(cell, fields)?;
        }
        if fields.get(TURN).is_none() {
            self.check_no_turn(&row)?;
        }
        let may_be_clock = |name: &str| {
            let name = name.to_lowercase();
            ["half", "fifty", "clock"]
                .iter()
                .any(|hint| name.contains(hint))
        };
        let mut others = row.iter().filter(|(column, _)| column.kind.is_none());
        if fields.get(CLOCK).is_none()
            && let Some((column, _)) = others.find(|(column, _)| may_be_clock(&column.name))
        {
            return Err(InputError::DoubtfulClock(column.name.clone()));
        }
        Ok(())
    }

    /// Refuses a FEN with no side to move if its row may mean to give one. Otherwise White is to move.
    fn check_no_turn(&self, row: &[(&Column, &String)]) -> Result<(), InputError> {
        let gives_turn = |column: &&Column| {
            matches!(
                column.kind,
                Some(ColumnKind::Field(TURN) | ColumnKind::IsTurnOf(_))
            )
        };
        if let Some(column) = self.columns.iter().find(gives_turn) {
            return Err(InputError::EmptyCell(column.name.clone()));
        }
        let may_give_turn = |(column, cell): &&(&Column, &String)| {
            let (name, word) = (column.name.to_lowercase(), cell.to_lowercase());
            side(&word).is_some()
                || ["true", "false"].contains(&&*word)
                || ["side", "turn", "to move", "to_move"]
                    .iter()
                    .any(|hint| name.contains(hint))
        };
        match row.iter().find(may_give_turn) {
            Some((column, _)) => Err(InputError::DoubtfulTurn(column.name.clone())),
            None => Ok(()),
        }
    }

    /// The column that is called "FEN", or else the first with that word in its name.
    fn fen_column(&self) -> Option<usize> {
        let has_word = |column: &Column| {
            let words = words(&column.name);
            words.iter().any(|word| word == "fen" || word == "epd")
        };
        self.holding(ColumnKind::Position)
            .find(|&place| self.columns[place].is_sure)
            .or_else(|| self.columns.iter().position(has_word))
    }

    fn holding(&self, kind: ColumnKind) -> impl Iterator<Item = usize> {
        (0..self.columns.len()).filter(move |&place| self.columns[place].kind == Some(kind))
    }
}
