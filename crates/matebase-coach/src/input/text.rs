//! Text that keeps the bytes which are not UTF-8.
//!
//! Each such byte is carried through a `String` by a *stand-in*, a character of private use.
//! [`to_bytes`] gives the byte back, and [`shown`] a character that people can read.

use std::borrow::Cow;

use encoding_rs::{WINDOWS_1250, WINDOWS_1252};

/// The stand-in of a byte is this code point plus the byte.
const STAND_INS: u32 = 0x10_fe00;
/// The first byte of every stand-in, in UTF-8.
const STAND_IN_LEAD: u8 = 0xf4;

fn stand_in(byte: u8) -> char {
    char::from_u32(STAND_INS + u32::from(byte)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

fn byte_of(stand_in: char) -> Option<u8> {
    let byte = u8::try_from(u32::from(stand_in).checked_sub(STAND_INS)?).ok();
    byte.filter(|byte| !byte.is_ascii())
}

pub(super) fn has_stand_in(text: &str) -> bool {
    text.as_bytes().contains(&STAND_IN_LEAD) && text.chars().any(|c| byte_of(c).is_some())
}

/// The inverse of [`to_bytes`]. A character that would pass for a stand-in is carried as its four bytes.
pub(super) fn from_bytes(bytes: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(bytes)
        && !has_stand_in(text)
    {
        return text.into();
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match byte_of(c) {
                Some(_) => text.extend(c.to_string().bytes().map(stand_in)),
                None => text.push(c),
            }
        }
        text.extend(chunk.invalid().iter().copied().map(stand_in));
    }
    text
}

/// The bytes of some PGN that was written again. What was not UTF-8 in its source is as it came.
pub fn to_bytes(text: &str) -> Cow<'_, [u8]> {
    if !has_stand_in(text) {
        return text.as_bytes().into();
    }
    let mut bytes = Vec::new();
    for c in text.chars() {
        match byte_of(c) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes.into()
}

/// The text as it may be shown, with one character for each of its own.
///
/// A byte that is not UTF-8 is Latin-1, as the PGN standard says. But many files are in Central Europe's code page,
/// so it is `�` where that has another letter: "Müller" and "Dvo�ák", but never "Dvoøák".
pub fn shown(text: &str) -> Cow<'_, str> {
    if has_stand_in(text) {
        text.chars().map(shown_char).collect()
    } else {
        text.into()
    }
}

pub(crate) fn shown_char(c: char) -> char {
    let Some(byte) = byte_of(c) else {
        return c;
    };
    let [western, central] = [WINDOWS_1252, WINDOWS_1250]
        .map(|page| page.decode_without_bom_handling(&[byte]).0.chars().next());
    western
        .filter(|_| western == central || !central.is_some_and(char::is_alphabetic))
        .filter(|c| !c.is_control())
        .unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Whether a character is a mark that nobody sees. Files that were joined have byte-order marks and Ctrl-Z in their
/// middle.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

/// Quotes a user's text in a message: short, and with no control characters.
pub fn quote(text: &str) -> String {
    let short: String = text.chars().take(40).collect();
    let more = if short.len() < text.len() { "…" } else { "" };
    format!("{:?}{more}", shown(&short))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_come_back_as_they_were() {
        let mut random = fastrand::Rng::with_seed(1);
        let parts: [&[u8]; 6] = [
            b"a",
            b"\xc3",
            b"\xa9",
            b"\xff",
            b"\xf4\x8f\xba",
            "€".as_bytes(),
        ];
        for _ in 0..2_000 {
            let bytes = [(); 8]
                .map(|()| parts[random.usize(..parts.len())])
                .concat();
            assert_eq!(to_bytes(&from_bytes(&bytes)), bytes);
        }
    }

    #[test]
    fn a_letter_in_doubt_is_not_shown() {
        let text = from_bytes(b"M\xfcller, M\xc3\xbcller, Dvo\xf8\xe1k \x96 \xbd");
        assert_eq!(shown(&text), "Müller, Müller, Dvo\u{fffd}ák – ½");
    }
}
