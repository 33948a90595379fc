//! What a composer's signs and comments claim. The comments are those of van der Heijden's study database.

use crate::pgn::{Ply, Variation};

/// What is said of a move, for its mover.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum MoveMark {
    /// The move keeps his aim, and short of that a draw, if he has it.
    Good,
    /// The move succeeds, whatever the study says.
    Cook,
    /// The move falls short of his aim, or throws a win away.
    Mistake,
}

impl Ply {
    /// What is claimed of the move. With no sign, a move is given as good, unless it only opens a variation to be
    /// looked at.
    pub(super) fn mark(&self, is_first: bool) -> Option<MoveMark> {
        match self.assessment() {
            _ if self.is_null => None,
            _ if self.says("cook") => Some(MoveMark::Cook),
            _ if self.is_known_dual() || self.says("main") => Some(MoveMark::Good),
            "?" | "??" => Some(MoveMark::Mistake),
            "!" | "!!" => Some(MoveMark::Good),
            "" if !is_first => Some(MoveMark::Good),
            _ => None,
        }
    }

    /// Whether the composer or an editor has seen that the move does as well as the main line.
    pub(super) fn is_known_dual(&self) -> bool {
        ["or", "minor_dual", "cook"]
            .into_iter()
            .any(|word| self.says(word))
    }

    /// The move with its number, as in `4... Rd4`.
    pub(super) fn name(&self) -> String {
        format!("{} {}", self.number, self.san)
    }

    /// The move's first `!` or `?` of any kind, or nothing.
    pub(super) fn assessment(&self) -> &'static str {
        let signs = ["!", "?", "!!", "??", "!?", "?!"];
        let sign = |glyph: &String| signs.iter().rfind(|sign| glyph.starts_with(**sign));
        self.glyphs.iter().find_map(sign).map_or("", |sign| sign)
    }

    /// Whether the move has `?` or `??`.
    pub(super) fn is_queried(&self) -> bool {
        ["?", "??"].contains(&self.assessment())
    }

    /// Whether a comment holds `<word>`, perhaps with initials after the word.
    fn says(&self, word: &str) -> bool {
        self.comments.split('<').skip(1).any(|rest| {
            let inside = rest.split_once('>').map_or("", |(inside, _)| inside);
            let first = inside.split_whitespace().next();
            first.is_some_and(|first| first.eq_ignore_ascii_case(word))
        })
    }
}

impl Variation {
    pub(super) fn is_main(&self) -> bool {
        self.plies.first().is_some_and(|first| first.says("main"))
    }

    /// The plies of a main line up to `<eg>`, after which the rest is only proof.
    pub(super) fn solution(&self) -> &[Ply] {
        let last = self.plies.iter().position(|ply| ply.says("eg"));
        &self.plies[..last.map_or(self.plies.len(), |last| last + 1)]
    }
}
