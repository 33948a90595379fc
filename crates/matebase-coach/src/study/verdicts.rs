//! What an author's verdicts claim: a sign such as `+-`, a comment that is only a verdict, or a line's result.

use std::ops::RangeInclusive;

use matebase::Bounds;
use matebase::Outcome::{self, Draw, Loss, Win};

use crate::pgn::{Ply, WrittenSign};

/// A verdict of the books.
pub(super) struct BookVerdict {
    /// PGN's numeric glyph, which every reader knows.
    pub glyph: &'static str,
    /// The ways to write the verdict, the plainest first.
    spellings: &'static [&'static str],
    /// The results for White that the verdict allows.
    claim: RangeInclusive<Outcome>,
}

/// The verdicts that claim a result. That a side is better claims that it does not lose.
static VERDICTS: [BookVerdict; 7] = [
    verdict("$18", &["+-", "+--", "$20", "1-0", "white wins"], Win..=Win),
    verdict(
        "$19",
        &["-+", "--+", "$21", "0-1", "black wins"],
        Loss..=Loss,
    ),
    verdict(
        "$10",
        &[
            "=", "$11", "$12", "1/2-1/2", "½-½", "draw", "draws", "drawn",
        ],
        Draw..=Draw,
    ),
    verdict("$16", &["+/-", "±"], Draw..=Win),
    verdict("$14", &["+=", "+/=", "⩲", "²"], Draw..=Win),
    verdict("$17", &["-/+", "∓", "µ"], Loss..=Draw),
    verdict("$15", &["=+", "=/+", "⩱", "³"], Loss..=Draw),
];

const fn verdict(
    glyph: &'static str,
    spellings: &'static [&'static str],
    claim: RangeInclusive<Outcome>,
) -> BookVerdict {
    BookVerdict {
        glyph,
        spellings,
        claim,
    }
}

impl BookVerdict {
    /// The verdict that a text gives. `None` for anything that says nothing of the result, such as `∞`.
    pub fn read(text: &str) -> Option<&'static BookVerdict> {
        let text = text.replace(['‑', '–', '—', '−'], "-").to_lowercase();
        let text = text.trim_matches(|c: char| c.is_whitespace() || ".,;!".contains(c));
        let text = text.strip_prefix("and ").unwrap_or(text);
        (VERDICTS.iter()).find(|verdict| verdict.glyph == text || verdict.spellings.contains(&text))
    }

    /// The verdict that claims just this result for White.
    pub fn of(result: Outcome) -> &'static BookVerdict {
        &VERDICTS[match result {
            Win => 0,
            Loss => 1,
            Draw => 2,
        }]
    }

    pub fn sign(&self) -> &'static str {
        self.spellings[0]
    }

    /// Whether the verdict is true of these bounds, which are for White. `None` if that is not settled.
    pub fn holds(&self, bounds: Bounds) -> Option<bool> {
        let (claim, least, most) = (&self.claim, bounds.at_least(), bounds.at_most());
        let is_false = most < *claim.start() || least > *claim.end();
        (is_false || claim.contains(&least) && claim.contains(&most)).then_some(!is_false)
    }
}

impl WrittenSign {
    /// The verdict as people write it, with a sign in place of a numeric glyph.
    pub(super) fn as_verdict(&self) -> &str {
        match BookVerdict::read(&self.text).filter(|_| self.text.starts_with('$')) {
            Some(verdict) => verdict.sign(),
            None => self.text.trim_end_matches(['.', ',', ';']),
        }
    }
}

impl Ply {
    /// The one result for White that is claimed for the position after the move, if any is.
    pub(super) fn claimed_result(&self) -> Option<Outcome> {
        let mut verdicts = self
            .signs
            .iter()
            .filter_map(|sign| BookVerdict::read(&sign.text));
        let exact = verdicts.find(|verdict| verdict.claim.start() == verdict.claim.end());
        exact.map(|verdict| *verdict.claim.start())
    }
}
