//! How good a move is, beside the best that its position allows.

use matebase::Outcome;
use serde::Serialize;

use super::worth::Worth;

/// How good a move is. A move has the first verdict that fits.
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
    /// The loser hastens the mate.
    Faster,
    /// The move keeps the result, and the distance to mate if there is one.
    Best,
    /// The move keeps the result. How well is not known unless the mate is counted.
    Good,
    /// The move is beyond the tables, and was proved neither to keep the result nor to make it worse.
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

    /// The verdict on a move, from its worth and its position's. Only the tables, which are exact, can tell that a move
    /// is best.
    pub(super) fn of(position: Worth, played: Worth, is_exact: bool) -> Verdict {
        let without_history = if played.bounds.at_most() < position.bounds.at_least() {
            Some(Verdict::Blunder)
        } else if played.bounds.categories().end() < position.bounds.categories().start() {
            Some(Verdict::FiftyMove)
        } else {
            None
        };
        let is_repetition = position.is_repetition() || played.is_repetition();
        // A win that is not proved in time is kept by any move that is proved to win.
        let keeps = played.at_least() >= position.at_most()
            || played.at_least() >= position.at_least()
                && played.bounds.at_least() >= position.bounds.at_most();
        match without_history {
            _ if played.is_worse_than(position) => without_history.unwrap_or(Verdict::Repetition),
            Some(verdict) if !is_repetition => verdict,
            _ if is_exact && is_repetition => Verdict::Best,
            _ if is_exact => Verdict::by_speed(position, played),
            _ if keeps => Verdict::Good,
            _ => Verdict::Open,
        }
    }

    fn by_speed(position: Worth, played: Worth) -> Verdict {
        match (
            position.result(),
            position.mate.plies(),
            played.mate.plies(),
        ) {
            (Some(Outcome::Draw), ..) => Verdict::Best,
            (Some(Outcome::Win), Some(best), _) if played.fewest_plies() > best => Verdict::Slower,
            (Some(Outcome::Loss), Some(best), Some(plies)) if plies < best => Verdict::Faster,
            (_, Some(_), Some(_)) => Verdict::Best,
            _ => Verdict::Good,
        }
    }
}
