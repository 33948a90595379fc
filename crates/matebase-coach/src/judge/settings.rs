//! The limits on the work that a judgement may take.

use std::sync::Arc;
use std::time::Duration;

use matebase::{Effort, Position, Tablebase};

use crate::sizes::ON_THE_SPOT;
use crate::{Advisor, Budget};

/// Judges positions, with the work that it is allowed.
///
/// Each kind of work has its own limit:
///
/// | Limit | By default | Set by |
/// |---|---|---|
/// | The men that are solved for a position's value | Five, if the tablebase allows that | The tablebase |
/// | The men that are solved again, for DTM50 or around a repetition | As many as for a value | [`Judge::counting_up_to`] |
/// | The moves whose mates are counted | The moves that may be best | [`Judge::counting_every_move`] |
/// | The effort of one proof | No proof is tried | [`Judge::proving`], [`Judge::proving_for`] |
/// | The men beyond which a proof takes the place of solving | Five | [`Judge::proving_beyond`] |
/// | The time of all proofs together | No limit | [`Judge::within`] |
///
/// So by default a position of more than five men is an error, unless a table or a Syzygy file has it.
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
    pub(super) counting_tablebase: Tablebase,
    pub(super) counts_every_move: bool,
    /// The effort for each position that is proved. `None` if no position may be proved.
    proof_effort: Option<Effort>,
    /// The time that [`Judge::proving_for`] gave. Only this time is cut to the budget and shared with an advisor, as an
    /// [`Effort`] does not tell its own.
    time_per_proof: Option<Duration>,
    /// The most men that are solved by a judge that may prove. Larger positions are proved.
    most_men_solved: usize,
    budget: Budget,
    pub(super) advisor: Option<Arc<dyn Advisor>>,
}

impl Judge {
    /// A judge with the default limits.
    pub fn new(tablebase: &Tablebase) -> Judge {
        Judge {
            tablebase: tablebase.clone(),
            counting_tablebase: tablebase.clone(),
            counts_every_move: false,
            proof_effort: None,
            time_per_proof: None,
            most_men_solved: ON_THE_SPOT,
            budget: Budget::default(),
            advisor: None,
        }
    }

    /// A judge that solves the ending if the tablebase may, but takes only the counts that need no work.
    pub fn quick(tablebase: &Tablebase) -> Judge {
        Judge::new(tablebase).counting_up_to(0)
    }

    /// Solves no more than `men` men for the sake of a count. This replaces any earlier limit on counting.
    pub fn counting_up_to(self, men: usize) -> Judge {
        Judge {
            counting_tablebase: self.tablebase.solving_up_to(men),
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
    ///
    /// The effort replaces the time of an earlier [`Judge::proving_for`].
    pub fn proving(self, effort: Effort) -> Judge {
        Judge {
            proof_effort: Some(effort),
            time_per_proof: None,
            ..self
        }
    }

    /// As [`Judge::proving`], with this time for each position. The rest of an effort that was given stays.
    pub fn proving_for(self, time: Duration) -> Judge {
        Judge {
            proof_effort: Some(self.proof_effort.unwrap_or_default()),
            time_per_proof: Some(time),
            ..self
        }
    }

    /// Lets a judge that is [`proving`](Judge::proving) prove, and not solve, each position with more than `men` men.
    pub fn proving_beyond(self, men: usize) -> Judge {
        Judge {
            most_men_solved: men.min(ON_THE_SPOT),
            ..self
        }
    }

    /// As [`Judge::proving_beyond`], but it never raises the number of men that are solved.
    pub fn proving_up_from(self, men: usize) -> Judge {
        let men = men.min(self.most_men_solved);
        self.proving_beyond(men)
    }

    /// Cuts the time of [`Judge::proving_for`] to what the budget has left. Once the budget is spent, no proof gets any
    /// time, whatever its effort.
    pub fn within(self, budget: Budget) -> Judge {
        Judge { budget, ..self }
    }

    /// Asks an advisor where to look, in a small share of the time of [`Judge::proving_for`].
    pub fn advised_by(self, advisor: Option<Arc<dyn Advisor>>) -> Judge {
        Judge { advisor, ..self }
    }

    /// The effort that the judge would give a position. A caller may add a watcher, and hand the proof to
    /// [`Judge::judge_proof`].
    pub fn effort_for(&self, position: &Position) -> Effort {
        let Some(mut effort) = self.proof_effort.clone() else {
            return Effort::default().time(Duration::ZERO).distances();
        };
        if self.time_per_proof.is_some() || self.budget.is_spent() {
            effort = effort.time(self.proof_time());
        }
        match self.proves(position) {
            true => effort,
            false => effort.distances(),
        }
    }

    /// Whether the judge would prove this position rather than solve it.
    pub(crate) fn proves(&self, position: &Position) -> bool {
        self.proof_effort.is_some() && position.material().men() > self.most_men_solved
    }

    /// The time for one position, as far as the budget has it. It is zero unless [`Judge::proving_for`] gave a time.
    pub(crate) fn proof_time(&self) -> Duration {
        let time = self.time_per_proof.unwrap_or_default();
        time.min(self.budget.left())
    }

    pub(crate) fn budget(&self) -> Budget {
        self.budget
    }

    pub(crate) fn tablebase(&self) -> &Tablebase {
        &self.tablebase
    }
}
