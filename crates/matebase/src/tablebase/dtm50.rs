//! The distance to mate under the fifty-move rule.

use std::collections::HashMap;

use crate::{Category, Error, Position, Tablebase};

/// By position and clock, the plies that are known to be too few and those known to be enough.
type Bounds = HashMap<String, (u32, u32)>;

impl Tablebase {
    /// The plies to mate when both sides also play for the fifty-move rule, from the position's own clock.
    ///
    /// It is `None` unless the category is a win or a loss, and 0 when mated.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::value`].
    pub fn dtm50(&self, position: &Position) -> Result<Option<u32>, Error> {
        let value = self.value(position)?;
        let (Category::Win | Category::Loss, Some(mut plies)) = (value.category(), value.dtm())
        else {
            return Ok(None);
        };
        let material = position.material();
        if position.clock().saturating_add(plies) > 100 && material.men() > self.most_men {
            return Err(Error::Unsolved { material });
        }
        let mut bounds = Bounds::new();
        while !self.mate_within(position, plies, &mut bounds)? {
            self.report(material, 0.0)?;
            plies += 2;
        }
        Ok(Some(plies))
    }

    fn mate_within(
        &self,
        position: &Position,
        plies: u32,
        bounds: &mut Bounds,
    ) -> Result<bool, Error> {
        let value = self.value(position)?;
        let (Category::Win | Category::Loss, Some(dtm)) = (value.category(), value.dtm()) else {
            return Ok(false);
        };
        if dtm > plies || dtm == 0 || position.clock() + dtm <= 100 {
            return Ok(dtm <= plies);
        }
        let fen = position.to_string();
        let key = fen.rsplit_once(' ').map_or(&*fen, |(key, _)| key);
        let (too_few, enough) = bounds.get(key).copied().unwrap_or((0, u32::MAX));
        if plies <= too_few || plies >= enough {
            return Ok(plies >= enough);
        }
        let wins = dtm % 2 == 1;
        let mut mates = !wins;
        for (child, _) in position.children() {
            let same_winner = self
                .value(&child)?
                .dtm()
                .is_some_and(|after| after % 2 != dtm % 2);
            if (same_winner && self.mate_within(&child, plies - 1, bounds)?) == wins {
                mates = wins;
                break;
            }
        }
        bounds.insert(
            key.into(),
            if mates {
                (too_few, plies)
            } else {
                (plies, enough)
            },
        );
        Ok(mates)
    }
}
