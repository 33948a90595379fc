//! The one walker of a line to mate.

use matebase::{Category, Error, Move, Outcome, Position, Tablebase};

use super::count::unless_unknown;
use super::{JudgedMove, Judgement, Mate};
use crate::Game;

impl Judgement {
    /// Best play by both sides, to mate. It is empty in a draw.
    pub fn line(&self) -> Result<Vec<Move>, Error> {
        match self.hint() {
            Some(first) if self.worth.result() != Outcome::Draw => self.line_from(first),
            _ => Ok(Vec::new()),
        }
    }

    /// One of the moves, and best play from there to mate. After a move that draws, nothing follows.
    ///
    /// It stops early where going on takes work that the judgement may not start.
    pub fn line_from(&self, first: &JudgedMove) -> Result<Vec<Move>, Error> {
        let mut game = self.game.clone();
        let mut line = Vec::new();
        let mut next = Some(first.clone());
        while let Some(JudgedMove { legal, worth, .. }) = next {
            let is_clear = legal.is_zeroing() || !game.has_repeated();
            game.push(legal.after().clone());
            line.push(legal);
            next = match worth.mate {
                Mate::None | Mate::Repetition => None,
                Mate::In(plies) if is_clear => {
                    line.extend(mate_in(&self.counter, game.now(), plies - 1)?);
                    None
                }
                _ => self.best_move_in(&game)?,
            };
        }
        Ok(line)
    }

    fn best_move_in(&self, game: &Game) -> Result<Option<JudgedMove>, Error> {
        let judgement = Judgement::with(&self.tablebase, &self.counter, game, |_| false);
        Ok(unless_unknown(judgement)?.and_then(|judgement| judgement.moves.into_iter().next()))
    }
}

/// The line from a position whose DTM50 is `plies`. This is far less work than counting each move.
fn mate_in(tablebase: &Tablebase, start: &Position, plies: u32) -> Result<Vec<Move>, Error> {
    let mut line: Vec<Move> = Vec::new();
    for left in (1..=plies).rev() {
        let position = line.last().map_or(start, Move::after);
        match unless_unknown(step(tablebase, position, left))?.flatten() {
            Some(legal) => line.push(legal),
            None => break,
        }
    }
    Ok(line)
}

/// A move that leaves a DTM50 of `plies - 1`.
fn step(tablebase: &Tablebase, position: &Position, plies: u32) -> Result<Option<Move>, Error> {
    for (legal, value) in tablebase.probe(position)?.moves() {
        let is_best = match value.category() {
            Category::Win => tablebase.mates_within(legal.after(), plies - 1)?,
            Category::Loss if plies.is_multiple_of(2) => {
                plies == 2 || !tablebase.mates_within(legal.after(), plies - 3)?
            }
            _ => false,
        };
        if is_best {
            return Ok(Some(legal.clone()));
        }
    }
    Ok(None)
}
