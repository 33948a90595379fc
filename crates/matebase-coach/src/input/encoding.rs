//! Decodes what a byte-order mark or the user names. No encoding is guessed.

use std::fmt;
use std::io::Read;
use std::str::FromStr;

use encoding_rs::UTF_8;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::InputError;

/// A character encoding, read from any name that browsers know: `utf-8`, `windows-1251`, `latin2`, `shift_jis`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Encoding, InputError> {
        encoding_rs::Encoding::for_label_no_replacement(name.as_bytes())
            .map(Encoding)
            .ok_or_else(|| InputError::UnknownEncoding(name.into()))
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

pub(super) type Decoder<R> = DecodeReaderBytes<R, Vec<u8>>;

/// Gives UTF-8 for what a byte-order mark or else the user names, and any other bytes as they are.
pub(super) fn decoder<R: Read>(reader: R, encoding: Option<Encoding>) -> Decoder<R> {
    let named = encoding
        .map(|named| named.0)
        .filter(|&named| named != UTF_8);
    DecodeReaderBytesBuilder::new()
        .encoding(named)
        .bom_override(true)
        .utf8_passthru(named.is_none())
        .build(reader)
}
