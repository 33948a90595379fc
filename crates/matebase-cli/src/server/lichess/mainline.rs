//! `/standard/mainline`: one line that is best by DTZ.

use matebase::{Color, Error, Move, Position, Value};
use serde::Serialize;

use super::Lookup;
use super::fields::Dtz;

#[derive(Serialize)]
pub struct Answer {
    mainline: Vec<Step>,
    winner: Option<char>,
    #[serde(flatten)]
    root: Dtz,
}

#[derive(Serialize)]
struct Step {
    uci: String,
    san: String,
    #[serde(flatten)]
    after: Dtz,
}

pub fn answer(start: &Position, lookup: &Lookup) -> Result<Option<Answer>, Error> {
    let (root, mut position, mut mainline) = (Dtz::of(lookup(start)?), start.clone(), Vec::new());
    let Some(dtz) = root.dtz else { return Ok(None) };
    while dtz != 0 && position.clock() < 100 {
        let mut children = Vec::new();
        for legal in position.moves() {
            let Some(value) = lookup(legal.after())? else {
                return Ok(None);
            };
            children.push((legal, value));
        }
        let Some((best, value)) = children
            .into_iter()
            .min_by_key(|(legal, value)| order(legal, *value))
        else {
            break;
        };
        mainline.push(Step {
            uci: best.uci(),
            san: best.san().into(),
            after: Dtz::of(Some(value)),
        });
        position = best.after().clone();
    }
    let winner = position.is_checkmate().then(|| {
        if position.turn() == Color::White {
            'b'
        } else {
            'w'
        }
    });
    Ok(Some(Answer {
        mainline,
        winner,
        root,
    }))
}

/// Least first. `after` is for the opponent.
fn order(legal: &Move, after: Value) -> impl Ord + use<> {
    let dtz = Dtz::of(Some(after)).dtz.unwrap_or(0);
    let spoiled = dtz.abs() > 100;
    // Our DTZ stops counting beyond 100, so there the depth to mate leads the way.
    let dtm = after.dtm().filter(|_| spoiled).map_or(0, i64::from) * dtz.signum();
    (
        dtz.signum() * if spoiled { 1 } else { 2 },
        after.dtm() != Some(0),
        legal.is_zeroing() != (dtz < 0),
        -dtz,
        -dtm,
    )
}
