//! `/standard/mainline`: one line that is best by DTZ.

use matebase::{Color, Error, Move, Position};
use serde::Serialize;

use super::fields::Dtz;
use super::lookup::{ApiTables, Probed};

#[derive(Serialize)]
pub struct Mainline {
    mainline: Vec<MainlineMove>,
    winner: Option<char>,
    #[serde(flatten)]
    root: Dtz,
}

#[derive(Serialize)]
struct MainlineMove {
    uci: String,
    san: String,
    #[serde(flatten)]
    after: Dtz,
}

pub fn answer(start: &Position, tables: &ApiTables) -> Result<Option<Mainline>, Error> {
    let root = Dtz::of(tables.probe_with_dtz(start)?);
    let Some(dtz) = root.for_order else {
        return Ok(None);
    };
    let (mut position, mut mainline) = (start.clone(), Vec::new());
    while dtz != 0 && position.clock() < 100 && !position.is_checkmate() {
        let Some(best) = best_move(&position, tables)? else {
            return Ok(None);
        };
        position = best.after().clone();
        mainline.push(MainlineMove {
            uci: best.uci(),
            san: best.san().into(),
            after: Dtz::of(tables.probe_with_dtz(&position)?),
        });
    }
    let winner = position.is_checkmate().then(|| match position.turn() {
        Color::White => 'b',
        Color::Black => 'w',
    });
    Ok(Some(Mainline {
        mainline,
        winner,
        root,
    }))
}

/// The best move by DTZ. `None` if the tables do not cover every move.
fn best_move(position: &Position, tables: &ApiTables) -> Result<Option<Move>, Error> {
    let mut ranked = Vec::new();
    for legal in position.moves() {
        let after = tables.probe(legal.after())?;
        let Some(place) = after.and_then(|after| order(&legal, after)) else {
            return Ok(None);
        };
        ranked.push((place, legal));
    }
    let best = ranked.into_iter().min_by_key(|(place, _)| *place);
    Ok(best.map(|(_, legal)| legal))
}

/// A sort key for moves, with the best least. `None` with no DTZ to go by. `after` is for the opponent.
fn order(legal: &Move, after: Probed) -> Option<impl Ord + Copy + use<>> {
    let known = Dtz::of(Some(after));
    let dtz = known.for_order?;
    // Where a DTZ over 100 is not worked out, the depth to mate leads the way.
    let dtm = after.bounds.dtm().filter(|_| known.dtz.is_none());
    Some((
        dtz.signum() * if after.bounds.is_dtz_over_100() { 1 } else { 2 },
        !legal.after().is_checkmate(),
        legal.is_zeroing() != (dtz < 0),
        -dtz,
        -dtm.map_or(0, i64::from) * dtz.signum(),
    ))
}
