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
mod judge;
mod remarks;
pub mod words;

pub use answer::{Answer, ValueJson};
pub use judge::{Verdict, is_dead, is_spoiled, judge, line_in_time, occurrences};
pub use remarks::{Judged, Remark, remarks};
pub mod input;
