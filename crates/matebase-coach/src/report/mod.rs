//! Sums up the endings of many games: which are reached, how they are played, and where the points go.
//!
//! It counts only what is proved, under the fifty-move rule, and its memory does not grow with the number of games.
//!
//! ```
//! use matebase::Tablebase;
//! use matebase_coach::Judge;
//! use matebase_coach::pgn::{Games, Letters};
//! use matebase_coach::report::{PlayedEnding, Report};
//!
//! let text = "[FEN \"k7/8/1K6/8/8/8/8/6Q1 w - - 0 1\"] 1. Qg3 1/2-1/2";
//! let (letters, mut report) = (Letters::default(), Report::new("http://127.0.0.1:9000/", 10));
//! for game in Games::new(text.as_bytes(), None) {
//!     let replay = game.replay(&letters)?;
//!     let ending = PlayedEnding::judge(&Judge::new(&Tablebase::default()), &mut replay.ending(4)?.into())?;
//!     report.add(1, &replay, ending)?;
//! }
//! assert!(report.to_string().contains("1. Qg3?? lets the win go"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod case;
mod html;
mod json;
mod kind;
mod played;
mod record;
mod summary;
mod text;

pub use self::played::PlayedEnding;
pub use self::summary::Report;
