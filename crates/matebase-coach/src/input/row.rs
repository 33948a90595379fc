//! Sorts the lines of a file of positions.

use super::board::boards;
use super::men::is_piece_list;

/// What a line in a file of positions is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Row {
    /// It should hold a position.
    Position,
    /// A comment, a table's heading, or a row of empty columns.
    Filler,
    /// A comment that holds a position, which may not have been meant as one.
    CommentedOut,
}

impl Row {
    /// Of a trimmed line.
    pub fn of(line: &str) -> Row {
        let is_comment = ["#", ";", "%", "//"]
            .iter()
            .any(|mark| line.starts_with(mark));
        let mut columns = line
            .split(['\t', ',', ';', '|'])
            .map(|column| {
                column
                    .trim_matches([' ', '"', '-', ':', '`'])
                    .to_lowercase()
            })
            .filter(|column| !column.is_empty())
            .peekable();
        let is_empty = columns.peek().is_none();
        let is_heading = !line.contains('/')
            && !is_piece_list(line)
            && columns
                .any(|column| ["fen", "epd", "board", "position", "sep="].contains(&&*column));
        if is_comment && boards(line).next().is_some() {
            Row::CommentedOut
        } else if is_comment || is_empty || is_heading {
            Row::Filler
        } else {
            Row::Position
        }
    }
}
