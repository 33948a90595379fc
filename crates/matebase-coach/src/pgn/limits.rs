//! The most that one game may hold.

/// The most bytes of a line, of a comment, and of a game.
pub(super) const LONGEST_TEXT: usize = 4 << 20;
/// The most tokens of a game. A heavily annotated book chapter has some thousands.
pub(super) const MOST_TOKENS: usize = 200_000;
/// The most plies of a game. The longest that the rules allow has 17,697.
pub(super) const MOST_PLIES: usize = 20_000;
pub(super) const DEEPEST_VARIATION: usize = 1_000;
