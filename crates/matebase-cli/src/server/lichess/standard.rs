//! `/standard`: a position and every legal move.

use std::cmp::Reverse;

use matebase::{Error, Move, Position, Role};
use serde::Serialize;

use super::Lookup;
use super::fields::{Category, Fields};

#[derive(Serialize)]
pub struct Answer {
    #[serde(flatten)]
    root: Fields,
    moves: Vec<Child>,
}

#[derive(Serialize)]
struct Child {
    uci: String,
    san: String,
    zeroing: bool,
    conversion: bool,
    #[serde(flatten)]
    after: Fields,
    #[serde(skip)]
    capture: Option<Role>,
    #[serde(skip)]
    promotion: Option<Role>,
}

pub fn answer(position: &Position, lookup: &Lookup) -> Result<Answer, Error> {
    let mut root = Fields::new(
        position,
        lookup(position)?,
        position.clock().saturating_sub(1),
    );
    let child = |legal: &Move| {
        let (capture, promotion) = (legal.capture(), legal.promotion());
        Ok(Child {
            uci: legal.uci(),
            san: legal.san().into(),
            zeroing: legal.is_zeroing(),
            conversion: capture.or(promotion).is_some(),
            after: Fields::new(legal.after(), lookup(legal.after())?, position.clock()),
            capture,
            promotion,
        })
    };
    let mut moves = position
        .moves()
        .iter()
        .map(child)
        .collect::<Result<Vec<Child>, Error>>()?;
    moves.sort_by_cached_key(Child::order);
    if let Some(first) = moves.first() {
        root.category = first.after.category.reversed();
    }
    Ok(Answer { root, moves })
}

impl Child {
    /// The API's own order, which clients rely on: least first.
    fn order(&self) -> impl Ord + use<> {
        let after = &self.after;
        let (bad, dtm) = (after.category > Category::Draw, after.dtm.unwrap_or(0));
        let largest_first = |role: Option<Role>| (role.is_none(), role);
        (
            after.category,
            [
                !after.checkmate,
                !after.stalemate,
                !after.insufficient_material,
            ],
            (dtm.signum(), -dtm),
            [self.conversion == bad, self.zeroing == bad],
            after.dtz.dtz.map(Reverse),
            [self.capture, self.promotion].map(largest_first),
        )
    }
}
