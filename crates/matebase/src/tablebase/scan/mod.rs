//! Whole tables: counts, searches and the verifier.

mod find;
mod mask;
mod only_move;
mod rows;
mod stats;
mod verify;

pub use self::find::{Found, Query};
pub(super) use self::find::{find, find_each, pick};
pub use self::stats::Stats;
pub(super) use self::stats::stats;
pub use self::verify::Check;
pub(super) use self::verify::verify;
