//! Which positions are worth a proof's time.

use super::claim::{Aim, Claim};
use super::ladder::Ladder;
use super::subgame::{Men, estimate};
use crate::chess::{Color, Position};

/// With up to so many men, a search may find a mate or a trade into a small ending, whatever the pieces are.
const MOST_MEN_TO_SEARCH: usize = 12;
/// The most that a larger position's first rung may cost: an hour.
const LONGEST_FIRST_RUNG: u64 = 3_600_000_000_000;

/// Whether a proof is worth its time. Any other position is only proved if it has a forced mate, or a perpetual check.
pub(crate) fn is_within_reach(position: &Position) -> bool {
    let is_quick = |prover| {
        estimate(&Ladder::narrowest(
            position,
            Claim {
                prover,
                aim: Aim::Hold,
            },
        )) <= LONGEST_FIRST_RUNG
    };
    position.men_count() <= MOST_MEN_TO_SEARCH
        || Men::of(position).is_some() && Color::BOTH.into_iter().any(is_quick)
}
