//! Writes a game again, with its main line in standard notation and the remarks among its own.

use matebase_coach::{Remark, Verdict};

use super::game::Game;
use super::replay::Replay;
use super::tokens::{Kind, Token, standard_result};

/// A line that would grow longer than this is broken, but only next to what we add.
const WIDTH: usize = 79;

/// What is done to one token.
#[derive(Clone, Default)]
struct Edit {
    text: Option<String>,
    /// Each is a word of its own.
    before: Vec<String>,
    after: Vec<String>,
}

pub fn rewrite(game: &Game, replay: &Replay, remarks: &[Remark]) -> String {
    // One more for the result, if the game has none.
    let mut edits = vec![Edit::default(); game.tokens.len() + 1];
    for ply in &replay.plies {
        edits[ply.place].text = Some(ply.san.clone());
    }
    // Many readers know only the comments in braces.
    for (token, edit) in game.tokens.iter().zip(&mut edits) {
        if token.kind == Kind::Comment && token.text.starts_with(';') && !token.text.contains('}') {
            edit.text = Some(format!("{{{}}}", token.text));
        }
    }
    let result = replay.result.unwrap_or(game.tokens.len());
    let written = replay
        .result
        .map_or(game.tag("Result"), |place| Some(&game.tokens[place].text));
    edits[result].text = Some(written.and_then(standard_result).unwrap_or("*").into());

    for (ago, (remark, position)) in remarks.iter().zip(&replay.ending).rev().enumerate() {
        let Some(number) = replay.plies.len().checked_sub(ago + 1) else {
            // A diagram with no moves gets its value before the result.
            if replay.plies.is_empty() {
                edits[result].before.extend(comment(remark, &game.tokens));
            }
            continue;
        };
        let ply = &replay.plies[number];
        let own = &game.tokens[ply.place + 1..=ply.end];
        let marks = own
            .iter()
            .take_while(|token| matches!(token.kind, Kind::Glyph | Kind::EnPassant));
        let last_mark = ply.place + marks.clone().count();
        let blunder = remark
            .judged
            .as_ref()
            .is_some_and(|judged| judged.verdict == Verdict::Blunder);
        if blunder
            && !marks
                .clone()
                .any(|mark| ["??", "$4"].contains(&&*mark.text))
        {
            match marks.clone().any(|mark| mark.text.starts_with(['!', '?'])) {
                true => edits[last_mark].after.push("$4".into()),
                false => edits[ply.place].text = Some(format!("{}??", ply.san)),
            }
        }

        let Some(comment) = comment(remark, own) else {
            continue;
        };
        let is_new = remark
            .sentences
            .first()
            .is_some_and(|sentence| comment.contains(sentence));
        edits[last_mark].after.push(comment);
        if let Some(line) = remark.line.as_ref().filter(|_| is_new) {
            edits[ply.end].after.extend(moves_of(&format!("({line})")));
        }
        let unnumbered = replay
            .plies
            .get(number + 1)
            .filter(|next| game.tokens[next.place - 1].kind != Kind::Number);
        if let Some(next) = unnumbered.filter(|_| position.turn() == matebase::Color::Black) {
            edits[next.place]
                .before
                .push(format!("{}...", position.move_number()));
        }
    }
    lay_out(&game.tokens, &edits)
}

/// Each with its number, so that no line break parts the two.
fn moves_of(line: &str) -> Vec<String> {
    let words: Vec<&str> = line.split(' ').collect();
    words
        .chunk_by(|word, _| word.ends_with('.'))
        .map(|words| words.join(" "))
        .collect()
}

/// What the comments among `tokens` do not say already.
fn comment(remark: &Remark, tokens: &[Token]) -> Option<String> {
    let mut depth = 0;
    let outside_variations = tokens.iter().filter(|token| {
        depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
        depth == 0 && token.kind == Kind::Comment
    });
    let said = outside_variations
        .flat_map(|token| token.text.split_whitespace())
        .collect::<Vec<_>>()
        .join(" ");
    let unsaid: Vec<&str> = remark
        .eval
        .iter()
        .chain(&remark.sentences)
        .map(String::as_str)
        .filter(|words| !said.contains(words))
        .collect();
    (!unsaid.is_empty()).then(|| format!("{{ {} }}", unsaid.join(" ")))
}

fn lay_out(tokens: &[Token], edits: &[Edit]) -> String {
    let mut page = Page::default();
    let movetext = tokens
        .iter()
        .rposition(|token| token.kind == Kind::Tag)
        .map_or(0, |last| last + 1);
    for (place, edit) in edits.iter().enumerate() {
        let token = tokens.get(place);
        let mut gap = match token.map_or(" ", |token| &token.gap) {
            _ if place == 0 => "",
            _ if place == movetext => "\n\n",
            _ if place < movetext => "\n",
            // To other readers, a blank line ends the game.
            gap => gap.rfind('\n').map_or(gap, |end| &gap[end..]),
        };
        let mut beside_ours = place > 0 && !edits[place - 1].after.is_empty();
        for word in &edit.before {
            page.add(gap, word, place > 0);
            (gap, beside_ours) = (" ", false);
        }
        let text = edit.text.as_ref().or(token
            .filter(|token| token.kind != Kind::EnPassant)
            .map(|token| &token.text));
        if let Some(text) = text {
            page.add(gap, text, beside_ours);
        }
        edit.after.iter().for_each(|word| page.add(" ", word, true));
    }
    page.text + "\n\n"
}

#[derive(Default)]
struct Page {
    text: String,
    column: usize,

    /// The last word was a comment that takes the rest of its line.
    line_is_taken: bool,
}

impl Page {
    fn add(&mut self, gap: &str, word: &str, may_break: bool) {
        // A number needs room for its move too.
        let len = word.find('\n').unwrap_or(word.len()) + if word.ends_with('.') { 8 } else { 1 };
        let gap = match gap {
            _ if gap.starts_with('\n') => gap,
            _ if self.line_is_taken || may_break && self.column + len > WIDTH => "\n",
            "" if may_break => " ",
            _ => gap,
        };
        for text in [gap, word] {
            self.column = text
                .rfind('\n')
                .map_or(self.column + text.len(), |end| text.len() - end - 1);
            self.text += text;
        }
        self.line_is_taken = word.starts_with([';', '%']);
    }
}
