//! How a move's time is shared among the solver, a proof, their lines and the other engine.

use std::time::Duration;

/// The least that is worth waiting for anything.
pub const MOMENT: Duration = Duration::from_millis(200);
/// What a proof gets, and then its lines, in a search with no limit of time.
pub const UNTIMED_PROOF: Duration = Duration::from_secs(10);
/// An engine that searches to a depth may be done at once, and then waits for the proof.
const UNTIMED_PROOF_BESIDE_ENGINE: Duration = Duration::from_secs(1);
/// The most of a game's clock that the lines of one move get.
const LONGEST_LINES: Duration = Duration::from_secs(1);

/// The time that the side to move has. Each limit is `None` if there is none.
#[derive(Clone, Copy)]
pub struct TimeLimits {
    pub for_move: Option<Duration>,
    pub on_clock: Option<Duration>,
    pub increment: Duration,
}

/// How long a proof may run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ProofTime {
    /// The time until the proof knows the result.
    pub for_result: Duration,
    /// The whole time, if the result is known by then and the move is still sought.
    pub in_all: Duration,
}

impl TimeLimits {
    pub fn is_limited(self) -> bool {
        self.for_move.is_some() || self.on_clock.is_some()
    }

    /// How long to wait for an ending to be solved, if it may take `tenths` tenths of `movetime`.
    pub fn for_tables(self, tenths: u32) -> Option<Duration> {
        self.least_of(
            |time| (time * tenths / 10).max(MOMENT),
            |left| (left / 10 + self.increment / 2).max(MOMENT).min(left / 4),
        )
    }

    /// As [`TimeLimits::for_tables`], but with no least time, since a proof may never end.
    pub fn for_proof(self, tenths: u32) -> Option<Duration> {
        self.least_of(
            |time| time * tenths / 10,
            |left| (left / 10 + self.increment / 2).min(left / 4),
        )
    }

    /// How long a proof that knows no result yet runs beside the other engine: half of what that takes for a move.
    pub fn for_proof_beside_engine(self) -> Duration {
        let usual_move = self.least_of(
            |time| time,
            |left| (left / 30 + self.increment / 2).min(left / 4),
        );
        usual_move.map_or(UNTIMED_PROOF_BESIDE_ENGINE, |time| time / 2)
    }

    /// How long to wait for the lines to mate. They only show what is known already, so they get little of the clock.
    pub fn for_lines(self) -> Option<Duration> {
        self.least_of(|time| time * 9 / 10, |left| (left / 10).min(LONGEST_LINES))
    }

    /// How long to wait for a proof's lines. They may use all that they get at every move, so they get still less.
    pub fn for_proved_lines(self) -> Option<Duration> {
        self.least_of(|time| time * 9 / 10, |left| (left / 50).min(LONGEST_LINES))
    }

    /// When another engine is told to stop. It minds its own time, so this is only for one that does not.
    pub fn for_engine(self) -> Option<Duration> {
        self.least_of(
            |time| time + MOMENT,
            |left| (left / 4 + self.increment).min(left / 2).max(MOMENT),
        )
    }

    fn least_of(
        self,
        of_movetime: impl FnOnce(Duration) -> Duration,
        of_clock: impl FnOnce(Duration) -> Duration,
    ) -> Option<Duration> {
        let for_move = self.for_move.map(of_movetime);
        for_move
            .into_iter()
            .chain(self.on_clock.map(of_clock))
            .min()
    }
}
