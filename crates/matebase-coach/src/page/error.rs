//! Why the page gets no answer.

use matebase::{Error, Material};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::position::end_name;
use crate::End;
use crate::input::{InputError, quote};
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
    Tables(#[from] Error),
    #[error("the board plays no null move")]
    NullMove,
    #[error("there is no legal move")]
    NoMove,
    #[error("the game is over already, by {}", end_name(*.0))]
    Over(End),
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
    /// The ending that a handle which may solve it would answer from.
    pub fn lacks(&self) -> Option<Material> {
        match self {
            PageError::Tables(Error::Missing { material, .. }) if material.men() <= ON_THE_SPOT => {
                Some(*material)
            }
            _ => None,
        }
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
