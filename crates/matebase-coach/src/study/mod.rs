//! Checks endgame studies: whether each is sound, its duals and wastes of time, and its variations.
//!
//! As in composition, the fifty-move rule is ignored.
//!
//! ```
//! use std::time::Duration;
//!
//! use matebase::Tablebase;
//! use matebase_coach::pgn::{Games, Letters};
//! use matebase_coach::study::Study;
//!
//! let text = "[FEN \"8/k1P5/2K5/8/8/8/8/8 w - - 0 1\"] 1. c8=R (1. c8=Q!) Ka6 2. Ra8# 1-0";
//! for game in Games::new(text.as_bytes(), None) {
//!     let study = Study::read(&game.replay(&Letters::default())?)?;
//!     let report = study.check(&Tablebase::default(), Duration::ZERO)?;
//!     assert_eq!(report.sound(), Some(true));
//!     assert_eq!(report.faults(), ["line 1: 1. c8=Q! is given as good, but it is a draw"]);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod duals;
mod marks;
mod report;
mod results;

use std::time::Duration;

use matebase::{Color, Error, Material, Outcome, Position, Tablebase};

use self::check::check;
pub use self::report::{Report, Summary};
use self::results::{Results, Stipulation, is_solved};
use crate::pgn::{PgnError, Replay, Variation};

/// From the start, in any line. The longest studies have some hundreds.
const MOST_PLIES: usize = 2_000;

/// A study whose main line is known to be legal.
pub struct Study {
    stipulation: Stipulation,
    start: Position,
    main: Variation,
}

/// Why a game is no study. The message names the cause and, where there is one, the cure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each case is told by its message")]
pub enum StudyError {
    #[error(transparent)]
    Pgn(#[from] PgnError),
    #[error("it has no stipulation; give the result 1-0 for a win, or 1/2-1/2 for a draw")]
    NoResult,
    #[error("its Result tag says {0}, and its moves end in {1}")]
    TwoResults(&'static str, &'static str),
    #[error("a line of a study may have at most {MOST_PLIES} plies")]
    TooLong,
}

impl Study {
    /// The result gives the stipulation: White is to win or to draw, or with `0-1` Black is to win.
    pub fn read(replay: &Replay) -> Result<Study, StudyError> {
        let (side, goal) = match replay.results()[..] {
            [] => return Err(StudyError::NoResult),
            [tag, end] if tag != end => return Err(StudyError::TwoResults(tag, end)),
            ["1-0", ..] => (Color::White, Outcome::Win),
            ["0-1", ..] => (Color::Black, Outcome::Win),
            _ => (Color::White, Outcome::Draw),
        };
        let (start, main) = replay.tree()?;
        if longest(&main) > MOST_PLIES {
            return Err(StudyError::TooLong);
        }
        Ok(Study {
            stipulation: Stipulation { side, goal },
            start,
            main,
        })
    }

    /// That of the main line's first position that is small enough for a table, or else of its start.
    pub fn material(&self) -> Material {
        let later = self.main.plies.iter().map(|ply| &ply.after);
        let mut positions = [&self.start].into_iter().chain(later);
        positions
            .find(|position| is_solved(position))
            .unwrap_or(&self.start)
            .material()
    }

    /// A position that no table holds goes to the prover, for at most `time`.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::forced_returns`].
    pub fn check(&self, tablebase: &Tablebase, time: Duration) -> Result<Report, Error> {
        let results = Results::new(tablebase, self.stipulation, time);
        check(results, &self.start, &self.main)
    }
}

fn longest(variation: &Variation) -> usize {
    let branches = variation
        .plies
        .iter()
        .enumerate()
        .flat_map(|(before, ply)| {
            ply.variations
                .iter()
                .map(move |other| before + longest(other))
        });
    branches.fold(variation.plies.len(), usize::max)
}
