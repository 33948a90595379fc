//! The answer of a prover.

use std::cmp::Reverse;

use super::bounds::{Bounds, Verdict};
use crate::chess::analysis::Analysis;
use crate::chess::{Move, Outcome, Position};

/// What [`Prover::prove`](crate::Prover::prove) has proved of a position. Nothing in it is a guess.
#[derive(Clone, Debug)]
pub struct Proof {
    bounds: Bounds,
    in_time: bool,
    moves: Vec<(Move, Bounds)>,
    pub(crate) checked: u64,
}

/// What is known of a move.
#[derive(Clone)]
pub(super) struct MoveVerdict {
    pub legal: Move,
    pub verdict: Verdict,
    /// It is known to bring mate or a zeroing move nearer.
    pub makes_progress: bool,
}

impl Proof {
    pub(super) fn new(position: &Position, own: Verdict, moves: &[MoveVerdict]) -> Proof {
        let mut moves: Vec<&MoveVerdict> = moves.iter().collect();
        moves.sort_by_key(|known| {
            let bounds = known.verdict.bounds;
            let wins = bounds.at_least() == Outcome::Win;
            let speed = wins.then_some((known.verdict.plies, !known.makes_progress));
            let worth = Reverse((bounds.at_least(), bounds.at_most()));
            (worth, speed, known.legal.san())
        });
        let with_bounds = |known: &MoveVerdict| (known.legal.clone(), known.verdict.bounds);
        Proof {
            bounds: own.bounds,
            in_time: own.is_in_time(position.clock()),
            moves: moves.into_iter().map(with_bounds).collect(),
            checked: 0,
        }
    }

    /// With nothing known.
    pub(crate) fn open(position: &Position) -> Proof {
        Proof::new(position, Verdict::UNKNOWN, &MoveVerdict::unknown(position))
    }

    /// From the tables. Of the moves that win in time, the quickest mate comes first.
    pub(crate) fn exact(position: &Position, analysis: &Analysis) -> Proof {
        let own = Verdict::exact(analysis.value());
        let mut moves = analysis.moves().to_vec();
        moves.sort_by_key(|(_, value)| Reverse((value.outcome(), value.category())));
        let with_bounds = |(legal, value)| (legal, Verdict::exact(value).bounds);
        Proof {
            bounds: own.bounds,
            in_time: own.is_in_time(position.clock()),
            moves: moves.into_iter().map(with_bounds).collect(),
            checked: 0,
        }
    }

    /// For the side to move.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// A move that is proved to achieve the lower bound, if that is a draw or a win. Such moves, in turn, lead to mate.
    pub fn best(&self) -> Option<&Move> {
        let (legal, bounds) = self.moves.first()?;
        let at_least = self.bounds.at_least();
        (at_least > Outcome::Loss && bounds.at_least() == at_least).then_some(legal)
    }

    /// Whether it is a win or a loss that is also proved under the fifty-move rule, from the position's own clock.
    pub fn in_time(&self) -> bool {
        self.in_time
    }

    /// Every legal move with its bounds for the mover, best first.
    pub fn moves(&self) -> &[(Move, Bounds)] {
        &self.moves
    }

    /// How many cells [`Effort::check`](crate::Effort::check) has tested against their moves.
    pub fn checked(&self) -> u64 {
        self.checked
    }
}

impl MoveVerdict {
    pub fn unknown(position: &Position) -> Vec<MoveVerdict> {
        let unknown = |legal: Move| MoveVerdict {
            makes_progress: legal.is_zeroing(),
            legal,
            verdict: Verdict::UNKNOWN,
        };
        position.moves().into_iter().map(unknown).collect()
    }
}
