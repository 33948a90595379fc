//! The one question: what is known of any position, from whichever source can tell.

mod effort;
mod inference;
mod prover;
mod proving;
mod watch;

pub use self::effort::Effort;
pub use self::prover::Prover;
