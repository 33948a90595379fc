//! Cuts PGN into tokens and loses nothing, which no library reader does: joined again, they are the text.

use std::collections::VecDeque;
use std::io::BufRead;

use super::words::{first_token, split_tag};
use crate::input::{Encoding, LineError, Piece, Pieces};

/// The longest line, and the longest comment, in bytes.
pub const LONGEST_TEXT: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Tag,
    /// Something in square brackets that is no tag, such as `[#]`.
    Aside,
    /// In braces, or to the end of the line.
    Comment,
    UnclosedComment,
    Number,
    Move,
    /// A `!`, a `$4`, a `+-` or the like.
    Glyph,
    /// A comma, or the "e.p." after a move.
    Filler,
    Open,
    Close,
    Result,
    /// A piece of a line that is too long.
    Unread,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// The blanks and line ends before it.
    pub gap: String,
    pub text: String,
    pub line: usize,
    /// What is wrong with the line that it starts.
    pub fault: Option<LineError>,
}

impl Token {
    /// The number of the move, if it is one.
    pub fn number(&self) -> Option<u32> {
        let digits = self.text.trim_end_matches(['.', '…']);
        digits.parse().ok().filter(|_| self.kind == Kind::Number)
    }

    /// Whether it is the star of `Kb8*`, which is the result only if no move follows.
    pub fn is_stuck_star(&self) -> bool {
        self.text == "*" && self.gap.is_empty()
    }
}

pub struct Tokens<R> {
    pieces: Pieces<R>,
    /// Lines that were read in search of a comment's end, but are no part of it.
    ahead: VecDeque<Piece>,
    piece: Piece,
    /// How much of its text is taken.
    taken: usize,
}

impl<R: BufRead> Tokens<R> {
    pub fn new(reader: R, encoding: Option<Encoding>) -> Tokens<R> {
        Tokens {
            pieces: Pieces::new(reader, LONGEST_TEXT).with_encoding(encoding),
            ahead: VecDeque::new(),
            piece: Piece {
                line: 0,
                text: String::new(),
                ends_line: false,
                fault: None,
            },
            taken: 0,
        }
    }

    pub fn guessed(&self) -> Option<Encoding> {
        self.pieces.guessed()
    }

    fn next_piece(&mut self) -> Option<Piece> {
        self.ahead.pop_front().or_else(|| self.pieces.next())
    }

    /// Moves to the next token, and returns the blanks on the way.
    fn skip_gap(&mut self) -> Option<String> {
        let mut gap = String::new();
        loop {
            let rest = &self.piece.text[self.taken..];
            let blank = &rest[..rest.len() - rest.trim_start().len()];
            gap += blank;
            self.taken += blank.len();
            if self.taken < self.piece.text.len() || self.piece.fault.is_some() {
                return Some(gap);
            }
            gap.extend(self.piece.ends_line.then_some('\n'));
            gap.truncate(gap.floor_char_boundary(LONGEST_TEXT));
            self.piece = self.next_piece()?;
            self.taken = 0;
        }
    }

    /// The kind and the length of the token at hand.
    fn classify(&self) -> (Kind, usize) {
        let rest = &self.piece.text[self.taken..];
        match self.piece.fault {
            // Unless it is a tag, the tags after it are another game's.
            Some(LineError::TooLong(_))
                if self.piece.ends_line && !rest.trim_end().ends_with(']') =>
            {
                (Kind::Move, rest.len())
            }
            None | Some(LineError::Malformed(_)) if !rest.is_empty() => match rest.as_bytes()[0] {
                b'%' if self.taken == 0 => (Kind::Comment, rest.len()),
                _ => first_token(rest),
            },
            _ => (Kind::Unread, rest.len()),
        }
    }

    /// Adds the rest of a comment whose first line is taken.
    ///
    /// A comment may hold anything, even a tag. But if one holds a tag and then another comment, or never ends,
    /// it was cut off, and a new game starts at that tag.
    fn finish_comment(&mut self, comment: &mut Token) {
        let mut lines: Vec<Piece> = Vec::new();
        let mut size = 0;
        let mut first_tag = None;
        let mut brace = None;
        while size < LONGEST_TEXT
            && brace.is_none()
            && let Some(line) = self.next_piece()
        {
            if !matches!(line.fault, None | Some(LineError::Malformed(_))) {
                self.ahead.push_front(line);
                break;
            }
            first_tag = first_tag.or_else(|| split_tag(line.text.trim()).map(|_| lines.len()));
            brace = line
                .text
                .chars()
                .find(|&c| c == '}' || c == '{' && first_tag.is_some());
            size += line.text.len() + size_of::<Piece>();
            lines.push(line);
        }
        if brace == Some('}') {
            comment.kind = Kind::Comment;
        } else if let Some(first_tag) = first_tag {
            for line in lines.drain(first_tag..).rev() {
                self.ahead.push_front(line);
            }
        }
        for mut line in lines {
            comment.fault = comment.fault.take().or(line.fault.take());
            self.taken = line
                .text
                .find('}')
                .map_or(line.text.len(), |brace| brace + 1);
            comment.text.extend(["\n", &line.text[..self.taken]]);
            self.piece = line;
        }
    }
}

impl<R: BufRead> Iterator for Tokens<R> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        let gap = self.skip_gap()?;
        let (kind, len) = self.classify();
        let mut token = Token {
            kind,
            gap,
            text: self.piece.text[self.taken..][..len].into(),
            line: self.piece.line,
            fault: self.piece.fault.take(),
        };
        self.taken += len;
        if kind == Kind::UnclosedComment {
            self.finish_comment(&mut token);
        }
        Some(token)
    }
}
