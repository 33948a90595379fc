//! `/standard`: a position and every legal move.

use std::cmp::Reverse;

use matebase::{Error, Move, Position, Role};
use serde::Serialize;

use super::fields::{ApiCategory, PositionFields};
use super::lookup::ApiTables;

#[derive(Serialize)]
pub struct PositionAndMoves {
    #[serde(flatten)]
    root: PositionFields,
    moves: Vec<MoveFields>,
}

#[derive(Serialize)]
struct MoveFields {
    uci: String,
    san: String,
    zeroing: bool,
    conversion: bool,
    #[serde(flatten)]
    after: PositionFields,
    #[serde(skip)]
    capture: Option<Role>,
    #[serde(skip)]
    promotion: Option<Role>,
}

pub fn answer(position: &Position, tables: &ApiTables) -> Result<PositionAndMoves, Error> {
    let mut root = PositionFields::new(
        position,
        tables.probe_with_dtz(position)?,
        position.clock().saturating_sub(1),
    );
    let child = |legal: &Move| {
        let (capture, promotion) = (legal.capture(), legal.promotion());
        Ok(MoveFields {
            uci: legal.uci(),
            san: legal.san().into(),
            zeroing: legal.is_zeroing(),
            conversion: capture.or(promotion).is_some(),
            after: PositionFields::new(
                legal.after(),
                tables.probe(legal.after())?,
                position.clock(),
            ),
            capture,
            promotion,
        })
    };
    let mut moves = position
        .moves()
        .iter()
        .map(child)
        .collect::<Result<Vec<MoveFields>, Error>>()?;
    moves.sort_by_cached_key(MoveFields::order);
    settle_rounding(root.category, &mut moves);
    if let Some(first) = moves.first() {
        root.category = first.after.category.reversed();
    }
    Ok(PositionAndMoves { root, moves })
}

/// Where rounding leaves the best moves in doubt but not the position, they take its category.
fn settle_rounding(root: ApiCategory, moves: &mut [MoveFields]) {
    let in_doubt = match root {
        ApiCategory::Win | ApiCategory::CursedWin => ApiCategory::SyzygyLoss,
        ApiCategory::Loss | ApiCategory::BlessedLoss => ApiCategory::SyzygyWin,
        _ => return,
    };
    let categories = moves.iter_mut().map(|legal| &mut legal.after.category);
    for category in categories.take_while(|category| **category == in_doubt) {
        *category = root.reversed();
    }
}

impl MoveFields {
    /// The API's own order, which clients rely on: least first.
    fn order(&self) -> impl Ord + use<> {
        let after = &self.after;
        let (bad, dtm) = (after.category > ApiCategory::Draw, after.dtm.unwrap_or(0));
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
            after.dtz.for_order.map(Reverse),
            [self.capture, self.promotion].map(largest_first),
        )
    }
}
