//! All that is proved of one game's ending. In a long run the tablebase forgets proofs, so each game keeps its own.
//!
//! Proofs are kept by ply, as a game counts the fifty-move rule, and so a position that comes twice has two clocks. A
//! study ignores the clock, and keeps one proof for each position of its tree.

use matebase::{Bounds, Color, Error, Outcome, Position, Proof};

use super::Lesson;
use crate::opinion::CLEAR;
use crate::sizes::{IN_FILES, STORED};
use crate::{Game, Judge, Judgement, Opinion};

/// A game's last positions, in the order of play, with what is proved of those beyond the tables.
///
/// Each proof is passed on along the game: no move is better than its position, and no position worse than its move.
#[derive(Debug)]
pub struct GameProofs {
    positions: Vec<Position>,
    sides: Vec<Color>,
    /// How many of the first positions are beyond the tables.
    pub(super) beyond: usize,
    /// An entry for each position beyond the tables, and for the position after the last of those.
    pub(super) entries: Vec<GamePosition>,
    /// A hunt has worked on the game, so the tablebase knows no more of it than these entries.
    pub(super) is_hunted: bool,
    /// What ended the hunt's work on the game.
    pub(super) failure: Option<Error>,
}

#[derive(Debug)]
pub(super) struct GamePosition {
    /// The position, with the clock by which it is judged.
    pub position: Position,
    pub proof: Option<Proof>,
    pub opinion: Option<Opinion>,
    /// The lesson of the move from here.
    pub lesson: Option<Lesson>,
}

impl From<Vec<Position>> for GameProofs {
    fn from(positions: Vec<Position>) -> GameProofs {
        GameProofs::new(positions, vec![Color::White, Color::Black])
    }
}

impl GameProofs {
    /// A game of which nothing is proved yet. Only the mistakes of `sides` are looked for.
    pub fn new(positions: Vec<Position>, sides: Vec<Color>) -> GameProofs {
        GameProofs {
            positions,
            sides,
            beyond: 0,
            entries: Vec::new(),
            is_hunted: false,
            failure: None,
        }
    }

    /// The game's last positions, in the order of play.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The sides whose moves count.
    pub fn sides(&self) -> &[Color] {
        &self.sides
    }

    /// How many of the positions that were last found to be beyond the tables are not settled.
    pub(crate) fn unsettled(&self) -> usize {
        (0..self.beyond).filter(|&ply| self.is_open(ply)).count()
    }

    /// Gives each position that is open the judge's effort once, unless a hunt has had the game.
    ///
    /// It goes backwards, as what follows a move is known of the position before it too, and may settle that for free.
    pub(crate) fn prove_backwards(&mut self, judge: &Judge) -> Result<(), Error> {
        self.failure.take().map_or(Ok(()), Err)?;
        self.find_the_tables(judge)?;
        for ply in (0..self.beyond).rev() {
            if self.is_hunted && self.positions[ply].material().men() > IN_FILES {
                continue;
            }
            self.recall(judge, ply)?;
            if self.is_open(ply) && !self.is_hunted {
                let (proof, opinion) = judge.prove_advised(&self.entries[ply].position)?;
                self.entries[ply].opinion = opinion;
                self.record(ply, proof);
            }
        }
        // A proof of an earlier position may have covered later ones.
        let covered = if self.is_hunted { 0 } else { self.beyond };
        (0..covered).try_for_each(|ply| self.recall(judge, ply))
    }

    /// Gives a position the judge's effort once more, for all of its moves, unless a hunt has had the game.
    pub(crate) fn prove_every_move(&mut self, judge: &Judge, ply: usize) -> Result<(), Error> {
        if ply < self.beyond && !self.is_hunted {
            let position = &self.entries[ply].position;
            let proof = judge.prove(position, &judge.effort_for(position).every_move())?;
            self.record(ply, proof);
        }
        Ok(())
    }

    /// Judges the position of `game`, which is the one at `ply`, with no time for a proof. It works only for the best
    /// moves and the one that was played. `None` if the position was never tried.
    pub(crate) fn judge(
        &self,
        judge: &Judge,
        ply: usize,
        game: &Game,
    ) -> Result<Option<Judgement>, Error> {
        let proof = match ply < self.beyond {
            true => self.entries[ply].proof.clone(),
            false => Some(judge.recall(game.now())?),
        };
        let after = self.positions.get(ply + 1);
        (proof.map(|proof| judge.judge_played(game, proof, after))).transpose()
    }

    /// The lines that a hunt has worked out for the move from `ply`, if they still fit what is proved.
    pub(crate) fn lesson(&self, ply: usize) -> Option<&Lesson> {
        let lesson = self.entries.get(ply)?.lesson.as_ref()?;
        let fits = lesson.bounds == [self.bounds(ply), self.bounds(ply + 1)];
        (fits && ply < self.beyond).then_some(lesson)
    }

    /// The engine's opinion of a position that is not settled.
    pub(crate) fn opinion(&self, ply: usize) -> Option<&Opinion> {
        let opinion = self.entries.get(ply)?.opinion.as_ref();
        opinion.filter(|_| self.is_open(ply))
    }

    /// Whether the move from `ply` changes the result, with the engine's opinion wherever that is not proved.
    pub(crate) fn is_suspect(&self, ply: usize) -> bool {
        let plies = [ply, ply + 1];
        let [before, after] = plies.map(|ply| self.expectation(ply));
        plies.iter().any(|&ply| self.opinion(ply).is_some())
            && (before.zip(after)).is_some_and(|(before, after)| before + after >= CLEAR)
    }

    /// The expected result at `ply`, as [`Opinion::expectation`], within what is proved. `None` if the position is
    /// open, and there is no opinion.
    pub(super) fn expectation(&self, ply: usize) -> Option<f32> {
        match self.opinion(ply) {
            Some(opinion) => Some(self.within_bounds(ply, opinion.expectation())),
            None => self.bounds(ply).result().map(expectation_of),
        }
    }

    /// An expectation, cut to what is proved of the position at `ply`.
    pub(super) fn within_bounds(&self, ply: usize, expectation: f32) -> f32 {
        let bounds = self.bounds(ply);
        expectation.clamp(
            expectation_of(bounds.at_least()),
            expectation_of(bounds.at_most()),
        )
    }

    /// The bounds of the position at `ply`, for its side to move.
    pub(super) fn bounds(&self, ply: usize) -> Bounds {
        let proof = self.entries.get(ply).and_then(|entry| entry.proof.as_ref());
        proof.map(Proof::bounds).unwrap_or_default()
    }

    pub(super) fn is_open(&self, ply: usize) -> bool {
        self.bounds(ply).result().is_none()
    }

    /// Finds where the tables take over, and passes their first answer on to the positions before it.
    pub(super) fn find_the_tables(&mut self, judge: &Judge) -> Result<(), Error> {
        let known = judge.tablebase().solving_up_to(0);
        let is_beyond = |position: &&Position| {
            judge.proves(position)
                && (position.material().men() > STORED || known.value(position).is_err())
        };
        self.beyond = self.positions.iter().take_while(is_beyond).count();
        if self.beyond == 0 {
            return Ok(());
        }
        let games = Game::as_played(&self.positions).take(self.beyond + 1);
        let entries = games
            .skip(self.entries.len())
            .map(|(game, _)| GamePosition {
                position: game.now().clone(),
                proof: None,
                opinion: None,
                lesson: None,
            });
        self.entries.extend(entries);
        match self.beyond < self.positions.len() {
            true => self.recall(judge, self.beyond),
            false => Ok(()),
        }
    }

    pub(super) fn recall(&mut self, judge: &Judge, ply: usize) -> Result<(), Error> {
        let proof = judge.recall(&self.entries[ply].position)?;
        self.record(ply, proof);
        Ok(())
    }

    /// Adds a proof, and all that follows from it.
    pub(super) fn record(&mut self, ply: usize, proof: Proof) {
        let slot = &mut self.entries[ply].proof;
        *slot = Some(match slot.take() {
            Some(known) => known.and(proof),
            None => proof,
        });
        if self.bounds(ply) != Bounds::default() {
            let _ = (0..ply).rev().find(|&earlier| !self.link(earlier));
            let _ = (ply..self.entries.len() - 1).find(|&later| !self.link(later));
        }
    }

    /// Lets the proofs before and after the move from `ply` learn from each other, and says whether either did.
    fn link(&mut self, ply: usize) -> bool {
        let [before, after, ..] = &mut self.entries[ply..] else {
            return false;
        };
        let earlier = (before.proof).get_or_insert_with(|| Proof::open(&before.position));
        let later = (after.proof).get_or_insert_with(|| Proof::open(&after.position));
        earlier.link(&after.position, later)
    }
}

fn expectation_of(result: Outcome) -> f32 {
    match result {
        Outcome::Loss => -1.0,
        Outcome::Draw => 0.0,
        Outcome::Win => 1.0,
    }
}
