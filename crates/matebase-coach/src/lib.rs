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
