//! The last pieces are traded, and the pawn ending decides.

use matebase::{Move, Outcome};

use super::lookup::{MoveToExplain, ResultRange, is_pawn_ending, takes_a_piece};

pub(super) fn reason(case: &MoveToExplain) -> Option<String> {
    let trades = trades(case);
    let endings = trades
        .iter()
        .map(|line| line[line.len() - 1].after().clone());
    let endings = Vec::from_iter(endings);
    let bounds = case.lookup.bounds(&endings);
    let for_mover = |index: usize| match endings[index].turn() == case.mover() {
        true => ResultRange::from(bounds[index]),
        false => ResultRange::from(!bounds[index]),
    };
    // The opponent chooses the reply, and the mover how to take back.
    let best_after = |reply: &Move| {
        let lines = (0..trades.len()).filter(|&index| trades[index][0].uci() == reply.uci());
        lines.map(|index| (for_mover(index), index)).max()
    };
    let (results, index) = case.replies.iter().filter_map(best_after).min()?;
    let kind = match (results.at_least, results.at_most) {
        (_, Outcome::Loss) => "lost",
        (Outcome::Draw, Outcome::Draw) => "drawn",
        (Outcome::Win, _) => "won",
        _ => return None,
    };
    let explains = match case.is_mistake {
        true => results.at_most < case.goal,
        false => results.at_least == case.goal,
    };
    let line = Vec::from_iter(trades[index].iter().map(Move::san)).join(" ");
    explains.then(|| format!("The trade leads to a {kind} pawn ending, after {line}."))
}

/// The lines that follow the move, take a piece off each side at once, and leave only pawns.
fn trades(case: &MoveToExplain) -> Vec<Vec<Move>> {
    let mut lines = Vec::new();
    for reply in case.replies.iter().filter(|reply| takes_a_piece(reply)) {
        if takes_a_piece(case.played) {
            lines.push(vec![reply.clone()]);
        } else {
            let recaptures = reply.after().moves().into_iter().filter(takes_a_piece);
            lines.extend(recaptures.map(|recapture| vec![reply.clone(), recapture]));
        }
    }
    lines.retain(|line| is_pawn_ending(line[line.len() - 1].after()));
    lines
}
