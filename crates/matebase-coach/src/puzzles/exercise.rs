//! Finds the positions in which a move changed the result of a game.

use matebase::{Category, Color, Error, Move, Outcome, Position, Tablebase};

use crate::{Game, Judge, JudgedMove, Judgement};

/// The position before a move that changed the result of the game, under the fifty-move rule.
///
/// An exercise needs no history: the move is as wrong in a game that starts from its FEN.
#[derive(Clone, Debug)]
pub struct Exercise {
    pub(super) judgement: Judgement,
    pub(super) played: JudgedMove,
    /// The plies of the game that followed the mistake.
    pub(super) plies_left: usize,
}

/// The exercises for these sides in a game's last positions, which are given in the order of play.
///
/// # Errors
///
/// As for [`Judge::judge`].
pub fn exercises(
    judge: &Judge,
    ending: &[Position],
    sides: &[Color],
) -> Result<Vec<Exercise>, Error> {
    let recall = judge.prove_backwards(ending)?;
    let mut found = Vec::new();
    for (ply, ((game, _), after)) in Game::as_played(ending)
        .zip(ending.iter().skip(1))
        .enumerate()
    {
        if !sides.contains(&game.now().turn())
            || !may_be_mistake(judge.tablebase(), game.now(), after)?
        {
            continue;
        }
        let judge_in = |game: &Game| recall.judge_played(game, Some(after));
        let alone = Game::new(game.now().clone());
        if alone.end().is_none()
            && judge_in(&game)?.is_some_and(|in_game| mistake(&in_game, after).is_some())
            && let Some(judgement) = judge_in(&alone)?
            && let Some(played) = mistake(&judgement, after).cloned()
        {
            let plies_left = ending.len() - ply - 2;
            found.push(Exercise {
                judgement,
                played,
                plies_left,
            });
        }
    }
    Ok(found)
}

/// Two look-ups clear most moves, where a judgement takes one for each legal move.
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
        Category::Win => after.category() != Category::Loss,
        Category::Loss => false,
        // The clock after the move may be one that nobody has claimed a draw by.
        _ => after.outcome() == Outcome::Win,
    })
}

/// The move to this position, if it makes the result of the game worse.
fn mistake<'a>(judgement: &'a Judgement, after: &Position) -> Option<&'a JudgedMove> {
    let played = judgement.move_to(after)?;
    (played.worth.at_most() < judgement.worth().at_least()).then_some(played)
}

impl Exercise {
    /// The position to solve, with its clock and move number.
    pub fn position(&self) -> &Position {
        self.judgement.game().now()
    }

    /// A win or a draw, for the side to move.
    pub fn goal(&self) -> Outcome {
        self.judgement.worth().at_least()
    }

    /// The mistake.
    pub fn played(&self) -> &Move {
        &self.played.legal
    }

    /// Every move that reaches the goal, as SAN in ASCII order.
    pub fn right(&self) -> Vec<&str> {
        self.judgement
            .sans(|judged| judged.worth.at_least() >= self.goal())
    }

    /// "White to play and win".
    pub fn task(&self) -> String {
        format!("{} to play and {}", self.position().turn(), self.goal())
    }
}
