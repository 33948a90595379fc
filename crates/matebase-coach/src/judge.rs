//! How good a move is, beside the best that its position allows.

use matebase::{Analysis, Category, Error, Move, Outcome, Position, Role, Tablebase, Value};
use serde::Serialize;

/// The first that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The result is worse.
    Blunder,
    /// The category is worse.
    FiftyMove,
    /// The winner delays the mate, beside the other moves that keep the category.
    Slower,
    /// The loser hastens it.
    Faster,
    /// None of those.
    Best,
}

/// The verdict on a move with this value, and the moves that a slower or faster one costs.
pub fn judge(analysis: &Analysis, played: Value) -> (Verdict, u32) {
    let before = analysis.value();
    let cost = played
        .dtm()
        .zip(dtm_in_time(analysis))
        .map_or(0, |(played, best)| played.abs_diff(best) / 2);
    match before.outcome() {
        outcome if played.outcome() < outcome => (Verdict::Blunder, 0),
        _ if played.category() < before.category() => (Verdict::FiftyMove, 0),
        _ if cost == 0 => (Verdict::Best, 0),
        Outcome::Win => (Verdict::Slower, cost),
        _ => (Verdict::Faster, cost),
    }
}

/// The DTM of the best moves under the fifty-move rule.
pub fn dtm_in_time(analysis: &Analysis) -> Option<u32> {
    analysis
        .moves()
        .iter()
        .find(|(_, value)| value.category() == analysis.value().category())?
        .1
        .dtm()
}

/// Whether the fifty-move rule turns this win or loss into a draw.
pub fn is_spoiled(value: Value) -> bool {
    matches!(
        value.category(),
        Category::CursedWin | Category::BlessedLoss
    )
}

/// Whether the material can never mate: at most one knight, or only bishops on squares of one colour.
pub fn is_dead(position: &Position) -> bool {
    let mut men = position.men().filter(|man| man.role() != Role::King);
    let shade = |man: matebase::Man| (man.square().index() / 8 + man.square().index()) % 2;
    match men.next() {
        Some(first) if first.role() == Role::Knight => men.next().is_none(),
        Some(first) => men
            .chain([first])
            .all(|man| man.role() == Role::Bishop && shade(man) == shade(first)),
        None => true,
    }
}

/// Best play under the fifty-move rule, to mate. If there is no mate in time, it is one move that keeps the draw.
pub fn line_in_time(tablebase: &Tablebase, position: &Position) -> Result<Vec<Move>, Error> {
    let mut line: Vec<Move> = Vec::new();
    loop {
        let analysis = tablebase.probe(line.last().map_or(position, Move::after))?;
        // Of equal moves, a capture makes the point plainest.
        line.extend(
            analysis
                .best_in_time()
                .into_iter()
                .min_by_key(|best| best.capture().is_none())
                .cloned(),
        );
        if analysis.moves().is_empty()
            || !matches!(analysis.value().category(), Category::Win | Category::Loss)
        {
            return Ok(line);
        }
    }
}

/// How often a position stands among those of a game that ends with it.
pub fn occurrences<'a>(
    position: &Position,
    game: impl DoubleEndedIterator<Item = &'a Position>,
) -> usize {
    game.rev()
        .take(position.clock() as usize + 1)
        .filter(|other| other.repeats(position))
        .count()
}
