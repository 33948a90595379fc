//! Writes a game again, with its main line in standard notation and the remarks among its own.

use super::Replay;
use super::game::WrittenMove;
use super::layout::{Slot, lay_out, moves_of};
use super::notation::in_english;
use super::tokens::{Token, TokenKind};
use super::words::{assessment, standard_result};
use crate::words::numbered;
use crate::{Remark, Verdict};

const EVAL: &str = "[%eval";
/// What the game's own evaluation becomes beside ours, as some readers take the first of two, and some the last.
const OLD_EVAL: &str = "[%oldeval";

impl Replay<'_> {
    /// The game in PGN, with one remark for each of its last positions. Doing it again changes nothing.
    ///
    /// [`to_bytes`](crate::input::to_bytes) gives its bytes.
    pub fn to_pgn(&self, remarks: &[Remark]) -> String {
        let mut draft = Draft::new(self);
        let plies = (0..=self.sans.len()).rev();
        for (plies, remark) in plies.zip(remarks.iter().rev()) {
            match plies.checked_sub(1) {
                Some(ply) => draft.remark_on_move(ply, remark),
                None if self.sans.is_empty() => {
                    draft.comment_on_start(remark.eval.as_ref(), &remark.sentences)
                }
                None => {}
            }
        }
        draft.finish()
    }
}

/// A game that is being written again. It has a slot for each token, at the token's own place.
pub(super) struct Draft<'a> {
    replay: &'a Replay<'a>,
    pub slots: Vec<Slot>,
    /// The place of the result, which is added if the game has none.
    result: usize,
}

impl<'a> Draft<'a> {
    pub fn new(replay: &'a Replay) -> Draft<'a> {
        let own = replay.game.tokens.iter();
        let mut tokens: Vec<Token> = own.map(|token| standard(token, replay)).collect();
        for (written, san) in replay.line.moves.iter().zip(&replay.sans) {
            tokens[written.place].text.clone_from(san);
            for &place in &written.comments {
                if tokens[place].is_stuck_star() {
                    tokens[place].text = "{*}".into();
                }
            }
            if written.last_mark > written.place {
                set_apart(&mut tokens[written.place + 1], san);
            }
        }
        let result = replay.line.result.unwrap_or(tokens.len());
        if replay.line.result.is_none() {
            tokens.push(Token {
                kind: TokenKind::Result,
                gap: " ".into(),
                text: replay
                    .game
                    .tag("Result")
                    .and_then(standard_result)
                    .unwrap_or("*")
                    .into(),
                line: 0,
                fault: None,
            });
        }
        let token = &mut tokens[result];
        if let Some(standard) = standard_result(&token.text) {
            token.text = standard.into();
        }
        if token.gap.is_empty() {
            token.gap = " ".into();
        }
        Draft {
            replay,
            slots: tokens.into_iter().map(Slot::from).collect(),
            result,
        }
    }

    /// Adds a comment before the first move and its number, or with no moves before the result.
    pub fn comment_on_start(&mut self, eval: Option<&String>, sentences: &[String]) {
        let line = &self.replay.line;
        let first = line.moves.first().map_or(self.result, |first| {
            let earlier = self.slots[..first.place].iter().rev();
            first.place
                - earlier
                    .take_while(|slot| slot.token.kind == TokenKind::Number)
                    .count()
        });
        let comment = self.merge(eval, sentences, None, &line.comments, first);
        self.slots[first].before.extend(comment);
    }

    /// Adds to a move's comment, and says whether there was anything new to add.
    pub fn comment_on(
        &mut self,
        written: &WrittenMove,
        eval: Option<&String>,
        sentences: &[String],
        old_mark: Option<String>,
    ) -> bool {
        let end = (written.variations.first()).map_or(usize::MAX, |first| first.start);
        let comment = self.merge(eval, sentences, old_mark, &written.comments, end);
        let is_new = comment.is_some();
        self.slots[written.last_mark].after.extend(comment);
        is_new
    }

    fn remark_on_move(&mut self, ply: usize, remark: &Remark) {
        let moves = &self.replay.line.moves;
        let written = &moves[ply];
        let is_blunder = remark.verdict() == Some(Verdict::Blunder);
        let old_mark = is_blunder.then(|| self.mark(written, Some("??"))).flatten();
        let said = self.said(&written.comments);
        let is_new = remark
            .sentences
            .first()
            .is_some_and(|sentence| !said.contains(sentence));
        if !self.comment_on(written, remark.eval.as_ref(), &remark.sentences, old_mark) {
            return;
        }
        if is_new && !remark.line.is_empty() {
            let line = numbered(
                self.replay.boards[ply].turn(),
                self.replay.numbers[ply],
                &remark.line,
            );
            self.slots[written.end]
                .after
                .extend(moves_of(&format!("({line})")));
        }
        // After a comment, Black's move needs its number.
        let number = self.replay.boards[ply + 1].dotted(self.replay.numbers[ply + 1]);
        if let Some(next) = moves.get(ply + 1)
            && number.ends_with("...")
            && self.slots[next.place - 1].token.kind != TokenKind::Number
        {
            self.slots[next.place].before.push(number);
        }
    }

    /// Makes `mark` the move's only assessment, or leaves it none. If the game had another, it gives a sentence that keeps it.
    pub fn mark(&mut self, written: &WrittenMove, mark: Option<&str>) -> Option<String> {
        let mut is_marked = false;
        let mut others = Vec::new();
        for &place in &written.glyphs {
            let glyph = &mut self.slots[place].token.text;
            match assessment(glyph) {
                own @ Some(_) if own == mark => is_marked = true,
                Some(other) => {
                    others.push(format!("\"{other}\""));
                    glyph.clear();
                }
                None => {}
            }
        }
        if !is_marked {
            self.slots[written.place].token.text += mark.unwrap_or_default();
        }
        (!others.is_empty()).then(|| format!("It was marked {}.", others.join(" and ")))
    }

    /// The words of these comments, with single spaces.
    fn said(&self, comments: &[usize]) -> String {
        let words = comments
            .iter()
            .flat_map(|&place| self.slots[place].token.text.split_whitespace());
        words.collect::<Vec<_>>().join(" ")
    }

    /// A move's one comment, as some readers keep only one: what we add, the old mark, and then the game's own
    /// comments up to the place `end`, which are taken out. `None` if we add nothing.
    fn merge(
        &mut self,
        eval: Option<&String>,
        sentences: &[String],
        old_mark: Option<String>,
        own: &[usize],
        end: usize,
    ) -> Option<String> {
        let said = self.said(own);
        let is_sole =
            |eval: &&String| said.contains(*eval) && said.matches(&format!("{EVAL} ")).count() == 1;
        let eval = eval.filter(|eval| !is_sole(eval));
        let sentences = sentences
            .iter()
            .filter(|sentence| !said.contains(*sentence));
        let mut parts: Vec<String> = eval
            .into_iter()
            .chain(sentences)
            .cloned()
            .chain(old_mark)
            .collect();
        if parts.is_empty() {
            return None;
        }
        for &place in own {
            let text = &mut self.slots[place].token.text;
            if let Some(eval) = eval {
                *text = without_evals(text, eval);
            }
            if place < end && text.starts_with('{') {
                parts.push(text[1..text.len() - 1].trim().into());
                text.clear();
            }
        }
        parts.retain(|part| !part.is_empty());
        Some(format!("{{ {} }}", parts.join(" ")))
    }

    /// The game's text. To other readers, a comment in braces ends the tags, so comments before the last tag go after
    /// it.
    pub fn finish(mut self) -> String {
        let is_tag = |slot: &Slot| slot.token.kind == TokenKind::Tag;
        let header = self.slots.iter().rposition(is_tag).unwrap_or(0);
        self.slots[..=header]
            .sort_by_key(|slot| !is_tag(slot) && !slot.token.text.starts_with('%'));
        lay_out(&self.slots)
    }
}

/// The comment without our evaluation, and with any other renamed. A line may have been broken within one.
fn without_evals(comment: &str, ours: &str) -> String {
    let mut parts = comment.split(EVAL);
    let mut text = parts.next().unwrap_or_default().to_string();
    for part in parts {
        match part.split_once(']') {
            _ if !part.starts_with(char::is_whitespace) => text.extend([EVAL, part]),
            Some((value, rest)) if format!("{EVAL} {}]", value.trim()) == ours => text += rest,
            _ => text.extend([OLD_EVAL, part]),
        }
    }
    text
}

/// The token as other readers know it.
fn standard(token: &Token, replay: &Replay) -> Token {
    let text = &token.text;
    let text = match token.kind {
        TokenKind::Comment if text.starts_with(';') && !text.contains('}') => format!("{{{text}}}"),
        TokenKind::Aside => format!("{{{text}}}"),
        TokenKind::Move if !replay.letters.is_english() => in_english(text, replay.letters),
        TokenKind::Filler => String::new(),
        _ => text.clone(),
    };
    Token {
        text,
        ..token.clone()
    }
}

/// Parts a sign from the move that it is stuck to. In `Qh5+=`, the plus is the move's if it checks.
fn set_apart(mark: &mut Token, san: &str) {
    if mark.kind != TokenKind::Glyph
        || !mark.gap.is_empty()
        || mark.text.starts_with(['!', '?', '$'])
    {
        return;
    }
    mark.gap = " ".into();
    if mark.text == "+=" && san.ends_with('+') {
        mark.text = "=".into();
    }
}
