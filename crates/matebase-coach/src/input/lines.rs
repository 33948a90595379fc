//! The lines of a file or a dialogue, whatever its encoding and line ends.

use std::io::BufRead;

use super::fragments::Fragments;
use super::text::{is_invisible, shown};
use super::{Encoding, LineError};

/// The most bytes of a line. A FEN with all its opcodes has a few hundred.
pub(super) const LONGEST_LINE: usize = 64 << 10;

/// One line of the input.
pub struct Line {
    /// The line's number, from 1.
    pub number: usize,
    /// The line's text, trimmed and never empty.
    pub text: Result<String, LineError>,
}

/// The lines that are not blank. One that cannot be read costs only itself.
///
/// A line is given as soon as its end has arrived, and one that is too long as soon as that is known.
pub struct Lines<R> {
    pub(super) fragments: Fragments<R>,
    number: usize,
}

impl<R: BufRead> Lines<R> {
    /// Reads lines of up to 64 KiB.
    pub fn new(reader: R) -> Lines<R> {
        Lines::with_limit(reader, LONGEST_LINE)
    }

    /// Reads lines of up to `longest` bytes.
    pub fn with_limit(reader: R, longest: usize) -> Lines<R> {
        Lines::reading(reader, None, longest)
    }

    pub(super) fn reading(reader: R, encoding: Option<Encoding>, longest: usize) -> Lines<R> {
        Lines {
            fragments: Fragments::new(reader, encoding, longest),
            number: 0,
        }
    }

    /// The number of the line that was read last.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The next line with its blanks, as a tab at its start stands for an empty cell.
    pub(super) fn next_untrimmed(&mut self) -> Option<Line> {
        loop {
            let fragment = self.fragments.next()?;
            let is_refused = std::mem::replace(&mut self.number, fragment.line) == fragment.line;
            let text = match fragment.fault {
                Some(LineError::TooLong(_)) if is_refused => continue,
                Some(fault) => Err(fault),
                None if has_inner_zero(&fragment.text) => Err(LineError::ZeroByte),
                None => Ok(shown(&fragment.text).replace(|c| c == '\0' || is_invisible(c), "")),
            };
            if !text.as_ref().is_ok_and(|text| text.trim().is_empty()) {
                let number = fragment.line;
                return Some(Line { number, text });
            }
        }
    }
}

/// Whether text goes on after a zero byte. Zeros that only pad a table's cell do not count.
fn has_inner_zero(line: &str) -> bool {
    line.split('\0')
        .skip(1)
        .any(|after| after.starts_with(char::is_alphanumeric))
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        let Line { number, text } = self.next_untrimmed()?;
        let text = text.map(|text| text.trim().into());
        Some(Line { number, text })
    }
}

#[cfg(test)]
mod tests {
    use std::io::{self, BufReader, Read};

    use super::*;

    fn read(bytes: impl Read) -> Vec<(usize, Result<String, LineError>)> {
        Lines::new(BufReader::new(bytes))
            .map(|line| (line.number, line.text))
            .collect()
    }

    #[test]
    fn every_encoding_and_line_end_reads_alike() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
            text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
        };
        for bytes in [
            "a\n\né\n".as_bytes(),
            "\u{feff}a\r\n \r\n\u{feff}é\r\n\u{1a}".as_bytes(),
            b"a\r\r\xe9",
            b"\xef\xbb\xbfa\n\n\xe9",
            "a\0\0\n\0\n\0é \0 ".as_bytes(),
            &utf16("\u{feff}a\r\n\r\né", u16::to_le_bytes),
            &utf16("\u{feff}a\n\né", u16::to_be_bytes),
        ] {
            assert_eq!(read(bytes), [(1, Ok("a".into())), (3, Ok("é".into()))]);
        }
    }

    #[test]
    fn a_named_encoding_is_obeyed_unless_a_mark_says_otherwise() {
        for bytes in [&b"Gligori\xe6"[..], "\u{feff}Gligorić".as_bytes()] {
            let mut lines = Lines::reading(bytes, "cp1250".parse().ok(), LONGEST_LINE);
            assert_eq!(lines.next().unwrap().text, Ok("Gligorić".into()));
        }
    }

    #[test]
    fn a_bad_line_costs_only_itself() {
        let text = "x".repeat(9 << 20) + "\nnext\n9\x008\nlast";
        let expected = [
            (1, Err(LineError::TooLong(LONGEST_LINE))),
            (2, Ok("next".into())),
            (3, Err(LineError::ZeroByte)),
            (4, Ok("last".into())),
        ];
        assert_eq!(read(text.as_bytes()), expected);
    }

    #[test]
    fn an_endless_line_is_refused_at_once_and_ends_the_input() {
        let expected = [
            (1, Err(LineError::TooLong(100))),
            (1, Err(LineError::Endless(409_600))),
        ];
        let lines = Lines::with_limit(BufReader::new(io::repeat(b'x')), 100);
        let lines: Vec<_> = lines.map(|line| (line.number, line.text)).collect();
        assert_eq!(lines, expected);
    }

    #[test]
    fn a_dialogue_is_never_read_ahead() {
        struct Silence;
        impl Read for Silence {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                panic!("this would wait for ever")
            }
        }
        for said in [&b"go\n"[..], b"go\r", b"\xe9t\xe9\n", b"\xff\xfe1\0\n\0"] {
            let mut lines = Lines::new(BufReader::new(said.chain(Silence)));
            assert!(lines.next().unwrap().text.is_ok());
        }
    }
}
