//! Turns bytes into text. encoding_rs decodes, and chardetng tells the code page.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_16BE, UTF_16LE};

use super::InputError;

/// With fewer kinds of byte beyond ASCII, one Latin code page fits as well as another.
const TELLING_BYTES: usize = 4;

/// A character encoding, read from any name that browsers know: `utf-8`, `windows-1251`, `latin2`, `shift_jis`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl Encoding {
    /// What the first bytes of a text declare: a byte-order mark, or two ASCII characters in UTF-16.
    pub(super) fn declared_by(start: &[u8]) -> Option<Encoding> {
        match start {
            [1..=127, 0, 1..=127, 0, ..] => Some(UTF_16LE),
            [0, 1..=127, 0, 1..=127, ..] => Some(UTF_16BE),
            _ => encoding_rs::Encoding::for_bom(start).map(|(encoding, _)| encoding),
        }
        .map(Encoding)
    }
}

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

/// What the lines that are not UTF-8 have shown of their code page.
pub(super) struct Evidence {
    detector: EncodingDetector,
    high_bytes: BTreeSet<u8>,
}

impl Evidence {
    pub fn new() -> Evidence {
        Evidence {
            detector: EncodingDetector::new(Iso2022JpDetection::Deny),
            high_bytes: BTreeSet::new(),
        }
    }

    pub fn add(&mut self, line: &[u8]) {
        self.detector.feed(line, false);
        self.detector.feed(b"\n", false);
        self.high_bytes
            .extend(line.iter().filter(|byte| !byte.is_ascii()));
    }

    /// The detector leans to the code page of a domain. PGN's own is Western, which decides when little else does.
    pub fn code_page(&self) -> Option<Encoding> {
        let domain = (self.high_bytes.len() < TELLING_BYTES).then_some(&b"fr"[..]);
        (!self.high_bytes.is_empty())
            .then(|| Encoding(self.detector.guess(domain, Utf8Detection::Deny)))
    }
}
