//! Table files and their folder. docs/format.md describes the format; what it says is frozen.

mod claim;
mod codec;
mod file;
mod folder;
mod index;
mod model;
mod predict;
mod promoted;
mod rans;
mod rows;
mod window;
mod writer;

#[cfg(fuzzing)]
pub use file::fuzz;
pub(crate) use folder::Folder;
pub(crate) use index::Index;
pub(crate) use promoted::Stored;
#[cfg(test)]
pub(crate) use rows::fingerprint;
pub(crate) use rows::stored_sheet;
pub(crate) use window::Solved;
