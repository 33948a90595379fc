//! Maps and corresponding squares. Each reply is the command's JSON, and its diagram.

use matebase::{Effort, Error, Position, Prover, Square, Tablebase};
use matebase_cli::PIECES;
use matebase_coach::maps::{CorrespondenceJson, MapJson, correspondence_svg, map_svg};

use crate::job::{Message, message};

/// The map of the man on a square or, with none, the corresponding squares.
pub fn answer(
    tablebase: &Tablebase,
    position: &Position,
    square: Option<Square>,
    effort: Effort,
) -> Result<Message, Error> {
    let (prover, effort) = (Prover::new(tablebase), effort.distances());
    Ok(match square {
        Some(square) => {
            let map = prover.map(position, square, &effort)?;
            message((MapJson::from(&map), map_svg(&map, PIECES)))
        }
        None => {
            let found = prover.corresponding(position, &effort)?;
            let svg = correspondence_svg(&found, PIECES);
            message((CorrespondenceJson::from(&found), svg))
        }
    })
}
