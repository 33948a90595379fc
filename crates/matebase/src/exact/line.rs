//! The one walk from a position to its mate.

use super::{dtm50, probe};
use crate::chess::value::Category;
use crate::chess::{Error, Move, Position};
use crate::job::Context;
use crate::sort;

pub(crate) fn line(context: &Context, start: &Position) -> Result<Vec<Move>, Error> {
    let mut line: Vec<Move> = Vec::new();
    let mut plies_left =
        Error::unless_out_of_reach(dtm50::each(context, &[start]))?.and_then(|counts| counts[0]);
    loop {
        let position = line.last().map_or(start, Move::after);
        let analysis = probe::analyse(context, position)?;
        let category = analysis.value().category();
        let mut keeping = Vec::from_iter(
            analysis
                .moves()
                .iter()
                .filter(|(_, value)| value.category() == category),
        );
        let (Category::Win | Category::Loss, Some((safest, _))) =
            (category, keeping.first().copied())
        else {
            return Ok(line);
        };
        let mut quickest = None;
        if let Some(plies) = plies_left {
            // The likeliest come first: the quickest mates, or the longest defences.
            let sign = if category == Category::Win { 1 } else { -1 };
            sort::by_key(&mut keeping, |(_, value)| {
                value.dtm().map(|dtm| sign * i64::from(dtm))
            });
            quickest = Error::unless_out_of_reach(first_leaving(
                context,
                keeping.iter().map(|(legal, _)| legal),
                plies - 1,
            ))?
            .flatten();
        }
        plies_left = quickest.and(plies_left).map(|plies| plies - 1);
        line.push(quickest.unwrap_or(safest).clone());
    }
}

/// The first move that leaves a DTM50 of `plies`. No move of the winner leaves less, and none of the loser more.
///
/// That takes far less work than counting each move.
fn first_leaving<'a>(
    context: &Context,
    moves: impl Iterator<Item = &'a Move>,
    plies: u32,
) -> Result<Option<&'a Move>, Error> {
    for legal in moves {
        let is_best = match plies {
            1 => true,
            _ if plies.is_multiple_of(2) => dtm50::mates_within(context, legal.after(), plies)?,
            _ => !dtm50::mates_within(context, legal.after(), plies - 2)?,
        };
        if is_best {
            return Ok(Some(legal));
        }
    }
    Ok(None)
}
