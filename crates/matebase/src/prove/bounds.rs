//! What is proved of a position or a move.

use super::rules::{Aim, Claim};
use crate::chess::{Color, FIFTY_MOVES, Outcome, Value};

/// The worst and the best that a position can be worth to the side to move, or a move to its mover.
///
/// Both are proved, and ignore the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    at_least: Outcome,
    at_most: Outcome,
}

impl Bounds {
    /// The worst.
    pub fn at_least(self) -> Outcome {
        self.at_least
    }

    /// The best.
    pub fn at_most(self) -> Outcome {
        self.at_most
    }

    /// The result, if the two are the same.
    pub fn result(self) -> Option<Outcome> {
        (self.at_least == self.at_most).then_some(self.at_least)
    }

    /// The same, as the other side sees it.
    fn reversed(self) -> Bounds {
        Bounds {
            at_least: !self.at_most,
            at_most: !self.at_least,
        }
    }

    /// What a claim says, with `turn` to move.
    fn claimed(claim: Claim, turn: Color) -> Bounds {
        let own = Bounds {
            at_least: match claim.aim {
                Aim::Win => Outcome::Win,
                Aim::Hold => Outcome::Draw,
            },
            at_most: Outcome::Win,
        };
        if claim.prover == turn {
            own
        } else {
            own.reversed()
        }
    }

    /// For the side `turn`.
    pub(super) fn implies(self, claim: Claim, turn: Color) -> bool {
        let claimed = Bounds::claimed(claim, turn);
        self.at_least >= claimed.at_least && self.at_most <= claimed.at_most
    }

    pub(super) fn leaves_open(self, claim: Claim, turn: Color) -> bool {
        !self.implies(claim, turn) && !self.implies(claim.denial(), turn)
    }
}

/// Bounds, and how a win or a loss stands with the fifty-move rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Verdict {
    pub bounds: Bounds,
    /// The DTZ is at most this. It is [`UNTIMED`] unless the result stands under the rule from clock 0.
    pub plies: u32,
}

pub(super) const UNTIMED: u32 = FIFTY_MOVES + 1;

impl Verdict {
    pub const UNKNOWN: Verdict = Verdict::new(Outcome::Loss, Outcome::Win, UNTIMED);
    /// What the best of no moves is worth.
    pub const WORST: Verdict = Verdict::new(Outcome::Loss, Outcome::Loss, 0);

    const fn new(at_least: Outcome, at_most: Outcome, plies: u32) -> Verdict {
        let bounds = Bounds { at_least, at_most };
        Verdict { bounds, plies }
    }

    pub fn exact(value: Value) -> Verdict {
        let plies = value.dtz().map_or(UNTIMED, |dtz| dtz.min(UNTIMED));
        Verdict::new(value.outcome(), value.outcome(), plies)
    }

    pub fn claimed(claim: Claim, turn: Color, plies: u32) -> Verdict {
        let bounds = Bounds::claimed(claim, turn);
        Verdict { bounds, plies }
    }

    /// Only its lower bound.
    pub fn or_better(self) -> Verdict {
        let wins = self.bounds.at_least == Outcome::Win;
        let plies = if wins { self.plies } else { UNTIMED };
        Verdict::new(self.bounds.at_least, Outcome::Win, plies)
    }

    /// Only its upper bound.
    pub fn or_worse(self) -> Verdict {
        Verdict::new(Outcome::Loss, self.bounds.at_most, UNTIMED)
    }

    /// From two that are both true of one position.
    pub fn and(self, other: Verdict) -> Verdict {
        Verdict::new(
            self.bounds.at_least.max(other.bounds.at_least),
            self.bounds.at_most.min(other.bounds.at_most),
            self.plies.min(other.plies),
        )
    }

    /// For a choice between two moves.
    pub fn best_of(self, other: Verdict) -> Verdict {
        let at_most = self.bounds.at_most.max(other.bounds.at_most);
        let plies = match at_most {
            Outcome::Loss => self.plies.max(other.plies),
            _ => self.or_better().plies.min(other.or_better().plies),
        };
        let at_least = self.bounds.at_least.max(other.bounds.at_least);
        Verdict::new(at_least, at_most, plies)
    }

    /// That of the move which led here.
    pub fn for_mover(self, is_zeroing: bool) -> Verdict {
        let plies = match self.plies {
            UNTIMED => UNTIMED,
            _ if is_zeroing => 1,
            plies => plies + 1,
        };
        let bounds = self.bounds.reversed();
        Verdict { bounds, plies }
    }

    pub fn is_in_time(self, clock: u32) -> bool {
        self.plies == 0 || clock.saturating_add(self.plies) <= FIFTY_MOVES
    }
}
