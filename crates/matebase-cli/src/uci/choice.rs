//! Which move to play, and what to say of it.

use matebase::{Analysis, Category, Error, Move, Position, Tablebase, Value};

/// The score of a win whose quickest mate would not beat the clock, before its plies are taken off.
const WON: u32 = 20_000;

/// The moves, the one to play first. `game` ends with the position analysed.
///
/// The library's order stands, but for two rules of a real game: the clock comes first, and then a
/// winner shuns a threefold repetition, his own or one that the reply would make.
pub fn candidates(analysis: &Analysis, game: &[Position]) -> Vec<(Move, Value)> {
    let mut moves = analysis.moves().to_vec();
    moves.sort_by_cached_key(|(legal, value)| {
        (
            std::cmp::Reverse(value.category()),
            value.category() == Category::Win && risks_repetition(legal.after(), game),
        )
    });
    moves
}

fn risks_repetition(after: &Position, game: &[Position]) -> bool {
    let is_third = |position: &Position, more: Option<&Position>| {
        game.iter()
            .chain(more)
            .filter(|other| other.repeats(position))
            .count()
            >= 2
    };
    // It takes eight plies to meet a position for the third time.
    after.clock() >= 7
        && game.len() >= 7
        && (is_third(after, None)
            || after
                .moves()
                .iter()
                .any(|reply| is_third(reply.after(), Some(after))))
}

/// The `info` line for one first move: its score, and the play that would follow.
pub fn describe(
    tablebase: &Tablebase,
    game: &[Position],
    (first, value): &(Move, Value),
    number: usize,
) -> Result<String, Error> {
    let (mut game, mut line) = (game.to_vec(), vec![first.uci()]);
    game.push(first.after().clone());
    let mut category = value.category();
    while matches!(category, Category::Win | Category::Loss)
        && let Some((next, value)) = candidates(&tablebase.probe(&game[game.len() - 1])?, &game)
            .into_iter()
            .next()
    {
        line.push(next.uci());
        game.push(next.after().clone());
        category = value.category();
    }
    let plies = line.len() as u32;
    let score = match value.category() {
        Category::Win if value.dtm() == Some(plies) => format!("mate {}", plies.div_ceil(2)),
        Category::Loss if value.dtm() == Some(plies) => format!("mate -{}", plies / 2),
        Category::Win => format!("cp {}", WON.saturating_sub(plies)),
        Category::Loss => format!("cp -{}", WON.saturating_sub(plies)),
        Category::CursedWin => "cp 1".into(),
        Category::Draw => "cp 0".into(),
        Category::BlessedLoss => "cp -1".into(),
    };
    Ok(format!(
        "info depth {plies} multipv {number} score {score} pv {}",
        line.join(" ")
    ))
}

/// For a position that nothing answers: a mate if there is one, else a capture, else any move.
pub fn guess(moves: impl Iterator<Item = Move>) -> Option<Move> {
    moves.max_by_key(|legal| {
        (
            legal.after().is_checkmate(),
            !legal.after().is_stalemate(),
            legal.capture().is_some(),
        )
    })
}
