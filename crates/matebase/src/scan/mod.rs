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
pub(crate) use self::find::find_each;
pub use self::query::Query;
pub(crate) use self::sample::{pick, sample_each};
pub use self::stats::Stats;
pub(crate) use self::stats::stats;
pub use self::verify::Check;
pub(crate) use self::verify::verify;
