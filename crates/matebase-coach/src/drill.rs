//! Picks positions to drill, mirrors them, and chooses the defence.

use std::time::Duration;

use matebase::{
    Category, Color, Effort, Error, Material, Move, Outcome, Position, Query, Tablebase,
};
use serde::{Deserialize, Serialize};
use shakmaty::fen::Fen;

use crate::{Game, Judge, Judgement};

/// The most positions that are looked at in search of one that makes a good drill.
const TRIES: u64 = 40;

/// What a drill is to be. The same request always gives the same position, as shared addresses count on that.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DrillRequest {
    pub material: Material,
    pub goal: Goal,
    /// The distance to mate: in moves for `Win`, and in plies for `White` and `Black`.
    pub depth: Option<u16>,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Goal {
    Win,
    Hold,
    /// Any position with White to move.
    White,
    /// Any position with Black to move.
    Black,
}

impl DrillRequest {
    /// The position to drill. `None` if the ending has no such position.
    pub fn pick(&self, tablebase: &Tablebase) -> Result<Option<Position>, Error> {
        for query in self.queries() {
            if let Some(position) = self.pick_by(tablebase, query)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// The queries to try, with the likeliest to give a good drill first.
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

    /// A position that matches the query and suits the goal. A win must stand under the fifty-move rule. A draw must
    /// not be over, and had better not be one capture away.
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

/// A judge that neither solves nor proves, and says what any source knows already.
pub(crate) fn recalling(tablebase: &Tablebase) -> Judge {
    let no_time = Effort::default().time(Duration::ZERO);
    Judge::quick(tablebase).proving(no_time).proving_beyond(0)
}

/// The opponent's move. Where no move is proved to hold, it is one that is not proved to lose.
pub(crate) fn defence(judgement: &Judgement, seed: u64) -> Result<Option<&Move>, Error> {
    let mut moves = judgement.moves().iter();
    let unrefuted = || moves.find(|judged| judged.worth.at_most() > Outcome::Loss);
    let chosen = judgement.choose(seed)?.or_else(unrefuted);
    Ok(chosen.map(|chosen| &chosen.legal))
}

/// A position of the same worth. Number 1 swaps the wings, 2 the colours, and 3 both.
///
/// Castling tells the wings apart, so with such a right all three swap the colours alone.
pub(crate) fn image(position: &Position, number: u8) -> Result<Position, Error> {
    let Ok(mut setup) = position.to_string().parse().map(Fen::into_setup) else {
        return Ok(position.clone());
    };
    if number % 2 == 1 && !position.may_castle() {
        setup.board.flip_horizontal();
        setup.ep_square = setup.ep_square.map(shakmaty::Square::flip_horizontal);
    }
    if number >= 2 || number == 1 && position.may_castle() {
        setup.mirror();
    }
    let fen = Fen::try_from_setup(setup).unwrap_or_else(|lossy| lossy.ignore());
    fen.to_string().parse()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn images(fen: &str) -> [String; 4] {
        [0, 1, 2, 3].map(|number| image(&fen.parse().unwrap(), number).unwrap().to_string())
    }

    #[test]
    fn an_image_keeps_the_clock_en_passant_and_castling() {
        let passant = [
            "7k/8/8/8/pP6/8/8/K7 b - b3 0 40",
            "k7/8/8/8/6Pp/8/8/7K b - g3 0 40",
            "k7/8/8/Pp6/8/8/8/7K w - b6 0 40",
            "7k/8/8/6pP/8/8/8/K7 w - g6 0 40",
        ];
        assert_eq!(images(passant[0]), passant);

        let white = "8/6k1/8/8/8/8/8/4K2R w K - 93 70";
        let black = "4k2r/8/8/8/8/8/6K1/8 b k - 93 70";
        assert_eq!(images(white), [white, black, black, black]);
    }
}
