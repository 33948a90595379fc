//! The sizes of ending, in men, that every front end treats alike.

/// Up to so many are solved in a moment, so nobody is asked to wait.
pub const SMALL: usize = 4;

/// With more than this, only `matebase build` solves a table.
pub const ON_THE_SPOT: usize = 5;

/// No table of ours has more.
pub(crate) const STORED: usize = 6;

/// No Syzygy file has more.
pub(crate) const IN_FILES: usize = 7;

/// A game's ending starts once it has so few men, or so few pieces with any number of pawns. Proofs are tried from there.
pub(crate) const MEN_OF_AN_ENDING: usize = 8;
pub(crate) const PIECES_OF_AN_ENDING: usize = 3;
