//! Gathers tokens into games.

use std::collections::VecDeque;
use std::io::BufRead;

use super::game::WrittenGame;
use super::lexer::Tokens;
use super::limits::{LONGEST_TEXT, MOST_TOKENS};
use super::tokens::{Token, TokenKind};
use super::words::{split_tag, tag_name};
use crate::input::Encoding;

/// Tags that no remark among the moves would be named for.
const WELL_KNOWN_TAGS: [&str; 10] = [
    "Event", "Site", "Date", "Round", "White", "Black", "Result", "FEN", "SetUp", "Variant",
];

/// The games of a PGN file, one at a time. Nothing is lost: every word of the file is in one of them.
pub struct Games<R> {
    tokens: Tokens<R>,
    /// Tokens that are read already, but belong to the next game.
    ahead: VecDeque<Token>,
    so_far: GameSoFar,
    is_overlong: bool,
}

impl<R: BufRead> Games<R> {
    /// Reads this encoding, unless a byte-order mark says otherwise. With `None`, bytes that are not UTF-8 are kept.
    pub fn new(reader: R, encoding: Option<Encoding>) -> Games<R> {
        Games {
            tokens: Tokens::new(reader, encoding),
            ahead: VecDeque::new(),
            so_far: GameSoFar::default(),
            is_overlong: false,
        }
    }

    /// Whether all text so far was UTF-8, or had its encoding named. Other bytes may be [`shown`](crate::input::shown)
    /// as `�`.
    pub fn is_utf8(&self) -> bool {
        self.tokens.is_utf8()
    }
}

impl<R: BufRead> Iterator for Games<R> {
    type Item = WrittenGame;

    fn next(&mut self) -> Option<WrittenGame> {
        let mut game = WrittenGame {
            tokens: Vec::new(),
            is_sequel: std::mem::take(&mut self.is_overlong),
            has_sequel: false,
        };
        let mut size = 0;
        while let Some(mut token) = self.ahead.pop_front().or_else(|| self.tokens.next()) {
            if token.kind == TokenKind::Tag && !self.so_far.takes_as_tag(&token) {
                token.kind = TokenKind::Aside;
            }
            if is_parted_letter(&token, game.tokens.last()) {
                token.kind = TokenKind::Move;
            }
            if self.so_far.is_ended_by(&token) {
                let so_far = std::mem::take(&mut self.so_far);
                let next = so_far.next_header(&token).filter(|_| !game.is_sequel);
                let next = next.unwrap_or_else(|| heading(&game.tokens));
                for token in game.tokens.drain(next..).chain([token]).rev() {
                    self.ahead.push_front(token);
                }
                break;
            }
            if game.tokens.len() == MOST_TOKENS || size > LONGEST_TEXT {
                self.is_overlong = true;
                game.has_sequel = true;
                self.ahead.push_front(token);
                break;
            }
            self.so_far.add(&token, game.tokens.len());
            size += token.gap.len() + token.text.len();
            game.tokens.push(token);
        }
        find_odd_result(&mut game);
        Some(game).filter(|game| !game.tokens.is_empty())
    }
}

/// The place of the comments that a blank line parts from the game, as they head the next one.
fn heading(tokens: &[Token]) -> usize {
    let last_word = tokens
        .iter()
        .rposition(|token| token.kind != TokenKind::Comment);
    let mut comments = last_word.unwrap_or(0) + 1..tokens.len();
    let first = comments.find(|&place| tokens[place].follows_blank_line());
    first.unwrap_or(tokens.len())
}

/// Whether a token is the `N` of `1. N f3`. As a glyph, it would leave a pawn's move.
fn is_parted_letter(token: &Token, previous: Option<&Token>) -> bool {
    matches!(token.text.as_bytes(), [b'A'..=b'Z'])
        && previous.is_some_and(|previous| previous.kind == TokenKind::Number)
}

/// Marks as the result a forfeit such as `0-0` or `+/-`, which looks like a move or a glyph. It is the last word, and
/// the `Result` tag has it too.
fn find_odd_result(game: &mut WrittenGame) {
    let is_play = |token: &Token| {
        matches!(
            token.kind,
            TokenKind::Move | TokenKind::Glyph | TokenKind::Result
        )
    };
    let Some(last) = game.tokens.iter().rposition(is_play) else {
        return;
    };
    let text = &*game.tokens[last].text;
    let is_alone = !game.tokens[..last].iter().any(is_play) && game.tag("FEN").is_none();
    if game.tag("Result") == Some(text) && !text.contains(char::is_lowercase)
        || is_alone && text == "0-0"
    {
        game.tokens[last].kind = TokenKind::Result;
    }
}

/// How far the game at hand has come.
#[derive(Default)]
struct GameSoFar {
    event: Option<String>,
    fen: Option<String>,
    /// The place of a tag after the `FEN` that would start the next game, if another `FEN` followed.
    restart: Option<usize>,
    has_moves: bool,
    has_result: bool,
    depth: usize,
}

impl GameSoFar {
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
            TokenKind::Tag => self.has_moves || self.is_second_header(token),
            _ if !self.has_result || self.depth > 0 => false,
            TokenKind::Number => token.number().is_none_or(|number| number <= 1),
            TokenKind::Move | TokenKind::Unread => true,
            _ => false,
        }
    }

    /// Whether a tag starts the header of another game. A diagram may have nothing but tags. But some sites repeat a
    /// tag within one game, with no blank line before it.
    fn is_second_header(&self, tag: &Token) -> bool {
        let differs = |first: &String| *first != value(tag);
        match (tag_name(&tag.text), &self.event, &self.fen) {
            (Some("Event"), Some(event), _) => tag.follows_blank_line() || differs(event),
            (Some("FEN"), event, Some(fen)) => {
                tag.follows_blank_line()
                    || differs(fen) && (event.is_none() || self.restart.is_some())
            }
            _ => false,
        }
    }

    /// Where the next game's tags started, if that shows only by its `FEN`.
    fn next_header(&self, token: &Token) -> Option<usize> {
        let is_late =
            !self.has_moves && tag_name(&token.text) == Some("FEN") && !token.follows_blank_line();
        self.restart.filter(|_| is_late)
    }

    fn add(&mut self, token: &Token, place: usize) {
        match token.kind {
            TokenKind::Tag => {
                let name = tag_name(&token.text);
                let is_second_event = name == Some("Event") && self.event.is_some();
                if self.fen.is_some() && (is_second_event || token.follows_blank_line()) {
                    self.restart = Some(place);
                }
                match name {
                    Some("Event") => self.event = Some(value(token).into()),
                    Some("FEN") => self.fen = Some(value(token).into()),
                    _ => {}
                }
            }
            TokenKind::Comment | TokenKind::Aside | TokenKind::Filler | TokenKind::Unread => {}
            TokenKind::Open => self.depth += 1,
            TokenKind::Close => self.depth = self.depth.saturating_sub(1),
            kind => {
                self.has_moves = true;
                match kind {
                    _ if self.depth > 0 => {}
                    // A star that is stuck to a move may be a mere mark.
                    TokenKind::Result => self.has_result |= !token.is_stuck_star(),
                    TokenKind::Number => self.has_result = false,
                    _ => {}
                }
            }
        }
    }
}

fn value(tag: &Token) -> &str {
    split_tag(&tag.text).map_or(&tag.text, |(_, value)| value)
}
