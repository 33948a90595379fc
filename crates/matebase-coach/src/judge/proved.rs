//! Judges moves beyond the tables, by what can be proved of the positions on both sides of each.

use matebase::{Bounds, Category, Effort, Error, Move, Outcome, Position, Proof, Prover, Value};

use super::Verdict;
use crate::Game;

/// What is proved of a position for the side to move, or of a move for its mover. The clock is ignored.
#[derive(Clone, Copy, Debug)]
pub struct Known {
    pub at_least: Outcome,
    pub at_most: Outcome,
    /// A win or a loss is proved under the fifty-move rule too.
    pub in_time: bool,
}

impl Known {
    pub fn result(self) -> Option<Outcome> {
        (self.at_least == self.at_most).then_some(self.at_least)
    }

    /// Whether it is a win or a loss that the fifty-move rule may yet draw.
    pub fn may_be_spoiled(self) -> bool {
        !self.in_time && matches!(self.result(), Some(Outcome::Win | Outcome::Loss))
    }

    /// Of the move that led to this position.
    fn for_mover(self) -> Known {
        Known {
            at_least: !self.at_most,
            at_most: !self.at_least,
            ..self
        }
    }

    fn and(self, bounds: Bounds) -> Known {
        Known {
            at_least: self.at_least.max(bounds.at_least()),
            at_most: self.at_most.min(bounds.at_most()),
            ..self
        }
    }
}

impl From<Value> for Known {
    fn from(value: Value) -> Known {
        Known {
            at_least: value.outcome(),
            at_most: value.outcome(),
            in_time: matches!(value.category(), Category::Win | Category::Loss),
        }
    }
}

/// What is proved of a game's position, and of the move that was played in it.
pub struct Proved {
    pub known: Known,
    /// There is none if the game's move wins, or if the position is beyond the prover.
    pub proof: Option<Proof>,
    /// There is none for the last position, or for a null move.
    pub played: Option<(Move, Known)>,
}

impl Proved {
    /// Proves a game's positions, which are given in the order of play. `next` follows the last, and is in the tables.
    ///
    /// It goes backwards, as what follows a move is known of the position before it too.
    pub fn game(
        prover: &mut Prover,
        effort: &Effort,
        positions: &[Position],
        next: Option<(&Position, Value)>,
    ) -> Result<Vec<Proved>, Error> {
        let mut next = next.map(|(position, value)| (position, Known::from(value)));
        let mut all = Vec::new();
        for position in positions.iter().rev() {
            let proved = Proved::new(prover, effort, position, next)?;
            next = Some((position, proved.known));
            all.push(proved);
        }
        all.reverse();
        Ok(all)
    }

    fn new(
        prover: &mut Prover,
        effort: &Effort,
        position: &Position,
        next: Option<(&Position, Known)>,
    ) -> Result<Proved, Error> {
        let is_played = |legal: &Move| next.is_some_and(|(after, _)| legal.after().repeats(after));
        let worth = next.map(|(_, after)| after.for_mover());
        let played = position.moves().into_iter().find(is_played).zip(worth);
        let at_least = played
            .as_ref()
            .map_or(Outcome::Loss, |(_, worth)| worth.at_least);
        let mut proved = Proved {
            known: Known {
                at_least,
                at_most: Outcome::Win,
                in_time: false,
            },
            proof: None,
            played,
        };
        if at_least == Outcome::Win {
            let is_over = Game::new(position.clone()).end().is_some();
            proved.known.in_time = !is_over && worth.is_some_and(|worth| worth.in_time);
            return Ok(proved);
        }
        let proof = match prover.prove(position, effort) {
            // A promotion may have made too many pieces.
            Err(_) if Prover::accepts(position).is_err() => return Ok(proved),
            proof => proof?,
        };
        proved.known = proved.known.and(proof.bounds());
        proved.known.in_time = proof.in_time();
        let own = proof.moves().iter().find(|(legal, _)| is_played(legal));
        if let Some(((_, worth), (_, bounds))) = proved.played.as_mut().zip(own) {
            *worth = worth.and(*bounds);
        }
        proved.proof = Some(proof);
        Ok(proved)
    }

    /// Of the move that was played. One that makes a threefold repetition has a draw in hand.
    pub fn verdict(&self, is_threefold: bool) -> Option<Verdict> {
        let (_, played) = self.played.as_ref()?;
        let floor = match is_threefold {
            true => Outcome::Draw,
            false => Outcome::Loss,
        };
        Some(if played.at_most.max(floor) < self.known.at_least {
            Verdict::Blunder
        } else if played.at_least.max(floor) >= self.known.at_most {
            Verdict::Good
        } else {
            Verdict::Open
        })
    }

    /// A move that achieves what the position is at least worth.
    pub fn best(&self) -> Option<&Move> {
        self.proof.as_ref()?.best()
    }

    /// The moves that are proved to keep the result, as SAN in ASCII order. There may be more.
    pub fn keeping(&self) -> Vec<&str> {
        let moves = self.proof.iter().flat_map(Proof::moves);
        let moves = moves.map(|(legal, bounds)| (legal, bounds.at_least()));
        let played = self
            .played
            .iter()
            .map(|(legal, worth)| (legal, worth.at_least));
        let keeping = moves
            .chain(played)
            .filter(|(_, at_least)| *at_least >= self.known.at_most);
        let mut sans: Vec<&str> = keeping.map(|(legal, _)| legal.san()).collect();
        sans.sort_unstable();
        sans.dedup();
        sans
    }
}
