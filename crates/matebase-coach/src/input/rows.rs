//! The positions of a file: one on each line, or on each row of a table.

use std::collections::VecDeque;
use std::io::BufRead;

use super::board::{boards, is_position_like};
use super::cells::SEPARATORS;
use super::epd::read_id;
use super::lines::{LONGEST_LINE, Line, Lines};
use super::position::{Start, read_game};
use super::table::CsvTable;
use super::{Encoding, InputError};
use crate::Game;

/// The most lines above a table's heading that are taken as its title.
const TITLE_LINES: usize = 20;
/// The most lines of one row, whose cells may hold line ends.
const ROW_LINES: usize = 1_000;

/// What a file of positions holds at one place.
pub enum Row {
    /// A position, or what should have been one.
    Position(Box<Entry>),
    /// The number of a comment's line that holds a position, and so may not have been meant as a comment.
    CommentedOut(usize),
}

/// A position as it was given.
pub struct Entry {
    /// The number of the entry's first line, from 1.
    pub line: usize,
    /// The position's name, from EPD's `id` or a column of that name.
    pub id: Option<String>,
    /// The position with its history, and a note for each thing that had to be assumed or dropped.
    pub game: Result<(Game, Vec<String>), InputError>,
}

impl Entry {
    /// Reads a position that stands in no table.
    pub fn new(line: usize, text: &str) -> Entry {
        Entry {
            line,
            id: read_id(text),
            game: read_game(text),
        }
    }

    fn refused(line: usize, error: InputError) -> Entry {
        Entry {
            line,
            id: None,
            game: Err(error),
        }
    }

    fn in_table(line: usize, row: &str, cells: &[String], table: &CsvTable) -> Entry {
        match table.fits(cells) {
            Ok(true) => {}
            Ok(false) => return Entry::new(line, row.trim()),
            Err(error) => return Entry::refused(line, error),
        }
        let position = table.position(cells);
        let start = Start::read(position, |fields| table.complete(cells, fields));
        Entry {
            line,
            id: read_id(position).or_else(|| table.id(cells).cloned()),
            game: start.and_then(Start::play),
        }
    }
}

/// The rows of a file. A row that cannot be read costs only itself, and each is given as soon as it has arrived.
pub struct Rows<R> {
    lines: Lines<R>,
    /// Lines that were read in search of a heading or a closing quote, and are still to be taken.
    ahead: VecDeque<Line>,
    table: Option<CsvTable>,
    /// The separator that a line `sep=` names.
    declared: Option<char>,
    /// A position has been given, or refused.
    has_started: bool,
}

impl<R: BufRead> Rows<R> {
    /// Reads this encoding, unless a byte-order mark says otherwise. With `None`, it is UTF-8.
    pub fn new(reader: R, encoding: Option<Encoding>) -> Rows<R> {
        Rows {
            lines: Lines::reading(reader, encoding, LONGEST_LINE),
            ahead: VecDeque::new(),
            table: None,
            declared: None,
            has_started: false,
        }
    }

    /// Whether every byte so far was UTF-8, or in a known encoding.
    pub fn is_utf8(&self) -> bool {
        self.lines.fragments.is_utf8()
    }

    /// The text of the line `place` lines ahead, if that line can be read.
    fn peek(&mut self, place: usize) -> Option<String> {
        if place == self.ahead.len() {
            self.ahead.push_back(self.lines.next_untrimmed()?);
        }
        self.ahead.get(place)?.text.clone().ok()
    }

    fn heading(&self, text: &str) -> Option<CsvTable> {
        if is_position_like(text) || text.contains("://") {
            return None;
        }
        let table = CsvTable::headed_by(text, self.declared)?;
        let is_heading = match &self.table {
            Some(earlier) if self.has_started => table.may_follow(earlier),
            // The earlier heading may have been a title.
            Some(_) => table.is_plainly_headed(),
            None => table.is_plainly_headed() || !self.has_started && !is_comment(text),
        };
        is_heading.then_some(table)
    }

    /// Whether a heading follows this first line. Only what has arrived counts, as a dialogue waits for its answer.
    fn is_title(&mut self, text: &str) -> bool {
        if self.has_started || is_position_like(text) {
            return false;
        }
        for place in 0..TITLE_LINES {
            if place == self.ahead.len() && !self.lines.fragments.has_more_at_hand() {
                break;
            }
            match self.peek(place) {
                Some(next) if self.heading(&next).is_some() => return true,
                Some(next) if !is_position_like(&next) => {}
                _ => break,
            }
        }
        false
    }

    /// Adds the lines that an open quote takes in, and gives the cells. If it is never closed, no line is taken.
    fn finish_row(
        &mut self,
        row: &mut String,
        table: &CsvTable,
    ) -> Result<Vec<String>, InputError> {
        let mut cells = table.cells(row);
        let mut taken = 0;
        let mut has_board = boards(row).next().is_some();
        while cells.is_open {
            let next = self
                .peek(taken)
                .filter(|_| taken < ROW_LINES && row.len() < LONGEST_LINE)
                .filter(|next| !(has_board && table.starts_row(next)))
                .ok_or(InputError::OpenQuote)?;
            row.extend(["\n", &next]);
            taken += 1;
            has_board |= boards(&next).next().is_some();
            if next.contains('"') {
                cells = table.cells(row);
            }
        }
        self.ahead.drain(..taken);
        Ok(cells.texts)
    }

    /// The row that starts with this line. `None` for a comment, a title, a heading or a row of empty cells.
    fn read(&mut self, number: usize, mut text: String) -> Option<Row> {
        if let Some(separator) = declared_separator(&text) {
            self.declared = Some(separator);
            return None;
        }
        if let Some(table) = self.heading(&text) {
            let is_closed = self.finish_row(&mut text, &table).is_ok();
            let whole = CsvTable::headed_by(&text, self.declared).filter(|_| is_closed);
            self.table = whole.or(Some(table)).filter(CsvTable::has_columns);
            return None;
        }
        let starts_empty = |table: &CsvTable| table.starts_with_separator(&text);
        if is_comment(&text) && !self.table.as_ref().is_some_and(starts_empty) {
            return boards(&text).next().map(|_| Row::CommentedOut(number));
        }
        if is_empty_row(&text) || self.table.is_none() && self.is_title(&text) {
            return None;
        }
        let table = self.table.take();
        let entry = match &table {
            Some(table) => match self.finish_row(&mut text, table) {
                Ok(cells) => Entry::in_table(number, &text, &cells, table),
                Err(error) => Entry::refused(number, error),
            },
            None => Entry::new(number, text.trim()),
        };
        self.table = table;
        self.has_started = true;
        Some(Row::Position(entry.into()))
    }
}

impl<R: BufRead> Iterator for Rows<R> {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        loop {
            let line = self
                .ahead
                .pop_front()
                .or_else(|| self.lines.next_untrimmed())?;
            let row = match line.text {
                Ok(text) => self.read(line.number, text),
                Err(error) => Some(Row::Position(
                    Entry::refused(line.number, error.into()).into(),
                )),
            };
            if row.is_some() {
                return row;
            }
        }
    }
}

/// Whether a line is a comment, or one of Markdown's fences.
fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    let is_fence = line.starts_with("```") && !line.contains('/');
    is_fence || line.starts_with(['#', ';', '%']) || line.starts_with("//")
}

/// Whether a line has only empty cells, or is the rule under a heading in Markdown.
fn is_empty_row(line: &str) -> bool {
    line.chars()
        .all(|c| SEPARATORS.contains(&c) || " \"-:`".contains(c))
}

/// The separator that a line such as `sep=;` names, as Excel reads it.
fn declared_separator(line: &str) -> Option<char> {
    let separator = line.trim_start_matches('"').strip_prefix("sep=")?;
    separator.chars().next().filter(char::is_ascii)
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOARD: &str = "4k3/8/8/8/4Pp2/8/8/4K2R";

    /// Each row's FEN or error, with `@` for the board.
    fn read(text: &str) -> Vec<String> {
        let text = text.replace('@', BOARD);
        let said = |row| match row {
            Row::CommentedOut(line) => format!("{line}: comment"),
            Row::Position(entry) => match entry.game {
                Ok((game, notes)) => {
                    format!("{}{}", game.now(), notes.concat()).replace(BOARD, "@")
                }
                Err(error) => format!("{}: {error}", entry.line),
            },
        };
        Rows::new(text.as_bytes(), None).map(said).collect()
    }

    #[test]
    fn every_way_to_save_a_table_gives_its_position() {
        for table in [
            "Board,Active color,Castling rights,En passant square,Half-move clock,Fullmove number\n@,Black,K,E3,0,9",
            "\"move_no\";\"EP\";\"castling\";\"whiteToMove\";\"FEN\"\r\n9,0;e3;K;FALSCH;@\r\n;;;;",
            "sep=~\nfen~fullmove\n@ b K e3~9",
            "Endings, 01/02/2024;;\n;;\nBy position\nId;FEN;Move number\n;@ b K e3;9",
            "\tfen\tfullmove\n\t@ b K e3\t9",
            "# fen,black_to_move,ep,castling,fullmove\n@,1,e3,K,9",
            "| No | FEN | fullmove |\n|---|:--|---|\n| 1 | @ b K e3 | 9 |",
            "note, fen, fullmove\n\"a, \"\"b\"\"\n\nc\", \"@ b K e3\", 9",
            "fen,note,fullmove\n@ b K e3,\"ends in a break\n\",9",
            "FEN,\"Move\nnumber\"\n@ b K e3,9",
            "board,white,black,diagram\n3,a,b,@ b K e3 0 9",
            "fen_after,fen,clock,color,turn\n8/8/8/8/8/8/8/K1k5 w,@ b K e3 0 9,0:01:30,white,9",
            "note,fen\npadded\0\0,@ b K e3 0 9",
            "fen,result\n@,b,K,e3,0,9",
            "fen,dtm\nfullmove,fen\n9,@ b K e3",
            "```csv\nfen\n@ b K e3 0 9\n```",
        ] {
            assert_eq!(read(table), ["@ b K e3 0 9"], "{table}");
        }
        assert_eq!(
            read("position,rule50\nWKa1 BKa3 B,7"),
            ["8/8/8/8/8/k7/8/K7 b - - 7 1"]
        );
    }

    #[test]
    fn a_row_in_doubt_is_refused_by_its_cause_and_costs_only_itself() {
        for (heading, row, cause) in [
            ("fen,turn", "@,True", "\"turn\" holds \"True\""),
            ("fen,side", "@,", "\"side\" is empty"),
            ("fen,winner", "@,w", "\"winner\" is not known"),
            ("fen,side_id", "@,0", "\"side_id\" is not known"),
            ("fen,stm", "@ w,b", "the position has \"w\""),
            ("fen,halfmove", "@ w - - 0 1,99", "the position has \"0\""),
            ("fen,clock", "@ w,1:30", "whole number"),
            ("fen,halfmove", "@ w,9.5", "whole number"),
            ("fen,halfmoves_since_capture", "@ w,9", "may be one"),
            (
                "fen,note,halfmove",
                "@ w,a,7,9",
                "4 cells under a heading of 3",
            ),
            ("fen,note", "@ w,\"open", "not closed"),
            ("fen,variant", "@ w,Atomic", "Atomic"),
            (
                "fen,note,variant",
                "@ w,a,b,Atomic",
                "4 cells under a heading of 3",
            ),
            (
                "fen,variant",
                "7k/8/8/8/8/8/8/1R3K2 w Q,Chess960",
                "Chess960 castling",
            ),
            ("fen,note", "no fen,a", "holds no FEN"),
            ("fen,note", ",Total", "is empty"),
        ] {
            let rows = read(&format!("{heading}\n{row}\n\"@ w - - 3 4\""));
            assert!(
                rows[0].starts_with("2: ") && rows[0].contains(cause),
                "{rows:?}"
            );
            assert_eq!(rows[1..], ["@ w - - 3 4"], "{heading}");
        }
    }

    #[test]
    fn a_line_that_heads_no_table_is_not_passed_over() {
        let rows = read("hello\n@ w\nnot a fen, sorry\n@ b");
        assert!(rows.len() == 4 && rows[0].starts_with("1: ") && rows[2].starts_with("3: "));
    }
}
