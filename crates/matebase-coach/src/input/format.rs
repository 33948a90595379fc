//! Names the files that are not text, by their first bytes.

use std::io::{self, BufRead, Read};

/// A kind of file that cannot be read as text. Its message gives the cure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each case is told by its message")]
pub enum Format {
    #[error("this is compressed by gzip; unpack it first")]
    Gzip,
    #[error("this is compressed by zstd; unpack it first")]
    Zstd,
    #[error("this is packed by {0}; unpack it first")]
    Packed(&'static str),
    #[error(
        "this is a zip archive, or a spreadsheet or document; unpack it, or save it as CSV or text"
    )]
    Zip,
    #[error("this is {0}; save it as CSV or text")]
    Document(&'static str),
    #[error("this looks like UTF-16 with no byte-order mark; `--encoding {0}` reads it")]
    Unmarked(&'static str),
    #[error("this is not text; a database must be exported as PGN or CSV")]
    Binary,
}

impl Format {
    /// What a file with these first bytes is, unless it may be text.
    pub fn of(start: &[u8]) -> Option<Format> {
        Some(match start {
            [0x1f, 0x8b, ..] => Format::Gzip,
            // The second pattern is a frame to be skipped, with which `pzstd` starts.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Format::Zstd,
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Format::Packed("bzip2"),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Format::Packed("xz"),
            [b'7', b'z', 0xbc, 0xaf, ..] => Format::Packed("7-Zip"),
            [b'R', b'a', b'r', b'!', 0x1a, ..] => Format::Packed("RAR"),
            [0x04, 0x22, 0x4d, 0x18, ..] => Format::Packed("LZ4"),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Format::Zip,
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Format::Document("a file of Excel or Word"),
            [b'%', b'P', b'D', b'F', b'-', ..] => Format::Document("a PDF"),
            [b'P', b'A', b'R', b'1', 0x15, ..] => Format::Document("a Parquet table"),
            [1..=127, 0, 1..=127, 0, ..] => Format::Unmarked("utf-16le"),
            [0, 1..=127, 0, 1..=127, ..] => Format::Unmarked("utf-16be"),
            [_, ..] if start.contains(&0) && start.get(257..262) == Some(b"ustar") => {
                Format::Packed("tar")
            }
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => return None,
            // Text has none of these control characters, and one byte in 32 of any other data is one.
            _ if start
                .iter()
                .take(1024)
                .filter(|byte| (1..=8).contains(*byte))
                .count()
                > 8 =>
            {
                Format::Binary
            }
            _ => return None,
        })
    }
}

/// A reader that fails at once if its bytes have a [`Format`].
pub(super) struct OnlyText<R> {
    reader: R,
    has_named_encoding: bool,
    has_started: bool,
}

impl<R> OnlyText<R> {
    pub fn new(reader: R, has_named_encoding: bool) -> OnlyText<R> {
        OnlyText {
            reader,
            has_named_encoding,
            has_started: false,
        }
    }
}

impl<R: BufRead> Read for OnlyText<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.has_started {
            match Format::of(self.reader.fill_buf()?) {
                Some(Format::Unmarked(_) | Format::Binary) if self.has_named_encoding => {}
                Some(format) => return Err(io::Error::other(format)),
                None => {}
            }
            self.has_started = true;
        }
        self.reader.read(buffer)
    }
}
