//! What a position or a move is worth.

use std::fmt;
use std::ops::Not;

/// The plies that the fifty-move rule allows.
pub(crate) const FIFTY_MOVES: u32 = 100;

/// The result of perfect play, with the fifty-move rule ignored. The worst is the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Outcome {
    Loss,
    Draw,
    Win,
}

/// The same result, as the other side sees it.
impl Not for Outcome {
    type Output = Outcome;

    fn not(self) -> Outcome {
        match self {
            Outcome::Loss => Outcome::Win,
            Outcome::Draw => Outcome::Draw,
            Outcome::Win => Outcome::Loss,
        }
    }
}

/// The result of perfect play under the fifty-move rule, from the position's own clock. The worst is the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Category {
    /// Lost, and the rule does not help.
    Loss,
    /// Lost but for the rule.
    BlessedLoss,
    /// Drawn, with the rule or without.
    Draw,
    /// Won but for the rule.
    CursedWin,
    /// Won, and in time.
    Win,
}

/// The value of a position for the side to move, or of a move for its mover, counting the move itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    outcome: Outcome,
    /// Both are 0 in a draw.
    dtm: u32,
    dtz: u32,
    clock: u32,
}

impl Value {
    /// Who wins, with the clock ignored.
    pub fn outcome(self) -> Outcome {
        self.outcome
    }

    /// The plies to mate, with the clock ignored: 0 when mated, `None` in a draw.
    pub fn dtm(self) -> Option<u32> {
        (self.outcome != Outcome::Draw).then_some(self.dtm)
    }

    /// The plies until a capture, a pawn move or mate has been played: 0 when mated, `None` in a draw.
    ///
    /// It is exact if the win stands under the fifty-move rule from clock 0. Otherwise it is some
    /// number above 100.
    pub fn dtz(self) -> Option<u32> {
        (self.outcome != Outcome::Draw).then_some(self.dtz)
    }

    /// Who wins, with the clock counted. Mate on the hundredth ply wins.
    pub fn category(self) -> Category {
        let in_time = self.dtz == 0 || self.clock.saturating_add(self.dtz) <= FIFTY_MOVES;
        match self.outcome {
            Outcome::Loss if in_time => Category::Loss,
            Outcome::Loss => Category::BlessedLoss,
            Outcome::Draw => Category::Draw,
            Outcome::Win if in_time => Category::Win,
            Outcome::Win => Category::CursedWin,
        }
    }

    pub(crate) fn draw(clock: u32) -> Value {
        Value {
            outcome: Outcome::Draw,
            dtm: 0,
            dtz: 0,
            clock,
        }
    }

    /// A win or a loss. `dtz` is `None` if the fifty-move rule spoils it even from clock 0.
    pub(crate) fn decided(outcome: Outcome, dtm: u32, dtz: Option<u32>, clock: u32) -> Value {
        Value {
            outcome,
            dtm,
            dtz: dtz.unwrap_or(FIFTY_MOVES + 1),
            clock,
        }
    }

    /// The value of the move that led here, made with the clock at `clock`.
    pub(crate) fn for_mover(self, zeroing: bool, clock: u32) -> Value {
        let outcome = !self.outcome;
        if outcome == Outcome::Draw {
            return Value { clock, ..self };
        }
        let dtz = if zeroing && self.dtz <= FIFTY_MOVES {
            1
        } else {
            self.dtz.min(FIFTY_MOVES) + 1
        };
        Value {
            outcome,
            dtm: self.dtm + 1,
            dtz,
            clock,
        }
    }

    /// A position's value from those of its moves. Each distance may come from another move.
    pub(crate) fn best_of(self, other: Value) -> Value {
        let pick = if self.outcome == Outcome::Win {
            u32::min
        } else {
            u32::max
        };
        match self.outcome.cmp(&other.outcome) {
            std::cmp::Ordering::Less => other,
            std::cmp::Ordering::Equal => Value {
                dtm: pick(self.dtm, other.dtm),
                dtz: pick(self.dtz, other.dtz),
                ..self
            },
            std::cmp::Ordering::Greater => self,
        }
    }

    /// The value of a position with no move.
    pub(crate) fn at_the_end(mated: bool, clock: u32) -> Value {
        Value {
            outcome: if mated { Outcome::Loss } else { Outcome::Draw },
            dtm: 0,
            dtz: 0,
            clock,
        }
    }

    /// The one ranking of moves: greater is better. The winner hurries and the loser delays.
    pub(crate) fn rank(self) -> impl Ord {
        let sign = if self.outcome == Outcome::Win { -1 } else { 1 };
        (
            self.outcome,
            sign * i64::from(self.dtm),
            sign * i64::from(self.dtz),
        )
    }
}

/// `win`, `draw` or `loss`.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["loss", "draw", "win"][*self as usize])
    }
}

/// `win`, `cursed-win`, `draw`, `blessed-loss` or `loss`.
impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["loss", "blessed-loss", "draw", "cursed-win", "win"][*self as usize])
    }
}
