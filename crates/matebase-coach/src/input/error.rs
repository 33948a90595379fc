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
    #[error("the link's {} may change the position, and is not read; open it, and copy the FEN", quote(.0))]
    LinkParameter(String),
    #[error("the variant {} is not solved", quote(.0))]
    Variant(String),
    #[error("the FEN has no side to move, and {} may be one; write w or b after the board", quote(.0))]
    StrayTurn(String),
    #[error("hmvc needs one number")]
    Clock,
    #[error("its quotes do not pair up, so hmvc may be the clock or mere text")]
    UnpairedQuotes,
    #[error("{} is not a legal move in {fen}", quote(.text))]
    IllegalMove { text: String, fen: String },
    #[error("a piece list must end with W or B, for the side to move")]
    NoTurn,
    #[error("{} is not a colour, a piece and a square, as in WKa1", quote(.0))]
    NoMan(String),
    #[error("two men stand on {0}")]
    SharedSquare(Square),
    #[error("{} names no encoding; try utf-8, utf-16le, windows-1251 or the like", quote(.0))]
    UnknownEncoding(String),
}
