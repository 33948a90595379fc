//! Gathers tokens into games.

use std::collections::VecDeque;
use std::io::BufRead;

use super::game::{Game, MOST_TOKENS};
use super::tokens::{Kind, LONGEST_TEXT, Token, Tokens};
use super::words::{split_tag, tag_name};
use crate::input::Encoding;

/// Tags that no remark among the moves would be named for.
const WELL_KNOWN_TAGS: [&str; 10] = [
    "Event", "Site", "Date", "Round", "White", "Black", "Result", "FEN", "SetUp", "Variant",
];

/// The games of a PGN file, one at a time. Nothing is lost: every word of the file is in one of them.
pub struct Games<R> {
    tokens: Tokens<R>,
    /// Read already, but no part of the game before it.
    ahead: VecDeque<Token>,
    progress: Progress,
    is_overlong: bool,
}

impl<R: BufRead> Games<R> {
    /// Reads this encoding, unless a byte-order mark says otherwise. With `None`, it is detected.
    pub fn new(reader: R, encoding: Option<Encoding>) -> Games<R> {
        Games {
            tokens: Tokens::new(reader, encoding),
            ahead: VecDeque::new(),
            progress: Progress::default(),
            is_overlong: false,
        }
    }

    /// The code page of what is not UTF-8, if one has had to be guessed.
    pub fn guessed(&self) -> Option<Encoding> {
        self.tokens.guessed()
    }
}

impl<R: BufRead> Iterator for Games<R> {
    type Item = Game;

    fn next(&mut self) -> Option<Game> {
        let mut game = Game {
            tokens: Vec::new(),
            is_sequel: std::mem::take(&mut self.is_overlong),
            has_sequel: false,
        };
        let mut size = 0;
        while let Some(mut token) = self.ahead.pop_front().or_else(|| self.tokens.next()) {
            if token.kind == Kind::Tag && !self.progress.takes_as_tag(&token) {
                token.kind = Kind::Aside;
            }
            if self.progress.is_ended_by(&token) {
                self.progress = Progress::default();
                self.ahead.extend(take_heading(&mut game.tokens));
                self.ahead.push_back(token);
                break;
            }
            if game.tokens.len() == MOST_TOKENS || size > LONGEST_TEXT {
                self.is_overlong = true;
                game.has_sequel = true;
                self.ahead.push_front(token);
                break;
            }
            self.progress.add(&token);
            size += token.gap.len() + token.text.len();
            game.tokens.push(token);
        }
        Some(game).filter(|game| !game.tokens.is_empty())
    }
}

/// Takes off the comments that a blank line parts from the game, as they head the next one.
fn take_heading(tokens: &mut Vec<Token>) -> Vec<Token> {
    let last_word = tokens.iter().rposition(|token| token.kind != Kind::Comment);
    let mut comments = last_word.unwrap_or(0) + 1..tokens.len();
    let heading = comments.find(|&place| tokens[place].gap.matches('\n').count() > 1);
    tokens.split_off(heading.unwrap_or(tokens.len()))
}

/// How far the game at hand has come.
#[derive(Default)]
struct Progress {
    /// Some sites repeat tags of their own, but a second `Event` or `FEN` starts another game.
    unique_tags: Vec<String>,
    has_moves: bool,
    has_result: bool,
    depth: usize,
}

impl Progress {
    /// Whether something in square brackets is a tag. Among the moves it starts a game, so it must be plainly one.
    fn takes_as_tag(&self, token: &Token) -> bool {
        let Some(name) = tag_name(&token.text) else {
            return false;
        };
        let signs = [
            split_tag(&token.text).is_some(),
            WELL_KNOWN_TAGS.contains(&name),
            self.has_result || token.gap.contains('\n'),
        ];
        !self.has_moves || signs.into_iter().filter(|&sign| sign).count() >= 2
    }

    /// Whether the token belongs to the next game.
    fn is_ended_by(&self, token: &Token) -> bool {
        match token.kind {
            Kind::Tag => {
                let is_repeated = |name| self.unique_tags.iter().any(|seen| seen == name);
                self.has_moves || tag_name(&token.text).is_some_and(is_repeated)
            }
            _ if !self.has_result || self.depth > 0 => false,
            Kind::Number => token.number().is_none_or(|number| number == 1),
            Kind::Move | Kind::Unread => true,
            _ => false,
        }
    }

    fn add(&mut self, token: &Token) {
        match token.kind {
            Kind::Tag => {
                let name = tag_name(&token.text).filter(|name| ["Event", "FEN"].contains(name));
                self.unique_tags.extend(name.map(String::from));
            }
            Kind::Comment | Kind::Aside | Kind::Filler | Kind::Unread => {}
            Kind::Open => self.depth += 1,
            Kind::Close => self.depth = self.depth.saturating_sub(1),
            kind => {
                self.has_moves = true;
                match kind {
                    _ if self.depth > 0 => {}
                    // A star that is stuck to a move may be a mere mark.
                    Kind::Result => self.has_result |= !token.is_stuck_star(),
                    Kind::Number => self.has_result = false,
                    _ => {}
                }
            }
        }
    }
}
