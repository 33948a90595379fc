//! Table files and their folder. docs/format.md describes the format; what it says is frozen.

mod claim;
mod codec;
mod file;
mod folder;
mod index;
mod promoted;
mod write;

#[cfg(fuzzing)]
pub use file::fuzz;
pub(crate) use folder::Folder;
pub(crate) use index::Index;
pub(crate) use promoted::Stored;
#[cfg(test)]
pub(crate) use write::fingerprint;
pub(crate) use write::{Solved, stored_sheet};
