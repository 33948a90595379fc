//! Phrases that several front ends use.

use std::borrow::Borrow;

use matebase::{Color, Move, Outcome, Position};

/// Why an answer lacks a count that was asked for.
pub const UNCOUNTED: &str =
    "there is too little memory to count every mate under the fifty-move rule";

/// "White mates in 27", for a mate so many plies away with `turn` to move; "Draw" for none.
pub fn mates_in(turn: Color, plies: Option<u32>) -> String {
    match plies {
        Some(plies) => {
            format!(
                "{} mates in {}",
                if plies % 2 == 1 { turn } else { !turn },
                plies.div_ceil(2)
            )
        }
        None => "Draw".into(),
    }
}

/// "White wins", "Draw", "Black wins or draws" or "Not settled", from the worst and the best result for `side`.
pub fn results_in_words(at_least: Outcome, at_most: Outcome, side: Color) -> String {
    match (at_least, at_most) {
        (Outcome::Win, _) => format!("{side} wins"),
        (_, Outcome::Loss) => format!("{} wins", !side),
        (Outcome::Draw, Outcome::Draw) => "Draw".into(),
        (Outcome::Draw, Outcome::Win) => format!("{side} wins or draws"),
        (Outcome::Loss, Outcome::Draw) => format!("{} wins or draws", !side),
        (Outcome::Loss, Outcome::Win) => "Not settled".into(),
    }
}

/// A line as PGN writes it, from the move with the number `first`.
pub fn numbered(turn: Color, first: u32, line: &[Move]) -> String {
    let words = (u64::from(turn == Color::Black)..)
        .zip(line)
        .map(|(ply, legal)| match ply {
            1 if turn == Color::Black => format!("{first}... {}", legal.san()),
            _ if ply % 2 == 0 => format!("{}. {}", ply / 2 + u64::from(first), legal.san()),
            _ => legal.san().into(),
        });
    words.collect::<Vec<_>>().join(" ")
}

/// A line from `start` as PGN writes it, with that position's move number.
pub(crate) fn numbered_from(start: &Position, line: &[Move]) -> String {
    numbered(start.turn(), start.move_number(), line)
}

/// One move of `position` with its number, as in `2... Kb2`.
pub(crate) fn numbered_move(position: &Position, legal: &Move) -> String {
    numbered_from(position, std::slice::from_ref(legal))
}

/// The SAN of each move of a line.
pub(crate) fn sans(line: &[Move]) -> Vec<String> {
    line.iter().map(|legal| legal.san().into()).collect()
}

/// "white" or "black".
pub(crate) fn color_name(color: Color) -> &'static str {
    match color {
        Color::White => "white",
        Color::Black => "black",
    }
}

/// "c7", "c7 and d7" or "c7, d7 and e7", with any conjunction in place of "and".
pub(crate) fn listed(items: &[impl Borrow<str>], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.borrow().into(),
        [first @ .., last] => format!("{} {conjunction} {}", first.join(", "), last.borrow()),
    }
}

/// "Ka1", "Ka1 or Kb1", "Ka1, Kb1 or Kc1", and from five on "Ka1, Kb1 or Kc1 (and 12 more)".
pub(crate) fn either(moves: &[impl Borrow<str>]) -> String {
    either_before(moves, &[])
}

/// As [`either`], for moves that a `line` follows. The line's first move is never among those left out.
pub(crate) fn either_before(moves: &[impl Borrow<str>], line: &[Move]) -> String {
    if moves.len() <= 4 {
        return listed(moves, "or");
    }
    let sans = Vec::from_iter(moves.iter().map(Borrow::<str>::borrow));
    let first = line.first().map(Move::san);
    let third = first.filter(|first| sans[2..].contains(first));
    let named = [sans[0], sans[1], third.unwrap_or(sans[2])];
    format!("{} (and {} more)", listed(&named, "or"), sans.len() - 3)
}

/// "1 table", "2 tables".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A user's text on one line, with each control character but the tab spelled out as JSON spells it. So it stays text.
pub fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() && c != '\t' {
            printable += &format!("\\u{:04x}", u32::from(c));
        } else {
            printable.push(c);
        }
    }
    printable
}

/// Serializes a value as it is displayed.
pub(crate) fn as_text<S: serde::Serializer>(
    value: &impl std::fmt::Display,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}
