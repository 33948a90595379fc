//! Tells the fields of a FEN from the columns, opcodes and remarks beside it.

use matebase::Square;

use super::InputError;
use super::board::{boards, find_board, words};
use super::epd::{is_opcode, read_counters};

const BOARD: usize = 0;
pub(super) const TURN: usize = 1;
pub(super) const CASTLING: usize = 2;
pub(super) const EN_PASSANT: usize = 3;
const CLOCK: usize = 4;
const MOVE_NUMBER: usize = 5;
const FIELDS: usize = 6;
const DEFAULTS: [&str; FIELDS] = ["", "w", "-", "-", "0", "1"];

const SEPARATORS: [char; 4] = ['\t', ',', ';', '|'];
const QUOTES: [char; 5] = ['"', '\'', '‘', '’', '`'];

/// A FEN as it was written, not yet known to be a position.
pub(crate) struct Fields {
    /// Six, or more if the FEN is bad.
    pub fields: Vec<String>,
    /// Those of a UCI command.
    pub moves: Vec<String>,
    /// What had to be assumed or dropped.
    pub notes: Vec<String>,
}

impl Fields {
    pub fn read(text: &str) -> Result<Fields, InputError> {
        let start = find_board(text).ok_or_else(|| InputError::NoPosition(text.into()))?;
        let (label, text) = text.split_at(start);
        let (mut fields, mut rest) = first_column(text);
        let mut is_spread = false;
        while let Some((column, after)) = next_column(rest) {
            if !continues(&fields, &column, is_spread) {
                break;
            }
            is_spread = column.len() == 1;
            fields.extend(column);
            rest = after;
        }
        let notes = assumptions(&fields, label, rest)?;
        let mut read = Fields {
            fields: fields
                .iter()
                .chain(DEFAULTS.iter().skip(fields.len()))
                .map(|&field| field.into())
                .collect(),
            moves: Vec::new(),
            notes,
        };
        read.fields[TURN].make_ascii_lowercase();
        read.take_rest(rest.trim_start_matches(is_gap))?;
        Ok(read)
    }

    pub fn fen(&self) -> String {
        self.fields.join(" ")
    }

    /// Takes a UCI command's moves, or the counters of EPD.
    fn take_rest(&mut self, rest: &str) -> Result<(), InputError> {
        if let Some(moves) = rest.strip_prefix("moves") {
            let moves = moves.trim_end_matches(QUOTES).split(is_gap);
            self.moves = moves
                .filter(|uci| !uci.is_empty())
                .map(String::from)
                .collect();
        } else if !rest.starts_with(['#', '/']) {
            let counters = read_counters(rest, &mut self.notes)?;
            for (place, counter) in [CLOCK, MOVE_NUMBER].into_iter().zip(counters) {
                if let Some(counter) = counter {
                    self.fields[place] = counter;
                }
            }
        }
        Ok(())
    }
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == '_'
}

/// A gap within a column.
fn is_blank(c: char) -> bool {
    is_gap(c) && c != '\t'
}

fn ends_field(c: char) -> bool {
    is_blank(c) || SEPARATORS.contains(&c) || QUOTES.contains(&c) || "#])".contains(c)
}

fn is_castling(word: &str) -> bool {
    (1..=4).contains(&word.len()) && word.chars().all(|c| "KQkq".contains(c))
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The fields in the column that `text` starts with, and what follows them.
fn first_column(text: &str) -> (Vec<&str>, &str) {
    let mut fields = Vec::new();
    let mut first_gap = 0;
    let mut rest = text;
    loop {
        let from_field = rest.trim_start_matches(is_blank);
        let gap = rest[..rest.len() - from_field.len()].chars().count();
        let (field, after) =
            from_field.split_at(from_field.find(ends_field).unwrap_or(from_field.len()));
        if fields.len() == TURN {
            first_gap = gap;
        }
        // Columns may be set apart by spaces alone, where a FEN may well end.
        let is_column = matches!(fields.len(), CLOCK | FIELDS) && gap > first_gap;
        if is_column || !is_field(field, fields.len()) || is_opcode(from_field, field, fields.len())
        {
            return (fields, rest);
        }
        fields.push(field);
        rest = after;
    }
}

/// Whether a word at this place is handed on as a field, to be read or refused.
fn is_field(word: &str, place: usize) -> bool {
    match place {
        _ if word.is_empty() || word == "moves" || word.starts_with("//") => false,
        ..FIELDS => true,
        // A move or a count of checks would change the position, and a plain word would not.
        FIELDS => word.contains(|c: char| c.is_ascii_digit()) || word.starts_with("O-O"),
        _ => false,
    }
}

/// The words of the column after the separator that `rest` starts with, and what follows them.
fn next_column(rest: &str) -> Option<(Vec<&str>, &str)> {
    let is_padding = |c: char| is_blank(c) || QUOTES.contains(&c);
    let unpadded = rest.trim_start_matches(is_padding);
    let column = match unpadded.strip_prefix(SEPARATORS) {
        Some(column) => column.trim_start_matches(|c| is_padding(c) || c == '\t'),
        None if rest.starts_with(is_blank) => unpadded,
        None => return None,
    };
    let (words, after) = first_column(column);
    (!words.is_empty()).then_some((words, after))
}

/// Whether a column holds the FEN's next fields. A lone number does only if the FEN is spread, one field a column.
fn continues(fields: &[&str], column: &[&str], is_spread: bool) -> bool {
    let fits = |(place, word): (usize, &&str)| match place {
        TURN => ["w", "b", "W", "B"].contains(word),
        CASTLING => *word == "-" || is_castling(word),
        EN_PASSANT => *word == "-" || Square::from_name(word).is_some(),
        CLOCK | MOVE_NUMBER => is_number(word),
        _ => false,
    };
    (fields.len() < CLOCK || is_spread || column.len() == 2)
        && (fields.len()..).zip(column).all(fits)
}

/// A note for each thing beside the FEN that might have been meant as a part of it.
fn assumptions(fields: &[&str], label: &str, rest: &str) -> Result<Vec<String>, InputError> {
    let mut notes = Vec::new();
    if fields.len() == TURN {
        let mut words = words(label).chain(words(rest));
        if let Some(word) =
            words.find(|word| ["b", "black", "btm"].contains(&&*word.to_lowercase()))
        {
            return Err(InputError::StrayTurn(word.into()));
        }
        notes.push("no side to move is given, so it is White".into());
    }
    let may_be_right = |word: &&str| {
        is_castling(word) || word.ends_with(['3', '6']) && Square::from_name(word).is_some()
    };
    if fields.len() < CLOCK
        && let Some(word) = words(rest).find(may_be_right)
    {
        notes.push(format!(
            "{word} stands apart from the FEN, and is not taken as a right"
        ));
    }
    if fields.len() == CLOCK
        && let Some((column, _)) = next_column(rest)
        && is_number(column[0])
    {
        notes.push("the number in the next column is not taken as the clock".into());
    }
    if boards(rest).any(|board| board != fields[BOARD]) {
        notes.push("only the first of its positions is read".into());
    }
    Ok(notes)
}
