//! The sizes of ending, in men, that every front end treats alike.

/// Up to so many are solved in a moment, so nobody is asked to wait.
pub const SMALL: usize = 4;

/// With more than this, only `matebase build` solves a table.
pub const ON_THE_SPOT: usize = 5;
