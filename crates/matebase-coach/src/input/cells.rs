//! The cells of a table's row, as the `csv` crate reads them.

use std::cell::RefCell;
use std::io::{Cursor, SeekFrom};

/// What may part the columns of a table.
pub(super) const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];

pub(super) struct Cells {
    /// The cells' texts, trimmed, and without the empty ones at the end.
    pub texts: Vec<String>,
    /// The last cell's quote is not closed, so the row goes on in the next line.
    pub is_open: bool,
}

/// Reads rows one by one, so that a bad row cannot swallow the next.
pub(super) struct RowReader {
    pub separator: char,
    /// One reader serves all rows, as making it takes longer than answering a position.
    reader: RefCell<csv::Reader<Cursor<String>>>,
}

impl RowReader {
    /// A reader of rows with this separator, which must be ASCII.
    pub fn new(separator: char) -> RowReader {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator as u8)
            .from_reader(Cursor::default());
        RowReader {
            separator,
            reader: reader.into(),
        }
    }

    pub fn cells(&self, row: &str) -> Cells {
        // CSV honours a quote only at the very start of a cell, but people put a space after each separator.
        let separator = self.separator;
        let row = row.replace(&format!("{separator} \""), &format!("{separator}\""));
        let mut reader = self.reader.borrow_mut();
        *reader.get_mut().get_mut() = format!("{row}\n");
        let mut record = csv::StringRecord::new();
        // Neither call can fail on a string, with any number of cells allowed.
        let _ = reader.seek_raw(SeekFrom::Start(0), csv::Position::new());
        let _ = reader.read_record(&mut record);
        let mut texts: Vec<String> = record.iter().map(|cell| cell.trim().into()).collect();
        while texts.pop_if(|last| last.is_empty()).is_some() {}
        // An open cell takes in the line end that was added. A closed one ends in its own only before its quote.
        let last = record.iter().next_back().unwrap_or_default();
        let is_open = last.ends_with('\n') && !row.ends_with("\n\"");
        Cells { texts, is_open }
    }
}

/// The digits of a whole number, which pandas writes as `99.0` and some spreadsheets as `99,0`.
pub(super) fn whole_number(cell: &str) -> Option<&str> {
    let (whole, fraction) = cell.split_once(['.', ',']).unwrap_or((cell, ""));
    let is_number = !whole.is_empty() && whole.bytes().all(|byte| byte.is_ascii_digit());
    // With three zeros, the point may mark thousands.
    (is_number && ["", "0", "00"].contains(&fraction)).then_some(whole)
}
