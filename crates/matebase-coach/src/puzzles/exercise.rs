//! Finds the positions in which a move changed the result of a game.

use matebase::{Category, Color, Error, Move, Outcome, Position, Tablebase};

use crate::{Game, JudgedMove, Judgement};

/// The position before a move that changed the result of the game, under the fifty-move rule.
///
/// It needs no history: the move is as wrong in a game that starts from its FEN.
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
/// As for [`Tablebase::probe`].
pub fn exercises(
    tablebase: &Tablebase,
    ending: &[Position],
    sides: &[Color],
) -> Result<Vec<Exercise>, Error> {
    let mut found = Vec::new();
    let Some((first, later)) = ending.split_first() else {
        return Ok(found);
    };
    let mut game = Game::new(first.clone());
    for (after, plies_left) in later.iter().zip((0..later.len()).rev()) {
        if sides.contains(&game.now().turn())
            && may_be_mistake(tablebase, game.now(), after)?
            && mistake(&Judgement::quick(tablebase, &game)?, after).is_some()
        {
            found.extend(Exercise::new(tablebase, game.now(), after, plies_left)?);
        }
        game.push(after.clone());
    }
    Ok(found)
}

/// Two look-ups clear most moves, where a judgement takes one for each legal move.
fn may_be_mistake(
    tablebase: &Tablebase,
    before: &Position,
    after: &Position,
) -> Result<bool, Error> {
    let category = |position| tablebase.value(position).map(|value| value.category());
    Ok(match category(before)? {
        Category::Win => category(after)? != Category::Loss,
        Category::Loss => false,
        _ => category(after)? == Category::Win,
    })
}

/// The move to this position, if it makes the result of the game worse.
fn mistake<'a>(judgement: &'a Judgement, after: &Position) -> Option<&'a JudgedMove> {
    let played = judgement.move_to(after)?;
    (played.worth.result() < judgement.worth().result()).then_some(played)
}

impl Exercise {
    fn new(
        tablebase: &Tablebase,
        before: &Position,
        after: &Position,
        plies_left: usize,
    ) -> Result<Option<Exercise>, Error> {
        let game = Game::new(before.clone());
        if game.end().is_some() {
            return Ok(None);
        }
        let judgement = Judgement::new(tablebase, &game)?;
        let played = mistake(&judgement, after).cloned();
        Ok(played.map(|played| Exercise {
            judgement,
            played,
            plies_left,
        }))
    }

    /// With its clock and move number.
    pub fn position(&self) -> &Position {
        self.judgement.game().now()
    }

    /// A win or a draw, for the side to move.
    pub fn goal(&self) -> Outcome {
        self.judgement.worth().result()
    }

    /// The mistake.
    pub fn played(&self) -> &Move {
        &self.played.legal
    }

    /// Every move that reaches the goal, as SAN in ASCII order.
    pub fn right(&self) -> Vec<&str> {
        self.judgement
            .sans(|judged| judged.worth.result() == self.goal())
    }

    /// "White to play and win".
    pub fn task(&self) -> String {
        format!("{} to play and {}", self.position().turn(), self.goal())
    }
}
