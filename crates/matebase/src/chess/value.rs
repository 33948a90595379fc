//! What a position or a move is worth.

use std::fmt;
use std::ops::Not;

/// The plies that the fifty-move rule allows.
pub const FIFTY_MOVES: u32 = 100;
/// Stands for a DTZ that is not known. A [`Value`] has it only for one over 100.
pub(crate) const UNCOUNTED: u32 = u32::MAX;

/// A move's DTZ, from the DTZ of the position after it. A zeroing move into a DTZ over 100 counts 101.
pub(crate) fn dtz_of_move(dtz: u32, is_zeroing: bool) -> u32 {
    match is_zeroing {
        true if dtz <= FIFTY_MOVES => 1,
        true => FIFTY_MOVES + 1,
        false => dtz.saturating_add(1),
    }
}

/// The result of perfect play, with the fifty-move rule ignored. The worst is the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Outcome {
    Loss,
    Draw,
    Win,
}

/// The result as the other side sees it.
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
    /// The DTM and the DTZ are both 0 in a draw.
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
    /// Over 100, the fifty-move rule draws even from clock 0, and a zeroing move into such a result counts 101. Tables
    /// do not hold those numbers, so they are `None` too until [`Tablebase::dtz`](crate::Tablebase::dtz) works them out.
    pub fn dtz(self) -> Option<u32> {
        (self.outcome != Outcome::Draw && self.dtz != UNCOUNTED).then_some(self.dtz)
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
            dtz: dtz.unwrap_or(UNCOUNTED),
            clock,
        }
    }

    /// The value of the move that led to this position, made with the clock at `clock`.
    pub(crate) fn for_mover(self, zeroing: bool, clock: u32) -> Value {
        let outcome = !self.outcome;
        if outcome == Outcome::Draw {
            return Value { clock, ..self };
        }
        Value {
            outcome,
            dtm: self.dtm + 1,
            dtz: dtz_of_move(self.dtz, zeroing),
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

    pub(crate) fn clock(self) -> u32 {
        self.clock
    }

    pub(crate) fn is_dtz_over_100(self) -> bool {
        self.dtz > FIFTY_MOVES
    }

    /// The value with a DTZ over 100 replaced: by the true one, or by `None` as in a table.
    pub(crate) fn with_long_dtz(self, dtz: Option<u32>) -> Value {
        match self.is_dtz_over_100() {
            true => Value {
                dtz: dtz.unwrap_or(UNCOUNTED),
                ..self
            },
            false => self,
        }
    }
}

impl Outcome {
    /// `win`, `draw` or `loss`, as it is also displayed.
    pub fn name(self) -> &'static str {
        ["loss", "draw", "win"][self as usize]
    }
}

impl Category {
    /// `win`, `cursed-win`, `draw`, `blessed-loss` or `loss`, as it is also displayed.
    pub fn name(self) -> &'static str {
        ["loss", "blessed-loss", "draw", "cursed-win", "win"][self as usize]
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
