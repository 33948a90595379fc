//! Puts the words of a game on lines, keeping the author's own line breaks.

use super::tokens::{Token, TokenKind};

/// The most bytes of a line. A longer line is broken, but only next to what we add.
const WIDTH: usize = 79;

/// A token, with the words that we put around it. With no text, it is left out.
pub(super) struct Slot {
    pub token: Token,
    pub before: Vec<String>,
    pub after: Vec<String>,
}

impl From<Token> for Slot {
    fn from(token: Token) -> Slot {
        Slot {
            token,
            before: Vec::new(),
            after: Vec::new(),
        }
    }
}

pub(super) fn lay_out(slots: &[Slot]) -> String {
    let mut page = Movetext::default();
    let last_tag = slots
        .iter()
        .rposition(|slot| slot.token.kind == TokenKind::Tag);
    let (header, movetext) = slots.split_at(last_tag.map_or(0, |last| last + 1));
    for slot in header {
        page.text.extend([&slot.token.text, "\n"]);
    }
    page.text.extend(last_tag.map(|_| '\n'));
    let mut follows_ours = false;
    for Slot {
        token,
        before,
        after,
    } in movetext
    {
        // To other readers, a blank line ends the game.
        let mut gap = token
            .gap
            .rfind('\n')
            .map_or(&*token.gap, |end| &token.gap[end..]);
        for word in before {
            page.add(gap, word, true);
            gap = " ";
            follows_ours = false;
        }
        if !token.text.is_empty() {
            page.add(gap, &token.text, follows_ours);
        }
        // The blanks before a word that is left out go with it.
        follows_ours = token.text.is_empty();
        for word in after {
            page.add(" ", word, true);
            follows_ours = true;
        }
    }
    page.text + "\n\n"
}

/// A tag on a line of its own, with its value escaped.
pub(crate) fn tag_line(name: &str, value: &str) -> String {
    let value = value.replace('\\', "\\\\").replace('"', "\\\"");
    format!("[{name} \"{value}\"]\n")
}

/// Movetext that is all ours, with a blank line after it. No word is broken.
pub(crate) fn fill(words: &[String]) -> String {
    let mut page = Movetext::default();
    for word in words {
        page.add(" ", word, true);
    }
    page.text + "\n\n"
}

/// The moves of a line, each with its number, so that no line break parts the two.
pub(crate) fn moves_of(line: &str) -> Vec<String> {
    let words: Vec<&str> = line.split(' ').collect();
    words
        .chunk_by(|word, _| word.ends_with('.'))
        .map(|words| words.join(" "))
        .collect()
}

#[derive(Default)]
struct Movetext {
    text: String,
    column: usize,
    /// The last word was a comment that takes the rest of its line.
    line_is_taken: bool,
}

impl Movetext {
    fn add(&mut self, gap: &str, word: &str, may_break: bool) {
        // A number needs room for its move too.
        let len = word.find('\n').unwrap_or(word.len()) + if word.ends_with('.') { 8 } else { 1 };
        let gap = match gap {
            _ if self.column == 0 => "",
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
