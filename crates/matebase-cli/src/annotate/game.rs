//! Gathers tokens into games.

use std::io::BufRead;
use std::iter::Peekable;

use anyhow::{bail, ensure};

use super::tokens::{Kind, LONGEST_TEXT, Token, Tokens, split_tag};

/// A heavily annotated book chapter has some thousands.
const MOST_TOKENS: usize = 200_000;
const DEEPEST_VARIATION: usize = 1_000;

#[derive(Default)]
pub struct Game {
    pub tokens: Vec<Token>,
    /// Too large to hold: it comes in pieces, and another follows this one.
    pub unfinished: bool,
    /// A line of it that could not be read, and so is not among the tokens.
    pub unreadable: Option<anyhow::Error>,
}

impl Game {
    pub fn tag(&self, name: &str) -> Option<&str> {
        let mut tags = self
            .tokens
            .iter()
            .filter(|token| token.kind == Kind::Tag)
            .filter_map(|token| split_tag(&token.text));
        tags.find(|(other, _)| other.eq_ignore_ascii_case(name))
            .map(|(_, value)| value)
            .filter(|value| !value.is_empty())
    }

    /// The places of the tokens outside variations, which count by their closing bracket.
    pub fn main_line(&self) -> anyhow::Result<Vec<usize>> {
        ensure!(
            !self.unfinished,
            "it is larger than {MOST_TOKENS} words or {} MiB",
            LONGEST_TEXT >> 20
        );
        let (mut places, mut open) = (Vec::new(), Vec::new());
        for (place, token) in self.tokens.iter().enumerate() {
            let line = token.line;
            match token.kind {
                Kind::UnclosedComment => bail!("line {line}: unclosed comment"),
                Kind::Open if open.len() == DEEPEST_VARIATION => {
                    bail!("line {line}: variations are nested more than {DEEPEST_VARIATION} deep")
                }
                Kind::Open => open.push(line),
                Kind::Close if open.pop().is_none() => {
                    bail!("line {line}: a bracket closes no variation")
                }
                _ => {}
            }
            places.extend(open.is_empty().then_some(place));
        }
        open.first()
            .map_or(Ok(places), |line| bail!("line {line}: unclosed variation"))
    }
}

pub struct Games<R: BufRead> {
    tokens: Peekable<Tokens<R>>,
    progress: Progress,
}

/// How far the game at hand has come.
#[derive(Default)]
struct Progress {
    tags: Vec<String>,
    has_moves: bool,
    has_result: bool,
    depth: usize,
}

impl Progress {
    /// Whether the token belongs to the next game.
    fn is_ended_by(&self, token: &Token) -> bool {
        match token.kind {
            Kind::Tag => {
                self.has_moves
                    || split_tag(&token.text).is_some_and(|(name, _)| self.is_repeated(name))
            }
            Kind::Number | Kind::Move => self.has_result,
            _ => false,
        }
    }

    /// Some sites repeat tags of their own, but a second of these starts another game.
    fn is_repeated(&self, name: &str) -> bool {
        self.tags.iter().any(|seen| seen == name)
    }

    fn add(&mut self, token: &Token) {
        match token.kind {
            Kind::Tag => self.tags.extend(
                split_tag(&token.text)
                    .map(|(name, _)| name)
                    .filter(|name| ["Event", "FEN"].contains(name))
                    .map(String::from),
            ),
            Kind::Comment => {}
            Kind::Open => self.depth += 1,
            Kind::Close => self.depth = self.depth.saturating_sub(1),
            kind => {
                (self.has_moves, self.has_result) = (
                    true,
                    self.has_result || kind == Kind::Result && self.depth == 0,
                )
            }
        }
    }
}

impl<R: BufRead> Games<R> {
    pub fn new(reader: R) -> Games<R> {
        Games {
            tokens: Tokens::new(reader).peekable(),
            progress: Progress::default(),
        }
    }
}

impl<R: BufRead> Iterator for Games<R> {
    type Item = Game;

    fn next(&mut self) -> Option<Game> {
        self.tokens.peek()?;
        let (mut game, mut size) = (Game::default(), 0);
        while self.tokens.peek().is_some_and(|next| {
            next.as_ref().map_or(!self.progress.has_result, |next| {
                !self.progress.is_ended_by(next)
            })
        }) {
            if game.tokens.len() == MOST_TOKENS || size > LONGEST_TEXT {
                return Some(Game {
                    unfinished: true,
                    ..game
                });
            }
            match self.tokens.next()? {
                Ok(token) => {
                    self.progress.add(&token);
                    size += token.gap.len() + token.text.len();
                    game.tokens.push(token);
                }
                Err(error) => game.unreadable = game.unreadable.or(Some(error)),
            }
        }
        self.progress = Progress::default();
        Some(game)
    }
}
