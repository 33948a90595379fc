//! The sizes of ending, in men, that every front end treats alike.

/// The most men that are solved in a moment, so that nobody is asked to wait.
pub const SMALL: usize = 4;

/// The most men that are solved on the spot. Only `matebase build` solves a table of more.
pub const ON_THE_SPOT: usize = 5;

/// The most men of a table of ours.
pub(crate) const STORED: usize = 6;

/// The most men of a Syzygy file.
pub(crate) const IN_FILES: usize = 7;

/// A game's ending starts once it has this few men, or `PIECES_OF_AN_ENDING` pieces with any number of pawns. Proofs
/// are tried from there.
pub(crate) const MEN_OF_AN_ENDING: usize = 8;
pub(crate) const PIECES_OF_AN_ENDING: usize = 3;
