//! The words of PGN.

use crate::input::LineError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Tag,
    /// Something in square brackets that is no tag, such as `[#]`.
    Aside,
    /// A comment in braces, or to the end of the line.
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
    /// A fragment of a line that is too long.
    Unread,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    /// The blanks and line ends before the token.
    pub gap: String,
    /// The text, with a stand-in for each byte that is not UTF-8.
    pub text: String,
    pub line: usize,
    /// What is wrong with the line that the token starts.
    pub fault: Option<LineError>,
}

impl Token {
    /// The move number, if the token is one.
    pub fn number(&self) -> Option<u32> {
        let digits = self.text.trim_end_matches(|c: char| !c.is_ascii_digit());
        digits
            .parse()
            .ok()
            .filter(|_| self.kind == TokenKind::Number)
    }

    pub fn follows_blank_line(&self) -> bool {
        self.gap.matches('\n').count() > 1
    }

    /// Whether the token is the star of `Kb8*`, which is the result only if no move follows.
    pub fn is_stuck_star(&self) -> bool {
        self.text == "*" && self.gap.is_empty()
    }
}
