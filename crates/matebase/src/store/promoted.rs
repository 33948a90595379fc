//! Gives the solver the positions after a promotion straight from a file.
//!
//! The new piece is one of a row's digits, so only one row in sixteen is ever decoded.

use std::sync::Arc;

use fearless_simd::Level;

use super::Folder;
use crate::solve::Promoted;
use crate::table::layout::HEAD;
use crate::table::{Layout, Lineup, Metric, Score, Scores};
use crate::{Color, Error};

pub(crate) struct Stored {
    pub folder: Arc<Folder>,
    pub metric: Metric,
}

impl Promoted for Stored {
    fn lower(
        &self,
        _: Level,
        layout: &Layout,
        lineup: &Lineup,
        turn: Color,
        scores: &mut Scores,
    ) -> Result<(), Error> {
        let (ending, flip) = lineup.ending();
        let head = self.folder.head(ending.material)?;
        let inner = head.key.index.place(lineup, flip, turn).inner;
        let outer: Vec<usize> = lineup
            .iter()
            .map(|(slot, _)| slot)
            .filter(|slot| *slot < layout.mobile && !inner.contains(slot))
            .collect();
        // Where a side has no king, one of the row's own men may be fixed in the layout.
        let [words, bits] = inner.map(|slot| {
            if slot < layout.mobile { 0..=63 } else { lineup.squares[slot]..=lineup.squares[slot] }
        });
        let digit = |slot: usize, square: u8| {
            if slot < layout.mobile { usize::from(square) << (6 * slot) } else { 0 }
        };
        let mut lineup = *lineup;
        for number in 0..1usize << (6 * outer.len()) {
            let mut base = 0;
            for (i, &slot) in outer.iter().enumerate() {
                lineup.squares[slot] = (number >> (6 * i) & 63) as u8;
                base |= digit(slot, lineup.squares[slot]);
            }
            let place = head.key.index.place(&lineup, flip, turn);
            if !head.key.index.is_stored(place.row) {
                continue;
            }
            let row = self.folder.row(ending.material, &head, place.row, self.metric)?;
            for word in words.clone() {
                for bit in bits.clone() {
                    let score = row.scores([word, bit].map(|square| place.symmetry.image(square).into()))
                        [self.metric as usize];
                    let cell = base | digit(inner[0], word) | digit(inner[1], bit);
                    if let Some((block, _)) =
                        layout.block(cell >> (6 * HEAD)).filter(|_| score != Score::ILLEGAL)
                    {
                        scores.lower(block, cell % (1 << (6 * HEAD)), score);
                    }
                }
            }
        }
        Ok(())
    }
}
