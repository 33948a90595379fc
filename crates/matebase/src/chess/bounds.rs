//! What is known of a position or a move, from whichever source, and the one order of moves.

use std::hash::{Hash, Hasher};
use std::ops::{Not, RangeInclusive};

use super::value::{Category, FIFTY_MOVES, Outcome, UNCOUNTED, Value, dtz_of_move};

/// The worst and the best that a position can be worth to the side to move, or a move to its mover, with the
/// distances that are known. Nothing in it is a guess.
///
/// Only the categories count the clock. The default knows nothing.
///
/// `==` and hashing see only [`at_least`](Bounds::at_least) and [`at_most`](Bounds::at_most). So equal bounds may differ
/// in their distances, and in their [`categories`](Bounds::categories).
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    at_least: Outcome,
    at_most: Outcome,
    dtm: Option<u32>,
    /// The least DTZ, if the result is a win or a loss.
    least_dtz: u32,
    /// The greatest DTZ. It is [`UNCOUNTED`] unless the result is known to be a win or a loss.
    most_dtz: u32,
    clock: u32,
}

impl Bounds {
    /// The worst result that is possible.
    pub fn at_least(self) -> Outcome {
        self.at_least
    }

    /// The best result that is possible.
    pub fn at_most(self) -> Outcome {
        self.at_most
    }

    /// The result, if the worst and the best are the same.
    pub fn result(self) -> Option<Outcome> {
        (self.at_least == self.at_most).then_some(self.at_least)
    }

    /// The worst and the best under the fifty-move rule, from the position's own clock.
    pub fn categories(self) -> RangeInclusive<Category> {
        let fits = |dtz: u32| dtz == 0 || self.clock.saturating_add(dtz) <= FIFTY_MOVES;
        let (is_in_time, may_be_in_time) = (fits(self.most_dtz), fits(self.least_dtz));
        let worst = match self.at_least {
            Outcome::Loss if may_be_in_time => Category::Loss,
            Outcome::Loss => Category::BlessedLoss,
            Outcome::Draw => Category::Draw,
            Outcome::Win if is_in_time => Category::Win,
            Outcome::Win => Category::CursedWin,
        };
        let best = match self.at_most {
            Outcome::Loss if is_in_time => Category::Loss,
            Outcome::Loss => Category::BlessedLoss,
            Outcome::Draw => Category::Draw,
            Outcome::Win if may_be_in_time => Category::Win,
            Outcome::Win => Category::CursedWin,
        };
        worst..=best
    }

    /// The result under the fifty-move rule, if the [categories](Bounds::categories) leave only one.
    pub fn category(self) -> Option<Category> {
        let (worst, best) = self.categories().into_inner();
        (worst == best).then_some(worst)
    }

    /// As [`Value::dtm`], if it is known.
    pub fn dtm(self) -> Option<u32> {
        self.dtm
    }

    /// As [`Value::dtz`], if it is known exactly.
    pub fn dtz(self) -> Option<u32> {
        (self.least_dtz == self.most_dtz).then_some(self.most_dtz)
    }

    /// A DTZ that may be one ply short, as Syzygy's files round it. An exact one is [`Bounds::dtz`].
    pub fn rounded_dtz(self) -> Option<u32> {
        (self.most_dtz.checked_sub(self.least_dtz) == Some(1)).then_some(self.least_dtz)
    }

    /// Whether the result is a win or a loss that the fifty-move rule draws even from clock 0.
    pub fn is_dtz_over_100(self) -> bool {
        self.is_decisive() && self.least_dtz > FIFTY_MOVES
    }

    /// Bounds on the result alone, with no distance known.
    pub(crate) fn between(at_least: Outcome, at_most: Outcome, clock: u32) -> Bounds {
        Bounds {
            at_least,
            at_most,
            dtm: None,
            least_dtz: 0,
            most_dtz: UNCOUNTED,
            clock,
        }
    }

    /// These bounds, with the knowledge that the DTZ of a win or a loss is in this range.
    pub(crate) fn with_dtz(self, dtz: RangeInclusive<u32>) -> Bounds {
        Bounds {
            least_dtz: self.least_dtz.max(*dtz.start()),
            most_dtz: match self.is_decisive() {
                true => self.most_dtz.min(*dtz.end()),
                false => UNCOUNTED,
            },
            ..self
        }
    }

    pub(crate) fn with_clock(self, clock: u32) -> Bounds {
        Bounds { clock, ..self }
    }

    /// The greatest DTZ that is possible, or [`UNCOUNTED`] if there is no such bound.
    pub(crate) fn most_dtz(self) -> u32 {
        self.most_dtz
    }

    /// Whether these bounds, which include what `earlier` says, allow fewer results or promise a zeroing move sooner.
    pub(crate) fn improve_on(self, earlier: Bounds) -> bool {
        self != earlier || self.most_dtz < earlier.most_dtz
    }

    pub(crate) fn is_decisive(self) -> bool {
        matches!(self.result(), Some(Outcome::Win | Outcome::Loss))
    }

    /// Whether the result is known to be a win or a loss under the fifty-move rule.
    pub(crate) fn is_in_time(self) -> bool {
        matches!(self.category(), Some(Category::Win | Category::Loss))
    }

    /// What a move's bounds say of its position, in which the mover can have this or something better.
    pub(crate) fn or_better(self) -> Bounds {
        let most_dtz = self.most_dtz_if(Outcome::Win);
        Bounds::between(self.at_least, Outcome::Win, self.clock).with_dtz(0..=most_dtz)
    }

    /// What a position's bounds say of any of its moves.
    pub(crate) fn or_worse(self) -> Bounds {
        let most_dtz = self.most_dtz_if(Outcome::Loss);
        Bounds::between(Outcome::Loss, self.at_most, self.clock).with_dtz(0..=most_dtz)
    }

    /// The bounds that follow from two that are both true of one position.
    pub(crate) fn and(self, other: Bounds) -> Bounds {
        Bounds {
            at_least: self.at_least.max(other.at_least),
            at_most: self.at_most.min(other.at_most),
            dtm: self.dtm.or(other.dtm),
            least_dtz: self.least_dtz.max(other.least_dtz),
            most_dtz: self.most_dtz.min(other.most_dtz),
            clock: self.clock,
        }
    }

    /// A position's bounds from those of all its moves. `None` if it has none.
    pub(crate) fn best_of(moves: impl Iterator<Item = Bounds> + Clone) -> Option<Bounds> {
        let clock = moves.clone().next()?.clock;
        let at_least = moves.clone().map(|bounds| bounds.at_least).max()?;
        let at_most = moves.clone().map(|bounds| bounds.at_most).max()?;
        let candidates = moves.filter(|bounds| bounds.at_most == at_most);
        let least = candidates.clone().map(|bounds| bounds.least_dtz);
        let dtz = match (at_least, at_most) {
            (Outcome::Win, _) => least.min()?..=candidates.map(Bounds::most_dtz).min()?,
            (_, Outcome::Loss) => least.max()?..=candidates.map(Bounds::most_dtz).max()?,
            _ => 1..=UNCOUNTED,
        };
        Some(Bounds::between(at_least, at_most, clock).with_dtz(dtz))
    }

    /// The bounds of the move that led to this position, made with the clock at `clock`.
    pub(crate) fn for_mover(self, is_zeroing: bool, clock: u32) -> Bounds {
        let earlier = |dtz| dtz_of_move(dtz, is_zeroing);
        let reversed = Bounds {
            dtm: self.dtm.map(|dtm| dtm + 1),
            ..Bounds::between(!self.at_most, !self.at_least, clock)
        };
        reversed.with_dtz(earlier(self.least_dtz)..=earlier(self.most_dtz))
    }

    /// The bounds of the position after this move, whose clock is `clock`.
    pub(crate) fn after_move(self, is_zeroing: bool, clock: u32) -> Bounds {
        let most_dtz = match self.most_dtz {
            ..=FIFTY_MOVES if is_zeroing => FIFTY_MOVES,
            most if is_zeroing || most == UNCOUNTED => UNCOUNTED,
            most => most.saturating_sub(1),
        };
        Bounds::between(!self.at_most, !self.at_least, clock).with_dtz(0..=most_dtz)
    }

    /// The one order of a position's moves: greater is better. The winner hurries, and the loser delays.
    ///
    /// Where the quickest mate may run out the clock, a win goes by DTZ: by DTM it could lead in a circle.
    pub(crate) fn rank(self, position: Bounds) -> MoveRank {
        let dtm = i64::from(self.dtm.unwrap_or(UNCOUNTED));
        let dtz = i64::from(self.most_dtz);
        let is_racing_the_clock = position.is_in_time()
            && (position.dtm).is_some_and(|dtm| self.clock.saturating_add(dtm) > FIFTY_MOVES);
        let (speed, tie_break) = match self.result() {
            Some(Outcome::Win) if is_racing_the_clock => ([-dtz, -dtm], 0),
            Some(Outcome::Win) => ([-dtm, 0], -dtz),
            Some(Outcome::Loss) => ([dtm, 0], dtz),
            _ => ([0, 0], 0),
        };
        MoveRank {
            categories: self.categories().into_inner(),
            speed,
            tie_break,
        }
    }

    fn most_dtz_if(self, result: Outcome) -> u32 {
        match self.result() == Some(result) {
            true => self.most_dtz,
            false => UNCOUNTED,
        }
    }
}

/// A move's place in the order of [`Bounds::rank`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct MoveRank {
    categories: (Category, Category),
    speed: [i64; 2],
    tie_break: i64,
}

impl MoveRank {
    /// Whether the two moves are equally good, so that both are best if one is.
    pub fn ties_with(self, other: MoveRank) -> bool {
        (self.categories, self.speed) == (other.categories, other.speed)
    }
}

impl From<Value> for Bounds {
    fn from(value: Value) -> Bounds {
        let dtz = match (value.outcome(), value.dtz()) {
            (Outcome::Draw, _) => 0..=UNCOUNTED,
            (_, Some(dtz)) => dtz..=dtz,
            (_, None) => FIFTY_MOVES + 1..=UNCOUNTED,
        };
        Bounds {
            dtm: value.dtm(),
            ..Bounds::between(value.outcome(), value.outcome(), value.clock()).with_dtz(dtz)
        }
    }
}

impl Default for Bounds {
    fn default() -> Bounds {
        Bounds::between(Outcome::Loss, Outcome::Win, 0)
    }
}

/// The position's bounds as the other side sees them.
impl Not for Bounds {
    type Output = Bounds;

    fn not(self) -> Bounds {
        Bounds {
            at_least: !self.at_most,
            at_most: !self.at_least,
            ..self
        }
    }
}

impl PartialEq for Bounds {
    fn eq(&self, other: &Bounds) -> bool {
        (self.at_least, self.at_most) == (other.at_least, other.at_most)
    }
}

impl Eq for Bounds {}

impl Hash for Bounds {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.at_least, self.at_most).hash(state);
    }
}
