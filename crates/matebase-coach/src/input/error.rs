//! Why some text gives no position.

use matebase::Square;

use super::{LineError, quote};

/// Why some text gives no position. The message names the cause and, where there is one, the cure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each case is told by its message")]
pub enum InputError {
    /// The FEN is bad, or the position illegal.
    #[error(transparent)]
    Position(#[from] matebase::Error),
    #[error(transparent)]
    Line(#[from] LineError),
    #[error("{} holds no FEN, link or piece list", quote(.0))]
    NoPosition(String),
    #[error("this link holds no position; open it, and copy the FEN")]
    EmptyLink,
    #[error(
        "this link holds the moves of a game, which are not read from a link; open it, and copy the FEN or the PGN"
    )]
    GameLink,
    #[error("the link's {} may change the position, and is not read; open it, and copy the FEN", quote(.0))]
    LinkParameter(String),
    #[error("the variant {} is not solved", quote(.0))]
    Variant(String),
    #[error("the FEN has no side to move, and {} may be one; write w or b after the board", quote(.0))]
    StrayTurn(String),
    #[error("{} stands apart from the FEN, but may be a right that it lacks; write all its fields, or give the columns a heading", quote(.0))]
    StrayRight(String),
    #[error("the column {} holds {}, and should hold {wanted}", quote(.column), quote(.cell))]
    Cell {
        column: String,
        cell: String,
        wanted: &'static str,
    },
    #[error("the column {} holds {}, but the position has {} for that", quote(.column), quote(.cell), quote(.own))]
    Contradiction {
        column: String,
        cell: String,
        own: String,
    },
    #[error("the FEN has no side to move, and the column {} is empty", quote(.0))]
    EmptyCell(String),
    #[error("the FEN has no side to move, and the column {} is not known to give it; write w or b after the board, or in a column `side`", quote(.0))]
    DoubtfulTurn(String),
    #[error("the FEN has no fifty-move clock, and the column {} may be one; call it `halfmove` if it is, or else write the FEN's clock", quote(.0))]
    DoubtfulClock(String),
    #[error(
        "it has {0} cells under a heading of {1}; put a cell in quotes if it holds the separator"
    )]
    TooManyCells(usize, usize),
    #[error("its cell for the position is empty")]
    NoCell,
    #[error("a terminal's colour code is stuck to its FEN; save it without colours")]
    Coloured,
    #[error("a quote opens a cell, and is not closed")]
    OpenQuote,
    #[error("hmvc needs one number")]
    Clock,
    #[error("the FEN has the clock {}, but hmvc says {}; take one of them out", quote(.0), quote(.1))]
    TwoClocks(String, String),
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
