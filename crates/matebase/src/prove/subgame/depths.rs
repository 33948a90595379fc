//! How soon the attacker wins each cell of one subgame with the defender to move.

use super::key::Subgame;
use super::plane::Strip;
use super::proved::{Cell, cells_of};
use super::rows::Rows;
use crate::chess::{Error, Position};
use crate::slice::Buffer;

pub(crate) struct Depths {
    subgame: Subgame,
    rows: Rows,
    /// A plane for each binary digit of the number of the defender's sweep that found the cell lost, from 1.
    digits: Vec<Buffer<Strip>>,
}

impl Depths {
    /// The digits to allow for. More are only needed beyond the fifty-move rule.
    pub(super) const USUAL_DIGITS: usize = 6;

    pub(super) fn new(subgame: Subgame) -> Depths {
        Depths {
            subgame,
            rows: Rows::new(&subgame, !subgame.rules.claim.attacker()),
            digits: Vec::new(),
        }
    }

    /// Gives the newly lost cells the number of the defender's sweep. `lost` are all cells that are lost after it.
    pub(super) fn record(&mut self, sweep: u32, lost: &[Strip]) -> Result<(), Error> {
        if sweep.is_power_of_two() {
            self.digits.push(Buffer::zeroed(lost.len())?);
        }
        let mut digits = Vec::from_iter(
            self.digits
                .iter_mut()
                .map(|plane| bytemuck::cast_slice_mut::<Strip, u64>(plane)),
        );
        let words: &[u64] = bytemuck::cast_slice(lost);
        for (index, &word) in words.iter().enumerate().filter(|(_, word)| **word != 0) {
            let new = digits.iter().fold(word, |new, digit| new & !digit[index]);
            for (_, digit) in digits
                .iter_mut()
                .enumerate()
                .filter(|(place, _)| new != 0 && sweep >> place & 1 == 1)
            {
                digit[index] |= new;
            }
        }
        Ok(())
    }

    /// A number that falls from each of the defender's turns to his next, if the attacker plays for the least.
    pub fn get(&self, position: &Position) -> Option<u32> {
        let number = |cell: Cell| {
            self.digits
                .iter()
                .rev()
                .fold(0, |number, digit| 2 * number + u32::from(cell.is_in(digit)))
        };
        cells_of(&self.subgame, &self.rows, position)
            .map(number)
            .filter(|&number| number > 0)
            .min()
    }
}
