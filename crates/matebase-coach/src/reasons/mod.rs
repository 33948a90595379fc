//! Why a move is a mistake, or the only one. A reason is given only where it is proved.

mod king;
mod lookup;
mod pawns_still;
#[cfg(test)]
mod tests;
mod trade;
mod zugzwang;

use std::time::Duration;

use matebase::{Error, Map, Move, Outcome, Role, Source, Square};

use self::lookup::{Lookup, MoveToExplain, king_of};
use crate::{JudgedMove, Judgement, Verdict};

/// The time for the proofs of one reason.
const TIME_TO_PROVE: Duration = Duration::from_secs(1);

/// In a sentence, why a move is a blunder, or why it is the only one that keeps the result. `None` for any other move.
///
/// Where the judgement is from a proof, this may prove for up to a second more. Otherwise it solves no more than four men.
/// It is an extra, so work that fails only means that there is no reason.
pub fn reason(judgement: &Judgement, played: &JudgedMove) -> Option<String> {
    let (worth, after) = (judgement.worth(), played.legal.after());
    let goal = worth.at_least();
    let is_mistake = played.verdict == Verdict::Blunder && played.worth.is_worse_than(worth);
    let is_only = judgement.moves().len() > 1
        && played.worth.at_least() >= goal
        && (judgement.only_move()).is_some_and(|only| only.after().repeats(after));
    // Where the clock or a repetition decides, that is the reason, and the verdict gives it.
    let is_by_rule = worth.is_spoiled() || played.worth.is_spoiled();
    if !(is_mistake || is_only)
        || goal == Outcome::Loss
        || is_by_rule
        || judgement.game().has_repeated()
    {
        return None;
    }
    let lookup = lookup(judgement);
    let case = MoveToExplain::new(
        &lookup,
        judgement.game().now(),
        &played.legal,
        goal,
        is_mistake,
    )?;
    trade::reason(&case)
        .or_else(|| zugzwang::reason(&case))
        .or_else(|| pawns_still::reason(&case))
        .or_else(|| king::reason(&case))
}

/// The map that shows where a move should have gone, with the work that [`reason`] allows. It is of the position after
/// the move.
///
/// # Errors
///
/// As for [`Prover::map`](matebase::Prover::map).
pub(crate) fn map_after(judgement: &Judgement, played: &Move) -> Result<Map, Error> {
    lookup(judgement).map(played.after(), square_to_map(played))
}

/// In the position after a move, the square of the piece that has moved, or else that of the mover's king.
pub(crate) fn square_to_map(played: &Move) -> Square {
    let after = played.after();
    let king = king_of(after, !after.turn()).filter(|_| played.role() == Role::Pawn);
    king.unwrap_or(played.to())
}

fn lookup(judgement: &Judgement) -> Lookup {
    let judge = &judgement.judge;
    let time = match judgement.proof().source() {
        Source::Proof => TIME_TO_PROVE.min(judge.budget().left()),
        _ => Duration::ZERO,
    };
    Lookup::new(judge.tablebase(), time)
}
