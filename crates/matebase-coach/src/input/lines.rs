//! The lines of a file or a dialogue, whatever its encoding and line ends.

use std::io::BufRead;

use super::pieces::Pieces;
use super::{Encoding, LineError};

/// A longer line is refused. A FEN with all its opcodes is a few hundred bytes.
const LONGEST_LINE: usize = 64 << 10;

/// One line of the input.
pub struct Line {
    /// From 1.
    pub number: usize,
    /// Trimmed, and never empty.
    pub text: Result<String, LineError>,
}

/// The lines that are not blank. One that cannot be read costs only itself.
///
/// A line is given as soon as its end has arrived, and one that is too long as soon as that is known.
pub struct Lines<R> {
    pieces: Pieces<R>,
    number: usize,
}

impl<R: BufRead> Lines<R> {
    /// Reads lines of up to 64 KiB.
    pub fn new(reader: R) -> Lines<R> {
        Lines::with_limit(reader, LONGEST_LINE)
    }

    /// Reads lines of up to `longest` bytes.
    pub fn with_limit(reader: R, longest: usize) -> Lines<R> {
        Lines {
            pieces: Pieces::new(reader, longest),
            number: 0,
        }
    }

    /// Reads this encoding, unless a byte-order mark says otherwise. With `None`, it is detected.
    pub fn with_encoding(self, encoding: Option<Encoding>) -> Lines<R> {
        Lines {
            pieces: self.pieces.with_encoding(encoding),
            ..self
        }
    }

    /// The code page of what is not UTF-8, if one has had to be guessed.
    pub fn guessed(&self) -> Option<Encoding> {
        self.pieces.guessed()
    }

    /// The number of the line that was read last.
    pub fn number(&self) -> usize {
        self.number
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        loop {
            let piece = self.pieces.next()?;
            let is_refused = std::mem::replace(&mut self.number, piece.line) == piece.line;
            let text = piece.text.trim();
            let text = match piece.fault {
                Some(LineError::TooLong(_)) if is_refused => continue,
                Some(fault) => Err(fault),
                None if text.is_empty() => continue,
                None if text.contains('\0') => Err(LineError::ZeroByte),
                None => Ok(text.into()),
            };
            return Some(Line {
                number: piece.line,
                text,
            });
        }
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

    fn encode(text: &str, name: &str) -> Vec<u8> {
        name.parse::<Encoding>().unwrap().0.encode(text).0.into()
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
            &utf16("a\n\né", u16::to_le_bytes),
            &utf16("a\n\né", u16::to_be_bytes),
        ] {
            assert_eq!(read(bytes), [(1, Ok("a".into())), (3, Ok("é".into()))]);
        }
    }

    #[test]
    fn code_pages_are_told_apart_even_after_a_line_in_utf8() {
        for (name, text) in [
            ("windows-1251", "Образцов, Пётр"),
            ("koi8-r", "Образцов, Пётр"),
            ("ibm866", "Образцов, Пётр"),
            ("windows-1250", "Věž odřízne krále"),
            ("windows-1250", "Wieża odcięła króla"),
            ("windows-1253", "Ο πύργος κόβει τον βασιλιά"),
            ("shift_jis", "ルークがキングを止める"),
            ("windows-1252", "Hélène"),
            ("windows-1252", "Anaïs"),
            ("windows-1252", "2. Ke2± ½-½"),
        ] {
            let bytes = ["Zoë\n".as_bytes(), &encode(text, name)].concat();
            let expected = [(1, Ok("Zoë".into())), (2, Ok(text.into()))];
            assert_eq!(read(&bytes[..]), expected, "{name}");
        }
    }

    #[test]
    fn a_named_encoding_is_obeyed_and_a_guess_is_told() {
        let bytes = encode("Gligorić", "windows-1250");
        let first = |name: Option<&str>| {
            let encoding = name.map(|name| name.parse().unwrap());
            let mut lines = Lines::new(&bytes[..]).with_encoding(encoding);
            (lines.next().unwrap().text, lines.guessed().is_some())
        };
        assert_eq!(first(Some("cp1250")), (Ok("Gligorić".into()), false));
        assert!(matches!(
            first(Some("utf-8")),
            (Err(LineError::Malformed(_)), false)
        ));
        assert!(matches!(first(None), (Ok(_), true)));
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
            (1, Err(LineError::Endless)),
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
        for said in [&b"1\n"[..], b"1\r", b"\xe9\n", b"\xff\xfe1\0\n\0"] {
            let mut lines = Lines::new(BufReader::new(said.chain(Silence)));
            assert!(lines.next().unwrap().text.is_ok());
        }
    }
}
