//! What it costs the winner to keep clear of the positions that have stood twice.
//!
//! Those count as drawn, and a search finds the mate around them. No other position matters: on the
//! quickest way to mate none comes twice, so one that has stood once does not reach three.

use std::collections::HashMap;

use matebase::{Category, Error, Position, Tablebase};

use super::count::unless_unknown;
use super::worth::Mate;
use crate::Game;

/// The distance of a mate that never comes.
const NEVER: u32 = u32::MAX;
/// The positions that may be expanded for one judgement, beside glances: some tens of milliseconds.
const BUDGET: usize = 1_000;
/// The positions that any move gets.
const GLANCE: usize = 8;

/// How hard to look at a move.
#[derive(Clone, Copy)]
pub enum Effort {
    Glance,
    /// Half of the budget that is left.
    Full,
}

/// A search for one side's mates, which keeps what it learns from move to move.
pub struct Search<'a> {
    /// It starts no work.
    tablebase: Tablebase,
    game: &'a Game,
    /// The DTM of the repeated position nearest to mate. A mate as quick as that has passed them all.
    nearest: u32,
    /// By FEN. The search ends at a zeroing move, so the clock fixes the move number.
    known: HashMap<String, Bounds>,
    /// The positions that may still be expanded: for later moves, and for the one at hand.
    budget: usize,
    allowance: usize,
}

/// On the plies to mate.
#[derive(Clone, Copy)]
struct Bounds {
    at_least: u32,
    at_most: u32,
}

enum Stop {
    /// The budget is spent, or a count is not known yet.
    CutShort,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        match error {
            Error::Unsolved { .. } => Stop::CutShort,
            error => Stop::Failed(error),
        }
    }
}

impl<'a> Search<'a> {
    pub fn new(tablebase: &Tablebase, game: &'a Game) -> Search<'a> {
        let tablebase = tablebase.solving_up_to(0);
        // One with other castling rights may not be solved, and is not worth solving.
        let dtm = |position| match tablebase.value(position) {
            Ok(value) => value.dtm(),
            Err(_) => Some(0),
        };
        Search {
            nearest: game.repeated().filter_map(dtm).min().unwrap_or(NEVER),
            tablebase,
            game,
            known: HashMap::new(),
            budget: BUDGET,
            allowance: 0,
        }
    }

    /// The mate by a move that leads to `after`, whose DTM50 is `dtm50`.
    pub fn mate(&mut self, after: &Position, dtm50: u32, effort: Effort) -> Result<Mate, Error> {
        if self.is_clear(after, dtm50) {
            return Ok(Mate::In(dtm50 + 1));
        }
        let share = match effort {
            Effort::Glance => 0,
            Effort::Full => self.budget / 2,
        };
        self.allowance = share + GLANCE;
        let mate = self.deepen(after, dtm50);
        self.budget -= share.saturating_sub(self.allowance);
        mate
    }

    fn deepen(&mut self, after: &Position, mut limit: u32) -> Result<Mate, Error> {
        loop {
            match self.distance(after, limit) {
                Ok(NEVER) => return Ok(Mate::Repetition),
                Ok(plies) if plies <= limit => return Ok(Mate::In(plies + 1)),
                Ok(plies) => limit = plies,
                Err(Stop::CutShort) => return Ok(Mate::AtLeast(limit + 1)),
                Err(Stop::Failed(error)) => return Err(error),
            }
        }
    }

    /// Whether the quickest mate from here can meet no repeated position later on.
    fn is_clear(&self, position: &Position, dtm50: u32) -> bool {
        position.clock() == 0 || dtm50 <= self.nearest
    }

    /// Plies within `limit` that are enough to mate, or else plies beyond it that are needed.
    fn distance(&mut self, position: &Position, limit: u32) -> Result<u32, Stop> {
        if self.game.would_be_threefold(position) {
            return Ok(NEVER);
        }
        let fewest = match unless_unknown(self.tablebase.dtm50(position))?.flatten() {
            Some(dtm50) if self.is_clear(position, dtm50) => return Ok(dtm50),
            Some(dtm50) => dtm50,
            None if position.clock() == 0 => return Err(Stop::CutShort),
            None => self.tablebase.value(position)?.dtm().unwrap_or(NEVER),
        };
        let fen = position.to_string();
        let mut bounds = self.known.get(&fen).copied().unwrap_or(Bounds {
            at_least: fewest,
            at_most: NEVER,
        });
        if bounds.at_least > limit {
            return Ok(bounds.at_least);
        }
        if bounds.at_most <= limit {
            return Ok(bounds.at_most);
        }
        self.allowance = self.allowance.checked_sub(1).ok_or(Stop::CutShort)?;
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
        self.known.insert(fen, bounds);
        Ok(plies)
    }

    fn quickest_attack(&mut self, position: &Position, limit: u32) -> Result<u32, Stop> {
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

    fn longest_defence(&mut self, position: &Position, limit: u32) -> Result<u32, Stop> {
        if can_repeat(self.game, position) {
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

/// Whether the side to move in `position` has a move that repeats for the third time.
pub fn can_repeat(game: &Game, position: &Position) -> bool {
    game.has_repeated()
        && position
            .moves()
            .iter()
            .any(|legal| game.would_be_threefold(legal.after()))
}
