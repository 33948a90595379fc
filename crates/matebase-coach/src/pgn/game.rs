//! A game as it was written: its tags, and its lines of play.

use std::ops::Range;

use super::PgnError;
use super::limits::{DEEPEST_VARIATION, LONGEST_TEXT};
use super::tokens::{Token, TokenKind};
use super::words::{split_tag, standard_result, tag_name};
use crate::input::shown;

/// The most characters of each tag in a title.
const LONGEST_TAG: usize = 60;

/// A game as it was written, not yet known to be legal.
///
/// A game that is too large to hold comes in several parts, none of which can be replayed.
pub struct WrittenGame {
    pub(super) tokens: Vec<Token>,
    pub(super) is_sequel: bool,
    pub(super) has_sequel: bool,
}

/// The main line, or a variation. A *place* is an index into the game's tokens.
#[derive(Default)]
pub(super) struct WrittenLine {
    /// The places of the comments before the line's first move.
    pub comments: Vec<usize>,
    pub moves: Vec<WrittenMove>,
    /// The place of the line's result.
    pub result: Option<usize>,
}

/// A move, with all that is written about it.
#[derive(Clone)]
pub(crate) struct WrittenMove {
    pub place: usize,
    /// The move number that is written before the move.
    pub number: Option<u32>,
    /// The place of the last glyph that follows the move at once, or else the move's own.
    pub last_mark: usize,
    /// The place of the last token that belongs to the move.
    pub end: usize,
    pub glyphs: Vec<usize>,
    pub comments: Vec<usize>,
    /// The places within the brackets of each line that could be played instead, for [`WrittenGame::line`].
    pub variations: Vec<Range<usize>>,
}

impl WrittenGame {
    /// The value of a tag as it is written, unless it is empty.
    pub(crate) fn tag(&self, name: &str) -> Option<&str> {
        let (_, value) = split_tag(&self.tag_tokens(name).next()?.text)?;
        Some(value).filter(|value| !value.is_empty())
    }

    /// The value of a tag as it is [`shown`] to people: `\"` is a quote, and `\\` a backslash.
    pub fn tag_text(&self, name: &str) -> Option<String> {
        let parts = self.tag(name)?.split("\\\\");
        let parts: Vec<String> = parts.map(|part| part.replace("\\\"", "\"")).collect();
        Some(shown(&parts.join("\\")).into())
    }

    /// The start of a tag's text, unless it is unknown.
    pub(crate) fn short_tag(&self, name: &str) -> Option<String> {
        let text = self.tag_text(name).filter(|text| !text.starts_with('?'))?;
        Some(text.chars().take(LONGEST_TAG).collect())
    }

    /// "White – Black, Event, Date", as far as the tags say.
    pub(crate) fn title(&self) -> Option<String> {
        let join = |parts: Vec<Option<String>>, between: &str| {
            let parts: Vec<String> = parts.into_iter().flatten().collect();
            (!parts.is_empty()).then(|| parts.join(between))
        };
        let tag = |name| self.short_tag(name);
        let players = join(vec![tag("White"), tag("Black")], " – ");
        let date = tag("Date").map(|date| date.trim_end_matches(['.', '?']).into());
        join(vec![players, tag("Event"), date], ", ")
    }

    /// Whether this is a later part of a game that is too large to hold.
    pub fn is_sequel(&self) -> bool {
        self.is_sequel
    }

    /// Why the input is not read beyond this game, if it breaks off here.
    pub fn end_of_input(&self) -> Option<PgnError> {
        let last = self.tokens.last()?;
        let fault = last.fault.clone().filter(|fault| fault.ends_input())?;
        Some(PgnError::Line {
            line: last.line,
            fault,
        })
    }

    /// The game as it came, with a blank line after it. [`to_bytes`](crate::input::to_bytes) gives its bytes.
    pub fn text(&self) -> String {
        let words = self
            .tokens
            .iter()
            .flat_map(|token| [&*token.gap, &token.text]);
        let text: String = words.skip(usize::from(!self.is_sequel)).collect();
        if self.has_sequel || text.is_empty() {
            text
        } else {
            format!("{}\n\n", text.trim_end_matches('\n'))
        }
    }

    /// As [`WrittenGame::tag`], for a tag that must not be passed over if it is badly written.
    pub(super) fn vital_tag(&self, name: &str) -> Result<Option<&str>, PgnError> {
        match self.tag_tokens(name).next() {
            Some(token) if split_tag(&token.text).is_none() => Err(PgnError::BadTag {
                line: token.line,
                name: name.into(),
            }),
            _ => Ok(self.tag(name)),
        }
    }

    /// Refuses two FEN tags that differ. Some sites repeat the tag, which does no harm while it says the same.
    pub(super) fn check_one_fen(&self) -> Result<(), PgnError> {
        let mut values = self
            .tag_tokens("FEN")
            .filter_map(|token| Some((token.line, split_tag(&token.text)?.1)));
        let first = values.next().map(|(_, value)| value);
        match values.find(|&(_, value)| Some(value) != first) {
            Some((line, _)) => Err(PgnError::TwoFens { line }),
            None => Ok(()),
        }
    }

    fn tag_tokens(&self, name: &str) -> impl Iterator<Item = &Token> {
        let header = self
            .tokens
            .iter()
            .take_while(|token| token.kind != TokenKind::Move);
        header.filter(move |token| {
            token.kind == TokenKind::Tag
                && tag_name(&token.text).is_some_and(|other| other.eq_ignore_ascii_case(name))
        })
    }

    pub(super) fn main_line(&self) -> Result<WrittenLine, PgnError> {
        self.end_of_input().map_or(Ok(()), Err)?;
        for token in &self.tokens {
            check(token)?;
        }
        if self.is_sequel || self.has_sequel {
            return Err(PgnError::TooLarge);
        }
        let is_substance = |token: &Token| {
            matches!(
                token.kind,
                TokenKind::Tag | TokenKind::Move | TokenKind::Result
            )
        };
        if !self.tokens.iter().any(is_substance) {
            return Err(PgnError::Empty);
        }
        self.line(0..self.tokens.len())
    }

    /// The results in the tag and after the moves of the main line, as PGN writes them. A star is no result.
    pub(super) fn results(&self, main: &WrittenLine) -> impl Iterator<Item = &'static str> {
        let after_moves = main.result.map(|place| &*self.tokens[place].text);
        let written = self.tag("Result").into_iter().chain(after_moves);
        written
            .filter_map(standard_result)
            .filter(|&result| result != "*")
    }

    /// The line of play among these tokens.
    pub(super) fn line(&self, mut places: Range<usize>) -> Result<WrittenLine, PgnError> {
        let mut line = WrittenLine::default();
        let mut number = None;
        while let Some(place) = places.next() {
            let token = &self.tokens[place];
            let variation = (token.kind == TokenKind::Open)
                .then(|| self.variation(place))
                .transpose()?;
            if let Some(variation) = &variation {
                places.start = variation.end + 1;
            }
            match (token.kind, line.moves.last_mut()) {
                (TokenKind::Close, _) => return Err(PgnError::StrayBracket { line: token.line }),
                (TokenKind::Tag, _) => {}
                (TokenKind::Number, _) => number = token.number().or(number),
                (TokenKind::Result, Some(written)) if self.is_mere_star(place) => {
                    written.add(TokenKind::Aside, place, None)
                }
                (TokenKind::Result, _) => line.result = line.result.or(Some(place)),
                (TokenKind::Move, _) if line.result.is_some() => {
                    return Err(PgnError::AfterResult { line: token.line });
                }
                (TokenKind::Move, _) => line.moves.push(WrittenMove::new(place, number.take())),
                _ if line.result.is_some() => {}
                (TokenKind::Comment | TokenKind::Aside, None) => line.comments.push(place),
                (_, None) => {}
                (kind, Some(written)) => written.add(kind, place, variation),
            }
        }
        Ok(line)
    }

    /// Whether the token is a star that marks a move, as more moves or a result follow it.
    fn is_mere_star(&self, place: usize) -> bool {
        let is_play = |token: &Token| matches!(token.kind, TokenKind::Move | TokenKind::Result);
        self.tokens[place].is_stuck_star() && self.tokens[place + 1..].iter().any(is_play)
    }

    /// The places between the bracket at `open` and the one that closes it.
    fn variation(&self, open: usize) -> Result<Range<usize>, PgnError> {
        let mut depth = 0;
        for (place, token) in self.tokens.iter().enumerate().skip(open) {
            match token.kind {
                TokenKind::Open if depth == DEEPEST_VARIATION => {
                    return Err(PgnError::TooDeep { line: token.line });
                }
                TokenKind::Open => depth += 1,
                TokenKind::Close if depth == 1 => return Ok(open + 1..place),
                TokenKind::Close => depth -= 1,
                _ => {}
            }
        }
        Err(PgnError::Unclosed {
            line: self.tokens[open].line,
            what: "variation",
        })
    }
}

impl WrittenMove {
    fn new(place: usize, number: Option<u32>) -> WrittenMove {
        WrittenMove {
            place,
            number,
            glyphs: Vec::new(),
            last_mark: place,
            end: place,
            comments: Vec::new(),
            variations: Vec::new(),
        }
    }

    fn add(&mut self, kind: TokenKind, place: usize, variation: Option<Range<usize>>) {
        match kind {
            TokenKind::Glyph | TokenKind::Filler if place == self.last_mark + 1 => {
                self.last_mark = place
            }
            TokenKind::Comment | TokenKind::Aside => self.comments.push(place),
            _ => {}
        }
        self.glyphs
            .extend((kind == TokenKind::Glyph).then_some(place));
        self.end = variation.as_ref().map_or(place, |variation| variation.end);
        self.variations.extend(variation);
    }
}

/// Refuses a token that may have swallowed moves.
fn check(token: &Token) -> Result<(), PgnError> {
    let line = token.line;
    let is_closed =
        |text: &str| text.find([']', '}']) == Some(text.len() - 1) && text.ends_with(']');
    match (token.kind, &token.fault) {
        (_, Some(fault)) => Err(PgnError::Line {
            line,
            fault: fault.clone(),
        }),
        (TokenKind::Move, _) if token.text.contains(|c: char| c.is_ascii_control()) => {
            Err(PgnError::NotText { line })
        }
        (TokenKind::UnclosedComment, _) if token.text.len() >= LONGEST_TEXT => {
            Err(PgnError::TooLarge)
        }
        (TokenKind::UnclosedComment, _) => Err(PgnError::Unclosed {
            line,
            what: "comment",
        }),
        (TokenKind::Aside, _) if !is_closed(&token.text) => Err(PgnError::BadAside { line }),
        _ => Ok(()),
    }
}
