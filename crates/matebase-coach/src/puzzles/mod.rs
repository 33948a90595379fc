//! Turns the mistakes in games into exercises, and writes them as PGN or as a sheet to print.
//!
//! An [`Exercise`] is a position and its goal. A [`Puzzle`] adds its line, and the game that it is from.
//!
//! ```
//! use matebase::Tablebase;
//! use matebase_coach::Judge;
//! use matebase_coach::pgn::{Games, Letters};
//! use matebase_coach::puzzles::{Puzzle, SourceGame, exercises};
//!
//! let text = "[FEN \"k7/8/1K6/8/8/8/8/6Q1 w - - 0 1\"] 1. Qg3 *";
//! let letters = Letters::default();
//! for game in Games::new(text.as_bytes(), None) {
//!     let replay = game.replay(&letters)?;
//!     let mut found = exercises(&Judge::new(&Tablebase::default()), &mut replay.ending(4)?.into())?;
//!     let puzzle = Puzzle::new(found.remove(0), &SourceGame::new(&replay), None)?;
//!     assert!(puzzle.to_pgn(1).contains("{ White to play and win. } 1. Qg8#"));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chapter;
mod exercise;
mod player;
mod puzzle;
mod sheet;

pub use exercise::{Exercise, NoExercise, exercises, mistakes};
pub use player::{NoName, Player};
pub use puzzle::{Puzzle, SourceGame};
pub use sheet::sheet;
