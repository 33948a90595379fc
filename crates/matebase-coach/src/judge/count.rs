//! Counts the mate after each move, with work only where it is needed.

use matebase::{Analysis, Category, Error, Move, Position, Tablebase, Value};

use super::repetition::{Effort, Search, can_repeat};
use super::worth::{Mate, Worth};
use crate::Game;

/// By move, the DTM50 of the position after it, if that is known.
///
/// A move that `matters` is counted whatever that takes, and the others only if it takes no work.
pub fn count_moves(
    tablebase: &Tablebase,
    analysis: &Analysis,
    matters: impl Fn(&Move, Value) -> bool,
) -> Result<Vec<Option<u32>>, Error> {
    let is_asked = |(legal, value): &(Move, Value)| is_decisive(*value) && matters(legal, *value);
    let asked = analysis.moves().iter().filter(|entry| is_asked(entry));
    let asked: Vec<&Position> = asked.map(|(legal, _)| legal.after()).collect();
    let answers = unless_unknown(tablebase.dtm50_each(&asked))?;
    let mut answers = answers.unwrap_or_default().into_iter();
    let known = tablebase.solving_up_to(0);
    let mut counts = Vec::new();
    for entry @ (legal, value) in analysis.moves() {
        counts.push(match is_asked(entry).then(|| answers.next()).flatten() {
            Some(dtm50) => dtm50,
            None if is_decisive(*value) => unless_unknown(known.dtm50(legal.after()))?.flatten(),
            None => None,
        });
    }
    Ok(counts)
}

fn is_decisive(value: Value) -> bool {
    matches!(value.category(), Category::Win | Category::Loss)
}

/// `None` for an answer that takes work which is ruled out, or which does not fit.
pub fn unless_unknown<T>(answer: Result<T, Error>) -> Result<Option<T>, Error> {
    match answer {
        Err(Error::Unsolved { .. } | Error::MemoryLimit { .. }) => Ok(None),
        answer => answer.map(Some),
    }
}

/// The worth of each move in this game, from the counts that know no history.
pub fn worth_of_moves(
    tablebase: &Tablebase,
    game: &Game,
    analysis: &Analysis,
    counts: &[Option<u32>],
) -> Result<Vec<Worth>, Error> {
    let mut search = Search::new(tablebase, game);
    let mut quickest_win = u32::MAX;
    let mut worths = Vec::new();
    for ((legal, value), dtm50) in analysis.moves().iter().zip(counts) {
        let after = legal.after();
        let may_be_best = value.category() == analysis.value().category()
            && dtm50.is_some_and(|dtm50| dtm50 < quickest_win);
        let mate = match (value.category(), *dtm50) {
            _ if !is_decisive(*value) => Mate::None,
            _ if game.would_be_threefold(after) => Mate::Repetition,
            (Category::Win, _) if can_repeat(game, after) => Mate::Repetition,
            (_, None) => Mate::Uncounted,
            (_, Some(dtm50)) if may_be_best => search.mate(after, dtm50, Effort::Full)?,
            (_, Some(dtm50)) => search.mate(after, dtm50, Effort::Glance)?,
        };
        if let (Category::Win, Some(plies)) = (value.category(), mate.plies()) {
            quickest_win = quickest_win.min(plies);
        }
        worths.push(Worth {
            side: game.now().turn(),
            value: *value,
            mate,
        });
    }
    Ok(worths)
}

/// A position's mate from those of its moves.
///
/// The winner's count stands unless another move may be quicker, and the loser's unless one may be slower.
pub fn mate_of_position(value: Value, moves: &[Worth]) -> Mate {
    if !is_decisive(value) {
        return Mate::None;
    }
    let keeping = || {
        moves
            .iter()
            .filter(|worth| worth.value.category() == value.category())
    };
    let doubt = |worth: &&Worth| match worth.mate {
        Mate::AtLeast(_) => 1,
        Mate::Uncounted => 2,
        _ => 0,
    };
    if value.category() == Category::Win {
        let winning = keeping().filter(|worth| !worth.is_repetition());
        let quickest = winning.min_by_key(|worth| (worth.fewest_plies(), doubt(worth)));
        return quickest.map_or(Mate::Repetition, |worth| worth.mate);
    }
    if keeping().any(|worth| worth.is_repetition()) {
        return Mate::Repetition;
    }
    let longest = keeping()
        .map(|worth| worth.fewest_plies())
        .max()
        .unwrap_or(0);
    match keeping().max_by_key(doubt).map(|worth| worth.mate) {
        Some(Mate::Uncounted) => Mate::Uncounted,
        Some(Mate::AtLeast(_)) => Mate::AtLeast(longest),
        _ => Mate::In(longest),
    }
}
