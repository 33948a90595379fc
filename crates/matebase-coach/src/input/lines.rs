//! Splits bytes into numbered lines, whatever their encoding and line ends.
//!
//! It never reads past the end of a line, so it also serves a dialogue.

use std::io::{self, BufRead, Bytes};

/// A longer line is refused. A FEN with all its opcodes is a few hundred characters.
const LONGEST_LINE: usize = 64 << 10;
/// After so much with no line end, the input is given up.
const LONGEST_SKIP: usize = 8 << 20;

/// Why a line cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each case is told by its message")]
pub enum LineError {
    #[error(transparent)]
    Read(#[from] io::Error),
    #[error("this is not text, as it holds a zero byte")]
    ZeroByte,
    #[error("it is longer than {0} characters")]
    TooLong(usize),
    #[error("it is longer than {0} characters, and has no end in sight")]
    Endless(usize),
}

/// One line of the input.
pub struct Line {
    /// From 1.
    pub number: usize,
    /// Without its line end.
    pub text: Result<String, LineError>,
}

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    /// UTF-8, or Windows-1252 for a line that is not.
    Bytes,
    Utf16 {
        big_endian: bool,
    },
}

/// The lines that are not blank, trimmed.
pub struct Lines<R> {
    bytes: Bytes<R>,
    /// Unknown until the first two bytes are read.
    encoding: Option<Encoding>,
    second_byte: Option<u8>,
    after_return: bool,
    longest: usize,
    number: usize,
    ended: bool,
}

impl<R: BufRead> Lines<R> {
    /// Reads lines of up to 64 KiB.
    pub fn new(reader: R) -> Lines<R> {
        Lines::with_limit(reader, LONGEST_LINE)
    }

    /// Reads lines of up to `longest` bytes.
    pub fn with_limit(reader: R, longest: usize) -> Lines<R> {
        Lines {
            longest,
            bytes: reader.bytes(),
            encoding: None,
            second_byte: None,
            after_return: false,
            number: 0,
            ended: false,
        }
    }

    /// The next line as it is, blank or not.
    pub fn next_untrimmed(&mut self) -> Option<Line> {
        (!self.ended).then(|| {
            self.number += 1;
            Line {
                number: self.number,
                text: self.line(),
            }
        })
    }

    /// The number of the line that was read last.
    pub fn number(&self) -> usize {
        self.number
    }

    fn byte(&mut self) -> Result<Option<u8>, LineError> {
        self.second_byte.take().map_or_else(
            || self.bytes.next().transpose().map_err(LineError::Read),
            |byte| Ok(Some(byte)),
        )
    }

    fn unit(&mut self) -> Result<Option<u16>, LineError> {
        let Some(first) = self.byte()? else {
            return Ok(None);
        };
        if self.encoding.is_none() {
            self.second_byte = self.byte()?;
            self.encoding = Some(match (first, self.second_byte) {
                (0xff, Some(0xfe)) | (b'\t'..=b'~', Some(0)) => {
                    Encoding::Utf16 { big_endian: false }
                }
                (0xfe, Some(0xff)) | (0, Some(b'\t'..=b'~')) => {
                    Encoding::Utf16 { big_endian: true }
                }
                _ => Encoding::Bytes,
            });
        }
        let Some(Encoding::Utf16 { big_endian }) = self.encoding else {
            return Ok(Some(first.into()));
        };
        let join = if big_endian {
            u16::from_be_bytes
        } else {
            u16::from_le_bytes
        };
        Ok(self.byte()?.map(|second| join([first, second])))
    }

    /// One line, blank or not. An error with `ended` set is the last.
    fn line(&mut self) -> Result<String, LineError> {
        let (mut units, longest) = (Vec::new(), self.longest);
        self.ended = true;
        for _ in 0..LONGEST_SKIP {
            let unit = self.unit()?;
            let after_return = std::mem::replace(&mut self.after_return, unit == Some(0x0d));
            match unit {
                Some(0) => return Err(LineError::ZeroByte),
                Some(0x0a) if after_return => {}
                Some(0x0a | 0x0d) | None => {
                    self.ended = unit.is_none();
                    if units.len() > longest {
                        return Err(LineError::TooLong(longest));
                    }
                    return Ok(self.decode(&units));
                }
                Some(unit) if units.len() <= longest => units.push(unit),
                Some(_) => {}
            }
        }
        Err(LineError::Endless(longest))
    }

    fn decode(&self, units: &[u16]) -> String {
        let text = if self.encoding == Some(Encoding::Bytes) {
            let bytes: Vec<u8> = units.iter().map(|&unit| unit as u8).collect();
            let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
            str::from_utf8(bytes).map_or_else(
                |_| {
                    encoding_rs::WINDOWS_1252
                        .decode_without_bom_handling(bytes)
                        .0
                        .into()
                },
                String::from,
            )
        } else {
            String::from_utf16_lossy(units)
        };
        // Files that were joined have byte-order marks, and DOS's end-of-file mark, in their middle.
        text.replace(['\u{feff}', '\u{200b}', '\u{1a}'], "")
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        let trimmed = |line: Line| Line {
            text: line.text.map(|text| text.trim().into()),
            ..line
        };
        std::iter::from_fn(|| self.next_untrimmed())
            .map(trimmed)
            .find(|line| !line.text.as_ref().is_ok_and(String::is_empty))
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufReader, Read};

    use super::*;

    fn read(bytes: impl Read) -> Vec<(usize, Result<String, String>)> {
        Lines::new(BufReader::new(bytes))
            .map(|line| (line.number, line.text.map_err(|error| error.to_string())))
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
            &utf16("\u{feff}a\r\n\r\né", u16::to_le_bytes),
            &utf16("\u{feff}a\n\né", u16::to_be_bytes),
            &utf16("a\n\né", u16::to_le_bytes),
        ] {
            assert_eq!(read(bytes), [(1, Ok("a".into())), (3, Ok("é".into()))]);
        }
    }

    #[test]
    fn a_long_line_is_skipped_and_an_endless_one_ends_the_input() {
        let lines = read(
            ("x".repeat(100_000) + "\nnext\n")
                .as_bytes()
                .chain(std::io::repeat(b'x')),
        );
        assert!(
            matches!(&lines[..], [(1, Err(_)), (2, Ok(next)), (3, Err(_))] if next == "next"),
            "{lines:?}"
        );
    }
}
