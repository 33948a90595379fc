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
    let categories = moves.iter_mut().map(|legal| &mut legal.after.category);
    settle_rounding(root.category, categories);
    if let Some(first) = moves.first() {
        root.category = first.after.category.reversed();
    }
    Ok(PositionAndMoves { root, moves })
}

/// Where rounding leaves the best moves in doubt but not the position, they take its category.
fn settle_rounding<'a>(root: ApiCategory, moves: impl Iterator<Item = &'a mut ApiCategory>) {
    let in_doubt = match root {
        ApiCategory::Win | ApiCategory::CursedWin => ApiCategory::SyzygyLoss,
        ApiCategory::Loss | ApiCategory::BlessedLoss => ApiCategory::SyzygyWin,
        _ => return,
    };
    for category in moves.take_while(|category| **category == in_doubt) {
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

#[cfg(test)]
mod tests {
    use super::ApiCategory::*;
    use super::settle_rounding;

    #[test]
    fn only_the_leading_moves_in_doubt_take_the_category_of_the_position() {
        for (root, mut moves, settled) in [
            (Win, [SyzygyLoss, SyzygyLoss, Draw], [Loss, Loss, Draw]),
            (Win, [Loss, SyzygyLoss, Draw], [Loss, SyzygyLoss, Draw]),
            (BlessedLoss, [SyzygyWin, Win, Win], [CursedWin, Win, Win]),
            (SyzygyWin, [SyzygyLoss; 3], [SyzygyLoss; 3]),
        ] {
            settle_rounding(root, moves.iter_mut());
            assert_eq!(moves, settled);
        }
    }
}
