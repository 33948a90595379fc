//! Checks endgame studies: whether each is sound, its duals and wastes of time, and its variations. It also finds the
//! errata of a book.
//!
//! As in composition, the fifty-move rule is ignored.
//!
//! ```
//! use matebase::Tablebase;
//! use matebase_coach::Judge;
//! use matebase_coach::pgn::{Games, Letters};
//! use matebase_coach::study::{Duals, Study};
//!
//! let text = "[FEN \"8/k1P5/2K5/8/8/8/8/8 w - - 0 1\"] 1. c8=R (1. c8=Q!) Ka6 2. Ra8# 1-0";
//! for game in Games::new(text.as_bytes(), None) {
//!     let mut study = Study::read(&game.replay(&Letters::default())?, None)?;
//!     let report = study.check(&Judge::new(&Tablebase::default()), Duals::All)??;
//!     assert_eq!(report.sound(), Some(true));
//!     assert_eq!(report.faults(), ["line 1: 1. c8=Q! is given as good, but it is a draw"]);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod duals;
mod errata;
mod errata_page;
mod erratum;
mod line;
mod lists;
mod marks;
mod move_report;
mod proofs;
mod report;
mod results;
mod stipulation;
mod summary;
mod verdicts;

use std::time::Duration;

use matebase::{Color, Error, Outcome};

pub use self::duals::Duals;
pub use self::errata_page::ErrataPage;
pub use self::erratum::Errata;
pub use self::lists::Standings;
use self::proofs::StudyProofs;
pub use self::report::StudyReport;
use self::results::Results;
use self::stipulation::Stipulation;
pub use self::summary::Summary;
use crate::Judge;
use crate::pgn::{PgnError, Replay, Tree};

/// Under a budget, the time that each position gets in the first turn. It grows `GROWTH` times from turn to turn.
const FIRST_TURN: Duration = Duration::from_millis(25);
const GROWTH: u32 = 4;
/// The most plies from the start, in any line. The longest studies have some hundreds.
const MOST_PLIES: usize = 2_000;

/// A study or a chapter of a book, with what is proved of it so far.
pub struct Study {
    stipulation: Option<Stipulation>,
    tree: Tree,
    proofs: StudyProofs,
    /// The study's positions have had their time, in turns with other studies.
    has_had_turns: bool,
    /// The error that ended those turns.
    failure: Option<Error>,
}

/// Why a game is no study. The message names the cause and, where there is one, the cure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each case is told by its message")]
pub enum StudyError {
    #[error(transparent)]
    Pgn(#[from] PgnError),
    #[error(
        "it has no stipulation, and its start is not settled; give the result 1-0 or 1/2-1/2, or `--stipulation`"
    )]
    NoStipulation,
    #[error("its Result tag says {0}, and its moves end in {1}")]
    TwoResults(&'static str, &'static str),
    #[error("a line of a study may have at most {MOST_PLIES} plies")]
    TooLong,
}

impl Study {
    /// Reads a game as a study. The result gives the stipulation: White is to win or to draw, or with `0-1` Black is to
    /// win. A `goal`, which is a win or a draw, overrules it.
    pub fn read(replay: &Replay, goal: Option<Outcome>) -> Result<Study, StudyError> {
        let stipulation = Stipulation::given(&replay.results(), goal)?;
        let mut tree = replay.tree()?;
        tree.lines[0].error.take().map_or(Ok(()), Err)?;
        Study::new(stipulation, tree)
    }

    /// Reads a game for its [errata](Study::errata), up to a [bad move](Replay::bad_move) of its main line. A `goal` is a
    /// claim about its start, as for [`Study::read`].
    pub fn read_chapter(replay: &Replay, goal: Option<Outcome>) -> Result<Study, StudyError> {
        let stipulation = goal.map(|_| Stipulation::given(&replay.results(), goal));
        let mut tree = replay.tree()?;
        let is_other_fault = |error: &mut PgnError| !matches!(error, PgnError::Move { .. });
        tree.lines[0]
            .error
            .take_if(is_other_fault)
            .map_or(Ok(()), Err)?;
        Study::new(stipulation.transpose()?.flatten(), tree)
    }

    fn new(stipulation: Option<Stipulation>, tree: Tree) -> Result<Study, StudyError> {
        let mut lines = tree.lines.iter();
        if lines.any(|line| line.depth + line.plies.len() > MOST_PLIES) {
            return Err(StudyError::TooLong);
        }
        Ok(Study {
            stipulation,
            proofs: StudyProofs::new(&tree, stipulation.map(for_white)),
            tree,
            has_had_turns: false,
            failure: None,
        })
    }

    /// Spends the judge's budget on the positions of all lines of some studies, in turns of growing length, so that no
    /// hard position starves an easy one. `watcher` hears how many are open. A study's error waits for its check.
    pub fn prove_in_turns<'a>(
        studies: impl IntoIterator<Item = &'a mut Study>,
        judge: &Judge,
        watcher: impl Fn(usize),
    ) {
        let mut studies = Vec::from_iter(studies);
        let mut open: usize = studies.iter().map(|study| study.proofs.open()).sum();
        let mut time = FIRST_TURN;
        loop {
            let is_last = time >= judge.proof_time();
            let hurried = judge.clone().proving_for(time.min(judge.proof_time()));
            for study in studies.iter_mut().filter(|study| study.failure.is_none()) {
                open -= study.proofs.open();
                study.failure = study.proofs.prove_open(&study.tree, &hurried).err();
                study.has_had_turns = true;
                open += study.proofs.open();
                watcher(open);
            }
            if is_last || open == 0 {
                return;
            }
            time = time.saturating_mul(GROWTH);
        }
    }

    /// Checks the study. Up to five men are solved. Each larger position that no table or Syzygy file holds is proved,
    /// with the judge's effort, and with the study's own lines as suggestions.
    ///
    /// Once the judge's budget is spent, no more work is started, and the report has what is known. To end the solving
    /// that is running too, the tablebase's watcher must break.
    ///
    /// With no stipulation, the start's true result is taken. If that is not settled, the study is refused.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::forced_returns`](matebase::Tablebase::forced_returns).
    pub fn check(
        &mut self,
        judge: &Judge,
        duals: Duals,
    ) -> Result<Result<StudyReport, StudyError>, Error> {
        self.failure.take().map_or(Ok(()), Err)?;
        let mut results = Results::new(judge, &self.tree, &mut self.proofs);
        let start = &self.tree.start;
        let stipulation = match self.stipulation {
            None => Stipulation::of_start(results.bounds(start, start.turn())?, start.turn()),
            given => given,
        };
        match stipulation {
            Some(stipulation) => check::check(results, stipulation, &self.tree, duals).map(Ok),
            None => Ok(Err(StudyError::NoStipulation)),
        }
    }

    /// Each move that changes the result and has no `?`, each `?` on one that does not, and each verdict that is false.
    /// It works as [`Study::check`] does.
    ///
    /// # Errors
    ///
    /// As for [`Judge::judge`].
    pub fn errata(&mut self, judge: &Judge) -> Result<Errata, Error> {
        self.failure.take().map_or(Ok(()), Err)?;
        if !self.has_had_turns {
            self.proofs.prove_open(&self.tree, judge)?;
        }
        let results = Results::new(judge, &self.tree, &mut self.proofs);
        errata::check(results, &self.tree, self.stipulation.map(for_white))
    }
}

fn for_white(Stipulation { side, goal, .. }: Stipulation) -> Outcome {
    if side == Color::White { goal } else { !goal }
}
