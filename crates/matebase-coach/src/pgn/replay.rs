//! Plays through a game's main line.

use matebase::{Position, Prover};

use super::board::Board;
use super::game::Line;
use super::tokens::Kind;
use super::words::prose;
use super::{Game, Letters, PgnError};

/// The longest game that the rules allow has 17,697.
pub(super) const MOST_PLIES: usize = 20_000;

/// A game whose main line is known to be legal.
pub struct Replay<'a> {
    pub(super) game: &'a Game,
    pub(super) letters: &'a Letters,
    pub(super) line: Line,
    /// Each step of the line, in standard notation.
    pub(super) sans: Vec<String>,
    /// The start, and the board after each step.
    pub(super) boards: Vec<Board>,
    notes: Vec<String>,
}

impl Game {
    /// Plays through the main line. A null move passes the turn.
    pub fn replay<'a>(&'a self, letters: &'a Letters) -> Result<Replay<'a>, PgnError> {
        let line = self.main_line()?;
        let (start, notes) = Board::start(self)?;
        self.check_first_number(&line)?;
        if line.steps.len() > MOST_PLIES {
            return Err(PgnError::TooLong);
        }
        let mut board = start.clone();
        let mut sans = Vec::new();
        let mut boards = vec![start];
        for step in &line.steps {
            let token = &self.tokens[step.place];
            let san = board
                .play(&token.text, letters)
                .map_err(|fault| PgnError::Move {
                    line: token.line,
                    number: board.move_number(),
                    text: token.text.clone(),
                    fault,
                    fitting: self.fitting_letters(&line, &boards[0]).map(Box::new),
                })?;
            sans.push(san);
            boards.push(board.clone());
        }
        Ok(Replay {
            game: self,
            letters,
            line,
            sans,
            boards,
            notes,
        })
    }

    /// Moves that were cut off from their game may by chance be legal from the start too.
    fn check_first_number(&self, line: &Line) -> Result<(), PgnError> {
        let before_first = line
            .steps
            .first()
            .and_then(|step| self.tokens[..step.place].last());
        match before_first.and_then(|token| Some((token.line, token.number()?))) {
            Some((line, number @ 2..)) if self.tag("FEN").is_none() => {
                Err(PgnError::NoStart { line, number })
            }
            _ => Ok(()),
        }
    }

    /// The first language in which every move of the line is legal.
    fn fitting_letters(&self, line: &Line, start: &Board) -> Option<Letters> {
        Letters::of_every_language().find(|letters| {
            let mut board = start.clone();
            let mut moves = line.steps.iter().map(|step| &self.tokens[step.place].text);
            moves.all(|text| board.play(text, letters).is_ok())
        })
    }
}

impl Replay<'_> {
    /// The game as it was written.
    pub fn game(&self) -> &Game {
        self.game
    }

    /// One for each thing in the start position that had to be assumed or dropped.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The positions with at most so many men, which are the last ones.
    pub fn ending(&self, men: usize) -> Result<Vec<Position>, PgnError> {
        let boards = self.boards.iter().filter(|board| board.men() <= men);
        boards.map(Board::position).collect()
    }

    /// The positions from the first that a [`Prover`] accepts.
    pub fn provable(&self) -> Result<Vec<Position>, PgnError> {
        let is_accepted = |position: &Position| Prover::accepts(position).is_ok();
        let positions = self.boards.iter().map(Board::position);
        positions
            .skip_while(|position| !position.as_ref().is_ok_and(is_accepted))
            .collect()
    }

    /// What the game's own comments say of the move after which so many plies are left, without `[%commands]`.
    pub(crate) fn comment(&self, plies_left: usize) -> String {
        let step = self.line.steps.iter().nth_back(plies_left);
        let places = step.into_iter().flat_map(|step| &step.comments);
        let tokens = places.map(|&place| &self.game.tokens[place]);
        let comments = tokens.filter(|token| token.kind == Kind::Comment);
        let words: Vec<&str> = comments.flat_map(|token| prose(&token.text)).collect();
        words.join(" ")
    }
}
