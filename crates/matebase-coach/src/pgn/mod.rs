//! Reads PGN as people write it, and writes it again with remarks.
//!
//! Text is cut into tokens, and those are gathered into [`Games`]. A [`WrittenGame`] that can be played through gives a
//! [`Replay`], which is written with the [`remarks`](crate::remarks()) on its ending.
//!
//! ```
//! use matebase::Tablebase;
//! use matebase_coach::Judge;
//! use matebase_coach::pgn::{Games, Letters};
//!
//! let text = "[FEN \"k7/8/1K6/8/8/8/8/6Q1 w - - 0 1\"] 1. Qg3 *";
//! let letters = Letters::default();
//! for game in Games::new(text.as_bytes(), None) {
//!     let replay = game.replay(&letters)?;
//!     let remarks = matebase_coach::remarks(&Judge::new(&Tablebase::default()), &mut replay.ending(4)?.into(), None)?;
//!     assert!(replay.to_pgn(&remarks).contains("Qg3??"));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod correct;
mod error;
mod game;
mod games;
mod json;
mod layout;
mod letters;
mod lexer;
mod limits;
mod notation;
mod pasted;
mod proof;
mod replay;
mod rewrite;
mod signal;
mod tokens;
mod tree;
mod typed;
mod words;

pub(crate) use correct::Correction;
pub use error::{MoveError, PgnError};
pub use game::WrittenGame;
pub use games::Games;
pub use json::GameJson;
pub(crate) use layout::{fill, moves_of, tag_line};
pub use letters::Letters;
pub use pasted::{Pasted, read_pasted};
pub use proof::proof_pgn;
pub use replay::Replay;
pub(crate) use tree::{Ply, SignKind, Tree, Variation, WrittenSign};
pub use typed::{TypedMoveError, read_typed_move};
