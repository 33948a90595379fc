//! The order of the men in a part's index, which the writer is free to choose.
//!
//! The *leading* men, who are the pawns if there are any, always make our highest digit. The others follow in groups
//! of like men, from the lowest digit up. A symbol spans a few lines at most, so only the two innermost men matter
//! to the size; the rest are put so that the solver's scores are read from the cache.

use super::leads::{self, Lead};
use crate::chess::{BLOCK, Color, Lineup, Material, Piece, ROW, Role};
use crate::slice::Layout;

#[derive(Clone, PartialEq, Debug)]
pub(super) struct Order {
    pub leading: Vec<Piece>,
    /// The men who do not lead. Like men are neighbours.
    pub others: Vec<Piece>,
}

impl Order {
    /// An order for each choice of the two innermost men that the format allows.
    pub fn all(layout: &Layout) -> Vec<Order> {
        let material = layout.ending.material;
        let men: Vec<Piece> = layout.men().iter().flatten().copied().collect();
        let is_in_block = |man: &Piece| men.iter().take(BLOCK).any(|other| other == man);
        let mut orders: Vec<Order> = Vec::new();
        for &first in &men {
            for &second in &men {
                let mut men = men.clone();
                men.sort_by_key(|&man| (man != first, man != second, slot(layout, man)));
                let order = Order::with_innermost(material, men);
                // Cells that are neighbours in neither direction would be read one by one.
                let is_quick = order.inner().len() < 2 || order.inner().iter().any(is_in_block);
                if is_quick && orders.iter().all(|other| other.inner() != order.inner()) {
                    orders.push(order);
                }
            }
        }
        orders
    }

    /// The leading men are taken from the end of `men`, which has all but the pawns.
    fn with_innermost(material: Material, mut men: Vec<Piece>) -> Order {
        let is_unique = |man: &Piece| material.count(man.color, man.role) == 1;
        let mut leading: Vec<Piece> = men
            .iter()
            .copied()
            .rev()
            .filter(is_unique)
            .take(3)
            .collect();
        if material.pawns() > 0 {
            leading = material
                .pieces()
                .filter(|man| man.role == Role::Pawn)
                .collect();
            leading.sort_by_key(|pawn| material.count(pawn.color, Role::Pawn));
        }
        men.retain(|man| !leading.contains(man));
        Order {
            leading,
            others: men,
        }
    }

    /// The men who vary within a sheet: two, unless there are fewer.
    pub fn inner(&self) -> &[Piece] {
        &self.others[..self.others.len().min(ROW)]
    }

    /// The placements of the leading men. Only pawns have a `file`.
    pub fn leads(&self, file: u8) -> Vec<Lead> {
        match self.pawns() {
            [0, _] if self.leading.len() == 2 => leads::kings(),
            [0, _] => leads::three_men(),
            [leading, others] => leads::pawns(file, leading, others),
        }
    }

    /// The `others` have the first slots, and no squares yet.
    pub fn lineup(&self, lead: &Lead) -> Lineup {
        let mut lineup = Lineup::EMPTY;
        for (slot, &man) in self.others.iter().enumerate() {
            lineup.pieces.men[slot] = Some(man);
        }
        let slots = self.others.len().max(ROW)..;
        for ((&man, &square), slot) in self.leading.iter().zip(lead).zip(slots) {
            if man.role == Role::Pawn {
                lineup.pawns[man.color] |= square.into();
            } else {
                lineup.pieces.put(slot, man, square);
            }
        }
        lineup
    }

    /// The order as a header has it, four bits each: the digit of the leading men, that of the other side's pawns if
    /// both have some, and each man.
    pub fn nibbles(&self) -> Vec<u8> {
        let groups = self.others.chunk_by(Piece::eq).count() as u8;
        let mut nibbles = match self.pawns() {
            [_, 0] => vec![groups],
            _ => vec![groups + 1, groups],
        };
        let men = self.leading.iter().chain(&self.others);
        nibbles.extend(men.copied().map(piece_code));
        nibbles
    }

    /// How many pawns the side that leads has, and how many the other.
    fn pawns(&self) -> [usize; 2] {
        let leader = self.leading[0].color;
        [leader, !leader].map(|color| {
            let pawn = Piece::new(color, Role::Pawn);
            self.leading.iter().filter(|&&man| man == pawn).count()
        })
    }
}

/// The four bits by which a header names a man.
pub(super) fn piece_code(man: Piece) -> u8 {
    6 - man.role as u8 + if man.color == Color::Black { 8 } else { 0 }
}

fn slot(layout: &Layout, man: Piece) -> Option<usize> {
    layout.men().iter().position(|&other| other == Some(man))
}
