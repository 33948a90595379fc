//! A position that our tables lack: proving it, and whether what is proved decides the move.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use matebase::{Effort, Error, Shortfall, Source, Tablebase};
use matebase_coach::{Judge, JudgedMove, Judgement, Mate};

use super::choice::{Choice, MoveRequest};
use super::time::ProofTime;

impl MoveRequest {
    /// What is proved by now, or is in the Syzygy files. `None` if the prover refuses the position.
    pub fn recall(&self, tablebase: &Tablebase) -> Option<Judgement> {
        self.judge_with(tablebase, within(Duration::ZERO)).ok()
    }

    /// Proves the position, and gives what ran out, if anything did. The tablebase keeps the proof, for
    /// [`MoveRequest::recall`].
    pub fn prove(
        &self,
        tablebase: &Tablebase,
        time: ProofTime,
    ) -> Result<Option<Shortfall>, Error> {
        let start = Instant::now();
        let mut judgement = self.judge_with(tablebase, within(time.for_result))?;
        let rest = || within(time.in_all.saturating_sub(start.elapsed()));
        if has_result(&judgement) && judgement.proof().shortfall().is_some() {
            judgement = self.judge_with(tablebase, rest())?;
        }
        // `searchmoves` or a repetition may bar the proof's own move.
        if has_result(&judgement) && !self.is_decided_by(&judgement) {
            judgement = self.judge_with(tablebase, rest().every_move())?;
        }
        Ok(judgement.proof().shortfall())
    }

    /// The lines of a position that is proved, as far as they get in this time.
    pub fn proved_lines(
        &self,
        tablebase: &Tablebase,
        time: Duration,
        may_go_on: impl Fn() -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<Choice, Error> {
        let start = Instant::now();
        // Each position of a line is a proof of its own, so only a watcher can bound them all.
        let effort = within(time).on_progress(move |_| match start.elapsed() < time {
            true => may_go_on(),
            false => ControlFlow::Break(()),
        });
        if self.preferences.lines > 1 {
            self.judge_with(tablebase, effort.clone().time(time / 2).every_move())?;
        }
        self.lines_of(&self.judge_with(tablebase, effort)?)
    }

    /// Whether the result is known, with an allowed move that bears it out; or else the result of each allowed move.
    pub fn is_decided_by(&self, judgement: &Judgement) -> bool {
        let allowed = self.allowed_of(judgement);
        let bears_out = |first: &&JudgedMove| {
            let gives_up_a_win =
                first.worth.mate() == Mate::Repetition && judgement.worth().result().is_none();
            first.is_best && has_result(judgement) && !gives_up_a_win
        };
        let is_settled = |judged: &&JudgedMove| judged.worth.bounds().result().is_some();
        let is_best_barred = judgement.hint().is_some() && self.is_narrowed();
        // A mate in one is known in any position, but a middlegame is the other engine's to analyse.
        let is_ending = judgement.proof().source() != Source::Proof || judgement.is_provable();
        is_ending
            && (allowed.first().is_some_and(bears_out)
                || is_best_barred && allowed.iter().all(is_settled))
    }

    /// An allowed move that is proved to be no worse than the named one, and may be better.
    pub fn safer_than<'a>(&self, name: &str, judgement: &'a Judgement) -> Option<&'a JudgedMove> {
        let allowed = self.allowed_of(judgement);
        let named = allowed
            .iter()
            .find(|judged| self.name(&judged.legal) == name);
        let (named, sure) = (named?.worth, allowed[0].worth.at_least());
        (sure >= named.at_most() && sure > named.at_least()).then_some(allowed[0])
    }

    fn judge_with(&self, tablebase: &Tablebase, effort: Effort) -> Result<Judgement, Error> {
        let judge = Judge::quick(tablebase).proving(effort).proving_beyond(0);
        judge.judge(&self.game)
    }
}

/// Whether the winner or the draw is known, with the clock left aside.
pub fn has_result(judgement: &Judgement) -> bool {
    judgement.worth().bounds().result().is_some()
}

fn within(time: Duration) -> Effort {
    Effort::default().time(time)
}
