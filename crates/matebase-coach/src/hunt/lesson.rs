//! The lines of a proved mistake. They are worked out as soon as it is found, while its subgames are still in memory.

use std::time::Duration;

use matebase::{Bounds, Error, Move, Outcome};

use super::GameProofs;
use crate::{Game, Judge};

/// What a [`Hunt`](super::Hunt) works out for each mistake.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    /// The most moves of the right line, as for [`Judgement::right_line`](crate::Judgement::right_line).
    pub line_moves: Option<usize>,
    /// Whether to add what an exercise needs: the worth of every move, and the refutation of the one that was played.
    pub is_exercise: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Lesson {
    pub line: Vec<Move>,
    pub refutation: Vec<Move>,
    /// What the lines bear out: the bounds of the position, and of the one after the mistake.
    pub(super) bounds: [Bounds; 2],
}

impl GameProofs {
    /// Works out the lesson of the move from `ply`, with this time for each of its parts. It says whether more time
    /// would add nothing.
    pub(super) fn prepare_lesson(
        &mut self,
        ply: usize,
        judge: &Judge,
        time: Duration,
        aim: Aim,
    ) -> Result<bool, Error> {
        let hurried = || judge.clone().within(judge.budget().part(time));
        let game = Game::new(self.entries[ply].position.clone());
        let effort = match aim.is_exercise {
            true => hurried().effort_for(game.now()).every_move(),
            false => hurried().effort_for(game.now()),
        };
        let proof = judge.prove(game.now(), &effort)?;
        let mut is_whole = proof.shortfall().is_none();
        self.record(ply, proof);
        let mut lesson = Lesson {
            line: Vec::new(),
            refutation: Vec::new(),
            bounds: [self.bounds(ply), self.bounds(ply + 1)],
        };
        if let Some(judgement) = self.judge(&hurried(), ply, &game)? {
            lesson.line = judgement.right_line(aim.line_moves)?;
        }
        if aim.is_exercise
            && let Some(judgement) = self.judge(&hurried(), ply, &game)?
        {
            lesson.refutation = judgement.refutation(&self.positions()[ply + 1], aim.line_moves)?;
        }
        if let Some(earlier) = self.lesson(ply) {
            let longer = |new: Vec<Move>, old: &[Move]| match old.len() > new.len() {
                true => old.to_vec(),
                false => new,
            };
            lesson.line = longer(lesson.line, &earlier.line);
            lesson.refutation = longer(lesson.refutation, &earlier.refutation);
        }
        let is_cut = (aim.line_moves).is_some_and(|moves| lesson.line.len().div_ceil(2) >= moves);
        let mates = (lesson.line.last()).is_some_and(|last| last.after().is_checkmate());
        is_whole &= lesson.bounds[0].at_least() < Outcome::Win || is_cut || mates;
        self.entries[ply].lesson = Some(lesson);
        Ok(is_whole)
    }
}
