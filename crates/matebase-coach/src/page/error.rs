//! Why the page gets no answer.

use matebase::{Error, Material};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::End;
use crate::input::{InputError, quote};
use crate::maps::NoSquare;
use crate::pgn::PgnError;
use crate::puzzles::NoName;
use crate::sizes::ON_THE_SPOT;
use crate::words::count;

/// Why a request has no answer. In JSON it is `error`, the message, and `missing`, as [`PageError::lacks`] gives.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each case is told by its message")]
pub enum PageError {
    #[error("there is no request {}", quote(.0))]
    NoSuchRequest(String),
    #[error("bad request: {0}")]
    Fields(String),
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Pgn(#[from] PgnError),
    #[error(transparent)]
    Player(#[from] NoName),
    #[error(transparent)]
    Square(#[from] NoSquare),
    #[error(transparent)]
    Tables(#[from] Error),
    #[error("the board plays no null move")]
    NullMove,
    #[error("there is no legal move")]
    NoMove,
    #[error("the game is over already, by {}", end_name(*.0))]
    Over(End),
    #[error("its first position is not proved: {0}")]
    Unproved(String),
    #[error("this holds no games")]
    NoGames,
    #[error("{0} has no draw to hold that is not over already")]
    NoDraw(Material),
    #[error("{0} has no win")]
    NoWin(Material),
    #[error(
        "{material} has no such position within the fifty-move rule; its longest mate takes {}",
        count(*longest, "move")
    )]
    #[non_exhaustive]
    NoSuchDepth { material: Material, longest: usize },
}

impl PageError {
    /// The ending that is missing, if a handle that may solve on the spot would have an answer from it.
    pub fn lacks(&self) -> Option<Material> {
        match self {
            PageError::Tables(Error::Missing { material, .. }) if material.men() <= ON_THE_SPOT => {
                Some(*material)
            }
            _ => None,
        }
    }

    /// Whether the work does not fit in the memory.
    pub fn is_memory(&self) -> bool {
        matches!(self, PageError::Tables(Error::MemoryLimit { .. }))
    }
}

pub(super) fn end_name(end: End) -> &'static str {
    match end {
        End::Checkmate => "checkmate",
        End::Stalemate => "stalemate",
        End::Dead => "insufficient material",
        End::FiftyMoves => "the fifty-move rule",
        End::Threefold => "threefold repetition",
    }
}

impl Serialize for PageError {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("PageError", 2)?;
        fields.serialize_field("error", &self.to_string())?;
        fields.serialize_field("missing", &self.lacks().map(|ending| ending.to_string()))?;
        fields.end()
    }
}
