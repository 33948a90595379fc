//! Tells what a piece of PGN starts with.

use super::tokens::TokenKind;
use crate::input::{is_invisible, shown, shown_char};

/// The most bytes of a word that are looked at. Else an endless word would cost its length for each token in it.
const LONGEST_WORD: usize = 40;
const DASHES: [char; 5] = ['-', '‑', '–', '—', '−'];
const PUNCTUATION: [char; 2] = ['.', '…'];
const CHECKS: [char; 4] = ['+', '#', '†', '‡'];
pub(super) const FIGURINES: &str = "♔♕♖♗♘♙♚♛♜♝♞♟";
/// The glyphs that are written as words. Most are Scid's.
const WORDY_GLYPHS: [&str; 11] = [
    "N", "TN", "D", "R", "RR", "forced", "worst", "quiet", "zz", "etc", "only",
];
/// Results that PGN does not know, and that can be nothing else.
const FORFEITS: [&str; 9] = [
    "+:-", "-:+", "-:-", "0:0", "=:=", "½-0", "0-½", "1/2-0", "0-1/2",
];

pub(super) fn is_blank(c: char) -> bool {
    shown_char(c).is_whitespace() || is_invisible(c)
}

/// The kind and the length of the token that `text` starts with.
pub(super) fn first_token(text: &str) -> (TokenKind, usize) {
    let span = |from: usize, within: fn(char) -> bool| {
        text[from..]
            .find(|c| !within(c))
            .map_or(text.len(), |len| from + len)
    };
    match text.as_bytes()[0] {
        b'{' => match text.find('}') {
            Some(brace) => (TokenKind::Comment, brace + 1),
            None => (TokenKind::UnclosedComment, text.len()),
        },
        b';' => (TokenKind::Comment, text.len()),
        b'(' => (TokenKind::Open, 1),
        b')' => (TokenKind::Close, 1),
        b'}' => (TokenKind::Move, 1),
        b',' => (TokenKind::Filler, 1),
        b'[' => (TokenKind::Tag, tag_len(text)),
        b'$' => (TokenKind::Glyph, span(1, |c| c.is_ascii_digit())),
        b'!' | b'?' => (TokenKind::Glyph, span(0, |c| "!?".contains(c))),
        _ => {
            let head = &text[..text.floor_char_boundary(LONGEST_WORD)];
            let legible = shown(head);
            let (kind, len) = first_word(&legible);
            let own = head.chars().zip(legible[..len].chars());
            (kind, own.map(|(c, _)| c.len_utf8()).sum())
        }
    }
}

fn first_word(text: &str) -> (TokenKind, usize) {
    let ends_word = |c: char| is_blank(c) || "{}();,[$!?".contains(c);
    let word = text.split(ends_word).next().unwrap_or(text);
    let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_dots = after_digits.trim_start_matches(PUNCTUATION);
    if standard_result(word).is_some() || FORFEITS.contains(&word) {
        return (TokenKind::Result, word.len());
    }
    // A long dash alone may be a null move, or may only part two moves.
    if is_null_move(word) || ["–", "—"].contains(&word) {
        return (TokenKind::Move, word.len());
    }
    if after_dots.is_empty() || after_dots != after_digits {
        return (TokenKind::Number, word.len() - after_dots.len());
    }
    if ["e.p.", "e.p", "ep"].contains(&word) {
        return (TokenKind::Filler, word.len());
    }
    if let Some(promoted) = bracketed_promotion(word, &text[word.len()..]) {
        return (TokenKind::Move, word.len() + promoted.len());
    }
    let word = without_result(word);
    match word.trim_end_matches(|c| is_sign(c) || PUNCTUATION.contains(&c)) {
        bare if bare.is_empty() || WORDY_GLYPHS.contains(&bare) => (TokenKind::Glyph, word.len()),
        bare if has_novelty(bare) => (TokenKind::Move, bare.len() - 1),
        bare => (
            TokenKind::Move,
            bare.len() + own_marks(&word[bare.len()..]).len(),
        ),
    }
}

pub(super) fn is_null_move(word: &str) -> bool {
    let word = &*shown(word);
    let dashes = word.chars().count() == 2 && word.chars().all(|c| DASHES.contains(&c));
    dashes || ["Z0", "0000", "@@@@", "null", "pass"].contains(&word)
}

/// Whether a character may be part of a sign such as `+-` or `±`. Chess fonts keep some of theirs among the letters.
fn is_sign(c: char) -> bool {
    let is_symbol = !c.is_ascii() && !c.is_alphanumeric() && !FIGURINES.contains(c);
    is_symbol || "+-=/#~&<>^|@_²³µ¹ƒΔ".contains(c)
}

/// The marks that belong to the move they are stuck to, and are no sign of their own: a check, or a full stop.
fn own_marks(marks: &str) -> &str {
    let sign = marks.trim_start_matches(CHECKS);
    if sign.chars().all(|c| PUNCTUATION.contains(&c)) {
        return marks;
    }
    let checks = &marks[..marks.len() - sign.len()];
    let needs_plus = sign.starts_with(DASHES) || sign.starts_with(['/', '=']);
    checks
        .strip_suffix('+')
        .filter(|_| needs_plus)
        .unwrap_or(checks)
}

/// Whether a move ends in the `N` of a novelty, rather than of a promotion.
fn has_novelty(word: &str) -> bool {
    word.strip_suffix('N').is_some_and(|bare| {
        let is_officer = bare.starts_with(['K', 'Q', 'R', 'B', 'N']) && bare.ends_with(['1', '8']);
        is_officer || bare.ends_with(|c| matches!(c, '2'..='7' | '+'))
    })
}

/// The `(Q)` of `e8(Q)`, which is no variation.
fn bracketed_promotion<'a>(word: &str, after: &'a str) -> Option<&'a str> {
    let promotes = word.starts_with(|c| matches!(c, 'a'..='h' | '♙' | '♟'))
        && word.trim_end_matches('=').ends_with(['1', '8']);
    let letter = after.strip_prefix('(')?.chars().next()?;
    let bracketed = after.get(..letter.len_utf8() + 2)?;
    let is_piece = letter.is_alphabetic() || FIGURINES.contains(letter);
    (promotes && is_piece && bracketed.ends_with(')')).then_some(bracketed)
}

/// The word without a result that is stuck to it, as in `Kb8*` and `Rh8#1-0`.
fn without_result(word: &str) -> &str {
    let mut places = word.char_indices().skip(1).map(|(place, _)| place);
    let result = places.find(|&place| standard_result(&word[place..]).is_some());
    &word[..result.unwrap_or(word.len())]
}

/// The length of the tag that `text` starts with: to the first bracket outside the quotes, or to the end of the line if
/// a quote was not escaped.
fn tag_len(text: &str) -> usize {
    let (mut quoted, mut escaped) = (false, false);
    for (at, c) in text.char_indices() {
        quoted ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        if c == ']' && !quoted {
            return at + 1;
        }
    }
    text.trim_end().len()
}

/// The name and the value of a whole tag.
pub(super) fn split_tag(text: &str) -> Option<(&str, &str)> {
    let opens = |c| ['"', '“', '„'].contains(&shown_char(c));
    let closes = |c| ['"', '”', '“'].contains(&shown_char(c));
    let (name, value) = text
        .strip_prefix('[')?
        .strip_suffix(']')?
        .split_once(opens)?;
    let name = name.trim_matches(is_blank);
    let value = value.trim_end().strip_suffix(closes)?;
    (!name.is_empty() && !name.contains([' ', '%'])).then_some((name, value.trim()))
}

pub(super) fn standard_result(word: &str) -> Option<&'static str> {
    let word = shown(word);
    let word = word.trim_end_matches(PUNCTUATION);
    match word
        .split_once(|c| c == ':' || DASHES.contains(&c))
        .unwrap_or((word, ""))
    {
        ("1", "0") => Some("1-0"),
        ("0", "1") => Some("0-1"),
        ("1/2" | "½" | "0.5", "1/2" | "½" | "0.5" | "") => Some("1/2-1/2"),
        ("*", "") => Some("*"),
        _ => None,
    }
}

/// The `!` or `?` of any kind that a glyph stands for.
pub(super) fn assessment(glyph: &str) -> Option<&str> {
    match glyph {
        "$1" => Some("!"),
        "$2" => Some("?"),
        "$3" | "‼" => Some("!!"),
        "$4" | "⁇" => Some("??"),
        "$5" | "⁉" => Some("!?"),
        "$6" | "⁈" => Some("?!"),
        _ => glyph.starts_with(['!', '?']).then_some(glyph),
    }
}

/// The name of a tag, even if its value is badly written.
pub(super) fn tag_name(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('[')?.trim_start();
    let (name, _) = inside.split_once(|c| is_blank(c) || "\"“„'=".contains(shown_char(c)))?;
    Some(name).filter(|name| name.starts_with(char::is_alphabetic))
}

/// The words of a comment that are meant for people. A line that starts with `%` has none.
pub(super) fn prose(comment: &str) -> impl Iterator<Item = &str> {
    let braced = comment
        .strip_prefix('{')
        .and_then(|text| text.strip_suffix('}'));
    let text = braced.or(comment.strip_prefix(';')).unwrap_or_default();
    let mut parts = text.split("[%");
    let first = parts.next();
    let after_commands = parts.map(|part| part.split_once(']').map_or(part, |(_, rest)| rest));
    first
        .into_iter()
        .chain(after_commands)
        .flat_map(str::split_whitespace)
}
