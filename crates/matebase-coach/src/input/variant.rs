//! The names that sites and programs give to kinds of chess.

use shakmaty::CastlingMode;

use super::InputError;

const STANDARD: [&str; 6] = [
    "standard",
    "chess",
    "normal",
    "classical",
    "fromposition",
    "?",
];
const CHESS960: [&str; 9] = [
    "chess960",
    "960",
    "is960",
    "frc",
    "fischerandom",
    "fischerrandom",
    "fischerrandomchess",
    "freestyle",
    "wild/fr",
];
/// The other variants that are played on an ordinary board, so that their positions pass for chess.
const OTHERS: [&str; 16] = [
    "3check",
    "antichess",
    "atomic",
    "bughouse",
    "crazyhouse",
    "duck",
    "duckchess",
    "fogofwar",
    "giveaway",
    "horde",
    "kingofthehill",
    "koth",
    "losers",
    "racingkings",
    "suicide",
    "threecheck",
];

fn plain(name: &str) -> String {
    name.to_lowercase().replace([' ', '-', '_'], "")
}

/// How the variant castles, if it is otherwise chess.
pub(crate) fn read_variant(name: &str) -> Result<CastlingMode, InputError> {
    match &*plain(name) {
        name if STANDARD.contains(&name) => Ok(CastlingMode::Standard),
        name if CHESS960.contains(&name) => Ok(CastlingMode::Chess960),
        _ => Err(InputError::Variant(name.into())),
    }
}

/// Refuses, by its name, a variant that differs from chess in more than its castling.
pub fn check_variant(name: &str) -> Result<(), InputError> {
    read_variant(name).map(drop)
}

/// Whether a word that might be anything names a variant.
pub(super) fn is_variant(word: &str) -> bool {
    let word = plain(word);
    CHESS960.contains(&&*word) && word != "960" || OTHERS.contains(&&*word)
}
