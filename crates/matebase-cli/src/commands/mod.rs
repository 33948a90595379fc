//! One file for each subcommand.

pub mod annotate;
pub mod bench;
pub mod build;
pub mod completions;
pub mod export;
pub mod find;
pub mod list;
pub mod map;
pub mod probe;
pub mod prove;
mod prove_moves;
pub mod puzzles;
pub mod report;
mod slurm;
pub mod stats;
pub mod study;
pub mod verify;

use anyhow::Context;
use matebase::Material;
use matebase_coach::input::quote;

/// Reads an ending's name. This is not left to clap, so that a bad name is a refusal and the other names are still
/// served.
fn read_material(name: &str) -> anyhow::Result<Material> {
    name.parse().with_context(|| quote(name))
}
