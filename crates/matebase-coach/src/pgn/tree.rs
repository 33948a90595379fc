//! Plays through a game with all its variations.

use matebase::Position;

use super::board::Board;
use super::game::{Line, Step};
use super::tokens::Kind;
use super::words::{is_null_move, standard_result};
use super::{PgnError, Replay};

/// The main line, or a line that could be played instead of a move.
#[derive(Default)]
pub(crate) struct Variation {
    pub plies: Vec<Ply>,
    /// Why it goes no further, if more is written.
    pub error: Option<PgnError>,
}

/// A move, with all that is written about it.
pub(crate) struct Ply {
    /// Its line in the file.
    pub line: usize,
    /// With its dots.
    pub number: String,
    pub san: String,
    pub is_null: bool,
    pub after: Position,
    pub glyphs: Vec<String>,
    /// Those before a variation's first move are among that move's.
    pub comments: String,
    pub variations: Vec<Variation>,
}

impl Replay<'_> {
    /// The start, and the main line.
    pub(crate) fn tree(&self) -> Result<(Position, Variation), PgnError> {
        let start = &self.boards[0];
        let mut main = self.variation(start, &self.line);
        match main.error.take() {
            Some(error) => Err(error),
            None => Ok((start.position()?, main)),
        }
    }

    /// The results in the tag and after the moves, as PGN writes them. A star is none.
    pub(crate) fn results(&self) -> Vec<&'static str> {
        let after_moves = self.line.result.map(|place| &*self.game.tokens[place].text);
        let written = self.game.tag("Result").into_iter().chain(after_moves);
        let results = written.filter_map(standard_result);
        results.filter(|&result| result != "*").collect()
    }

    fn variation(&self, start: &Board, line: &Line) -> Variation {
        let mut board = start.clone();
        let mut variation = Variation::default();
        let mut heading = &line.comments[..];
        for step in &line.steps {
            match self.ply(&mut board, step, std::mem::take(&mut heading)) {
                Ok(ply) => variation.plies.push(ply),
                Err(error) => {
                    variation.error = Some(error);
                    break;
                }
            }
        }
        variation
    }

    fn ply(&self, board: &mut Board, step: &Step, heading: &[usize]) -> Result<Ply, PgnError> {
        let tokens = &self.game.tokens;
        let token = &tokens[step.place];
        let before = board.clone();
        let number = before.move_number();
        let san = board
            .play(&token.text, self.letters)
            .map_err(|fault| PgnError::Move {
                line: token.line,
                number: number.clone(),
                text: token.text.clone(),
                fault,
                fitting: None,
            })?;
        let own = tokens[step.place..=step.end].iter();
        let own = own.take_while(|token| token.kind != Kind::Open);
        let glyphs = own.filter(|token| token.kind == Kind::Glyph);
        let comments = heading.iter().chain(&step.comments);
        let mut variations = Vec::new();
        for places in &step.variations {
            variations.push(match self.game.line(places.clone()) {
                Ok(line) => self.variation(&before, &line),
                Err(error) => Variation {
                    plies: Vec::new(),
                    error: Some(error),
                },
            });
        }
        Ok(Ply {
            line: token.line,
            number,
            san,
            is_null: is_null_move(&token.text),
            after: board.position()?,
            glyphs: glyphs.map(|token| token.text.clone()).collect(),
            comments: comments.map(|&place| &*tokens[place].text).collect(),
            variations,
        })
    }
}
