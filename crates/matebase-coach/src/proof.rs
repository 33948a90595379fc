//! A proof, as programs read it and in words. Neither gives a distance: a proof has none.

use matebase::{Bounds, Color, Outcome, Position, Proof};
use serde::Serialize;

/// The object that `prove --json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct ProofAnswer {
    fen: String,
    result: Option<String>,
    #[serde(flatten)]
    bounds: BoundsJson,
    #[serde(rename = "move")]
    best: Option<String>,
    in_time: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<MoveJson>>,
}

#[derive(Clone, Debug, Serialize)]
struct BoundsJson {
    at_least: String,
    at_most: String,
}

#[derive(Clone, Debug, Serialize)]
struct MoveJson {
    uci: String,
    san: String,
    #[serde(flatten)]
    bounds: BoundsJson,
}

impl From<Bounds> for BoundsJson {
    fn from(bounds: Bounds) -> BoundsJson {
        BoundsJson {
            at_least: bounds.at_least().to_string(),
            at_most: bounds.at_most().to_string(),
        }
    }
}

impl ProofAnswer {
    /// With `moves`, if they are wanted.
    pub fn new(position: &Position, proof: &Proof, with_moves: bool) -> ProofAnswer {
        let moves = proof.moves().iter().map(|(legal, bounds)| MoveJson {
            uci: legal.uci(),
            san: legal.san().into(),
            bounds: (*bounds).into(),
        });
        ProofAnswer {
            fen: position.to_string(),
            result: proof.bounds().result().map(|result| result.to_string()),
            bounds: proof.bounds().into(),
            best: proof.best().map(|best| best.san().into()),
            in_time: proof.in_time(),
            moves: with_moves.then(|| moves.collect()),
        }
    }
}

/// "White wins", "Draw", "Black wins or draws" or "Not settled", from bounds for `side`.
pub fn bounds_in_words(bounds: Bounds, side: Color) -> String {
    match (bounds.at_least(), bounds.at_most()) {
        (Outcome::Win, _) => format!("{side} wins"),
        (_, Outcome::Loss) => format!("{} wins", !side),
        (Outcome::Draw, Outcome::Draw) => "Draw".into(),
        (Outcome::Draw, Outcome::Win) => format!("{side} wins or draws"),
        (Outcome::Loss, Outcome::Draw) => format!("{} wins or draws", !side),
        (Outcome::Loss, Outcome::Win) => "Not settled".into(),
    }
}

/// The position's bounds in words, with the move that wins: "White wins, by Kb1".
pub fn sentence(position: &Position, proof: &Proof) -> String {
    let words = bounds_in_words(proof.bounds(), position.turn());
    match proof.best() {
        Some(best) if proof.bounds().at_least() == Outcome::Win => {
            format!("{words}, by {}", best.san())
        }
        _ => words,
    }
}
