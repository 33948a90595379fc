//! Finds the positions in which a move changed the result of a game.

use matebase::{Category, Error, Move, Outcome, Position, Tablebase};

use crate::hunt::{GameProofs, Lesson};
use crate::words::numbered_move;
use crate::{Game, Judge, JudgedMove, Judgement, Verdict};

/// The position before a move that changed the result of the game, under the fifty-move rule.
///
/// An exercise needs no history: the move is as wrong in a game that starts from its FEN.
#[derive(Clone, Debug)]
pub struct Exercise {
    pub(super) judgement: Judgement,
    pub(super) played: JudgedMove,
    /// How many plies of the game followed the mistake.
    pub(super) plies_left: usize,
    /// The mistake's lines, if a hunt has worked them out.
    lesson: Option<Lesson>,
}

/// A blunder that gives no exercise. It is displayed as a sentence with the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{played} gives no exercise, as {cause}")]
pub struct NoExercise {
    /// The move, with its number and its mark.
    played: String,
    cause: &'static str,
}

/// The exercises in a game's last positions, for the sides that count.
///
/// # Errors
///
/// As for [`Judge::judge`].
pub fn exercises(judge: &Judge, proofs: &mut GameProofs) -> Result<Vec<Exercise>, Error> {
    let found = mistakes(judge, proofs)?;
    Ok(found.into_iter().flatten().collect())
}

/// As [`exercises`], with the blunders that give none in their places.
///
/// Beyond the tables, the position of a mistake gets the judge's effort once more, for all of its moves, unless a
/// hunt has had the game.
///
/// # Errors
///
/// As for [`Judge::judge`].
pub fn mistakes(
    judge: &Judge,
    proofs: &mut GameProofs,
) -> Result<Vec<Result<Exercise, NoExercise>>, Error> {
    proofs.prove_backwards(judge)?;
    let ending = proofs.positions().to_vec();
    let mut found = Vec::new();
    for (ply, ((game, _), after)) in Game::as_played(&ending)
        .zip(ending.iter().skip(1))
        .enumerate()
    {
        let (position, alone) = (game.now(), Game::new(game.now().clone()));
        if !proofs.sides().contains(&position.turn())
            || alone.end().is_some()
            || !may_be_mistake(judge.tablebase(), position, after)?
        {
            continue;
        }
        let is_faulty = |judgement: &Judgement| {
            (judgement.move_to(after)).is_some_and(|played| played.verdict.is_mistake())
        };
        let Some(first_look) = proofs.judge(judge, ply, &game)?.filter(is_faulty) else {
            continue;
        };
        let in_game = if first_look.is_exact() {
            Some(first_look)
        } else {
            proofs.prove_every_move(judge, ply)?;
            proofs.judge(judge, ply, &game)?
        };
        if let Some((in_game, alone)) = in_game.zip(proofs.judge(judge, ply, &alone)?) {
            let (plies_left, lesson) = (ending.len() - ply - 2, proofs.lesson(ply));
            found.extend(Exercise::of(&in_game, alone, after, plies_left, lesson));
        }
    }
    Ok(found)
}

/// Whether a move needs judging. Two look-ups clear most moves, where a judgement takes one for each legal move.
fn may_be_mistake(
    tablebase: &Tablebase,
    before: &Position,
    after: &Position,
) -> Result<bool, Error> {
    let known = tablebase.solving_up_to(0);
    let value = |position| Error::unless_out_of_reach(known.value(position));
    let Some((before, after)) = value(before)?.zip(value(after)?) else {
        return Ok(true);
    };
    Ok(match before.category() {
        _ if !after.outcome() < before.outcome() => true,
        Category::Win => after.category() != Category::Loss,
        Category::Loss => false,
        // The clock after the move may be one that nobody has claimed a draw by.
        _ => after.outcome() == Outcome::Win,
    })
}

/// The move to this position, if it makes the result of the game worse.
fn mistake<'a>(judgement: &'a Judgement, after: &Position) -> Option<&'a JudgedMove> {
    let played = judgement.move_to(after)?;
    (played.worth.is_worse_than(judgement.worth())).then_some(played)
}

/// A blunder with its number and its mark, as in `2. Kb2??`.
pub(super) fn as_blunder(position: &Position, played: &Move) -> String {
    numbered_move(position, played) + "??"
}

impl Exercise {
    /// What the move to `after` gives, by its position's judgements with the game's history and without.
    ///
    /// `None` for a move that is no blunder and leaves the result, such as a slip by repetition.
    fn of(
        in_game: &Judgement,
        alone: Judgement,
        after: &Position,
        plies_left: usize,
        lesson: Option<&Lesson>,
    ) -> Option<Result<Exercise, NoExercise>> {
        let played = in_game.move_to(after)?;
        let is_right = |hint: &JudgedMove| hint.worth.at_least() >= alone.worth().at_least();
        let cause = match mistake(in_game, after).and(mistake(&alone, after)) {
            Some(played) if alone.hint().is_some_and(is_right) => {
                return Some(Ok(Exercise {
                    played: played.clone(),
                    judgement: alone,
                    plies_left,
                    lesson: lesson.cloned(),
                }));
            }
            Some(_) => "no right move is proved",
            None if played.verdict != Verdict::Blunder => return None,
            None if in_game
                .worth()
                .result()
                .and(played.worth.result())
                .is_some() =>
            {
                "the fifty-move rule draws all the same"
            }
            None => "it is not proved to change the result under the fifty-move rule",
        };
        let played = as_blunder(in_game.game().now(), &played.legal);
        Some(Err(NoExercise { played, cause }))
    }

    /// The position to solve, with its clock and move number.
    pub fn position(&self) -> &Position {
        self.judgement.game().now()
    }

    /// A win or a draw, for the side to move. Beyond the tables, it is the least that he is proved to have.
    pub(crate) fn goal(&self) -> Outcome {
        self.judgement.worth().at_least()
    }

    /// The mistake.
    pub(crate) fn played(&self) -> &Move {
        &self.played.legal
    }

    /// The answer, with at most `most_moves` moves, but at least one. A hunt has its own [`Aim`](crate::hunt::Aim).
    pub(super) fn line(&self, most_moves: Option<usize>) -> Result<Vec<Move>, Error> {
        let right = self.right();
        let is_right = |first: &Move| right.contains(&first.san());
        match &self.lesson {
            Some(lesson) if lesson.line.first().is_some_and(is_right) => Ok(lesson.line.clone()),
            _ => self.judgement.right_line(most_moves),
        }
    }

    /// How the mistake is punished, as far as that is known.
    pub(crate) fn refutation(&self, most_moves: Option<usize>) -> Result<Vec<Move>, Error> {
        match &self.lesson {
            Some(lesson) => Ok(lesson.refutation.clone()),
            None => (self.judgement).refutation(self.played().after(), most_moves),
        }
    }

    /// Every move that is known to reach the goal, as SAN in ASCII order.
    pub(crate) fn right(&self) -> Vec<&str> {
        self.judgement
            .sans(|judged| judged.worth.at_least() >= self.goal())
    }

    /// The moves that are proved neither to reach the goal nor to miss it, as SAN in ASCII order.
    pub fn open(&self) -> Vec<&str> {
        let goal = self.goal();
        self.judgement
            .sans(|judged| judged.worth.at_least() < goal && goal <= judged.worth.at_most())
    }

    /// The exercise if it has exactly one right move, and `None` if it has more. It is an error if that is not settled.
    pub fn if_unique(self) -> Option<Result<Exercise, NoExercise>> {
        match (self.right().len(), self.open().len()) {
            (1, 0) => Some(Ok(self)),
            (1, _) => Some(Err(NoExercise {
                played: as_blunder(self.position(), self.played()),
                cause: "its right move is not proved to be the only one",
            })),
            _ => None,
        }
    }

    /// The task, as in "White to play and win".
    pub(crate) fn task(&self) -> String {
        format!("{} to play and {}", self.position().turn(), self.verb())
    }

    /// "win", "draw", or "hold" where a draw is proved and a win is not ruled out.
    pub(super) fn verb(&self) -> &'static str {
        self.judgement
            .worth()
            .result()
            .map_or("hold", Outcome::name)
    }
}
