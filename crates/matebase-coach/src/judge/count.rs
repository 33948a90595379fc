//! Counts the mate after each move under the fifty-move rule, with work only where it is needed.

use matebase::{Bounds, Category, Error, FIFTY_MOVES, Move, Position, Proof, Source, Tablebase};

use super::worth::Mate;

/// The mate after each move, as if the game had no history.
///
/// The moves that may be best, and those that are `wanted`, are counted with all the work that `tablebase` may do. The
/// others are counted only if that takes none.
pub(super) fn count_moves(
    tablebase: &Tablebase,
    position: &Position,
    proof: &Proof,
    wanted: &dyn Fn(&Move) -> bool,
) -> Result<Vec<Mate>, Error> {
    let moves = proof.moves();
    let mut mates = Vec::from_iter(
        moves
            .iter()
            .map(|(legal, bounds)| free_count(legal, *bounds)),
    );
    if proof.source() != Source::Table || !mates.contains(&Mate::Uncounted) {
        return Ok(mates);
    }
    let own = Error::unless_out_of_reach(tablebase.dtm50(position))?.flatten();
    let may_be_best =
        |bounds: Bounds| bounds.category() == proof.bounds().category() && bounds.dtm() <= own;
    let uncounted = (0..moves.len()).filter(|&index| mates[index] == Mate::Uncounted);
    let uncounted = Vec::from_iter(uncounted.map(|index| (index, &moves[index].0, moves[index].1)));
    // One search serves several moves, and the tablebase remembers what it finds.
    let asked = uncounted
        .iter()
        .filter(|(_, legal, bounds)| wanted(legal) || may_be_best(*bounds));
    let asked = Vec::from_iter(asked.map(|(_, legal, _)| legal.after()));
    let counts = Error::unless_out_of_reach(tablebase.dtm50_each(&asked))?.unwrap_or_default();
    let known = tablebase.solving_up_to(0);
    for (index, legal, _) in uncounted {
        let place = asked.iter().position(|after| after.repeats(legal.after()));
        let dtm50 = match place.and_then(|place| counts.get(place)) {
            Some(&dtm50) => dtm50,
            None => Error::unless_out_of_reach(known.dtm50(legal.after()))?.flatten(),
        };
        mates[index] = dtm50.map_or(Mate::Uncounted, |dtm50| Mate::In(dtm50 + 1));
    }
    Ok(mates)
}

/// The mate after a move, as far as it is known with no work: the DTM is the DTM50 if the clock cannot run out first.
fn free_count(legal: &Move, bounds: Bounds) -> Mate {
    let is_in_time = |dtm: u32| legal.after().clock().saturating_add(dtm - 1) <= FIFTY_MOVES;
    match (bounds.category(), bounds.dtm()) {
        (Some(Category::Win | Category::Loss), Some(dtm)) if is_in_time(dtm) => Mate::In(dtm),
        (Some(Category::Win | Category::Loss), _) => Mate::Uncounted,
        _ => Mate::None,
    }
}
