//! What it costs the winner to keep clear of the positions that have stood twice.
//!
//! Such positions count as drawn, and a search finds the mate around them. No other position matters: on the
//! quickest way to mate none comes twice, so one that has stood once does not reach three. Where the search is cut
//! short, the solver can still tell whether there is a way around at all.

use std::collections::HashMap;

use matebase::{Bounds, Category, Error, Move, Position, PositionKey, Proof, Source, Tablebase};

use super::worth::Mate;
use crate::Game;

/// The distance of a mate that never comes.
const NEVER: u32 = u32::MAX;
/// The positions that may be expanded for one judgement, beside each move's free ones: some tens of milliseconds.
const MOST_EXPANSIONS: usize = 1_000;
/// The positions that may be expanded for any move, even once `MOST_EXPANSIONS` are spent.
const FREE_EXPANSIONS: usize = 8;

/// The work that may be done on the moves that cannot be best.
pub(super) struct RepetitionEffort<'a> {
    /// A handle that may solve an ending once more, with the repeated positions drawn.
    pub tablebase: &'a Tablebase,
    /// The moves that get their share of the search.
    pub is_counted: &'a dyn Fn(&Move) -> bool,
    /// The moves that are worth solving the ending again, if the search is cut short.
    pub is_checked: &'a dyn Fn(&Move) -> bool,
}

/// Turns each move's mate with no history into its mate in this game.
///
/// Beyond our tables there are no distances to search by, so only the move and the reply are looked at, by `Worth`.
pub(super) fn mates_in_game(
    game: &Game,
    proof: &Proof,
    effort: &RepetitionEffort,
    mates: &mut [Mate],
) -> Result<(), Error> {
    if proof.source() != Source::Table || mates.iter().all(|&mate| mate == Mate::None) {
        return Ok(());
    }
    let own = proof.bounds().category();
    let mut search = DetourSearch::new(effort.tablebase, game);
    let mut quickest_win = NEVER;
    for ((legal, bounds), mate) in proof.moves().iter().zip(&mut *mates) {
        let wins = bounds.category() == Some(Category::Win);
        *mate = match *mate {
            Mate::None => Mate::None,
            _ if game.would_be_threefold(legal.after()) => Mate::Repetition,
            _ if wins && game.can_repeat_after(legal.after()) => Mate::Repetition,
            Mate::In(plies) => {
                let may_be_best = bounds.category() == own && plies <= quickest_win;
                search.mate(
                    legal.after(),
                    plies - 1,
                    may_be_best || (effort.is_counted)(legal),
                )?
            }
            uncounted => uncounted,
        };
        if let (true, Mate::In(plies)) = (wins, *mate) {
            quickest_win = quickest_win.min(plies);
        }
    }
    // A mate that the search has followed to its end settles the position, whatever the other moves do.
    let is_settled = quickest_win != NEVER;
    for category in [Category::Win, Category::Loss] {
        let is_in_doubt = |((legal, bounds), mate): &(&(Move, Bounds), &mut Mate)| {
            let matters = !is_settled && own == Some(category) || (effort.is_checked)(legal);
            matters
                && bounds.category() == Some(category)
                && !legal.is_zeroing()
                && matches!(mate, Mate::AtLeast(_) | Mate::Uncounted)
        };
        let in_doubt = proof.moves().iter().zip(&mut *mates).filter(is_in_doubt);
        let in_doubt = in_doubt.map(|((legal, _), mate)| (legal.after(), mate));
        mark_forced_repetitions(effort.tablebase, game, category, in_doubt.collect())?;
    }
    Ok(())
}

/// Asks the solver after which of some moves, all of this category, the winner cannot avoid the repeated positions.
fn mark_forced_repetitions(
    tablebase: &Tablebase,
    game: &Game,
    category: Category,
    moves: Vec<(&Position, &mut Mate)>,
) -> Result<(), Error> {
    if moves.is_empty() {
        return Ok(());
    }
    let mover = game.now().turn();
    let winner = if category == Category::Win {
        mover
    } else {
        !mover
    };
    let afters = Vec::from_iter(moves.iter().map(|(after, _)| *after));
    let returns =
        Error::unless_out_of_reach(tablebase.forced_returns(winner, game.repeated(), &afters))?;
    for ((_, mate), forced) in moves.into_iter().zip(returns.unwrap_or_default()) {
        if forced.is_some() {
            *mate = Mate::Repetition;
        }
    }
    Ok(())
}

/// A search for one side's mates, which keeps what it learns from move to move.
struct DetourSearch<'a> {
    /// A handle that starts no work.
    tablebase: Tablebase,
    game: &'a Game,
    /// The DTM of the repeated position nearest to mate. A mate as quick as that has passed them all.
    nearest: u32,
    /// The bounds that are found, by position and clock.
    known: HashMap<(PositionKey, u32), PlyBounds>,
    /// The positions that may still be expanded for all moves together.
    expansions_left: usize,
    /// The positions that may still be expanded for the move at hand.
    allowance: usize,
}

/// Bounds on the plies to mate.
#[derive(Clone, Copy)]
struct PlyBounds {
    at_least: u32,
    at_most: u32,
}

enum SearchStop {
    /// The move's allowance is spent, or a count is not known yet.
    CutShort,
    Failed(Error),
}

impl From<Error> for SearchStop {
    fn from(error: Error) -> SearchStop {
        match error {
            error if error.is_out_of_reach() => SearchStop::CutShort,
            error => SearchStop::Failed(error),
        }
    }
}

impl<'a> DetourSearch<'a> {
    fn new(tablebase: &Tablebase, game: &'a Game) -> DetourSearch<'a> {
        let tablebase = tablebase.solving_up_to(0);
        // A repeated position with other castling rights may not be solved, and is not worth solving.
        let dtm = |position| match tablebase.value(position) {
            Ok(value) => value.dtm(),
            Err(_) => Some(0),
        };
        DetourSearch {
            nearest: game
                .repeated()
                .iter()
                .filter_map(dtm)
                .min()
                .unwrap_or(NEVER),
            tablebase,
            game,
            known: HashMap::new(),
            expansions_left: MOST_EXPANSIONS,
            allowance: 0,
        }
    }

    /// The mate by a move that leads to `after`, whose DTM50 is `dtm50`. A move that `matters` gets half of the
    /// expansions that are left.
    fn mate(&mut self, after: &Position, dtm50: u32, matters: bool) -> Result<Mate, Error> {
        if self.is_clear(after, dtm50) {
            return Ok(Mate::In(dtm50 + 1));
        }
        let share = if matters { self.expansions_left / 2 } else { 0 };
        self.allowance = share + FREE_EXPANSIONS;
        let mate = self.deepen(after, dtm50);
        self.expansions_left -= share.saturating_sub(self.allowance);
        mate
    }

    fn deepen(&mut self, after: &Position, mut limit: u32) -> Result<Mate, Error> {
        loop {
            match self.distance(after, limit) {
                Ok(NEVER) => return Ok(Mate::Repetition),
                Ok(plies) if plies <= limit => return Ok(Mate::In(plies + 1)),
                Ok(plies) => limit = plies,
                Err(SearchStop::CutShort) => return Ok(Mate::AtLeast(limit + 1)),
                Err(SearchStop::Failed(error)) => return Err(error),
            }
        }
    }

    /// Whether the quickest mate from here can meet no repeated position later on.
    fn is_clear(&self, position: &Position, dtm50: u32) -> bool {
        position.clock() == 0 || dtm50 <= self.nearest
    }

    /// The plies to mate, as far as `limit` asks: an upper bound within the limit, or else a lower bound beyond it.
    fn distance(&mut self, position: &Position, limit: u32) -> Result<u32, SearchStop> {
        if self.game.would_be_threefold(position) {
            return Ok(NEVER);
        }
        let fewest = match Error::unless_out_of_reach(self.tablebase.dtm50(position))?.flatten() {
            Some(dtm50) if self.is_clear(position, dtm50) => return Ok(dtm50),
            Some(dtm50) => dtm50,
            None if position.clock() == 0 => return Err(SearchStop::CutShort),
            None => self.tablebase.value(position)?.dtm().unwrap_or(NEVER),
        };
        let key = (position.key(), position.clock());
        let mut bounds = self.known.get(&key).copied().unwrap_or(PlyBounds {
            at_least: fewest,
            at_most: NEVER,
        });
        if bounds.at_least > limit {
            return Ok(bounds.at_least);
        }
        if bounds.at_most <= limit {
            return Ok(bounds.at_most);
        }
        self.allowance = self.allowance.checked_sub(1).ok_or(SearchStop::CutShort)?;
        let plies = if fewest % 2 == 1 {
            self.quickest_attack(position, limit)?
        } else {
            self.longest_defence(position, limit)?
        };
        if plies <= limit {
            bounds.at_most = plies;
        } else {
            bounds.at_least = plies;
        }
        self.known.insert(key, bounds);
        Ok(plies)
    }

    fn quickest_attack(&mut self, position: &Position, limit: u32) -> Result<u32, SearchStop> {
        let mut quickest = NEVER;
        for (legal, value) in self.tablebase.probe(position)?.moves() {
            let plies = match value.dtm() {
                _ if value.category() != Category::Win => NEVER,
                Some(dtm) if dtm > limit => dtm,
                _ => self.distance(legal.after(), limit - 1)?.saturating_add(1),
            };
            quickest = quickest.min(plies);
            if quickest <= limit {
                break;
            }
        }
        Ok(quickest)
    }

    fn longest_defence(&mut self, position: &Position, limit: u32) -> Result<u32, SearchStop> {
        if self.game.can_repeat_after(position) {
            return Ok(NEVER);
        }
        let mut longest = 0;
        for legal in position.moves() {
            let plies = self.distance(legal.after(), limit - 1)?.saturating_add(1);
            longest = longest.max(plies);
            if longest > limit {
                break;
            }
        }
        Ok(longest)
    }
}
