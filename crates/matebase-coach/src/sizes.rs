//! The sizes of ending, in men, that every front end treats alike.

pub use matebase::{ON_THE_SPOT, SMALL};

/// The most men of a table of ours.
pub(crate) const STORED: usize = 6;

/// The most men of a Syzygy file.
pub(crate) const IN_FILES: usize = 7;

/// A game's ending starts once it has this few men, or `PIECES_OF_AN_ENDING` pieces with any number of pawns. Proofs
/// are tried from there.
pub(crate) const MEN_OF_AN_ENDING: usize = 8;
pub(crate) const PIECES_OF_AN_ENDING: usize = 3;
