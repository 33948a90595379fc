//! Why a game cannot be replayed.

use matebase::Color;

use super::Letters;
use super::limits::{DEEPEST_VARIATION, LONGEST_TEXT, MOST_PLIES, MOST_TOKENS};
use crate::input::{InputError, LineError, quote};

/// Why a game cannot be replayed. The message names the place, the cause and, where there is one, the cure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each case is told by its message")]
pub enum PgnError {
    /// The game is of a variant, or what was pasted is a bad position.
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("line {line}: {fault}")]
    Line { line: usize, fault: LineError },
    #[error("line {line}: this is not text, as it holds a control character")]
    NotText { line: usize },
    #[error("it has no tags and no moves")]
    Empty,
    #[error("it is larger than {MOST_TOKENS} words or {} MiB", LONGEST_TEXT >> 20)]
    TooLarge,
    #[error("it has more than {MOST_PLIES} plies")]
    TooLong,
    #[error("line {line}: variations are nested more than {DEEPEST_VARIATION} deep")]
    TooDeep { line: usize },
    #[error("line {line}: unclosed {what}")]
    Unclosed { line: usize, what: &'static str },
    #[error("line {line}: a move follows the result")]
    AfterResult { line: usize },
    #[error("line {line}: a bracket closes no variation")]
    StrayBracket { line: usize },
    #[error("line {line}: a square bracket opens neither a tag nor a plain remark on one line")]
    BadAside { line: usize },
    #[error("line {line}: its {name} tag must be written [{name} \"…\"]")]
    BadTag { line: usize, name: String },
    #[error("line {line}: a second FEN tag gives another position")]
    TwoFens { line: usize },
    #[error("its FEN tag: {0}")]
    FenTag(String),
    #[error("line {line}: it starts at move {number}, but has no FEN tag")]
    NoStart { line: usize, number: u32 },
    #[error("{fen}: {cause}")]
    Unsolvable { fen: String, cause: matebase::Error },
    #[error("line {line}, move {number} {}: {fault}{}", quote(.text), advice(.fitting))]
    Move {
        line: usize,
        /// The move's number, with its dots.
        number: String,
        text: String,
        fault: MoveError,
        /// Other piece letters, with which the whole game can be replayed.
        fitting: Option<Box<Letters>>,
    },
    #[error("{} names no piece letters; give a language, as in de, or the letters of king, queen, rook, bishop and knight, as in KDTLS", quote(.0))]
    UnknownLetters(String),
}

impl PgnError {
    /// The line of the file that the message starts with, if the error is about a line of play.
    pub(crate) fn line(&self) -> Option<usize> {
        match *self {
            PgnError::Move { line, .. }
            | PgnError::AfterResult { line }
            | PgnError::StrayBracket { line }
            | PgnError::Unclosed { line, .. } => Some(line),
            _ => None,
        }
    }
}

/// Why some text is no legal move.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each case is told by its message")]
pub enum MoveError {
    #[error("this is no move")]
    NoMove,
    #[error("illegal move")]
    Illegal,
    #[error("illegal move; the side to move is the likely cause, as the FEN says {}, and {} could start so", .0, !*.0)]
    WrongSide(Color),
    #[error("ambiguous move: it may be {0} or {1}")]
    Ambiguous(String, String),
    #[error("the promotion piece is missing")]
    NoPromotion,
    #[error("a null move cannot answer a check")]
    NullInCheck,
    #[error("unknown piece letter '{0}'; `--letters` names the language")]
    UnknownLetter(String),
}

fn advice(fitting: &Option<Box<Letters>>) -> String {
    fitting.as_ref().map_or(String::new(), |letters| {
        format!("; the game can be read with `--letters {letters}`")
    })
}
