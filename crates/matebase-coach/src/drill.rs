//! Picks positions to drill.

use matebase::{Category, Color, Error, Material, Outcome, Position, Query, Tablebase};
use serde::Deserialize;

use crate::Game;

/// So many positions are looked at in search of one that makes a good drill.
const TRIES: u64 = 40;

/// The same wish always gives the same position, as shared addresses count on.
#[derive(Clone, Copy, Debug)]
pub struct Wish {
    pub material: Material,
    pub goal: Goal,
    /// In moves for `Win`, and in plies for `White` and `Black`.
    pub depth: Option<u16>,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    Win,
    Hold,
    /// Any position with this side to move.
    White,
    Black,
}

impl Wish {
    /// `None` if the ending has no such position.
    pub fn pick(&self, tablebase: &Tablebase) -> Result<Option<Position>, Error> {
        for query in self.queries() {
            if let Some(position) = self.pick_by(tablebase, query)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// The likeliest to give a good drill comes first.
    fn queries(&self) -> Vec<Query> {
        let white = Query::default().turn(Color::White);
        let black = Query::default().turn(Color::Black);
        let plies = self.depth.map(u32::from).map(|depth| match self.goal {
            Goal::Win => 2 * depth.max(1) - 1,
            _ => depth,
        });
        let at_depth = |query: Query| plies.map_or(query, |plies| query.dtm(plies));
        match self.goal {
            Goal::Win => vec![
                at_depth(white.outcome(Outcome::Win)),
                at_depth(black.outcome(Outcome::Win)),
            ],
            // The weaker side holds, best from a position that one wrong move would lose.
            Goal::Hold => vec![
                black.outcome(Outcome::Draw).only_move(),
                white.outcome(Outcome::Draw).only_move(),
                black.outcome(Outcome::Draw),
            ],
            Goal::White => vec![at_depth(white)],
            Goal::Black => vec![at_depth(black)],
        }
    }

    /// A win must stand under the fifty-move rule. A draw must not be over, and had better not be one capture away.
    fn pick_by(&self, tablebase: &Tablebase, query: Query) -> Result<Option<Position>, Error> {
        let mut dull = None;
        for attempt in 0..TRIES {
            let seed = self.seed.wrapping_mul(TRIES).wrapping_add(attempt);
            let Some(position) = tablebase.pick(self.material, query, seed)? else {
                break;
            };
            let analysis = tablebase.probe(&position)?;
            let is_dull = analysis.moves().len() < 2
                || analysis.best().iter().any(|best| best.capture().is_some());
            match self.goal {
                Goal::Win if analysis.value().category() != Category::Win => {}
                Goal::Hold if Game::new(position.clone()).end().is_some() => {}
                Goal::Hold if is_dull => dull = Some(position),
                _ => return Ok(Some(position)),
            }
        }
        Ok(dull)
    }
}
