//! What is found in a book, for programs and for people.

use std::fmt;

use matebase::{Bounds, Position};
use serde::Serialize;

use super::lists::write_lists;
use crate::pgn::{Correction, PgnError, Ply, Replay, WrittenSign};
use crate::proof::BoundsJson;
use crate::words::{count, printable};

/// The object that `study --only errors --json` prints after the game's number. It is displayed as the text for people.
#[derive(Default, Serialize)]
pub struct Errata {
    /// The errata, in the order of the file.
    pub(super) errata: Vec<Erratum>,
    pub(super) proved: Proved,
    /// Why work was left undone, and then a sentence for each claim that is not settled.
    pub(super) open: Vec<String>,
    /// The move at which the main line breaks off.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    /// The place of each verdict that is written as a sign, and its numeric glyph.
    #[serde(skip)]
    pub(super) glyphs: Vec<(usize, &'static str)>,
}

/// The counts of what is true.
#[derive(Default, Serialize)]
pub(super) struct Proved {
    /// The moves that keep the result, and have no `?`.
    pub moves: usize,
    /// The moves that change the result, and have a `?`.
    pub mistakes: usize,
    pub verdicts: usize,
}

#[derive(Serialize)]
pub(super) struct Erratum {
    kind: ErratumKind,
    /// The line of the file. It is 0 for what the user has stipulated.
    #[serde(rename = "line_number")]
    pub line: usize,
    /// The place among the game's tokens.
    #[serde(skip)]
    pub place: usize,
    /// The position before the move, or at the verdict.
    #[serde(rename = "fen", serialize_with = "crate::words::as_text")]
    pub position: Position,
    pub text: String,
    #[serde(flatten)]
    subject: Option<Subject>,
    /// The moves that are proved to keep the result, in ASCII order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub right: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right_line: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refutation: Option<String>,
    #[serde(skip)]
    correction: Option<Correction>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ErratumKind {
    /// A move that changes the result, and has no `?`.
    Move,
    /// A `?` on a move that keeps the result.
    Mark,
    Verdict,
    /// A variation's move that cannot be played.
    Unplayable,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Subject {
    /// The bounds are for the mover.
    Move {
        san: String,
        mark: &'static str,
        before: BoundsJson,
        after: BoundsJson,
    },
    Verdict {
        verdict: String,
        for_white: BoundsJson,
    },
}

impl Erratum {
    fn new(
        kind: ErratumKind,
        line: usize,
        place: usize,
        position: &Position,
        text: String,
    ) -> Erratum {
        Erratum {
            kind,
            line,
            place,
            position: position.clone(),
            text,
            subject: None,
            right: Vec::new(),
            right_line: None,
            refutation: None,
            correction: None,
        }
    }

    /// The erratum of a move, with the mover's bounds before the move and after it.
    pub fn of_move(
        kind: ErratumKind,
        ply: &Ply,
        [before, after]: [Bounds; 2],
        text: String,
    ) -> Erratum {
        Erratum {
            subject: Some(Subject::Move {
                san: ply.san.clone(),
                mark: ply.assessment(),
                before: before.into(),
                after: after.into(),
            }),
            ..Erratum::new(kind, ply.line, ply.written.place, &ply.before, text)
        }
    }

    pub fn of_verdict(
        sign: &WrittenSign,
        position: &Position,
        for_white: Bounds,
        text: String,
    ) -> Erratum {
        let place = sign.place.unwrap_or(0);
        Erratum {
            subject: Some(Subject::Verdict {
                verdict: sign.as_verdict().into(),
                for_white: for_white.into(),
            }),
            ..Erratum::new(ErratumKind::Verdict, sign.line, place, position, text)
        }
    }

    /// The erratum of a variation that breaks off at a position.
    pub fn unplayable(error: &PgnError, position: &Position) -> Erratum {
        let (line, text) = (error.line().unwrap_or(0), error.to_string());
        let cause = text.strip_prefix(&format!("line {line}")).unwrap_or(&text);
        let cause = printable(cause.trim_start_matches([',', ':', ' ']));
        Erratum::new(ErratumKind::Unplayable, line, usize::MAX, position, cause)
    }

    pub fn corrected_by(self, correction: Correction) -> Erratum {
        Erratum {
            correction: Some(correction),
            ..self
        }
    }
}

impl Errata {
    pub(super) fn break_off(&mut self, error: &PgnError) {
        let error = printable(&error.to_string());
        self.open
            .push(format!("the main line is not checked from {error}"));
        self.error = Some(error);
    }

    /// How many things are false.
    pub fn false_count(&self) -> usize {
        self.errata.len()
    }

    /// How many moves and verdicts are true.
    pub fn proved_count(&self) -> usize {
        self.proved.moves + self.proved.mistakes + self.proved.verdicts
    }

    /// Whether anything is not settled.
    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// The game that was checked, with the corrections written into it. Doing that again adds nothing.
    pub fn to_pgn(&self, replay: &Replay) -> String {
        let corrections = self.errata.iter();
        replay.corrected(
            &self.glyphs,
            corrections.filter_map(|erratum| erratum.correction.as_ref()),
        )
    }
}

impl fmt::Display for Erratum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line > 0 {
            write!(f, "line {}: ", self.line)?;
        }
        write!(f, "{}", self.text)?;
        for (label, line) in [
            ("Right line", &self.right_line),
            ("Refutation", &self.refutation),
        ] {
            if let Some(line) = line {
                write!(f, "\n    {label}: {line}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Errata {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errata = Vec::from_iter(self.errata.iter().map(Erratum::to_string));
        let proved = [
            (self.proved.moves, "that the result is kept by", "move"),
            (
                self.proved.mistakes,
                "that it is changed by",
                "marked mistake",
            ),
            (self.proved.verdicts, "the truth of", "verdict"),
        ];
        let proved = proved.into_iter().filter(|&(number, ..)| number > 0);
        let proved = proved.map(|(number, what, noun)| format!("{what} {}", count(number, noun)));
        write_lists(f, [&errata, &Vec::from_iter(proved), &self.open])
    }
}
