//! The most that one game may hold.

/// The most bytes of a line, of a comment, and of a game.
pub const LONGEST_TEXT: usize = 4 << 20;
/// A heavily annotated book chapter has some thousands of tokens.
pub const MOST_TOKENS: usize = 200_000;
/// The longest game that the rules allow has 17,697 plies.
pub const MOST_PLIES: usize = 20_000;
pub const DEEPEST_VARIATION: usize = 1_000;
