//! Phrases that several commands use.

use bytesize::ByteSize;
use matebase::Plan;
pub use matebase_coach::words::{count, mates_in};

pub fn estimate(plan: &Plan) -> String {
    format!(
        "with about {} of memory and {} of disk",
        ByteSize(plan.memory()),
        ByteSize(plan.disk())
    )
}
