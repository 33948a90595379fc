//! Cuts bytes into numbered lines of text, and a line that is too long into pieces, so that nothing is lost.
//!
//! It waits for more bytes only when it has no line left to give, so it also serves a dialogue.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::mem;

use encoding_rs::{Decoder, UTF_8};

use super::encoding::{Encoding, Evidence};

/// A line this many times too long is taken to be endless,
const ENDLESS_TIMES: usize = 4096;
/// and so is any of this many bytes.
const ENDLESS_BYTES: usize = 256 << 20;
/// The most bytes that are taken from the reader at once.
const CHUNK: usize = 256 << 10;

/// Why a line cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each case is told by its message")]
pub enum LineError {
    #[error("{0}")]
    Read(String),
    #[error("this is not text, as it holds a zero byte")]
    ZeroByte,
    #[error("this is not text in {0}; `--encoding` names another encoding")]
    Malformed(Encoding),
    #[error("it is longer than {0} bytes")]
    TooLong(usize),
    #[error("it has no end in sight, so the rest of the input is not read")]
    Endless,
}

/// A line, or a part of one that is too long.
pub(crate) struct Piece<T = String> {
    /// From 1.
    pub line: usize,
    pub text: T,
    pub ends_line: bool,
    pub fault: Option<LineError>,
}

pub(crate) struct Pieces<R> {
    /// `None` once it has ended.
    reader: Option<R>,
    started: bool,
    /// As named by the user or by the text itself.
    encoding: Option<Encoding>,
    /// For an encoding such as UTF-16, whose line ends show only once it is decoded.
    transcoder: Option<Decoder>,
    evidence: Evidence,
    cutter: Cutter,
    ready: VecDeque<Piece>,
}

impl<R: BufRead> Pieces<R> {
    pub fn new(reader: R, longest: usize) -> Pieces<R> {
        Pieces {
            reader: Some(reader),
            started: false,
            encoding: None,
            transcoder: None,
            evidence: Evidence::new(),
            cutter: Cutter::new(longest),
            ready: VecDeque::new(),
        }
    }

    pub fn with_encoding(self, encoding: Option<Encoding>) -> Pieces<R> {
        Pieces { encoding, ..self }
    }

    /// The code page of what is not UTF-8, if one has had to be guessed.
    pub fn guessed(&self) -> Option<Encoding> {
        self.evidence.code_page()
    }

    /// Takes what the reader has at hand.
    fn read(&mut self, reader: &mut R) -> io::Result<usize> {
        let at_hand = reader.fill_buf()?;
        let chunk = &at_hand[..at_hand.len().min(CHUNK)];
        if !mem::replace(&mut self.started, true) {
            self.start(chunk);
        }
        match &mut self.transcoder {
            Some(decoder) => {
                let room = decoder.max_utf8_buffer_length(chunk.len());
                let mut text = String::with_capacity(room.unwrap_or_default());
                let _ = decoder.decode_to_string(chunk, &mut text, chunk.is_empty());
                self.cutter.add(text.as_bytes());
            }
            None => self.cutter.add(chunk),
        }
        let taken = chunk.len();
        reader.consume(taken);
        Ok(taken)
    }

    fn start(&mut self, chunk: &[u8]) {
        let declared = Encoding::declared_by(chunk);
        match declared.or(self.encoding) {
            Some(Encoding(encoding)) if !encoding.is_ascii_compatible() => {
                self.transcoder = Some(encoding.new_decoder());
                self.encoding = Some(Encoding(UTF_8));
            }
            // UTF-8's mark overrules the user, but a file in a code page may have been joined to it.
            _ if declared.is_some() => self.encoding = None,
            _ => {}
        }
    }

    /// All the lines at hand count for the code page, before any is decoded.
    fn decode_all(&mut self) {
        let pieces = mem::take(&mut self.cutter.done);
        if self.encoding.is_none() {
            for piece in pieces.iter().filter(|piece| !is_utf8(&piece.text)) {
                self.evidence.add(&piece.text);
            }
        }
        let code_page = self.evidence.code_page();
        for piece in pieces {
            let guessed = code_page.filter(|_| !is_utf8(&piece.text));
            let encoding = self.encoding.or(guessed).unwrap_or(Encoding(UTF_8));
            self.ready.push_back(decode(piece, encoding));
        }
    }
}

impl<R: BufRead> Iterator for Pieces<R> {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        while self.ready.is_empty() {
            let mut reader = self.reader.take()?;
            match self.read(&mut reader) {
                Ok(0) => self.cutter.end_line(),
                Ok(_) if self.cutter.is_endless() => self.cutter.give_up(LineError::Endless),
                Ok(_) => self.reader = Some(reader),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {
                    self.reader = Some(reader)
                }
                Err(error) => self.cutter.give_up(LineError::Read(error.to_string())),
            }
            self.decode_all();
        }
        self.ready.pop_front()
    }
}

fn is_utf8(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok()
}

fn decode(piece: Piece<Vec<u8>>, encoding: Encoding) -> Piece {
    let (text, malformed) = encoding.0.decode_without_bom_handling(&piece.text);
    // Files that were joined have byte-order marks, and DOS's end-of-file mark, in their middle.
    let text = text.replace(['\u{feff}', '\u{200b}', '\u{1a}'], "");
    Piece {
        line: piece.line,
        text: without_padding(text),
        ends_line: piece.ends_line,
        fault: piece
            .fault
            .or(malformed.then_some(LineError::Malformed(encoding))),
    }
}

/// Programs in C end their strings with a zero byte, and pad their records with them.
fn without_padding(text: String) -> String {
    if text.contains('\0') {
        text.trim_matches(|c: char| c == '\0' || c.is_whitespace())
            .into()
    } else {
        text
    }
}

/// Finds the line ends, which are the same bytes in UTF-8 and in every code page.
struct Cutter {
    longest: usize,
    line: usize,
    /// Of the line at hand.
    bytes: Vec<u8>,
    /// How many more of its bytes are in earlier pieces.
    cut_off: usize,
    after_return: bool,
    done: Vec<Piece<Vec<u8>>>,
}

impl Cutter {
    fn new(longest: usize) -> Cutter {
        Cutter {
            longest,
            line: 1,
            bytes: Vec::new(),
            cut_off: 0,
            after_return: false,
            done: Vec::new(),
        }
    }

    fn add(&mut self, chunk: &[u8]) {
        for &byte in chunk {
            let after_return = mem::replace(&mut self.after_return, byte == b'\r');
            match byte {
                b'\n' if after_return => {}
                b'\n' | b'\r' => self.end_line(),
                _ => {
                    self.bytes.push(byte);
                    if self.bytes.len() > self.longest {
                        self.cut();
                    }
                }
            }
        }
    }

    /// Cuts between two characters: no encoding has a byte below `0` inside one, and UTF-8 shows where each starts.
    fn cut(&mut self) {
        let last = |fits: fn(&u8) -> bool| {
            let place = self.bytes.iter().rposition(fits);
            place.filter(|&place| place > self.longest / 2)
        };
        let place = last(|&byte| byte < b'0')
            .or_else(|| last(|byte| !(0x80..0xc0).contains(byte)))
            .unwrap_or(self.bytes.len());
        let rest = self.bytes.split_off(place);
        self.cut_off += place;
        self.push(false, Some(LineError::TooLong(self.longest)));
        self.bytes = rest;
    }

    fn end_line(&mut self) {
        let too_long = (self.cut_off > 0).then_some(LineError::TooLong(self.longest));
        self.push(true, too_long);
        self.cut_off = 0;
        self.line += 1;
    }

    fn is_endless(&self) -> bool {
        self.cut_off > ENDLESS_BYTES.min(self.longest.saturating_mul(ENDLESS_TIMES))
    }

    fn give_up(&mut self, fault: LineError) {
        self.push(true, Some(fault));
    }

    fn push(&mut self, ends_line: bool, fault: Option<LineError>) {
        let mut text = mem::take(&mut self.bytes);
        if text.starts_with("\u{feff}".as_bytes()) {
            text.drain(..'\u{feff}'.len_utf8());
        }
        self.done.push(Piece {
            line: self.line,
            text,
            ends_line,
            fault,
        });
    }
}
