//! Cuts PGN into tokens and loses nothing, which no library reader does: joined again, the tokens are the text.

use std::collections::VecDeque;
use std::io::BufRead;

use super::limits::LONGEST_TEXT;
use super::tokens::{Token, TokenKind};
use super::words::{first_token, is_blank, split_tag};
use crate::input::{Encoding, Fragment, Fragments, LineError, is_invisible};

pub(super) struct Tokens<R> {
    fragments: Fragments<R>,
    /// Lines that were read in search of a comment's end, but are no part of it.
    ahead: VecDeque<Fragment>,
    fragment: Fragment,
    /// How much of the current fragment's text is taken.
    taken: usize,
}

impl<R: BufRead> Tokens<R> {
    pub fn new(reader: R, encoding: Option<Encoding>) -> Tokens<R> {
        Tokens {
            fragments: Fragments::new(reader, encoding, LONGEST_TEXT),
            ahead: VecDeque::new(),
            fragment: Fragment::default(),
            taken: 0,
        }
    }

    pub fn is_utf8(&self) -> bool {
        self.fragments.is_utf8()
    }

    fn next_fragment(&mut self) -> Option<Fragment> {
        self.ahead.pop_front().or_else(|| self.fragments.next())
    }

    /// Moves to the next token, and returns the blanks on the way.
    fn skip_gap(&mut self) -> Option<String> {
        let mut gap = String::new();
        loop {
            let rest = &self.fragment.text[self.taken..];
            let blank = &rest[..rest.len() - rest.trim_start_matches(is_blank).len()];
            gap.extend(blank.chars().filter(|&c| !is_invisible(c)));
            self.taken += blank.len();
            if self.taken < self.fragment.text.len() || self.fragment.fault.is_some() {
                return Some(gap);
            }
            gap.extend(self.fragment.ends_line.then_some('\n'));
            gap.truncate(gap.floor_char_boundary(LONGEST_TEXT));
            self.fragment = self.next_fragment()?;
            self.taken = 0;
        }
    }

    /// The kind and the length of the token at hand.
    fn classify(&self) -> (TokenKind, usize) {
        let (before, rest) = self.fragment.text.split_at(self.taken);
        match self.fragment.fault {
            // Unless the long line is a tag, the tags after it are another game's.
            Some(LineError::TooLong(_))
                if self.fragment.ends_line && !rest.trim_end().ends_with(']') =>
            {
                (TokenKind::Move, rest.len())
            }
            None if !rest.is_empty() => match rest.as_bytes()[0] {
                b'%' if before.chars().all(is_invisible) => (TokenKind::Comment, rest.len()),
                _ => first_token(rest),
            },
            _ => (TokenKind::Unread, rest.len()),
        }
    }

    /// Adds the rest of a comment whose first line is taken.
    ///
    /// A comment may hold anything, even a tag. But if one holds a tag and then another comment, or never ends,
    /// it was cut off, and a new game starts at that tag.
    fn finish_comment(&mut self, comment: &mut Token) {
        let mut from_tag: Vec<Fragment> = Vec::new();
        let mut held = 0;
        while comment.text.len() + held < LONGEST_TEXT
            && let Some(line) = self.next_fragment()
        {
            let is_after_tag =
                !from_tag.is_empty() || split_tag(line.text.trim_matches(is_blank)).is_some();
            let brace = line
                .text
                .chars()
                .find(|&c| c == '}' || c == '{' && is_after_tag);
            if line.fault.is_some() || brace == Some('{') {
                from_tag.push(line);
                break;
            } else if brace.is_some() {
                for line in from_tag.drain(..).chain([line]) {
                    self.add_line(comment, line);
                }
                comment.kind = TokenKind::Comment;
                break;
            } else if is_after_tag {
                held += line.text.len() + 1;
                from_tag.push(line);
            } else {
                self.add_line(comment, line);
            }
        }
        for line in from_tag.into_iter().rev() {
            self.ahead.push_front(line);
        }
    }

    /// Adds a line to a comment, as far as the brace that closes it.
    fn add_line(&mut self, comment: &mut Token, line: Fragment) {
        self.taken = line
            .text
            .find('}')
            .map_or(line.text.len(), |brace| brace + 1);
        comment.text.extend(["\n", &line.text[..self.taken]]);
        self.fragment = line;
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
            text: self.fragment.text[self.taken..][..len].into(),
            line: self.fragment.line,
            fault: self.fragment.fault.take(),
        };
        self.taken += len;
        if kind == TokenKind::UnclosedComment {
            self.finish_comment(&mut token);
        }
        Some(token)
    }
}
