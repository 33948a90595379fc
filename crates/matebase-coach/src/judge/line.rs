//! Lines of play in a game: to mate, or the most testing line of a draw.

use matebase::{Error, Move, Outcome, Position};

use super::judgement::{JudgedMove, Judgement};
use super::worth::{Mate, Worth};
use crate::Game;
use crate::sizes::SMALL;

/// The moves that the line of a draw shows, as it has no end to play to.
const MOVES_OF_A_DRAW: usize = 6;
/// The most moves that a refutation shows.
pub(crate) const MOVES_OF_A_REFUTATION: usize = 4;

impl Judgement {
    /// A right move and what follows: best play to mate, or in a draw the opponent's hardest tries.
    ///
    /// The line has at most `most_moves` moves of the side to move. A line that is cut short ends with one of them.
    pub fn right_line(&self, most_moves: Option<usize>) -> Result<Vec<Move>, Error> {
        let plies = |moves: usize| moves.saturating_mul(2).saturating_sub(1);
        match (most_moves, self.hint()) {
            (Some(0), _) | (_, None) => Ok(Vec::new()),
            (_, Some(first)) if is_played_to_mate(self.worth) => {
                self.line_within(first, most_moves.map_or(usize::MAX, plies))
            }
            _ => self.testing_line(plies(most_moves.unwrap_or(MOVES_OF_A_DRAW))),
        }
    }

    /// The start of the line that punishes the move to `after`, with at most `most_moves` of the opponent's moves.
    ///
    /// It is empty if that move ends the game, or if no reply is known to get all that the move gives away.
    pub(crate) fn refutation(
        &self,
        after: &Position,
        most_moves: Option<usize>,
    ) -> Result<Vec<Move>, Error> {
        let game = self.game.then(after);
        let Some(played) = self.move_to(after).filter(|_| game.end().is_none()) else {
            return Ok(Vec::new());
        };
        let moves = most_moves.unwrap_or(usize::MAX).min(MOVES_OF_A_REFUTATION);
        let punishes = |later: &Judgement| !later.worth.at_least() <= played.worth.at_most();
        match self.later(&game)?.filter(punishes) {
            Some(later) => later.right_line(Some(moves)),
            None => Ok(Vec::new()),
        }
    }

    /// Best play by both sides, to mate. It is empty in a draw, and while the result is not known.
    pub fn line(&self) -> Result<Vec<Move>, Error> {
        match self.hint() {
            Some(first) if is_played_to_mate(self.worth) => self.line_from(first),
            _ => Ok(Vec::new()),
        }
    }

    /// One of the moves, and best play from there to mate. After a move that draws, nothing follows.
    ///
    /// It stops early where going on takes work that the judge may not do.
    pub fn line_from(&self, first: &JudgedMove) -> Result<Vec<Move>, Error> {
        self.line_within(first, usize::MAX)
    }

    fn line_within(&self, first: &JudgedMove, plies: usize) -> Result<Vec<Move>, Error> {
        let mut game = self.game.clone();
        let mut line = Vec::new();
        let mut next = Some(first.clone());
        let mut may_walk = true;
        while let Some(JudgedMove { legal, worth, .. }) = next.take() {
            let is_clear = legal.is_zeroing() || !game.has_repeated();
            game.push(legal.after().clone());
            line.push(legal);
            if !is_played_to_mate(worth) || line.len() == plies {
                break;
            }
            // With its count known and no history in the way, the rest is the library's.
            if may_walk && is_clear && matches!(worth.mate, Mate::In(_)) {
                if let Some(rest) =
                    Error::unless_out_of_reach(self.judge.tablebase.line(game.now()))?
                {
                    line.extend(rest.into_iter().take(plies - line.len()));
                    break;
                }
                may_walk = false;
            }
            next = self.later(&game)?.and_then(|later| later.hint().cloned());
        }
        Ok(line)
    }

    /// The line of a draw, of up to so many plies. Both sides set traps, but the side to move takes whatever it safely
    /// can, as that makes the draw plain.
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
            let Some(JudgedMove { legal, worth, .. }) = chosen else {
                break;
            };
            let game = judgement.game.then(legal.after());
            line.push(legal.clone());
            if line.len() == plies || game.end().is_some() || worth.result().is_none() {
                break;
            }
            next = self.later(&game)?;
        }
        Ok(line)
    }

    /// The judgement of the position after a move. `None` if that takes work which the judge may not do.
    pub fn after(&self, legal: &Move) -> Result<Option<Judgement>, Error> {
        self.later(&self.game.then(legal.after()))
    }

    /// A later position's judgement.
    ///
    /// A proof goes on through five men unless they are solved already: it needs milliseconds there, and solving seconds.
    fn later(&self, game: &Game) -> Result<Option<Judgement>, Error> {
        let judgement = match self.is_exact() {
            true => self.judge.judge_best(game),
            false => (self.judge.clone().proving_beyond(SMALL)).judge_best(game),
        };
        match judgement {
            Err(Error::Kingless { .. }) => Ok(None),
            judgement => Error::unless_out_of_reach(judgement),
        }
    }
}

/// Whether the line of this worth goes on to mate. A proof's win does, even where it is not known to beat the clock.
fn is_played_to_mate(worth: Worth) -> bool {
    matches!(worth.bounds.result(), Some(Outcome::Win | Outcome::Loss))
        && worth.result() != Some(Outcome::Draw)
}
