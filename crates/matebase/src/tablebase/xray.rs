//! The other reading of the first contest problem, in which attacks pass through men.

use super::{Tablebase, pool};
use crate::table::{Metric, Score};
use crate::{Color, Error, Position, Role};

impl Tablebase {
    /// The plies until a lone king is mated, if attacks, though not moves, pass through the other men.
    ///
    /// This is not chess, but one reading of the "Frankenstein's Monster" problem. `None` is a draw.
    ///
    /// # Errors
    ///
    /// [`Error::Illegal`] unless it is a lone king against one or two men, without pawns or castling
    /// rights, and the side not to move is out of check under this rule too.
    pub fn xray_dtm(&self, position: &Position) -> Result<Option<u32>, Error> {
        let lineup = position.lineup()?;
        let (ending, _) = lineup.ending();
        let defends_alone = ending
            .material
            .pieces()
            .all(|man| man.color == Color::White || man.role == Role::King);
        if !defends_alone
            || ending.material.men() > 3
            || ending.material.pawns() > 0
            || ending.castling != 0
        {
            return Err(Error::Illegal {
                cause: "the X-ray rule is only for a lone king against one or two pieces".into(),
            });
        }
        if self.xray_shelf.get(ending, Metric::Dtm).is_none() {
            pool::on_pool(self.threads(), || {
                self.xray_shelf
                    .solve(ending, Metric::Dtm, &|_| Ok(()))
                    .map(drop)
            })?;
        }
        match self
            .xray_shelf
            .score(ending, Metric::Dtm, &lineup, position.turn())
        {
            None | Some(Score::ILLEGAL) => Err(Error::Illegal {
                cause: "the side not to move is in check by X-ray".into(),
            }),
            Some(score) => Ok(score.decided(Metric::Dtm).map(|mate| mate.plies.into())),
        }
    }
}
