//! The most that one game may hold.

/// The most bytes of a line, of a comment, and of a game.
pub const LONGEST_TEXT: usize = 4 << 20;
/// The most tokens of a game. A heavily annotated book chapter has some thousands.
pub const MOST_TOKENS: usize = 200_000;
/// The most plies of a game. The longest that the rules allow has 17,697.
pub const MOST_PLIES: usize = 20_000;
pub const DEEPEST_VARIATION: usize = 1_000;
