//! What Matebase's front ends share: reading positions and PGN, judging games, and drills.
//!
//! It opens no file, socket or terminal, and starts no thread.

#![deny(missing_docs)]
#![cfg_attr(
    not(test),
    warn(
        clippy::print_stdout,
        clippy::print_stderr,
        clippy::exit,
        clippy::unwrap_used
    )
)]

mod answer;
mod budget;
pub mod diagram;
mod drill;
pub mod ending;
mod game;
pub mod hunt;
pub mod input;
mod judge;
pub mod maps;
mod named_moves;
mod opinion;
pub mod page;
pub mod pgn;
pub mod placements;
mod printed;
pub mod proof;
pub mod puzzles;
pub mod reasons;
mod remarks;
pub mod report;
pub mod sizes;
pub mod study;
pub mod words;

pub use answer::{Answer, Extras, StoredAnswer, ValueJson};
pub use budget::Budget;
pub use game::{End, Game, is_dead};
pub use judge::{Judge, JudgedMove, Judgement, Mate, Verdict, Worth};
pub use named_moves::{NamedMove, NamedMoveJson};
pub use opinion::{Advisor, Opinion, OpinionJson, Score};
pub use remarks::{Judged, Remark, remarks};
