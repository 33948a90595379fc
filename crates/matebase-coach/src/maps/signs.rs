//! The signs that a map shows to people. They are for the side whose man is mapped, whoever is to move.

use matebase::{Bounds, Color, Map, Outcome, Role, Square};
use serde::Serialize;

use crate::words::results_in_words;

/// The bounds of one square, for the side whose man is mapped. The best comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "each sign is named for its bounds")]
pub enum Sign {
    Win,
    WinOrDraw,
    Draw,
    DrawOrLoss,
    Loss,
    Open,
}

/// What a map shows on one square.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    /// The square on which the man is put.
    pub square: Square,
    /// The result with the man on that square.
    pub sign: Sign,
    /// The moves to mate, if they are known.
    pub mate_in: Option<u32>,
}

impl Sign {
    /// The sign in ASCII: `+`, `+=`, `=`, `=-`, `-` or `?`.
    pub fn ascii(self) -> &'static str {
        ["+", "+=", "=", "=-", "-", "?"][self as usize]
    }

    /// The sign as it is printed in a book.
    pub(crate) fn symbol(self) -> &'static str {
        ["+", "+/=", "=", "=/−", "−", "?"][self as usize]
    }

    /// The sign in words, as in "White wins or draws".
    pub fn meaning(self, side: Color) -> String {
        let (at_least, at_most) = match self {
            Sign::Win => (Outcome::Win, Outcome::Win),
            Sign::WinOrDraw => (Outcome::Draw, Outcome::Win),
            Sign::Draw => (Outcome::Draw, Outcome::Draw),
            Sign::DrawOrLoss => (Outcome::Loss, Outcome::Draw),
            Sign::Loss => (Outcome::Loss, Outcome::Loss),
            Sign::Open => (Outcome::Loss, Outcome::Win),
        };
        results_in_words(at_least, at_most, side)
    }

    fn of(bounds: Bounds) -> Sign {
        match (bounds.at_least(), bounds.at_most()) {
            (Outcome::Win, _) => Sign::Win,
            (_, Outcome::Loss) => Sign::Loss,
            (Outcome::Draw, Outcome::Win) => Sign::WinOrDraw,
            (Outcome::Draw, Outcome::Draw) => Sign::Draw,
            (Outcome::Loss, Outcome::Draw) => Sign::DrawOrLoss,
            (Outcome::Loss, Outcome::Win) => Sign::Open,
        }
    }
}

/// A mark for each square of the map, from a1 to h8.
pub fn marks(map: &Map) -> Vec<Mark> {
    let is_own_move = map.man().color() == map.position().turn();
    let mark = |&(square, bounds): &(Square, Bounds)| Mark {
        square,
        sign: Sign::of(if is_own_move { bounds } else { !bounds }),
        mate_in: bounds.dtm().map(|plies| plies.div_ceil(2)),
    };
    map.squares().iter().map(mark).collect()
}

/// The signs that a map uses, the best first.
pub fn legend(marks: &[Mark]) -> Vec<Sign> {
    use Sign::{Draw, DrawOrLoss, Loss, Open, Win, WinOrDraw};
    let mut signs = vec![Win, WinOrDraw, Draw, DrawOrLoss, Loss, Open];
    signs.retain(|&sign| marks.iter().any(|mark| mark.sign == sign));
    signs
}

/// A map's caption, as in "White's king on each square, with Black to move".
pub fn caption(map: &Map) -> String {
    let (man, turn) = (map.man(), map.position().turn());
    let (side, role) = (man.color(), role_name(man.role()));
    format!("{side}'s {role} on each square, with {turn} to move")
}

/// A role's English name, as in "knight".
pub(crate) fn role_name(role: Role) -> &'static str {
    ["king", "queen", "rook", "bishop", "knight", "pawn"][role as usize]
}
