//! Proves results that no table holds, by solving games that are worse for the prover than chess is.
//!
//! He may be forbidden any move. Each move of his opponent is followed, or else conceded. So a claim that survives is
//! true in chess, and one that fails says nothing. It opens no file, starts no thread and reads no clock.

mod bounds;
mod check;
mod exits;
mod ladder;
mod lookup;
mod placement;
mod plan;
mod proof;
mod proved;
mod rows;
mod rules;
mod search;
mod seeding;
mod slab;
mod solver;
mod store;
mod subgame;
mod sweep;
mod workshop;

pub use self::bounds::Bounds;
#[cfg(feature = "__inside")]
pub(crate) use self::check::check_altered;
pub use self::proof::Proof;
pub(crate) use self::search::Search;
pub(crate) use self::store::ProofStore;
pub(crate) use self::workshop::Workshop;
