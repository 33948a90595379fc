//! How much work a judgement may take.

use std::sync::Arc;
use std::time::Duration;

use matebase::{Effort, Error, Position, Proof, Prover, Tablebase};

use crate::sizes::ON_THE_SPOT;
use crate::{Advisor, Budget, Opinion};

/// An advisor gets a proof's time divided by this.
const ADVISORS_PARTS: u32 = 20;
/// The most time that an advisor gets. In it, an engine sees all that it soon will of an ending.
const LONGEST_ADVICE: Duration = Duration::from_millis(500);
/// How many of an advisor's lines are suggested to a proof.
const SUGGESTED_LINES: usize = 3;

/// Judges positions, with the work that it is allowed.
///
/// By default it solves up to five men as far as its tablebase may, and counts the mate of the position and of the moves
/// that may be best. It proves nothing, so a larger position is an error unless a table or a Syzygy file has it.
///
/// ```
/// use matebase::Tablebase;
/// use matebase_coach::{Game, Judge};
///
/// // Kb6 would mate a move sooner, but one ply too late.
/// let game = Game::new("k7/8/2K5/8/8/8/6P1/7R w - - 98 90".parse()?);
/// let judgement = Judge::new(&Tablebase::default()).judge(&game)?;
/// assert_eq!(judgement.worth().to_string(), "White mates in 3");
/// assert_eq!(judgement.best(), ["g3", "g4"]);
/// # Ok::<(), matebase::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Judge {
    pub(super) tablebase: Tablebase,
    /// The handle that is asked for DTM50, and for the way around repetitions.
    pub(super) counter: Tablebase,
    pub(super) counts_every_move: bool,
    /// The effort for each position that is proved. `None` if none may be.
    proving: Option<Effort>,
    /// The time of `proving`, if it was given as one.
    time: Option<Duration>,
    budget: Budget,
    advisor: Option<Arc<dyn Advisor>>,
    /// The most men that a judge who may prove solves instead.
    men: usize,
}

impl Judge {
    /// A judge with the default limits.
    pub fn new(tablebase: &Tablebase) -> Judge {
        Judge {
            tablebase: tablebase.clone(),
            counter: tablebase.clone(),
            counts_every_move: false,
            proving: None,
            time: None,
            budget: Budget::default(),
            advisor: None,
            men: ON_THE_SPOT,
        }
    }

    /// A judge that solves the ending if the tablebase may, but takes only the counts that need no work.
    pub fn quick(tablebase: &Tablebase) -> Judge {
        Judge::new(tablebase).counting_up_to(0)
    }

    /// Solves no more than `men` men for the sake of a count.
    pub fn counting_up_to(self, men: usize) -> Judge {
        Judge {
            counter: self.tablebase.solving_up_to(men),
            ..self
        }
    }

    /// Also counts the mates after the moves that cannot be best.
    pub fn counting_every_move(self) -> Judge {
        Judge {
            counts_every_move: true,
            ..self
        }
    }

    /// Proves what it does not solve, with this effort for each position. With no time, it says what is proved already.
    pub fn proving(self, effort: Effort) -> Judge {
        Judge {
            proving: Some(effort),
            time: None,
            ..self
        }
    }

    /// As [`Judge::proving`], with this time for each position. The rest of an effort that was given stays.
    pub fn proving_for(self, time: Duration) -> Judge {
        Judge {
            proving: Some(self.proving.unwrap_or_default().time(time)),
            time: Some(time),
            ..self
        }
    }

    /// Cuts the time of [`Judge::proving_for`] to what the budget has left. Once that is spent, it proves nothing.
    pub fn within(self, budget: Budget) -> Judge {
        Judge { budget, ..self }
    }

    /// Asks an advisor where to look, in a small share of the time of [`Judge::proving_for`].
    pub fn advised_by(self, advisor: Option<Arc<dyn Advisor>>) -> Judge {
        Judge { advisor, ..self }
    }

    /// Lets a judge that is [`proving`](Judge::proving) prove, and not solve, each position with more than `men` men.
    pub fn proving_beyond(self, men: usize) -> Judge {
        Judge {
            men: men.min(ON_THE_SPOT),
            ..self
        }
    }

    /// As [`Judge::proving_beyond`], but it never raises the number of men that are solved.
    pub fn proving_up_from(self, men: usize) -> Judge {
        let men = men.min(self.men);
        self.proving_beyond(men)
    }

    /// The tablebase that the judge asks.
    pub fn tablebase(&self) -> &Tablebase {
        &self.tablebase
    }

    /// The effort that the judge would give a position. A caller may add a watcher, and hand the proof to
    /// [`Judge::judge_proof`].
    pub fn effort_for(&self, position: &Position) -> Effort {
        match &self.proving {
            Some(effort) if self.proves(position) => self.timed(effort.clone()),
            Some(effort) => self.timed(effort.clone()).distances(),
            None => Effort::default().time(Duration::ZERO).distances(),
        }
    }

    /// Asks the advisor about a position that is not settled. Gives the effort with his suggestions and with the time
    /// that he has left over, and his opinion.
    pub fn advise(
        &self,
        position: &Position,
        effort: Effort,
    ) -> Result<(Effort, Option<Opinion>), Error> {
        let may_ask = self.is_advised() && !self.time().is_zero();
        if !may_ask || self.recall(position)?.bounds().result().is_some() {
            return Ok((effort, None));
        }
        // An advisor who is late takes no more of the proof's time than his share.
        let rest = self.time() - self.advisors_share();
        let opinion = self.opinion_for_proof(position);
        let effort = effort.time(rest.min(self.budget.left()));
        Ok(match opinion {
            Some(opinion) => (opinion.suggest(effort), Some(opinion)),
            None => (effort, None),
        })
    }

    pub(crate) fn is_advised(&self) -> bool {
        self.advisor.is_some()
    }

    pub(crate) fn budget(&self) -> Budget {
        self.budget
    }

    /// The time for one position, as far as the budget has it. Zero if the time was not given as one.
    pub(crate) fn time(&self) -> Duration {
        self.time.unwrap_or_default().min(self.budget.left())
    }

    /// The advisor's opinion, in his share of a position's time.
    pub(crate) fn opinion_for_proof(&self, position: &Position) -> Option<Opinion> {
        self.opinion(position, self.advisors_share(), SUGGESTED_LINES)
    }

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

    /// What is known with no time for a proof.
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

    fn advisors_share(&self) -> Duration {
        (self.time() / ADVISORS_PARTS).min(LONGEST_ADVICE)
    }

    fn timed(&self, effort: Effort) -> Effort {
        match self.time.is_some() || self.budget.is_spent() {
            true => effort.time(self.time()),
            false => effort,
        }
    }

    pub(super) fn ask(&self, position: &Position) -> Result<Proof, Error> {
        Prover::new(&self.tablebase).prove(position, &self.effort_for(position))
    }

    pub(crate) fn proves(&self, position: &Position) -> bool {
        self.proving.is_some() && position.material().men() > self.men
    }
}
