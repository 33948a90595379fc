//! The one reader of positions: FEN, EPD, a link or a piece list, with whatever was pasted around it.

use matebase::{Color, Man, Position, Role, Square};

use super::InputError;
use super::link::fen_in_link;
use super::men::{man, read_men};

/// The opcodes that mark a line as EPD even if it has no semicolon.
const OPCODES: [&str; 12] = [
    "acd", "am", "bm", "c0", "c1", "ce", "dm", "fmvn", "hmvc", "id", "pv", "sm",
];

/// The position, and a note for each thing that had to be assumed or dropped.
pub fn read_position(text: &str) -> Result<(Position, Vec<String>), InputError> {
    let text = text
        .replace(['‐', '‑', '–', '—', '−'], "-")
        .replace(['“', '”', '„', '«', '»'], "\"");
    if is_piece_list(&text) {
        let (men, turn) = read_men(
            text.split(['#', ';'])
                .next()
                .unwrap_or_default()
                .trim_matches(['"', ' ']),
        )?;
        return Ok((Position::from_men(men, turn)?, Vec::new()));
    }
    let text = fen_in_link(&text)?.unwrap_or(text);
    let (mut fields, rest) = split_fields(from_board_on(&text)?);
    let mut notes = Vec::new();
    if fields.len() == 1 {
        notes.push("no side to move is given, so it is White".into());
    }
    let moves = read_rest(rest, &mut fields)?;
    drop_stale_rights(&mut fields, &mut notes)?;
    let position = moves
        .split_whitespace()
        .try_fold(fields.join(" ").parse()?, |position, uci| {
            play_uci(&position, uci)
        })?;
    Ok((position, notes))
}

/// The position after a move in UCI's notation.
pub fn play_uci(position: &Position, uci: &str) -> Result<Position, InputError> {
    let legal = position
        .moves()
        .into_iter()
        .find(|legal| legal.uci().eq_ignore_ascii_case(uci));
    Ok(legal
        .ok_or_else(|| InputError::IllegalMove {
            text: uci.into(),
            fen: position.to_string(),
        })?
        .after()
        .clone())
}

/// Puts together the positions that the shell split, as they had no quotes.
pub fn join_arguments(arguments: &[String]) -> Vec<String> {
    let mut positions: Vec<String> = Vec::new();
    let mut was_split = false;
    for argument in arguments {
        let one_word = !argument.contains(char::is_whitespace);
        let in_list = |last: &str| last.rsplit(' ').next().and_then(man).is_some();
        match positions.last_mut() {
            Some(last)
                if was_split
                    && one_word
                    && !argument.contains('/')
                    && (man(argument).is_none() || in_list(last)) =>
            {
                *last += &format!(" {argument}");
            }
            _ => {
                positions.push(argument.clone());
                was_split = one_word;
            }
        }
    }
    positions
}

fn is_piece_list(text: &str) -> bool {
    text.matches('/').count() < 7
        && text
            .split(|c: char| !c.is_alphanumeric())
            .any(|word| man(word).is_some())
        && !text.contains("://")
}

/// Without the label, quote or command that comes before the board.
fn from_board_on(text: &str) -> Result<&str, InputError> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '/');
    let board = words
        .rev()
        .max_by_key(|word| word.matches('/').count().min(7))
        .filter(|word| word.contains('/'));
    let start = board.and_then(|board| text.find(board));
    Ok(&text[start.ok_or_else(|| InputError::NoPosition(text.into()))?..])
}

/// The fields of the FEN, and what follows them.
fn split_fields(text: &str) -> (Vec<String>, &str) {
    let is_gap = |c: char| c.is_whitespace() || c == '_';
    let is_end = |c: char| "\"'‘’`;,#])".contains(c);
    let mut fields: Vec<String> = Vec::new();
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(is_gap);
        let (field, after) =
            rest.split_at(rest.find(|c| is_gap(c) || is_end(c)).unwrap_or(rest.len()));
        let is_opcode = OPCODES.contains(&field) && fields.len() >= 2
            || fields.len() >= 4
                && field.len() > 1
                && field.starts_with(char::is_alphabetic)
                && rest.contains(';');
        if field.is_empty() || field == "moves" || field.starts_with("//") || is_opcode {
            return (fields, rest);
        }
        fields.push(if fields.len() == 1 {
            field.to_ascii_lowercase()
        } else {
            field.into()
        });
        rest = after;
    }
}

/// Fills in the fields that were left off, takes the clock from EPD, and returns a UCI command's moves.
fn read_rest<'a>(rest: &'a str, fields: &mut Vec<String>) -> Result<&'a str, InputError> {
    let given = fields.len();
    fields.extend(
        ["", "w", "-", "-", "0", "1"]
            .into_iter()
            .skip(given)
            .map(String::from),
    );
    if let Some(moves) = rest.strip_prefix("moves") {
        return Ok(moves.trim_end_matches('"'));
    }
    // More fields after a comma would be lost without a word.
    if given < 5
        && rest
            .strip_prefix(',')
            .is_some_and(|rest| matches!(rest.trim().split(',').next(), Some("w" | "b" | "-")))
    {
        return Err(InputError::Commas);
    }
    let outside_strings: String = rest.split('"').step_by(2).collect();
    for operation in outside_strings.split(';') {
        match operation.split_whitespace().collect::<Vec<_>>()[..] {
            ["hmvc", ref clock @ ..] => {
                fields[4] = if clock.len() == 1 {
                    clock[0].into()
                } else {
                    return Err(InputError::Clock);
                }
            }
            ["fmvn", number] => fields[5] = number.into(),
            _ => {}
        }
    }
    Ok("")
}

/// Board editors leave rights behind that no man can use. One that a man might use is left to be refused.
fn drop_stale_rights(fields: &mut [String], notes: &mut Vec<String>) -> Result<(), InputError> {
    if fields[2] == "-" && fields[3] == "-" {
        return Ok(());
    }
    let position: Position = fields[..2].join(" ").parse()?;
    let stands = |color: Color, role: Role, file: char, rank: char| {
        Square::from_name(&format!("{file}{rank}")).is_some_and(|square| {
            position
                .men()
                .any(|man| man == Man::new(color, role, square))
        })
    };
    let is_stale = |letter: char| {
        let (color, rank) = if letter.is_ascii_uppercase() {
            (Color::White, '1')
        } else {
            (Color::Black, '8')
        };
        match letter.to_ascii_lowercase() {
            'k' => !stands(color, Role::King, 'e', rank) || !stands(color, Role::Rook, 'h', rank),
            'q' => !stands(color, Role::King, 'e', rank) || !stands(color, Role::Rook, 'a', rank),
            file @ 'a'..='h' => !stands(color, Role::Rook, file, rank),
            _ => false,
        }
    };
    if fields[2].chars().all(char::is_alphabetic) {
        let (stale, kept): (String, String) =
            fields[2].chars().partition(|&letter| is_stale(letter));
        notes.extend(stale.chars().map(|letter| {
            format!("the castling right {letter} is dropped, as its king or rook is not at home")
        }));
        fields[2] = if kept.is_empty() { "-".into() } else { kept };
    }
    let landing = if position.turn() == Color::White {
        '5'
    } else {
        '4'
    };
    if let Some(file) = Square::from_name(&fields[3]).and(fields[3].chars().next())
        && !stands(!position.turn(), Role::Pawn, file, landing)
    {
        notes.push(format!(
            "the en passant square {} is dropped, as no pawn can have passed it",
            fields[3]
        ));
        fields[3] = "-".into();
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_gives_the_clean_position() {
        for text in [
            "k7/8/2K5/8/8/8/8/7R b - - 7 9",
            "Study 1/2: 'k7/8/2K5/8/8/8/8/7R B - - 7 9'",
            "fen=k7/8/2K5/8/8/8/8/7R b - - 7 9 # from https://example.org/a",
            "3,\"k7/8/2K5/8/8/8/8/7R b - - 7 9\",mate",
            "k7/8/2K5/8/8/8/8/7R b - - note \"hmvc 1;\"; hmvc 7; fmvn 9",
            "position fen k7/8/2K5/8/8/8/8/6R1 w - - 6 9 moves g1h1",
            "see <lichess.org/analysis/k7/8/2K5/8/8/8/8/7R b - - 7 9>",
        ] {
            assert_eq!(
                read_position(text).unwrap().0.to_string(),
                "k7/8/2K5/8/8/8/8/7R b - - 7 9",
                "{text}"
            );
        }
    }

    #[test]
    fn what_is_unclear_is_refused() {
        for (text, cause) in [
            ("k7/8/2K5/8/8/8/8/7R b - - abc 9", "clock"),
            ("k7/8/2K5/8/8/8/8/7R b - - hmvc;", "hmvc"),
            ("k7/8/2K5/8/8/8/8/7R,b,-,-,0,1", "commas"),
            ("k7/8/2K5/8/8/8/8/7R b 7 9", "castling"),
            (
                "k7/8/2K5/8/8/8/8/7R b - - 0 1 moves h1h8",
                "not a legal move",
            ),
            ("7k/8/8/8/8/8/8/1R3K2 w B - 0 1", "Chess960"),
            ("WKa1 BKa3 WRa1 B", "two men stand on a1"),
            ("WKa1 BKa3 WRc2", "side to move"),
            ("hello", "no FEN"),
        ] {
            let error = format!("{:#}", read_position(text).unwrap_err());
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    #[test]
    fn split_arguments_are_joined() {
        let arguments = [
            "a/b", "w", "-", "c/d b", "junk", "WKa1", "BKa3", "B", "WKa1", "W",
        ]
        .map(String::from);
        assert_eq!(
            join_arguments(&arguments),
            ["a/b w -", "c/d b", "junk", "WKa1 BKa3 B", "WKa1 W"]
        );
    }
}
