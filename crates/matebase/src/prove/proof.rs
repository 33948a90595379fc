//! The answer to the one question.

use std::time::Duration;

use super::check::ProofCheck;
use crate::chess::analysis::Analysis;
use crate::chess::{Bounds, Move, Outcome};
use crate::sort;

/// What [`Prover::prove`](crate::Prover::prove) knows of a position and of its moves. Nothing in it is a guess.
#[derive(Clone, Debug)]
pub struct Proof {
    pub(crate) bounds: Bounds,
    pub(crate) moves: Vec<(Move, Bounds)>,
    /// So many of the first moves are best.
    pub(crate) best_count: usize,
    pub(crate) mate: Option<ForcedMate>,
    pub(crate) source: Source,
    pub(crate) shortfall: Option<Shortfall>,
    pub(crate) check: Option<ProofCheck>,
    pub(crate) keeping: Option<Keeping>,
    pub(crate) rung: Option<RungProgress>,
}

/// A mate that the winner can force, with the fifty-move rule ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ForcedMate {
    /// The mate takes no more plies than this, against any defence.
    pub plies: u32,
    /// No mate is quicker, so the plies are the DTM.
    pub is_shortest: bool,
}

/// What has become of a proof that was to be [kept](crate::Effort::keep).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keeping {
    /// The proof is in the table folder.
    Kept,
    /// The proof is not finished. The work is saved, and the same question takes it up.
    Saved,
    /// The proof could not be written. [`Tablebase::take_notes`](crate::Tablebase::take_notes) gives the reason.
    Failed,
}

/// How far the restricted game in hand is solved. It may fail to settle the position, and then another follows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RungProgress {
    /// The share that is solved, from 0 to 1.
    pub fraction: f64,
    /// An estimate of the time that the rest will take.
    pub time_left: Duration,
}

/// Where a [`Proof`] has its result from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Source {
    /// One of our tables, or slices that were solved on the spot. The position and every move have their DTM.
    Table,
    /// The user's Syzygy files, which have no DTM.
    Syzygy,
    /// Searches and restricted games, which give bounds.
    Proof,
}

impl Source {
    /// `table`, `syzygy` or `proof`.
    pub fn name(self) -> &'static str {
        ["table", "syzygy", "proof"][self as usize]
    }
}

/// What a proof ran out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shortfall {
    /// The time or the work is spent, or else the proof was stopped.
    #[non_exhaustive]
    Time {
        /// An estimate of the least that the next try would take. It may fail too.
        next_try: Duration,
    },
    /// Every try that is left needs more memory.
    #[non_exhaustive]
    Memory {
        /// The bytes that the process could use.
        allowed: u64,
        /// The system allows no more, whatever the options say.
        is_system_limit: bool,
    },
    /// The position has so many men that no time would settle it, and no forced mate is in sight.
    Reach,
}

impl Proof {
    /// The position's bounds for the side to move.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// A move that achieves the lower bound, if that is a draw or a win. A win's moves, in turn, lead to mate.
    ///
    /// There is none if the effort ended before a move was known to make progress. Ask again, with more time.
    pub fn best(&self) -> Option<&Move> {
        let is_worth_playing_for = self.bounds.at_least() > Outcome::Loss;
        self.best_moves().next().filter(|_| is_worth_playing_for)
    }

    /// [`Proof::best`] and the moves that are known to be as good; in a lost position, those that resist longest.
    pub fn best_moves(&self) -> impl Iterator<Item = &Move> {
        self.moves[..self.best_count].iter().map(|(best, _)| best)
    }

    /// Whether the result is a win or a loss that is also proved under the fifty-move rule, from the position's clock.
    pub fn in_time(&self) -> bool {
        self.bounds.is_in_time()
    }

    /// In a win or a loss, how soon the winner mates, if that is known. Most proofs do not tell.
    pub fn mate(&self) -> Option<ForcedMate> {
        self.mate
    }

    /// Every legal move with its bounds for the mover, best first.
    pub fn moves(&self) -> &[(Move, Bounds)] {
        &self.moves
    }

    /// Where the result is from.
    pub fn source(&self) -> Source {
        self.source
    }

    /// What ran out before all that was asked for was proved, if anything did.
    pub fn shortfall(&self) -> Option<Shortfall> {
        self.shortfall
    }

    /// How many positions [`Effort::check`](crate::Effort::check) has played through.
    pub fn checked(&self) -> u64 {
        self.check.map_or(0, |check| check.positions)
    }

    /// Whether the check has followed every defence, and not just a sample. `None` if none was asked for, or if it was
    /// stopped, did not fit in the memory, or lacked a table that the proof rests on.
    pub fn is_check_complete(&self) -> Option<bool> {
        self.check.map(|check| check.is_complete)
    }

    /// What has become of the proof, if [`Effort::keep`](crate::Effort::keep) asked to keep it. An answer from a table
    /// or a Syzygy file is not kept, nor is a proof that stopped before it had any work to save.
    pub fn keeping(&self) -> Option<Keeping> {
        self.keeping
    }

    /// How far the restricted game in hand is solved. Only a watcher gets it, and only for one that takes over a second.
    pub fn rung(&self) -> Option<RungProgress> {
        self.rung
    }

    /// Whether two proofs of one position differ at most in their distances.
    pub(crate) fn says_the_same_as(&self, other: &Proof) -> bool {
        let summary = |proof: &Proof| {
            let moves = proof.moves.iter().map(|(_, bounds)| bounds.categories());
            let mut moves = Vec::from_iter(moves.map(|range| range.into_inner()));
            sort::by(&mut moves, Ord::cmp);
            (proof.bounds.categories(), proof.best_count, moves)
        };
        summary(self) == summary(other)
    }
}

impl From<Analysis> for Proof {
    fn from(analysis: Analysis) -> Proof {
        let bounds: Bounds = analysis.value().into();
        let mate = |plies| ForcedMate {
            plies,
            is_shortest: true,
        };
        let (moves, best_count) = analysis.into_moves();
        let with_bounds = moves
            .into_iter()
            .map(|(legal, value)| (legal, value.into()));
        Proof {
            bounds,
            moves: with_bounds.collect(),
            best_count,
            mate: bounds.dtm().filter(|_| bounds.is_decisive()).map(mate),
            source: Source::Table,
            shortfall: None,
            check: None,
            keeping: None,
            rung: None,
        }
    }
}
