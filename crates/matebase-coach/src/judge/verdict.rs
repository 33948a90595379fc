//! How good a move is, beside the best that its position allows.

use matebase::Outcome;
use serde::Serialize;

use super::worth::Worth;

/// The first that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The outcome is worse, with the clock ignored.
    Blunder,
    /// The category is worse.
    FiftyMove,
    /// The winner allows a threefold repetition, or the loser misses one.
    Repetition,
    /// The winner delays the mate.
    Slower,
    /// The loser hastens it.
    Faster,
    /// It keeps the result, and the distance to mate if there is one.
    Best,
    /// It keeps the result. How well is not known until the mate is counted.
    Good,
    /// It is beyond the tables, and was proved neither to keep the result nor to make it worse.
    Open,
}

impl Verdict {
    /// Whether the move gives away more than time.
    pub fn is_mistake(self) -> bool {
        matches!(
            self,
            Verdict::Blunder | Verdict::FiftyMove | Verdict::Repetition
        )
    }

    pub(super) fn of(position: Worth, played: Worth) -> Verdict {
        let by_tables = if played.value.outcome() < position.value.outcome() {
            Some(Verdict::Blunder)
        } else if played.value.category() < position.value.category() {
            Some(Verdict::FiftyMove)
        } else {
            None
        };
        if played.result() < position.result() {
            return by_tables.unwrap_or(Verdict::Repetition);
        }
        if position.is_repetition() || played.is_repetition() {
            return Verdict::Best;
        }
        by_tables.unwrap_or_else(|| Verdict::by_speed(position, played))
    }

    fn by_speed(position: Worth, played: Worth) -> Verdict {
        match (
            position.result(),
            position.mate.plies(),
            played.mate.plies(),
        ) {
            (Outcome::Draw, ..) => Verdict::Best,
            (Outcome::Win, Some(best), _) if played.fewest_plies() > best => Verdict::Slower,
            (Outcome::Loss, Some(best), Some(plies)) if plies < best => Verdict::Faster,
            (_, Some(_), Some(_)) => Verdict::Best,
            _ => Verdict::Good,
        }
    }
}
