//! The second step from PGN to a set of drills: judges the ending of one game.

use std::time::Duration;

use matebase::{Color, Error, Material, Outcome, Position, Tablebase};
use serde::{Deserialize, Serialize};

use super::PageError;
use super::position::LONGEST_PROOF;
use crate::drill::{Goal, defence};
use crate::hunt::{Aim, GameProofs, Hunt};
use crate::judge::MOVES_OF_A_REFUTATION;
use crate::proof::shortfall_in_words;
use crate::puzzles::{Exercise, exercises};
use crate::sizes::{ON_THE_SPOT, SMALL};
use crate::words::{numbered_from, numbered_move};
use crate::{Budget, Game, Judge, Judgement};

/// A position gets up to its game's time divided by this, kept within `FOR_A_POSITION`. The manual states these times.
const PARTS: u32 = 10;
const FOR_A_POSITION: (Duration, Duration) = (Duration::from_millis(500), Duration::from_secs(20));
const FOR_A_SET_UP: Duration = Duration::from_secs(10);
/// A lesson's lines are as long as a refutation, since a drill plays its own right line.
const AIM: Aim = Aim {
    line_moves: Some(MOVES_OF_A_REFUTATION),
    is_exercise: true,
};

/// The fields of the request `exercises`.
#[derive(Debug, Deserialize, Serialize)]
pub(super) struct EndingFields {
    /// FENs, with commas between them.
    positions: String,
    /// Whose mistakes count: `w`, `b` or both.
    sides: String,
    /// The game starts with its ending, so it may be an exercise.
    set_up: bool,
    /// The time for the proofs of the game's moves, which the page adds: the game's share of the set's time.
    #[serde(skip_serializing)]
    milliseconds: Option<u64>,
}

#[derive(Debug)]
pub(super) struct GameEnding {
    positions: Vec<Position>,
    sides: Vec<Color>,
    is_set_up: bool,
    time: Duration,
}

#[derive(Debug, Serialize)]
pub(super) struct ExercisesJson {
    exercises: Vec<ExerciseJson>,
    /// How many positions are not settled, and so may hide a mistake.
    unsettled: usize,
}

#[derive(Debug, Serialize)]
struct ExerciseJson {
    fen: String,
    material: String,
    goal: Goal,
    /// The mistake, with its number.
    played: Option<String>,
    /// How the mistake is punished, with the numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    refutation: Option<String>,
}

impl EndingFields {
    pub fn new(positions: &[Position], sides: &[Color], is_set_up: bool) -> EndingFields {
        EndingFields {
            positions: Vec::from_iter(positions.iter().map(Position::to_string)).join(","),
            sides: sides.iter().map(|&side| letter(side)).collect(),
            set_up: is_set_up,
            milliseconds: None,
        }
    }
}

fn letter(side: Color) -> char {
    match side {
        Color::White => 'w',
        Color::Black => 'b',
    }
}

impl TryFrom<EndingFields> for GameEnding {
    type Error = Error;

    fn try_from(fields: EndingFields) -> Result<GameEnding, Error> {
        let positions = fields.positions.split(',').map(str::parse);
        let sides = [Color::White, Color::Black].into_iter();
        Ok(GameEnding {
            positions: positions.collect::<Result<_, _>>()?,
            sides: sides
                .filter(|&side| fields.sides.contains(letter(side)))
                .collect(),
            is_set_up: fields.set_up,
            time: (fields.milliseconds)
                .map_or(FOR_A_SET_UP, Duration::from_millis)
                .min(LONGEST_PROOF),
        })
    }
}

impl GameEnding {
    /// The largest material, if that is beyond solving.
    pub fn to_prove(&self) -> Option<Material> {
        let largest = (self.positions.iter().map(Position::material)).max_by_key(|one| one.men());
        largest.filter(|material| material.men() > ON_THE_SPOT)
    }

    /// The position before each proved mistake. A set-up game that has none is an exercise, and gives its start.
    pub fn exercises(&self, tablebase: &Tablebase) -> Result<ExercisesJson, PageError> {
        let judge = |time| {
            let judge = Judge::new(tablebase).counting_up_to(SMALL);
            match self.to_prove() {
                Some(_) => judge.proving_for(time),
                None => judge,
            }
        };
        // The start comes first, as its longer proof may settle the moves that follow.
        let start = self.positions.first().filter(|_| self.is_set_up);
        let set_up = start.map(|start| set_up(&judge(FOR_A_SET_UP).counting_up_to(0), start));
        let mut proofs = GameProofs::new(self.positions.clone(), self.sides.clone());
        let time = (self.time / PARTS).clamp(FOR_A_POSITION.0, FOR_A_POSITION.1);
        let hunt = Hunt {
            judge: &judge(time).within(Budget::default().part(self.time)),
            aim: AIM,
            watcher: &drop,
        };
        hunt.run([&mut proofs]);
        let mistakes = exercises(&judge(Duration::ZERO), &mut proofs)?;
        let exercises = match set_up {
            Some(set_up) if mistakes.is_empty() => {
                let (start, goal) = set_up?;
                let is_wanted = self.sides.contains(&start.turn());
                Vec::from_iter(is_wanted.then(|| ExerciseJson::new(&start, goal)))
            }
            _ => (mistakes.iter().map(ExerciseJson::of_mistake)).collect::<Result<_, _>>()?,
        };
        Ok(ExercisesJson {
            exercises,
            unsettled: proofs.unsettled(),
        })
    }
}

/// The position to drill, and its goal. The player takes the winner's side, so a loser who is to move has moved.
fn set_up(judge: &Judge, start: &Position) -> Result<(Position, Outcome), PageError> {
    let game = Game::new(start.clone());
    if let Some(end) = game.end() {
        return Err(PageError::Over(end));
    }
    let judgement = judge.judge(&game)?;
    match judgement.worth().result() {
        Some(Outcome::Loss) => {
            let opening = defence(&judgement, 0)?.ok_or(PageError::NoMove)?;
            Ok((opening.after().clone(), Outcome::Win))
        }
        Some(goal) => Ok((start.clone(), goal)),
        None => Err(PageError::Unproved(why_unsettled(&judgement))),
    }
}

fn why_unsettled(judgement: &Judgement) -> String {
    match judgement.proof().shortfall() {
        Some(shortfall) => shortfall_in_words(shortfall, "time", "memory"),
        None => "the fifty-move rule may draw it".into(),
    }
}

impl ExerciseJson {
    fn of_mistake(mistake: &Exercise) -> Result<ExerciseJson, Error> {
        let (position, played) = (mistake.position(), mistake.played());
        let refutation = mistake.refutation(AIM.line_moves)?;
        Ok(ExerciseJson {
            played: Some(numbered_move(position, played)),
            refutation: (!refutation.is_empty())
                .then(|| numbered_from(played.after(), &refutation)),
            ..ExerciseJson::new(position, mistake.goal())
        })
    }

    fn new(position: &Position, goal: Outcome) -> ExerciseJson {
        ExerciseJson {
            fen: position.to_string(),
            material: position.material().to_string(),
            goal: if goal == Outcome::Win {
                Goal::Win
            } else {
                Goal::Hold
            },
            played: None,
            refutation: None,
        }
    }
}
