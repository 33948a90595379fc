//! Exact values of positions, from tables and from slices that are solved on the spot.

mod bracket;
pub(crate) mod dtm50;
pub(crate) mod line;
pub(crate) mod probe;
mod reach;
pub(crate) mod returns;
pub(crate) mod xray;
pub(crate) mod zugzwang;
