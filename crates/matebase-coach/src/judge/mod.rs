//! The one judge of moves. To what the tables say, it adds the clock and the game's history.

mod advice;
mod count;
mod line;
mod proved;
mod repetition;
#[cfg(test)]
mod tests;
mod traps;
mod verdict;
mod worth;

use std::cmp::Reverse;

use matebase::{Analysis, Error, Move, Position, Tablebase, Value};

use self::count::{count_moves, mate_of_position, unless_unknown, worth_of_moves};
pub(crate) use self::proved::Proved;
pub use self::traps::Trap;
pub use self::verdict::Verdict;
pub use self::worth::{Mate, Worth};
use crate::Game;

/// What a game's position and each of its moves are worth.
///
/// Where a DTM50 takes work that is ruled out, or that does not fit in memory, it claims no count. Its
/// first move then still keeps the result, and makes progress.
///
/// ```
/// use matebase::Tablebase;
/// use matebase_coach::{Game, Judgement};
///
/// // Kb6 would mate a move sooner, but one ply too late.
/// let game = Game::new("k7/8/2K5/8/8/8/6P1/7R w - - 98 90".parse()?);
/// let judgement = Judgement::new(&Tablebase::default(), &game)?;
/// assert_eq!(judgement.worth().to_string(), "White mates in 3");
/// assert_eq!(judgement.best(), ["g3", "g4"]);
/// # Ok::<(), matebase::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Judgement {
    tablebase: Tablebase,
    /// The handle that is asked for DTM50.
    counter: Tablebase,
    game: Game,
    analysis: Analysis,
    /// The position's own, as if it had no history.
    dtm50: Option<u32>,
    worth: Worth,
    moves: Vec<JudgedMove>,
}

/// A legal move, with what the judge makes of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JudgedMove {
    /// The move.
    pub legal: Move,
    /// For the mover, counting the move itself.
    pub worth: Worth,
    /// How it compares with the best.
    pub verdict: Verdict,
    /// The moves that a slower or faster one costs, once both mates are counted.
    pub cost: Option<u32>,
}

impl Judgement {
    /// Judges every move. One that cannot be best gets a count only if that takes no work.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::probe`], here and in every method that has one.
    pub fn new(tablebase: &Tablebase, game: &Game) -> Result<Judgement, Error> {
        Judgement::counting(tablebase, game, |_| false)
    }

    /// The same, but the mate after each `wanted` move is counted too.
    pub fn counting(
        tablebase: &Tablebase,
        game: &Game,
        wanted: impl Fn(&Move) -> bool,
    ) -> Result<Judgement, Error> {
        Judgement::with(tablebase, tablebase, game, wanted)
    }

    /// Solves the ending if the handle may, but takes only the counts that need no work.
    pub fn quick(tablebase: &Tablebase, game: &Game) -> Result<Judgement, Error> {
        Judgement::with(tablebase, &tablebase.solving_up_to(0), game, |_| false)
    }

    fn with(
        tablebase: &Tablebase,
        counter: &Tablebase,
        game: &Game,
        wanted: impl Fn(&Move) -> bool,
    ) -> Result<Judgement, Error> {
        let analysis = tablebase.probe(game.now())?;
        let dtm50 = unless_unknown(counter.dtm50(game.now()))?.flatten();
        // A repetition may spoil the quickest mate, and then any other may be best.
        let slowest_best = dtm50.filter(|_| !game.has_repeated()).unwrap_or(u32::MAX);
        let matters = |legal: &Move, value: Value| {
            let keeps = value.category() == analysis.value().category();
            wanted(legal) || keeps && value.dtm() <= Some(slowest_best)
        };
        let counts = count_moves(counter, &analysis, matters)?;
        let worths = worth_of_moves(tablebase, game, &analysis, &counts)?;
        let worth = Worth {
            side: game.now().turn(),
            value: analysis.value(),
            mate: mate_of_position(analysis.value(), &worths),
        };
        let mut moves: Vec<JudgedMove> = std::iter::zip(analysis.moves(), worths)
            .map(|((legal, _), played)| JudgedMove::new(legal.clone(), worth, played))
            .collect();
        moves.sort_by_cached_key(|judged| {
            // Of equal moves, a capture makes the point plainest.
            let is_quiet = judged.legal.capture().is_none();
            (
                Reverse(judged.worth.rank(worth)),
                is_quiet,
                judged.legal.san().to_owned(),
            )
        });
        Ok(Judgement {
            tablebase: tablebase.clone(),
            counter: counter.clone(),
            game: game.clone(),
            analysis,
            dtm50,
            worth,
            moves,
        })
    }

    /// The game that was judged.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// What the tables say.
    pub fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    /// For the side to move, if play goes on: a draw that could be claimed now is [`Game::end`]'s to tell.
    pub fn worth(&self) -> Worth {
        self.worth
    }

    /// Every legal move, best first.
    pub fn moves(&self) -> &[JudgedMove] {
        &self.moves
    }

    /// Whether every move that wins or loses has its count.
    pub fn is_counted(&self) -> bool {
        self.moves.iter().all(|judged| judged.worth.is_counted())
    }

    /// The first move. Whoever always plays it wins what is won, and holds what is drawn.
    pub fn hint(&self) -> Option<&JudgedMove> {
        self.moves.first()
    }

    /// The moves judged [`Verdict::Best`], as SAN in ASCII order. There are none while the mate is not counted.
    pub fn best(&self) -> Vec<&str> {
        self.sans(|judged| judged.verdict == Verdict::Best)
    }

    /// The moves that are no [mistake](Verdict::is_mistake), as SAN in ASCII order.
    pub fn keeping(&self) -> Vec<&str> {
        self.sans(|judged| !judged.verdict.is_mistake())
    }

    /// The move that leads to this position. A null move is none.
    pub(crate) fn move_to(&self, after: &Position) -> Option<&JudgedMove> {
        let mut moves = self.moves.iter();
        moves.find(|judged| judged.legal.after().repeats(after))
    }

    /// In ASCII order.
    pub(crate) fn sans(&self, is_wanted: impl Fn(&JudgedMove) -> bool) -> Vec<&str> {
        let wanted = self.moves.iter().filter(|judged| is_wanted(judged));
        let mut sans: Vec<&str> = wanted.map(|judged| judged.legal.san()).collect();
        sans.sort_unstable();
        sans
    }
}

impl JudgedMove {
    fn new(legal: Move, position: Worth, worth: Worth) -> JudgedMove {
        let verdict = Verdict::of(position, worth);
        let counts = position.mate.plies().zip(worth.mate.plies());
        JudgedMove {
            legal,
            worth,
            verdict,
            cost: counts
                .filter(|_| matches!(verdict, Verdict::Slower | Verdict::Faster))
                .map(|(best, played)| best.abs_diff(played) / 2),
        }
    }
}
