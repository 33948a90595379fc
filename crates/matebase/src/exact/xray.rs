//! The other reading of the first contest problem, in which attacks pass through men.

use super::reach;
use crate::chess::materials::within_limit;
use crate::chess::{Color, Error, Position, Role};
use crate::job::Context;
use crate::job::{Goal, Need};
use crate::slice::{Location, Metric, Score};
use crate::store::{Scoring, scores_in};

pub(crate) fn dtm(context: &Context, position: &Position) -> Result<Option<u32>, Error> {
    within_limit(position.men_count())?;
    let material = position.material();
    let defends_alone = material
        .pieces()
        .all(|man| man.color == Color::White || man.role == Role::King);
    if !defends_alone || material.men() > 3 || material.pawns() > 0 || position.may_castle() {
        return Err(Error::Illegal {
            cause: "the X-ray rule is only for a lone king against one or two pieces".into(),
        });
    }
    let slice = Location::from(position).slice;
    let solved = match context.store.memory.get(Scoring::Xray, slice) {
        Some(solved) => solved,
        None => reach::solve(context, Goal::Xray, slice, Need::EVERYTHING)?,
    };
    match scores_in(&solved, position).dtm {
        None | Some(Score::ILLEGAL) => Err(Error::Illegal {
            cause: "the side not to move is in check by X-ray".into(),
        }),
        Some(score) => Ok(score.decided(Metric::Dtm).map(|mate| mate.plies.into())),
    }
}
