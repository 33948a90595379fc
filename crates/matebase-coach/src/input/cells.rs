//! The cells of a table's row, as the `csv` crate reads them.

/// What may part the columns of a table.
pub(super) const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];

pub(super) struct Cells {
    /// Trimmed, and without the empty ones at the end.
    pub texts: Vec<String>,
    /// The last cell's quote is not closed, so the row goes on in the next line.
    pub is_open: bool,
}

/// The separator is ASCII.
pub(super) fn cells(row: &str, separator: char) -> Cells {
    // CSV honours a quote only at the very start of a cell, but people put a space after each separator.
    let row = row.replace(&format!("{separator} \""), &format!("{separator}\"")) + "\n";
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(separator as u8)
        .from_reader(row.as_bytes());
    let record = reader.records().flatten().next().unwrap_or_default();
    let mut texts: Vec<String> = record.iter().map(|cell| cell.trim().into()).collect();
    while texts.pop_if(|last| last.is_empty()).is_some() {}
    // An open cell takes in the line end that was added, and no closed one ends the text with it.
    let is_open = record
        .iter()
        .next_back()
        .is_some_and(|last| last.ends_with('\n'))
        && !row.ends_with("\n\"\n");
    Cells { texts, is_open }
}

/// The digits of a whole number, which pandas writes as `99.0` and some spreadsheets as `99,0`.
pub(super) fn whole_number(cell: &str) -> Option<&str> {
    let (whole, fraction) = cell.split_once(['.', ',']).unwrap_or((cell, ""));
    let is_number = !whole.is_empty() && whole.bytes().all(|byte| byte.is_ascii_digit());
    // With three zeros it may be thousands.
    (is_number && ["", "0", "00"].contains(&fraction)).then_some(whole)
}
