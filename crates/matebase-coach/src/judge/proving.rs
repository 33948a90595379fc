//! How a judge asks the prover and its advisor, within its limits.

use std::time::Duration;

use matebase::{Effort, Error, Position, Proof, Prover};

use super::settings::Judge;
use crate::Opinion;

/// An advisor gets a proof's time divided by this.
const ADVISORS_PARTS: u32 = 20;
/// The most time that an advisor gets. In it, an engine sees all that it soon will of an ending.
const LONGEST_ADVICE: Duration = Duration::from_millis(500);
/// How many of an advisor's lines are suggested to a proof.
const SUGGESTED_LINES: usize = 3;

impl Judge {
    /// Asks the advisor about a position that is not settled. Gives the effort with his suggestions and with the time
    /// that he has left over, and his opinion.
    pub fn advise(
        &self,
        position: &Position,
        effort: Effort,
    ) -> Result<(Effort, Option<Opinion>), Error> {
        let may_ask = self.is_advised() && !self.proof_time().is_zero();
        if !may_ask || self.recall(position)?.bounds().result().is_some() {
            return Ok((effort, None));
        }
        // An advisor who is late takes no more of the proof's time than his share.
        let rest = self.proof_time() - self.advisors_share();
        let opinion = self.opinion_for_proof(position);
        let effort = effort.time(rest.min(self.budget().left()));
        Ok(match opinion {
            Some(opinion) => (opinion.suggest(effort), Some(opinion)),
            None => (effort, None),
        })
    }

    pub(crate) fn is_advised(&self) -> bool {
        self.advisor.is_some()
    }

    /// The advisor's opinion, in his share of a position's time.
    pub(crate) fn opinion_for_proof(&self, position: &Position) -> Option<Opinion> {
        self.opinion(position, self.advisors_share(), SUGGESTED_LINES)
    }

    /// The advisor's opinion after this time. `None` with no advisor or no time.
    pub(crate) fn opinion(
        &self,
        position: &Position,
        time: Duration,
        lines: usize,
    ) -> Option<Opinion> {
        let advisor = self.advisor.as_ref().filter(|_| !time.is_zero())?;
        advisor.opinion(position, time, lines)
    }

    /// Proves a position with the advisor's suggestions, and also gives his opinion.
    pub(crate) fn prove_advised(
        &self,
        position: &Position,
    ) -> Result<(Proof, Option<Opinion>), Error> {
        let (effort, opinion) = self.advise(position, self.effort_for(position))?;
        Ok((self.prove(position, &effort)?, opinion))
    }

    /// What is known of a position with no time for a proof. A position that the judge does not prove is still solved.
    pub(crate) fn recall(&self, position: &Position) -> Result<Proof, Error> {
        self.prove(position, &self.effort_for(position).time(Duration::ZERO))
    }

    /// Proves a position with this effort. A position that the prover refuses is only left open.
    pub(crate) fn prove(&self, position: &Position, effort: &Effort) -> Result<Proof, Error> {
        match Prover::new(&self.tablebase).prove(position, effort) {
            Err(Error::Kingless { .. }) if self.proves(position) => Ok(Proof::open(position)),
            proof => proof,
        }
    }

    /// What the judge's own effort finds. Unlike [`Judge::prove`], it fails on a position that the prover refuses.
    pub(super) fn solve_or_prove(&self, position: &Position) -> Result<Proof, Error> {
        Prover::new(&self.tablebase).prove(position, &self.effort_for(position))
    }

    fn advisors_share(&self) -> Duration {
        (self.proof_time() / ADVISORS_PARTS).min(LONGEST_ADVICE)
    }
}
