//! An ending's positions, counted by result and depth.

use matebase::{Color, Error, Material, Tablebase};
use serde::Serialize;

/// An ending's counts with one side to move.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Counts {
    wins: u64,
    draws: u64,
    losses: u64,
    /// How many positions there are, by plies to mate.
    depths: Vec<u64>,
}

impl Counts {
    /// The counts with the side that the material names first to move, and with the other.
    pub fn of_both_sides(tablebase: &Tablebase, material: Material) -> Result<[Counts; 2], Error> {
        let count = |turn: Color| {
            tablebase.stats(material, turn).map(|stats| Counts {
                wins: stats.wins(),
                draws: stats.draws(),
                losses: stats.losses(),
                depths: stats.depths().into(),
            })
        };
        Ok([count(Color::White)?, count(Color::Black)?])
    }

    /// The longest mate in moves, or 0 if there is none.
    pub fn longest_mate(&self) -> usize {
        self.depths.len() / 2
    }
}
