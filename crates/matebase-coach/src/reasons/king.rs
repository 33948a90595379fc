//! The result depends on the squares on which the king stands.

use matebase::{Outcome, Role, Square};

use super::lookup::{MoveToExplain, ResultRange, is_pawn_ending, king_of, takes_a_piece};
use crate::words::listed;

/// The most squares that are all named. More are counted, and only the nearest `EXAMPLES` named.
const MOST_NAMED: usize = 6;
const EXAMPLES: usize = 3;

pub(super) fn reason(case: &MoveToExplain) -> Option<String> {
    let after = case.played.after();
    // A pawn's step moves the squares, so it can leave the king outside them too.
    let is_about_squares =
        case.played.role() == Role::King || case.is_mistake && is_pawn_ending(after);
    let hangs_a_piece = case.is_mistake && case.replies.iter().any(takes_a_piece);
    if !is_about_squares || hangs_a_piece || case.played.capture().is_some() {
        return None;
    }
    let king = king_of(after, case.mover())?;
    let map = case.lookup.map(after, king).ok()?;
    let (mut good, mut is_complete) = (Vec::new(), true);
    for &(square, bounds) in map.squares() {
        let results = ResultRange::from(!bounds);
        if results.at_least >= case.goal {
            good.push(square);
        } else if results.at_most >= case.goal {
            is_complete = false;
        }
    }
    let (one, many) = match case.goal {
        Outcome::Win => ("wins", "win"),
        _ => ("holds", "hold"),
    };
    let squares = match good.len() {
        0 => return None,
        1 if is_complete => format!("the one square that {one}: {}", good[0]),
        ..=MOST_NAMED if is_complete => format!("the squares that {many}: {}", all_named(&good)),
        all => {
            let at = |steps| {
                good.iter()
                    .filter(move |square| square.distance(king) == steps)
            };
            let nearest = Vec::from_iter((0..8).flat_map(at).take(EXAMPLES).copied());
            let all = if is_complete {
                format!("{all} ")
            } else {
                String::new()
            };
            let nearest = all_named(&nearest);
            format!("the {all}squares that {many}, such as {nearest}")
        }
    };
    Some(match case.is_mistake {
        true => format!("The king is now outside {squares}."),
        false => format!("No other move brings the king to {squares}."),
    })
}

fn all_named(squares: &[Square]) -> String {
    listed(
        &Vec::from_iter(squares.iter().map(Square::to_string)),
        "and",
    )
}
