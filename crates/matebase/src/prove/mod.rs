//! Proves results that no table holds, by searching forward and by solving games that are worse for the prover than
//! chess is.
//!
//! The prover may be forbidden any move. Each move of his opponent is followed, or else conceded. So a claim that
//! survives is true in chess, and one that fails says nothing. This layer opens no file, starts no thread and reads no
//! clock.

mod alphabeta;
mod appeal;
mod check;
mod checking;
mod claim;
mod findings;
mod forward;
mod handover;
mod hints;
mod keepsake;
mod ladder;
mod leaf_ladders;
mod lookup;
mod notebook;
mod outlook;
mod player;
mod proof;
mod reach;
mod schedule;
mod searches;
mod strategy;
mod subgame;
mod witnesses;

pub(crate) use self::check::ProofCheck;
pub(crate) use self::checking::check;
#[cfg(feature = "__inside")]
pub(crate) use self::checking::check_moves;
pub(crate) use self::findings::Findings;
pub(crate) use self::handover::Handover;
pub(crate) use self::hints::Hints;
pub(crate) use self::keepsake::{Keepsake, KeptNotes, RULES_VERSION};
pub(crate) use self::lookup::Lookup;
pub(crate) use self::notebook::Notebook;
pub use self::proof::{ForcedMate, Keeping, Proof, RungProgress, Shortfall, Source};
pub(crate) use self::reach::is_within_reach;
pub(crate) use self::schedule::Scheduler;
pub(crate) use self::subgame::{Men, Methods, Runner, Shelf, Shelved, Subgame, SubgameStore};
pub(crate) use self::witnesses::Witnesses;
