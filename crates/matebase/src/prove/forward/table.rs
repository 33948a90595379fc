//! The proof numbers of the positions that a search has expanded.

use rustc_hash::FxHashMap;

use crate::chess::position::BareMove;
use crate::chess::{ByColor, Color, PositionKey};

/// How soon the prover must mate, or make a zeroing move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Limit {
    None,
    /// The plies left to mate, or to a zeroing move that wins.
    Zeroing(u8),
    /// The plies left to mate.
    Mate(u8),
}

impl Limit {
    pub fn after(self, bare: BareMove) -> Limit {
        match self {
            Limit::Mate(plies) => Limit::Mate(plies - 1),
            Limit::Zeroing(plies) if !bare.is_zeroing() => Limit::Zeroing(plies - 1),
            Limit::Zeroing(_) | Limit::None => Limit::None,
        }
    }

    pub fn is_reached(self) -> bool {
        matches!(self, Limit::Zeroing(0) | Limit::Mate(0))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    /// The proof number and the disproof number: a measure of the work that is left to show that each side achieves his
    /// aim. It is zero once he has, and infinite once he cannot.
    pub numbers: ByColor<f32>,
    /// The plies to the furthest leaf, if the node is proved.
    pub height: u16,
    /// The work that has gone into the node.
    pub work: f32,
}

impl Node {
    pub fn achieved_by(side: Color) -> Node {
        let number = |color| if color == side { 0.0 } else { f32::INFINITY };
        Node::new(ByColor::from_fn(number))
    }

    pub fn new(numbers: ByColor<f32>) -> Node {
        Node {
            numbers,
            height: 0,
            work: 0.0,
        }
    }

    pub fn is_achieved_by(self, side: Color) -> bool {
        self.numbers[side] == 0.0
    }

    pub fn is_decided(self) -> bool {
        Color::BOTH
            .into_iter()
            .any(|side| self.is_achieved_by(side))
    }
}

pub(super) type NodeKey = (PositionKey, Limit);

pub(super) type Table = FxHashMap<NodeKey, Node>;
