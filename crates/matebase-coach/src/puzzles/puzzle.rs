//! An exercise with its answer, in the words that the PGN and the sheet share.

use matebase::{Category, Error, Map, Move, Outcome, Position, PositionKey, Role, Square};

use super::exercise::{Exercise, as_blunder};
use crate::maps::role_name;
use crate::pgn::Replay;
use crate::reasons::{map_after, reason};
use crate::remarks::fault;
use crate::words::{count, either, numbered_from, printable};

/// The game's tags that a puzzle keeps, in PGN's order.
pub(super) const TAGS: [&str; 6] = ["Event", "Site", "Date", "Round", "White", "Black"];

/// The most circled squares. More would point at nothing.
const MOST_CIRCLES: usize = 24;

/// A game that puzzles are made from.
pub struct SourceGame<'a> {
    replay: &'a Replay<'a>,
    /// The values of [`TAGS`], read once for all the game's puzzles, as a missing tag is looked for in the whole game.
    tags: [Option<String>; 6],
}

/// An exercise with its line, and what its game says of itself.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(super) exercise: Exercise,
    /// The answer, which has at least one move.
    pub(super) line: Vec<Move>,
    /// What follows the mistake.
    refutation: Vec<Move>,
    /// Why the mistake is one, and why the answer is the only move, where that is proved.
    mistake_reason: Option<String>,
    pub(super) answer_reason: Option<String>,
    /// The map after the mistake. There is none if nothing of it is known, or if the clock, which a map ignores,
    /// decides.
    pub(super) map: Option<Map>,
    /// The values of [`TAGS`], on one line each.
    pub(super) tags: [Option<String>; 6],
    /// The game's own comment on the mistake, on one line.
    pub(super) comment: String,
}

impl<'a> SourceGame<'a> {
    /// Reads the tags that a puzzle keeps.
    pub fn new(replay: &'a Replay<'a>) -> SourceGame<'a> {
        let tags = TAGS.map(|name| replay.game().tag_text(name).as_deref().map(printable));
        SourceGame { replay, tags }
    }
}

impl Puzzle {
    /// The puzzle of an exercise from this game, with a line of at most `line_moves` moves, but at least one.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::probe`](matebase::Tablebase::probe).
    pub fn new(
        exercise: Exercise,
        source: &SourceGame,
        line_moves: Option<usize>,
    ) -> Result<Puzzle, Error> {
        let line_moves = line_moves.map(|moves| moves.max(1));
        let (line, judgement) = (exercise.line(line_moves)?, &exercise.judgement);
        let answer = line
            .first()
            .and_then(|first| judgement.move_to(first.after()));
        let map = map_after(judgement, exercise.played()).ok();
        let is_by_rule = judgement.worth().is_spoiled() || exercise.played.worth.is_spoiled();
        Ok(Puzzle {
            mistake_reason: reason(judgement, &exercise.played),
            answer_reason: answer.and_then(|answer| reason(judgement, answer)),
            map: map.filter(|map| map.open() < map.squares().len() && !is_by_rule),
            line,
            refutation: exercise.refutation(line_moves)?,
            tags: source.tags.clone(),
            comment: printable(&source.replay.comment(exercise.plies_left)),
            exercise,
        })
    }

    /// A key that two puzzles share just if they have the same position, whatever its clock.
    pub fn key(&self) -> PositionKey {
        self.exercise.position().key()
    }

    /// Sentences on what a diagram does not show.
    pub(super) fn conditions(&self) -> Vec<String> {
        let position = self.exercise.position();
        let moves = self.exercise.judgement.moves();
        let mut conditions = castling(position);
        let mut legal = moves.iter().map(|judged| &judged.legal);
        if let Some(capture) = legal.find(|legal| is_en_passant(position, legal)) {
            let square = capture.to();
            conditions.push(format!("En passant is possible on {square}."));
        }
        if moves.iter().any(|judged| judged.worth.is_spoiled()) {
            conditions.push(format!(
                "The fifty-move rule counts: {} gone.",
                count(position.clock(), "half-move")
            ));
        }
        conditions
    }

    /// The right moves, but for the line's first.
    pub(super) fn alternatives(&self) -> Vec<&str> {
        let mut right = self.exercise.right();
        right.retain(|&san| san != self.line[0].san());
        right
    }

    /// "wins", "draws" or "holds".
    pub(super) fn verb(&self) -> String {
        format!("{}s", self.exercise.verb())
    }

    /// A sentence on the moves that may be right too, if any are not settled.
    pub(super) fn doubt(&self) -> Option<String> {
        let open = either(&self.exercise.open());
        (!open.is_empty()).then(|| format!("It is not settled whether {open} {} too.", self.verb()))
    }

    /// The position's worth, as in "White mates in 12." A plain draw has nothing to add to its task.
    pub(super) fn worth(&self) -> Option<String> {
        let worth = self.exercise.judgement.worth();
        (worth.bounds().result() != Some(Outcome::Draw)).then(|| format!("{worth}."))
    }

    /// The mistake, with its number and its mark.
    pub(super) fn played(&self) -> String {
        as_blunder(self.exercise.position(), self.exercise.played())
    }

    /// What is wrong with the mistake.
    pub(super) fn fault(&self) -> String {
        let exercise = &self.exercise;
        let fault = fault(exercise.judgement.worth(), &exercise.played);
        Vec::from_iter(fault.into_iter().chain(self.mistake_reason.clone())).join(" ")
    }

    /// The map as PGN can show it: the command that circles the right squares, and a sentence.
    pub(super) fn circles(&self) -> Option<String> {
        let map = self.map.as_ref()?;
        let squares = right_squares(map, self.exercise.goal());
        if !(1..=MOST_CIRCLES).contains(&squares.len()) {
            return None;
        }
        let green = Vec::from_iter(squares.iter().map(|square| format!("G{square}"))).join(",");
        let (man, verb) = (role_name(map.man().role()), self.exercise.verb());
        Some(format!(
            "[%csl {green}] On a circled square, the {man} would {verb}."
        ))
    }

    /// The moves that punish the mistake, with their numbers, if any are known.
    pub(super) fn refutation(&self) -> Option<String> {
        let after = self.exercise.played().after();
        (!self.refutation.is_empty()).then(|| numbered_from(after, &self.refutation))
    }

    pub(super) fn numbered(&self, line: &[Move]) -> String {
        numbered_from(self.exercise.position(), line)
    }
}

/// The squares of a map that reach the goal for the side that has just moved, under the fifty-move rule too.
fn right_squares(map: &Map, goal: Outcome) -> Vec<Square> {
    let worst = if goal == Outcome::Win {
        Category::Loss
    } else {
        Category::CursedWin
    };
    let squares = map.squares().iter();
    let right = squares.filter(|(_, at)| *at.categories().end() <= worst);
    right.map(|&(square, _)| square).collect()
}

fn castling(position: &Position) -> Vec<String> {
    let fen = position.to_string();
    let rights = fen.split(' ').nth(2).unwrap_or_default();
    let sentences = [
        ('K', "White may still castle short."),
        ('Q', "White may still castle long."),
        ('k', "Black may still castle short."),
        ('q', "Black may still castle long."),
    ];
    let held = sentences
        .iter()
        .filter(|(right, _)| rights.contains(*right));
    held.map(|(_, sentence)| sentence.to_string()).collect()
}

/// Whether a move captures en passant: it takes a pawn, and lands on a square that was empty.
fn is_en_passant(position: &Position, legal: &Move) -> bool {
    legal.capture() == Some(Role::Pawn) && position.man_on(legal.to()).is_none()
}
