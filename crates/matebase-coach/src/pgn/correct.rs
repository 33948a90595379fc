//! Writes a game again, with corrections anywhere in its lines.

use std::sync::Arc;

use super::Replay;
use super::game::WrittenMove;
use super::layout::moves_of;
use super::rewrite::Draft;
use super::tree::{SignKind, WrittenSign};

/// A change to a game. Each adds its sentence as a comment, unless the game says that already.
pub(crate) enum Correction {
    /// Marks a move `??`, and adds the line that should be played instead, which has its numbers.
    Blunder {
        written: Arc<WrittenMove>,
        sentence: String,
        line: Option<String>,
    },
    /// Takes a move's `!` or `?` away.
    Unmark {
        written: Arc<WrittenMove>,
        sentence: String,
    },
    /// Puts a true glyph in place of a verdict, or else nothing. A result stays.
    Verdict {
        sign: WrittenSign,
        glyph: Option<&'static str>,
        sentence: String,
    },
}

impl Replay<'_> {
    /// The game in PGN, with `glyphs` for the signs at their places, as other readers know few signs.
    ///
    /// [`to_bytes`](crate::input::to_bytes) gives its bytes.
    pub(crate) fn corrected<'c>(
        &self,
        glyphs: &[(usize, &str)],
        corrections: impl Iterator<Item = &'c Correction>,
    ) -> String {
        let mut draft = Draft::new(self);
        for &(place, glyph) in glyphs {
            draft.replace_sign(place, glyph);
        }
        let mut corrections = Vec::from_iter(corrections);
        // A verdict in a comment must go before its move's comments are merged into one.
        corrections.sort_by_key(|correction| !matches!(correction, Correction::Verdict { .. }));
        for correction in corrections {
            draft.correct(correction);
        }
        draft.finish()
    }
}

impl Draft<'_> {
    fn correct(&mut self, correction: &Correction) {
        match correction {
            Correction::Blunder {
                written,
                sentence,
                line,
            } => {
                let old_mark = self.mark(written, Some("??"));
                self.comment_on(written, None, std::slice::from_ref(sentence), old_mark);
                let variation = line.iter().flat_map(|line| moves_of(&format!("({line})")));
                self.slots[written.end].after.extend(variation);
            }
            Correction::Unmark { written, sentence } => {
                let old_mark = self.mark(written, None);
                self.comment_on(written, None, std::slice::from_ref(sentence), old_mark);
            }
            Correction::Verdict {
                sign,
                glyph,
                sentence,
            } => self.correct_verdict(sign, *glyph, sentence),
        }
    }

    fn replace_sign(&mut self, place: usize, glyph: &str) {
        let token = &mut self.slots[place].token;
        token.text = glyph.into();
        if token.gap.is_empty() {
            token.gap = " ".into();
        }
    }

    fn correct_verdict(&mut self, sign: &WrittenSign, glyph: Option<&str>, sentence: &str) {
        if let Some(place) = sign.place.filter(|_| sign.kind != SignKind::Result) {
            let glyph = glyph.filter(|_| sign.kind == SignKind::Glyph);
            self.replace_sign(place, glyph.unwrap_or_default());
        }
        let sentences = [sentence.to_owned()];
        match &sign.written {
            Some(written) => {
                self.comment_on(written, None, &sentences, None);
            }
            None => self.comment_on_start(None, &sentences),
        }
    }
}
