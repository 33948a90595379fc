//! Tells the fields of a FEN from the columns, opcodes and remarks beside it.

use matebase::Square;

use super::InputError;
use super::board::{boards, find_board, starts_with_board, words};
use super::cells::{RowReader, SEPARATORS, whole_number};
use super::epd::{is_opcode, read_counters};

const BOARD: usize = 0;
pub(super) const TURN: usize = 1;
pub(super) const CASTLING: usize = 2;
pub(super) const EN_PASSANT: usize = 3;
pub(super) const CLOCK: usize = 4;
pub(super) const MOVE_NUMBER: usize = 5;
const FIELDS: usize = 6;
const DEFAULTS: [&str; FIELDS] = ["", "w", "-", "-", "0", "1"];

const QUOTES: [char; 5] = ['"', '\'', '‘', '’', '`'];

/// A FEN as it was written, not yet known to be a position.
pub(crate) struct Fields {
    /// Six fields, or more if the FEN is bad. A field that is not given is empty.
    fields: Vec<String>,
    /// The words beside the FEN that look like a right which it does not give.
    pub(super) stray_rights: Vec<String>,
    /// A column beside the FEN says that its game is Chess960.
    pub(super) is_chess960: bool,
    /// The moves of a UCI command.
    pub moves: Vec<String>,
    /// What had to be assumed or dropped.
    pub notes: Vec<String>,
}

impl Fields {
    pub fn read(text: &str) -> Result<Fields, InputError> {
        let start = find_board(text).ok_or_else(|| InputError::NoPosition(text.into()))?;
        let (label, text) = text.split_at(start);
        if label.contains('\u{1b}') && !starts_with_board(text) {
            return Err(InputError::Coloured);
        }
        let (own, rest) = leading_fields(text);
        let mut read = Fields {
            fields: own.into_iter().map(String::from).collect(),
            stray_rights: Vec::new(),
            is_chess960: false,
            moves: Vec::new(),
            notes: Vec::new(),
        };
        let rest = read.take_columns(rest);
        read.look_beside(label, &rest)?;
        read.fields
            .resize(read.fields.len().max(FIELDS), String::new());
        read.fields[TURN].make_ascii_lowercase();
        read.take_rest(rest.trim_start_matches(is_gap))?;
        Ok(read)
    }

    /// The field at this place, if it is given.
    pub(super) fn get(&self, place: usize) -> Option<&str> {
        Some(&*self.fields[place]).filter(|field| !field.is_empty())
    }

    pub(super) fn set(&mut self, place: usize, field: String) {
        self.fields[place] = field;
    }

    /// The FEN, with the default for each field that is not given.
    pub fn fen(&self) -> String {
        self.fen_up_to(self.fields.len() - 1)
    }

    pub(super) fn fen_up_to(&self, last: usize) -> String {
        let field = |place| self.get(place).unwrap_or_else(|| DEFAULTS[place]);
        (0..=last).map(field).collect::<Vec<_>>().join(" ")
    }

    /// Takes the fields that go on in the next columns of a row with no heading, and gives what is left.
    fn take_columns(&mut self, rest: &str) -> String {
        if self.fields.len() >= FIELDS {
            return rest.into();
        }
        let unpadded = rest.trim_start_matches(|c| is_blank(c) || QUOTES.contains(&c));
        let (columns, separator) = match unpadded.chars().next() {
            Some(first) if SEPARATORS.contains(&first) => {
                (RowReader::new(first).cells(&unpadded[1..]).texts, first)
            }
            Some(_) if rest.starts_with(is_blank) => (vec![unpadded.into()], ' '),
            _ => return rest.into(),
        };
        let mut left = rest.to_string();
        let mut is_spread = false;
        for (place, column) in columns.iter().enumerate() {
            let column = column.trim_matches(&QUOTES[1..]);
            let (words, after) = match whole_number(column) {
                Some(number) => (vec![number], ""),
                None if column.is_empty() && is_spread && self.fields.len() < CLOCK => {
                    (vec!["-"], "")
                }
                None if column.is_empty() && self.fields.len() < CLOCK => continue,
                None => leading_fields(column),
            };
            if !self.goes_on_with(&words, is_spread) {
                if self.fields.len() <= CLOCK && whole_number(column).is_some() {
                    let note = "the number in the next column is not taken as the clock; a heading `halfmove` makes it that";
                    self.notes.push(note.into());
                }
                break;
            }
            is_spread = words.len() == 1;
            self.fields.extend(words.into_iter().map(String::from));
            left = after.into();
            for later in &columns[place + 1..] {
                left.push(separator);
                left += later;
            }
        }
        left
    }

    /// Whether a column holds the next fields. A lone number does only if the FEN is spread, one field a column.
    fn goes_on_with(&self, column: &[&str], is_spread: bool) -> bool {
        let fits = |(place, word): (usize, &&str)| match place {
            TURN => ["w", "b", "W", "B"].contains(word),
            CASTLING => *word == "-" || is_castling(word),
            EN_PASSANT => *word == "-" || Square::from_name(word).is_some(),
            CLOCK | MOVE_NUMBER => whole_number(word) == Some(word),
            _ => false,
        };
        !column.is_empty()
            && (self.fields.len() < CLOCK || is_spread || column.len() == 2)
            && (self.fields.len()..).zip(column).all(fits)
    }

    /// Heeds what stands beside the FEN, but might have been meant as a part of it.
    fn look_beside(&mut self, label: &str, rest: &str) -> Result<(), InputError> {
        let may_be_black =
            |word: &&str| ["b", "black", "btm", "false"].contains(&&*word.to_lowercase());
        if self.fields.len() == TURN
            && let Some(word) = words(label).chain(words(rest)).find(may_be_black)
        {
            return Err(InputError::StrayTurn(word.into()));
        }
        let may_be_right = |word: &&str| {
            self.fields.len() <= CASTLING && is_castling(word)
                || self.fields.len() <= EN_PASSANT
                    && word.ends_with(['3', '6'])
                    && Square::from_name(word).is_some()
        };
        self.stray_rights = words(rest)
            .filter(may_be_right)
            .take(FIELDS)
            .map(String::from)
            .collect();
        if boards(rest).any(|board| board != self.fields[BOARD]) {
            self.notes
                .push("only the first of its positions is read".into());
        }
        Ok(())
    }

    /// Takes a UCI command's moves, or the counters of EPD.
    fn take_rest(&mut self, rest: &str) -> Result<(), InputError> {
        if let Some(moves) = uci_moves(rest) {
            let moves = moves.trim_end_matches(QUOTES).split(is_gap);
            self.moves = moves
                .filter(|uci| !uci.is_empty())
                .map(String::from)
                .collect();
        } else if !rest.starts_with(['#', '/']) {
            let counters = read_counters(rest, &mut self.notes)?;
            // Many programs end every FEN in `0 1`, so only another clock contradicts `hmvc`.
            if let (Some(own), [Some(hmvc), _]) = (self.get(CLOCK), &counters)
                && own != DEFAULTS[CLOCK]
                && own != hmvc
            {
                return Err(InputError::TwoClocks(own.into(), hmvc.clone()));
            }
            for (place, counter) in [CLOCK, MOVE_NUMBER].into_iter().zip(counters) {
                if let Some(counter) = counter {
                    self.fields[place] = counter;
                }
            }
        }
        Ok(())
    }
}

/// What follows the word `moves` of a UCI command. With a capital the word may start a remark, so a move must follow.
fn uci_moves(rest: &str) -> Option<&str> {
    let (word, moves) = rest.split_at_checked("moves".len())?;
    let first = moves.trim_start_matches(is_gap);
    let is_square = |at: usize| first.get(at..at + 2).and_then(Square::from_name).is_some();
    (word == "moves" || word.eq_ignore_ascii_case("moves") && is_square(0) && is_square(2))
        .then_some(moves)
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == '_'
}

/// Whether a character is a gap within a column.
fn is_blank(c: char) -> bool {
    is_gap(c) && c != '\t'
}

fn ends_field(c: char) -> bool {
    is_blank(c) || SEPARATORS.contains(&c) || QUOTES.contains(&c) || "#])<*".contains(c)
}

fn is_castling(word: &str) -> bool {
    (1..=4).contains(&word.len()) && word.chars().all(|c| "KQkq".contains(c))
}

/// The fields that `text` starts with, and what follows them.
fn leading_fields(text: &str) -> (Vec<&str>, &str) {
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
