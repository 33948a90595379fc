//! The objects that `map --json` prints.

use std::collections::BTreeMap;

use matebase::{Bounds, Correspondence, Map};
use serde::Serialize;

use crate::diagram::fen_letter;
use crate::proof::BoundsJson;

/// The map of one man. Its results are for the side to move, and ignore the clock.
#[derive(Clone, Debug, Serialize)]
pub struct MapJson {
    fen: String,
    man: char,
    squares: BTreeMap<String, SquareJson>,
}

#[derive(Clone, Debug, Serialize)]
struct SquareJson {
    result: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dtm: Option<u32>,
    /// The bounds are given only while there is no result.
    #[serde(flatten)]
    bounds: Option<BoundsJson>,
}

/// The mutual zugzwangs of the two kings, White's first.
#[derive(Clone, Debug, Serialize)]
pub struct CorrespondenceJson {
    fen: String,
    pairs: Vec<[String; 2]>,
    /// How many placements of the kings are not settled.
    open: usize,
}

impl From<&Map> for MapJson {
    fn from(map: &Map) -> MapJson {
        let squares = map.squares().iter();
        MapJson {
            fen: map.position().to_string(),
            man: fen_letter(map.man()),
            squares: squares
                .map(|&(square, bounds)| (square.to_string(), bounds.into()))
                .collect(),
        }
    }
}

impl From<Bounds> for SquareJson {
    fn from(bounds: Bounds) -> SquareJson {
        SquareJson {
            result: bounds.result().map(|result| result.name()),
            dtm: bounds.dtm(),
            bounds: bounds.result().is_none().then(|| bounds.into()),
        }
    }
}

impl From<&Correspondence> for CorrespondenceJson {
    fn from(found: &Correspondence) -> CorrespondenceJson {
        let pairs = found.pairs().iter();
        CorrespondenceJson {
            fen: found.position().to_string(),
            pairs: pairs
                .map(|pair| pair.map(|square| square.to_string()))
                .collect(),
            open: found.open().len(),
        }
    }
}
