//! Perfect play in chess endings of up to five men, solved on the spot, and of six on request.
//!
//! A [`Tablebase`] says who mates in how many plies, and by which moves. It knows en passant, castling
//! and the fifty-move rule, and also takes material where one side has no king.
//!
//! ```
//! use matebase::{Outcome, Position, Tablebase};
//!
//! let tablebase = Tablebase::default();
//! let position: Position = "8/8/1QK2kr1/8/8/8/8/8 w - - 0 1".parse()?;
//!
//! let analysis = tablebase.probe(&position)?;
//! assert_eq!(analysis.value().outcome(), Outcome::Win);
//! assert_eq!(analysis.value().dtm(), Some(45));
//! let best: Vec<&str> = analysis.best().iter().map(|best| best.san()).collect();
//! assert_eq!(best, ["Kd5+", "Qe3"]);
//! # Ok::<(), matebase::Error>(())
//! ```
//!
//! With a folder, an ending is solved once and then read from its file. An engine builds what it wants
//! before the game, and lets no probe start a build:
//!
//! ```
//! use matebase::{Category, Error, Options, Tablebase};
//!
//! # let scratch = tempfile::tempdir().unwrap();
//! # let folder = scratch.path();
//! let tablebase = Tablebase::new(Options::default().folder(folder).build_on_demand(0));
//! tablebase.build(&["KPvK".parse()?])?;
//!
//! let pawn = tablebase.value(&"8/4P3/8/8/8/k7/8/4K3 w - - 99 80".parse()?)?;
//! assert_eq!(pawn.category(), Category::Win);
//!
//! let two_pawns = tablebase.value(&"8/3PP3/8/8/8/k7/8/4K3 w".parse()?);
//! assert!(matches!(two_pawns, Err(Error::Missing { .. })));
//! # Ok::<(), matebase::Error>(())
//! ```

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

mod analysis;
mod bitboard;
mod error;
mod geometry;
mod man;
mod material;
mod position;
mod simd;
mod solve;
mod store;
mod table;
mod tablebase;
mod value;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use analysis::Analysis;
pub use error::Error;
pub use man::{Color, Man, Role, Square};
pub use material::Material;
pub use position::{Move, Position};
#[cfg(fuzzing)]
pub use store::fuzz;
pub use table::Metric;
pub use tablebase::{Check, Found, Options, Plan, Progress, Query, Stats, Tablebase};
pub use value::{Category, Outcome, Value};

/// Nothing that we guard can be left half changed, so a lock is still good after a panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
