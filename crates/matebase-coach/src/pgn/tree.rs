//! Plays through a game with all its variations.

use std::collections::VecDeque;
use std::ops::Range;

use matebase::Position;

use super::board::Board;
use super::game::{WrittenLine, WrittenMove};
use super::tokens::Kind;
use super::words::{is_null_move, standard_result};
use super::{PgnError, Replay};

/// A game's lines of play. They lie side by side, so that no work on them takes a stack as deep as their nesting.
pub(crate) struct Tree {
    pub start: Position,
    /// The main line comes first.
    pub lines: Vec<Variation>,
}

/// The main line, or a line that branches off another.
pub(crate) struct Variation {
    /// The plies from the game's start to its first.
    pub depth: usize,
    pub plies: Vec<Ply>,
    /// Why the line goes no further, if more is written.
    pub error: Option<PgnError>,
}

/// A move, with all that is written about it.
pub(crate) struct Ply {
    /// The line of the file that the move is on.
    pub line: usize,
    /// The move's number, with its dots.
    pub number: String,
    pub san: String,
    pub is_null: bool,
    pub after: Position,
    pub glyphs: Vec<String>,
    /// The comments before a variation's first move are among that move's.
    pub comments: String,
    /// The lines that could be played instead, as places in [`Tree::lines`].
    pub alternatives: Vec<usize>,
    /// The lines in brackets that go on from it.
    pub continuations: Vec<usize>,
}

/// A line in brackets that is yet to be played through.
struct Branch {
    board: Board,
    depth: usize,
    places: Range<usize>,
}

struct Builder<'a> {
    replay: &'a Replay<'a>,
    /// In the order of their places in the tree.
    waiting: VecDeque<Branch>,
    /// The lines that have a place.
    count: usize,
}

impl Tree {
    pub fn main(&self) -> &Variation {
        &self.lines[0]
    }
}

impl Replay<'_> {
    /// A fault in the main line is an error, and one in a variation ends that variation.
    pub(crate) fn tree(&self) -> Result<Tree, PgnError> {
        let start = &self.boards[0];
        let mut builder = Builder {
            replay: self,
            waiting: VecDeque::new(),
            count: 1,
        };
        let mut lines = vec![builder.variation(start.clone(), 0, &self.line)];
        if let Some(error) = lines[0].error.take() {
            return Err(error);
        }
        while let Some(branch) = builder.waiting.pop_front() {
            lines.push(match self.game.line(branch.places) {
                Ok(line) => builder.variation(branch.board, branch.depth, &line),
                Err(error) => Variation {
                    depth: branch.depth,
                    plies: Vec::new(),
                    error: Some(error),
                },
            });
        }
        Ok(Tree {
            start: start.position()?,
            lines,
        })
    }

    /// The results in the tag and after the moves, as PGN writes them. A star is none.
    pub(crate) fn results(&self) -> Vec<&'static str> {
        let after_moves = self.line.result.map(|place| &*self.game.tokens[place].text);
        let written = self.game.tag("Result").into_iter().chain(after_moves);
        let results = written.filter_map(standard_result);
        results.filter(|&result| result != "*").collect()
    }
}

impl Builder<'_> {
    fn variation(&mut self, mut board: Board, depth: usize, line: &WrittenLine) -> Variation {
        let mut plies = Vec::new();
        let mut heading = &line.comments[..];
        let played = line.moves.iter().try_for_each(|written| {
            let heading = std::mem::take(&mut heading);
            plies.push(self.ply(&mut board, depth + plies.len(), written, heading)?);
            Ok(())
        });
        Variation {
            depth,
            plies,
            error: played.err(),
        }
    }

    fn ply(
        &mut self,
        board: &mut Board,
        depth: usize,
        written: &WrittenMove,
        heading: &[usize],
    ) -> Result<Ply, PgnError> {
        let tokens = &self.replay.game.tokens;
        let token = &tokens[written.place];
        let before = board.clone();
        let number = before.move_number();
        let san = board
            .play(&token.text, self.replay.letters)
            .map_err(|fault| PgnError::Move {
                line: token.line,
                number: number.clone(),
                text: token.text.clone(),
                fault,
                fitting: None,
            })?;
        let own = tokens[written.place..=written.end].iter();
        let own = own.take_while(|token| token.kind != Kind::Open);
        let glyphs = own.filter(|token| token.kind == Kind::Glyph);
        let comments = heading.iter().chain(&written.comments);
        let mut ply = Ply {
            line: token.line,
            number,
            san,
            is_null: is_null_move(&token.text),
            after: board.position()?,
            glyphs: glyphs.map(|token| token.text.clone()).collect(),
            comments: comments.map(|&place| &*tokens[place].text).collect(),
            alternatives: Vec::new(),
            continuations: Vec::new(),
        };
        for places in &written.variations {
            let (list, board, depth) = if self.goes_on(places.clone(), &before, board) {
                (&mut ply.continuations, board.clone(), depth + 1)
            } else {
                (&mut ply.alternatives, before.clone(), depth)
            };
            list.push(self.count);
            self.count += 1;
            self.waiting.push_back(Branch {
                board,
                depth,
                places: places.clone(),
            });
        }
        Ok(ply)
    }

    /// Whether a line in brackets goes on from the move before it, as in books, where PGN has it replace that move.
    fn goes_on(&self, places: Range<usize>, before: &Board, after: &Board) -> bool {
        let tokens = &self.replay.game.tokens[places];
        let Some(first) = tokens.iter().position(|token| token.kind == Kind::Move) else {
            return false;
        };
        let is_legal = |board: &Board| {
            let mut board = board.clone();
            board.play(&tokens[first].text, self.replay.letters).is_ok()
        };
        let numbers = tokens[..first]
            .iter()
            .filter(|token| token.kind == Kind::Number);
        let number: String = numbers
            .map(|token| token.text.replace('…', "..."))
            .collect();
        let is_blacks = |number: &str| number.contains("..");
        let names_the_mover =
            !number.is_empty() && is_blacks(&number) == is_blacks(&before.move_number());
        !names_the_mover && is_legal(after) && (number == after.move_number() || !is_legal(before))
    }
}
