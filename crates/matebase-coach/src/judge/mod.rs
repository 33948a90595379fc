//! The one judge of moves. To what the tables or a proof say, it adds the clock and the game's history.

mod advice;
mod count;
mod judgement;
mod line;
mod proving;
mod repetition;
mod settings;
#[cfg(test)]
mod tests;
mod traps;
mod verdict;
mod worth;

pub use self::judgement::{JudgedMove, Judgement};
pub(crate) use self::line::MOVES_OF_A_REFUTATION;
pub use self::settings::Judge;
pub use self::verdict::Verdict;
pub use self::worth::{Mate, Worth};
