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
//! A [`Prover`] answers any position, also with more men: from the tables, the user's Syzygy files, or a proof.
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

mod answer;
mod build;
mod chess;
mod cpu;
mod exact;
mod export;
mod formats;
#[cfg(feature = "__inside")]
#[doc(hidden)]
pub mod inside;
mod job;
mod prove;
mod runtime;
mod scan;
mod slice;
mod solve;
mod sort;
mod store;
mod tablebase;

pub use answer::{Correspondence, Effort, Map, Prover, Survey};
pub use build::Plan;
pub use chess::analysis::Analysis;
pub use chess::bounds::Bounds;
pub use chess::error::Error;
pub use chess::man::{Color, Man, Role};
pub use chess::material::Material;
pub use chess::position::{Move, Position, PositionKey};
pub use chess::square::Square;
pub use chess::value::{Category, Outcome, Value};
pub use export::SyzygyExport;
#[cfg(fuzzing)]
pub use formats::mtb::fuzz;
pub use prove::{ForcedMate, Keeping, Proof, RungProgress, Shortfall, Source};
pub use runtime::options::{Options, Progress};
pub use scan::{Check, Found, Query, Stats};
pub use slice::Metric;
pub use store::KeptProof;
pub use tablebase::Tablebase;

// The coach shares these limits, which are no part of the documented interface.
#[doc(hidden)]
pub use chess::value::FIFTY_MOVES;
#[doc(hidden)]
pub use store::{ON_THE_SPOT, SMALL};
