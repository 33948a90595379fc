//! The one question: what is known of any position, from whichever source can tell.

mod prover;

pub use self::prover::{Effort, Prover};
