//! Why some text gives no position.

use matebase::Square;

use super::quote;

/// Why some text gives no position. The message names the cause and, where there is one, the cure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each case is told by its message")]
pub enum InputError {
    /// The FEN is bad, or the position illegal.
    #[error(transparent)]
    Position(#[from] matebase::Error),
    #[error("{} holds no FEN, link or piece list", quote(.0))]
    NoPosition(String),
    #[error("this link holds no position; open it, and copy the FEN")]
    EmptyLink,
    #[error("the fields of a FEN are set apart by spaces, not commas")]
    Commas,
    #[error("hmvc needs one number")]
    Clock,
    #[error("{} is not a legal move in {fen}", quote(.text))]
    IllegalMove { text: String, fen: String },
    #[error("a piece list must end with W or B, for the side to move")]
    NoTurn,
    #[error("{} is not a colour, a piece and a square, as in WKa1", quote(.0))]
    NoMan(String),
    #[error("two men stand on {0}")]
    SharedSquare(Square),
}
