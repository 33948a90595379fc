//! Cuts text into numbered lines, and a line that is too long into fragments, so that nothing is lost.
//!
//! After its first three bytes it waits for no more than the line that it gives, so it also serves a dialogue.

use std::io::{self, BufRead, BufReader};
use std::mem;

use super::encoding::{Decoder, Encoding, decoder};
use super::format::OnlyText;
use super::text::{from_bytes, has_stand_in};

/// A line that is this many times too long is taken to be endless.
const ENDLESS_TIMES: usize = 4096;
/// Any line of this many bytes is taken to be endless too.
const ENDLESS_BYTES: usize = 256 << 20;

/// Why a line cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each case is told by its message")]
pub enum LineError {
    #[error("{0}")]
    Read(String),
    #[error("this is not text, as it holds a zero byte")]
    ZeroByte,
    #[error("it is longer than {0} bytes")]
    TooLong(usize),
    #[error("it has no end within {} MiB, so the rest of the input is not read", .0 >> 20)]
    Endless(usize),
}

impl LineError {
    /// Whether nothing after the line is read.
    pub(crate) fn ends_input(&self) -> bool {
        matches!(self, LineError::Read(_) | LineError::Endless(_))
    }
}

/// A line, or a part of one that is too long.
#[derive(Default)]
pub(crate) struct Fragment {
    /// The line's number, from 1.
    pub line: usize,
    /// The text, with a stand-in for each byte that is not UTF-8.
    pub text: String,
    pub ends_line: bool,
    pub fault: Option<LineError>,
}

pub(crate) struct Fragments<R> {
    reader: BufReader<Decoder<OnlyText<R>>>,
    longest: usize,
    line: usize,
    /// The bytes of the line at hand that are in earlier fragments.
    cut_off: usize,
    after_return: bool,
    has_ended: bool,
    is_utf8: bool,
}

/// What ends a fragment.
#[derive(PartialEq)]
enum FragmentEnd {
    Line,
    Room,
    Input,
}

impl<R: BufRead> Fragments<R> {
    pub fn new(reader: R, encoding: Option<Encoding>, longest: usize) -> Fragments<R> {
        let text = OnlyText::new(reader, encoding.is_some());
        Fragments {
            reader: BufReader::new(decoder(text, encoding)),
            longest,
            line: 1,
            cut_off: 0,
            after_return: false,
            has_ended: false,
            is_utf8: true,
        }
    }

    /// Whether every byte so far was UTF-8, or in a known encoding.
    pub fn is_utf8(&self) -> bool {
        self.is_utf8
    }

    /// Whether more than blanks has arrived already.
    pub fn has_more_at_hand(&self) -> bool {
        !self.reader.buffer().trim_ascii_start().is_empty()
    }

    /// Reads to the end of the line, or to the first byte that makes it too long.
    fn read(&mut self, bytes: &mut Vec<u8>) -> io::Result<FragmentEnd> {
        while bytes.len() <= self.longest {
            let at_hand = match self.reader.fill_buf() {
                Ok([]) => return Ok(FragmentEnd::Input),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                other => other?,
            };
            if mem::take(&mut self.after_return) && at_hand[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let room = (self.longest - bytes.len()).saturating_add(1);
            let at_hand = &at_hand[..at_hand.len().min(room)];
            let end = memchr::memchr2(b'\n', b'\r', at_hand);
            let len = end.unwrap_or(at_hand.len());
            bytes.extend_from_slice(&at_hand[..len]);
            self.after_return = at_hand.get(len) == Some(&b'\r');
            self.reader.consume(len + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(FragmentEnd::Line);
            }
        }
        Ok(FragmentEnd::Room)
    }
}

impl<R: BufRead> Iterator for Fragments<R> {
    type Item = Fragment;

    fn next(&mut self) -> Option<Fragment> {
        if self.has_ended {
            return None;
        }
        let mut bytes = Vec::new();
        let end = self.read(&mut bytes);
        let endless = ENDLESS_BYTES.min(self.longest.saturating_mul(ENDLESS_TIMES));
        let fault = match &end {
            Err(error) => Some(LineError::Read(error.to_string())),
            Ok(FragmentEnd::Room) if self.cut_off > endless => Some(LineError::Endless(endless)),
            Ok(end) if *end == FragmentEnd::Room || self.cut_off > 0 => {
                Some(LineError::TooLong(self.longest))
            }
            Ok(_) => None,
        };
        self.has_ended = matches!(end, Ok(FragmentEnd::Input))
            || fault.as_ref().is_some_and(LineError::ends_input);
        let fragment = Fragment {
            line: self.line,
            text: without_padding(from_bytes(&bytes)),
            ends_line: self.has_ended || matches!(end, Ok(FragmentEnd::Line)),
            fault,
        };
        self.is_utf8 &= fragment.fault.is_some() || !has_stand_in(&fragment.text);
        if fragment.ends_line {
            self.line += 1;
            self.cut_off = 0;
        } else {
            self.cut_off += bytes.len();
        }
        Some(fragment)
    }
}

/// A line without zero bytes at its ends. Programs in C end their strings with one, and pad their records with them.
fn without_padding(text: String) -> String {
    if text.contains('\0') {
        text.trim_matches(['\0', ' ']).into()
    } else {
        text
    }
}
