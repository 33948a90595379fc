//! The solver: retrograde analysis of one slice, on sets of positions with one bit each.
//!
//! It opens no file and starts no thread. docs/architecture.md tells how the pieces fit together.

mod exits;
mod inner;
mod journal;
mod links;
mod moves;
mod output;
mod planes;
mod scratch;
mod seeding;
mod seeds;
mod solver;
mod stages;
mod sweep;
#[cfg(test)]
mod tests;
mod twins;

pub(crate) use self::exits::{Child, Edge, edges};
pub(crate) use self::journal::{Entries, Journal};
pub(crate) use self::output::Output;
pub(crate) use self::planes::{Cell, Workspaces};
pub(crate) use self::scratch::Scratch;
pub(crate) use self::seeding::Children;
pub(crate) use self::solver::{Cutoff, Problem, Solver, spooling_bytes};
pub(crate) use self::stages::{STAGED, Stages, staged_score};
pub(crate) use self::twins::Twins;
