//! Checks endgame studies: whether each is sound, its duals and wastes of time, and its variations.
//!
//! As in composition, the fifty-move rule is ignored.
//!
//! ```
//! use matebase::{Effort, Tablebase};
//! use matebase_coach::pgn::{Games, Letters};
//! use matebase_coach::study::Study;
//!
//! let text = "[FEN \"8/k1P5/2K5/8/8/8/8/8 w - - 0 1\"] 1. c8=R (1. c8=Q!) Ka6 2. Ra8# 1-0";
//! for game in Games::new(text.as_bytes(), None) {
//!     let study = Study::read(&game.replay(&Letters::default())?, None)?;
//!     let report = study.check(&Tablebase::default(), &Effort::default(), &|| false)??;
//!     assert_eq!(report.sound(), Some(true));
//!     assert_eq!(report.faults(), ["line 1: 1. c8=Q! is given as good, but it is a draw"]);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod duals;
mod line;
mod marks;
mod report;
mod results;
mod stipulation;

use matebase::{Effort, Error, Outcome, Tablebase};

use self::check::check;
pub use self::report::{Report, Summary};
use self::results::Results;
use self::stipulation::Stipulation;
use crate::pgn::{PgnError, Replay, Tree};

/// The most plies from the start, in any line. The longest studies have some hundreds.
const MOST_PLIES: usize = 2_000;

/// A study whose main line is known to be legal.
pub struct Study {
    stipulation: Option<Stipulation>,
    tree: Tree,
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
    /// The result gives the stipulation: White is to win or to draw, or with `0-1` Black is to win. A `goal`, which is
    /// a win or a draw, overrules it.
    pub fn read(replay: &Replay, goal: Option<Outcome>) -> Result<Study, StudyError> {
        let stipulation = Stipulation::given(&replay.results(), goal)?;
        let tree = replay.tree()?;
        let mut lines = tree.lines.iter();
        if lines.any(|line| line.depth + line.plies.len() > MOST_PLIES) {
            return Err(StudyError::TooLong);
        }
        Ok(Study { stipulation, tree })
    }

    /// Up to five men are solved. Each larger position that no table or Syzygy file holds is proved, with this effort.
    ///
    /// Once `is_stopped` holds, no more work is started, and the report has what is known. To end the work that is running
    /// too, the tablebase's watcher must break.
    ///
    /// With no stipulation, the start's true result is taken. If that is not settled, the study is refused.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::forced_returns`].
    pub fn check(
        &self,
        tablebase: &Tablebase,
        effort: &Effort,
        is_stopped: &dyn Fn() -> bool,
    ) -> Result<Result<Report, StudyError>, Error> {
        let mut results = Results::new(tablebase, effort, is_stopped);
        let start = &self.tree.start;
        let stipulation = match self.stipulation {
            None => Stipulation::of_start(results.bounds(start, start.turn())?, start.turn()),
            given => given,
        };
        match stipulation {
            Some(stipulation) => check(results, stipulation, &self.tree).map(Ok),
            None => Ok(Err(StudyError::NoStipulation)),
        }
    }
}
