//! Finds a value with several pawns from two biased games, which need few of the promotions' slices.
//!
//! The true value lies between those of a game that favours Black and one that favours White. So wherever the two agree,
//! it is known; see `Store::scores`. Colours here are those of the slices, so White has more men.

use super::reach::solve_as_part;
use crate::chess::{Color, Error, FIFTY_MOVES, Position, Square};
use crate::job::{Bias, Context, Goal, Need};
use crate::slice::{Location, Metric, Score, Slice};
use crate::store::{ON_THE_SPOT, Scoring, Store, scores_in};

/// The least work of an exact job, in bytes of slices, for which two biased ones are quicker.
pub(super) const WORTH_BRACKETING: u64 = 1 << 30;
/// About the share of the time that the first game takes.
const FIRST_SHARE: f64 = 0.5;
/// The second game ends short of the whole, as the exact job may still follow.
const LAST_SHARE: f64 = 0.99;

/// Whether the biased games are likely to answer the position and its moves.
pub(super) fn suits(context: &Context, position: &Position) -> bool {
    let material = position.material();
    let is_suited = context.may_bracket
        && material.men() == ON_THE_SPOT
        && material.pawns() >= 2
        && !material.is_kingless()
        && !position.may_castle();
    // The value of an under-promotion needs the slices that the games leave out.
    let may_promote = || (position.moves().iter()).any(|legal| legal.promotion().is_some());
    is_suited && !may_promote()
}

/// Solves the position's slice in both games, and leaves them in the cache.
pub(super) fn solve(context: &Context, position: &Position) -> Result<(), Error> {
    let (slice, memory) = (Location::from(position).slice, &context.store.memory);
    let root = (slice, Need::EVERYTHING);
    let for_black = Bias {
        favoured: Color::Black,
        horizon: None,
    };
    solve_as_part(context, Goal::Biased(for_black), root, 0.0..FIRST_SHARE)?;
    let longest = longest_mate(&context.store, position);
    let for_white = Bias {
        favoured: Color::White,
        horizon: longest.map(|plies| plies.saturating_sub(plies_to_promote_all(slice))),
    };
    // The second game may push the first out of the cache, though the slices of this material are small.
    let first = memory.cached(Scoring::Favouring(Color::Black), slice.material());
    let solved = solve_as_part(
        context,
        Goal::Biased(for_white),
        root,
        FIRST_SHARE..LAST_SHARE,
    );
    for (slice, scores) in first {
        memory.put(Scoring::Favouring(Color::Black), slice, scores);
    }
    solved.map(drop)
}

/// The plies of White's longest mate among the moves, in the first game. The second only has to rule out quicker ones.
///
/// `None` if he does not win after some move. But a move counts for nothing if Black's best reply is a capture, which
/// he has in both games.
fn longest_mate(store: &Store, position: &Position) -> Option<u16> {
    let mut longest = 0;
    for (after, _) in position.children() {
        if after.men_count() < ON_THE_SPOT {
            continue;
        }
        let Location { slice, turn, .. } = Location::from(&after);
        let solved = store.memory.get(Scoring::Favouring(Color::Black), slice)?;
        let mate = scores_in(&solved, &after).dtm?;
        if turn == Color::Black && is_kept_by_a_capture(store, &after, mate) {
            continue;
        }
        let decided = mate.decided(Metric::Dtm);
        let plies = decided
            .filter(|mate| mate.won == (turn == Color::White))?
            .plies;
        longest = longest.max(plies + 1);
    }
    // The games never agree on a mate of over a hundred plies.
    Some(longest).filter(|&plies| u32::from(plies) <= FIFTY_MOVES)
}

fn is_kept_by_a_capture(store: &Store, position: &Position, mate: Score) -> bool {
    let captures = position
        .children()
        .filter(|(after, _)| after.men_count() < ON_THE_SPOT);
    let mut mates = captures.filter_map(|(after, _)| store.scores(&after).ok()?.dtm);
    mates.any(|after| after.one_ply_earlier(Metric::Dtm) == mate)
}

/// The fewest plies after which a slice's pawns can all have promoted.
fn plies_to_promote_all(slice: Slice) -> u16 {
    let moves = |color: Color| {
        let ranks_left = |pawn: Square| {
            if color == Color::White {
                7 - pawn.rank()
            } else {
                pawn.rank()
            }
        };
        // The first step may be a double one.
        let each = slice.pawns[color]
            .into_iter()
            .map(|pawn| ranks_left(pawn).min(5));
        each.map(u16::from).sum::<u16>()
    };
    2 * moves(Color::White).max(moves(Color::Black)) - 1
}
