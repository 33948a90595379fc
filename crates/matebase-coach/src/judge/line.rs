//! Lines of play: the one walker to mate, and the most testing line of a draw.

use matebase::{Category, Error, Move, Outcome, Position, Tablebase};

use super::count::unless_unknown;
use super::{JudgedMove, Judgement, Mate};
use crate::Game;

/// A draw has no end to play to, so its line shows this many moves.
const MOVES_OF_A_DRAW: usize = 6;

impl Judgement {
    /// A right move and what follows: best play to mate, or in a draw the opponent's hardest tries.
    ///
    /// It has at most so many moves of the side to move. A line that is cut short ends with one of them.
    pub fn right_line(&self, most_moves: Option<usize>) -> Result<Vec<Move>, Error> {
        let plies = |moves: usize| moves.saturating_mul(2).saturating_sub(1);
        match most_moves {
            Some(0) => Ok(Vec::new()),
            _ if self.worth.result() == Outcome::Draw => {
                self.testing_line(plies(most_moves.unwrap_or(MOVES_OF_A_DRAW)))
            }
            _ => {
                let mut line = self.line()?;
                line.truncate(most_moves.map_or(usize::MAX, plies));
                Ok(line)
            }
        }
    }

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

    /// Both sides set traps, but the side to move takes whatever it safely can, as that makes the draw plain.
    fn testing_line(&self, plies: usize) -> Result<Vec<Move>, Error> {
        let side = self.game.now().turn();
        let mut line = Vec::new();
        let mut next = Some(self.clone());
        while let Some(judgement) = next {
            let is_own_move = judgement.game.now().turn() == side;
            let chosen = match judgement.hint() {
                Some(hint) if is_own_move && hint.legal.capture().is_some() => Some(hint),
                _ if is_own_move || judgement.has_more_than_a_king() => judgement.choose(0)?,
                _ => None,
            };
            let Some(JudgedMove { legal, .. }) = chosen else {
                break;
            };
            let game = judgement.game.then(legal.after());
            line.push(legal.clone());
            if line.len() == plies || game.end().is_some() {
                break;
            }
            next = self.judgement_of(&game)?;
        }
        Ok(line)
    }

    fn best_move_in(&self, game: &Game) -> Result<Option<JudgedMove>, Error> {
        let judgement = self.judgement_of(game)?;
        Ok(judgement.and_then(|judgement| judgement.moves.into_iter().next()))
    }

    /// `None` if it takes work that this judgement may not start.
    fn judgement_of(&self, game: &Game) -> Result<Option<Judgement>, Error> {
        let judgement = Judgement::with(&self.tablebase, &self.counter, game, |_| false);
        unless_unknown(judgement)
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
