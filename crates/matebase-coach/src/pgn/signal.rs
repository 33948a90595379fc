//! An electronic board is told the result by both kings being put on the centre squares: light ones if White has won,
//! dark ones if Black has, and one of each for a draw. Where that is a legal move, the board records it as played.

use super::WrittenGame;
use super::game::WrittenLine;
use crate::{Remark, Verdict};

const LIGHT: [&str; 2] = ["Ke4", "Kd5"];
const DARK: [&str; 2] = ["Kd4", "Ke5"];
const SENTENCE: &str = "This may not have been played: an electronic board is told the result by putting the kings in the centre.";

/// Whether the last of the legal moves, which are given in standard notation, may only signal the game's result.
pub(super) fn ends_in_signal(game: &WrittenGame, line: &WrittenLine, sans: &[String]) -> bool {
    let signals = match game.results(line).next() {
        Some("1-0") => LIGHT.to_vec(),
        Some("0-1") => DARK.to_vec(),
        Some(_) => [LIGHT, DARK].concat(),
        None => return false,
    };
    let is_signal = |text: &str| signals.contains(&text.trim_end_matches('+'));
    // The second king's move is never legal, as the centre squares touch.
    let mut illegal = line.moves[sans.len()..].iter();
    sans.last().is_some_and(|last| is_signal(last))
        && illegal.all(|written| is_signal(&game.tokens[written.place].text))
        && !was_played_online(game)
}

/// Whether a game was played on Lichess or Chess.com. Both also relay games from real boards, but give those the name
/// of their tournament.
fn was_played_online(game: &WrittenGame) -> bool {
    let [site, event] =
        ["Site", "Event"].map(|name| game.tag(name).unwrap_or_default().to_lowercase());
    let is_lichess = site.contains("lichess.org")
        && (event.starts_with("rated ") || event.starts_with("casual "));
    is_lichess || game.tag("WhiteRatingDiff").is_some() || event == "live chess"
}

/// Takes the blame off a move that may be a signal.
pub(super) fn excuse(remark: &mut Remark) {
    if let Some(judged) = remark
        .judged
        .as_mut()
        .filter(|judged| judged.verdict.is_mistake())
    {
        judged.verdict = Verdict::Open;
        remark.eval = None;
        remark.sentences = vec![SENTENCE.into()];
        remark.line.clear();
    }
}

pub(super) fn is_excused(remark: &Remark) -> bool {
    remark.sentences == [SENTENCE]
}
