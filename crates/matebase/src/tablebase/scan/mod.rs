//! Whole tables: counts, searches and the verifier.

mod find;
mod mask;
mod moves;
mod only_move;
mod promotes;
mod query;
mod rows;
mod sample;
mod search;
mod stats;
mod verify;

pub use self::find::Found;
pub(super) use self::find::{find, find_each, pick};
pub use self::query::Query;
pub(super) use self::sample::sample_each;
pub use self::stats::Stats;
pub(super) use self::stats::stats;
pub use self::verify::Check;
pub(super) use self::verify::verify;
