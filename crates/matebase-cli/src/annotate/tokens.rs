//! Cuts PGN into tokens and loses nothing, which no library reader does: joined again, they are the text.

use std::collections::VecDeque;
use std::io::BufRead;

use crate::input::{Line, Lines};

/// The longest line, and the longest comment, in bytes.
pub const LONGEST_TEXT: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Tag,
    /// In braces, or to the end of the line.
    Comment,
    UnclosedComment,
    Number,
    Move,
    /// A `!`, a `$4`, a `+-` or the like.
    Glyph,
    /// The words "e.p." after a move.
    EnPassant,
    Open,
    Close,
    Result,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// The blanks and line ends before it.
    pub gap: String,
    pub text: String,
    pub line: usize,
}

pub struct Tokens<R> {
    lines: Lines<R>,
    /// Lines that were read in search of a comment's end, but are no part of it.
    ahead: VecDeque<Line>,
    text: String,
    /// How much of `text` is taken.
    taken: usize,
    line: usize,
}

impl<R: BufRead> Tokens<R> {
    pub fn new(reader: R) -> Tokens<R> {
        Tokens {
            lines: Lines::with_limit(reader, LONGEST_TEXT),
            ahead: VecDeque::new(),
            text: String::new(),
            taken: 0,
            line: 0,
        }
    }

    fn next_line(&mut self) -> Option<Line> {
        self.ahead
            .pop_front()
            .or_else(|| self.lines.next_untrimmed())
    }

    /// The rest of a comment whose first line is taken.
    ///
    /// A comment may hold anything, even a tag. But if one holds a tag and then another comment, or never ends,
    /// it was cut off, and a new game starts at that tag.
    fn rest_of_comment(&mut self, comment: &mut String) -> Kind {
        let (mut lines, mut size, mut first_tag, mut closed) = (Vec::new(), 0, None, false);
        while size < LONGEST_TEXT
            && !closed
            && let Some(line) = self.next_line()
        {
            let text = line.text.as_deref().unwrap_or_default();
            first_tag = first_tag.or_else(|| split_tag(text.trim()).map(|_| lines.len()));
            let brace = text
                .chars()
                .find(|&c| c == '}' || c == '{' && first_tag.is_some());
            let failed = line.text.is_err() || brace == Some('{');
            (size, closed) = (size + text.len() + size_of::<Line>(), brace == Some('}'));
            lines.push(line);
            if failed {
                break;
            }
        }
        let readable = lines.iter().take_while(|line| line.text.is_ok()).count();
        for line in lines
            .split_off(first_tag.filter(|_| !closed).unwrap_or(readable))
            .into_iter()
            .rev()
        {
            self.ahead.push_front(line);
        }
        for line in lines {
            (self.line, self.text) = (line.number, line.text.unwrap_or_default());
            self.taken = self
                .text
                .find('}')
                .map_or(self.text.len(), |brace| brace + 1);
            comment.extend(["\n", &self.text[..self.taken]]);
        }
        if closed {
            Kind::Comment
        } else {
            Kind::UnclosedComment
        }
    }
}

impl<R: BufRead> Iterator for Tokens<R> {
    /// An error is a line that cannot be read.
    type Item = anyhow::Result<Token>;

    fn next(&mut self) -> Option<anyhow::Result<Token>> {
        let mut gap = String::new();
        while self.text[self.taken..].trim_start().is_empty() {
            let Line { number, text } = self.next_line()?;
            if gap.len() < LONGEST_TEXT && self.line > 0 {
                gap.extend([&self.text[self.taken..], "\n"]);
            }
            (self.line, self.taken, self.text) = (number, 0, String::new());
            match text {
                Ok(text) => self.text = text,
                Err(error) => {
                    return Some(Err(
                        anyhow::Error::from(error).context(format!("line {number}"))
                    ));
                }
            }
        }
        let rest = &self.text[self.taken..];
        let (blank, rest) = rest.split_at(rest.len() - rest.trim_start().len());
        gap += blank;
        let (kind, len) = if self.taken == 0 && rest.starts_with('%') {
            (Kind::Comment, rest.len())
        } else {
            first_token(rest)
        };
        let mut token = Token {
            kind,
            gap,
            text: rest[..len].into(),
            line: self.line,
        };
        self.taken += blank.len() + len;
        if kind == Kind::UnclosedComment {
            token.kind = self.rest_of_comment(&mut token.text);
        }
        Some(Ok(token))
    }
}

/// The kind and the length of the token that `text` starts with.
fn first_token(text: &str) -> (Kind, usize) {
    let span = |from: usize, within: fn(char) -> bool| {
        text[from..]
            .find(|c| !within(c))
            .map_or(text.len(), |len| from + len)
    };
    match text.as_bytes()[0] {
        b'{' => text
            .find('}')
            .map_or((Kind::UnclosedComment, text.len()), |brace| {
                (Kind::Comment, brace + 1)
            }),
        b';' => (Kind::Comment, text.len()),
        b'(' => (Kind::Open, 1),
        b')' => (Kind::Close, 1),
        b'}' => (Kind::Move, 1),
        b'[' => (Kind::Tag, tag_len(text)),
        b'$' => (Kind::Glyph, span(1, |c| c.is_ascii_digit())),
        b'!' | b'?' => (Kind::Glyph, span(0, |c| "!?".contains(c))),
        _ => {
            // Looking only so far keeps an endless word from costing its length for each piece of it.
            let word = text
                .char_indices()
                .take(32)
                .take_while(|&(_, c)| !c.is_whitespace() && !"{}();[$!?".contains(c));
            let word = &text[..word.last().map_or(0, |(at, last)| at + last.len_utf8())];
            let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
            let after_dots = after_digits.trim_start_matches(['.', '…']);
            match word {
                _ if standard_result(word).is_some() => (Kind::Result, word.len()),
                _ if after_dots.is_empty() || after_dots != after_digits => {
                    (Kind::Number, word.len() - after_dots.len())
                }
                "e.p." | "e.p" | "ep" => (Kind::EnPassant, word.len()),
                "--" => (Kind::Move, word.len()),
                _ if word == "N" || word.chars().all(|c| "+-=/#±∓⩲⩱∞□⨀".contains(c)) => {
                    (Kind::Glyph, word.len())
                }
                _ => (Kind::Move, word.len()),
            }
        }
    }
}

/// To the first bracket outside the quotes, or to the end of the line if a quote was not escaped.
fn tag_len(text: &str) -> usize {
    let (mut quoted, mut escaped) = (false, false);
    for (at, c) in text.char_indices() {
        quoted ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        if c == ']' && !quoted {
            return at + 1;
        }
    }
    text.trim_end().len()
}

/// The name and the value of a whole tag.
pub fn split_tag(text: &str) -> Option<(&str, &str)> {
    let (name, value) = text
        .strip_prefix('[')?
        .strip_suffix(']')?
        .split_once(['"', '“'])?;
    let (name, value) = (name.trim(), value.trim_end().strip_suffix(['"', '”'])?);
    (!name.is_empty() && !name.contains([' ', '%'])).then_some((name, value.trim()))
}

pub fn standard_result(word: &str) -> Option<&'static str> {
    match word
        .split_once(['-', '–', '—', '−', ':'])
        .unwrap_or((word, ""))
    {
        ("1", "0") => Some("1-0"),
        ("0", "1") => Some("0-1"),
        ("1/2" | "½" | "0.5", "1/2" | "½" | "0.5" | "") => Some("1/2-1/2"),
        ("*", "") => Some("*"),
        _ => None,
    }
}
