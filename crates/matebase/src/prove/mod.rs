//! Proves results that no table holds, by solving games that are worse for the prover than chess is.
//!
//! He may be forbidden any move. Each move of his opponent is followed, or else conceded. So a claim that survives is
//! true in chess, and one that fails says nothing. It opens no file, starts no thread and reads no clock.

mod appeal;
mod check;
mod exits;
mod findings;
mod handover;
mod hints;
mod ladder;
mod lookup;
mod notebook;
mod placement;
mod plan;
mod proof;
mod proved;
mod rows;
mod rules;
mod runner;
mod search;
mod seeding;
mod slab;
mod solver;
mod store;
mod strategy;
mod subgame;
mod sweep;

#[cfg(feature = "__inside")]
pub(crate) use self::check::check_altered;
pub(crate) use self::findings::Findings;
pub(crate) use self::handover::Handover;
pub(crate) use self::hints::Hints;
pub(crate) use self::lookup::Lookup;
pub(crate) use self::notebook::Notebook;
pub use self::proof::{Proof, Shortfall, Source};
pub(crate) use self::runner::Runner;
pub(crate) use self::search::ProofSearch;
pub(crate) use self::store::ProofStore;
