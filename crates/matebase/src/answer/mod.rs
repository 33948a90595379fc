//! The one question: what is known of any position, from whichever source can tell.

mod effort;
mod inference;
mod keeper;
mod map;
mod pace;
mod prover;
mod proving;
mod watch;

pub use self::effort::Effort;
pub use self::map::{Correspondence, Map, Survey};
pub use self::prover::Prover;
