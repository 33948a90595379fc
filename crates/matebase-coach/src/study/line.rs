//! A main line's positions, kept so that a question about them takes no walk along the line.

use std::collections::HashMap;
use std::ops::{Deref, Range};

use matebase::{Color, Man, Position, PositionKey, Role};

use crate::pgn::Ply;

/// The start, and the position after each ply.
pub(super) struct LinePositions {
    positions: Vec<Position>,
    /// The places where each position stands, in ascending order.
    places: HashMap<PositionKey, Vec<usize>>,
    /// The places that a capture or a pawn's move leads to.
    zeroings: Vec<usize>,
}

impl LinePositions {
    pub fn new(start: &Position, plies: &[&Ply]) -> LinePositions {
        let later = plies.iter().map(|ply| &ply.after);
        let positions: Vec<Position> = [start].into_iter().chain(later).cloned().collect();
        let mut places: HashMap<PositionKey, Vec<usize>> = HashMap::new();
        for (place, position) in positions.iter().enumerate() {
            places.entry(position.key()).or_default().push(place);
        }
        let zeroings = (1..positions.len()).filter(|&place| positions[place].clock() == 0);
        LinePositions {
            zeroings: zeroings.collect(),
            positions,
            places,
        }
    }

    /// The first place from `first` on where a position stands.
    pub fn place_of(&self, position: &Position, first: usize) -> Option<usize> {
        let places = self.places.get(&position.key())?;
        places
            .get(places.partition_point(|&place| place < first))
            .copied()
    }

    /// Whether moves may lead from a position to any of these places. Only `false` is certain.
    pub fn may_be_reached(&self, from: &Position, places: Range<usize>) -> bool {
        // Between two zeroing moves, all positions have the same men and pawns.
        let kinds = [&places.start].into_iter().chain(&self.zeroings);
        kinds
            .filter(|place| places.contains(place))
            .any(|&place| may_reach(from, &self.positions[place]))
    }
}

impl Deref for LinePositions {
    type Target = [Position];

    fn deref(&self) -> &[Position] {
        &self.positions
    }
}

/// Whether moves may lead from one position to the other: men never come back, nor do pawns go back.
fn may_reach(from: &Position, to: &Position) -> bool {
    let count =
        |position: &Position, side| position.men().filter(|man| man.color() == side).count();
    let taken = |side| count(from, side).checked_sub(count(to, side));
    let (Some(white), Some(black)) = (taken(Color::White), taken(Color::Black)) else {
        return false;
    };
    let comes_from = |pawn: Man, source: Man| {
        let [to, from] = [pawn, source].map(|man| i32::from(man.square().index()));
        let (ahead, captures) = match pawn.color() {
            Color::White => (to / 8 - from / 8, black),
            Color::Black => (from / 8 - to / 8, white),
        };
        let is_like = (source.color(), source.role()) == (pawn.color(), Role::Pawn);
        is_like && (to % 8 - from % 8).abs() <= ahead.min(captures as i32)
    };
    let mut pawns = to.men().filter(|man| man.role() == Role::Pawn);
    pawns.all(|pawn| from.men().any(|source| comes_from(pawn, source)))
}
