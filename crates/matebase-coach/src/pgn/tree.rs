//! Plays through a game with all its variations.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use matebase::{Outcome, Position};

use super::board::Board;
use super::game::{WrittenLine, WrittenMove};
use super::tokens::TokenKind;
use super::words::{assessment, is_null_move, prose, standard_result};
use super::{PgnError, Replay};
use crate::input::shown;

/// A comment with more words than this is no verdict.
const WORDS_OF_A_SIGN: usize = 3;

/// A game's lines of play. They lie side by side, so that no work on them takes a stack as deep as their nesting.
pub(crate) struct Tree {
    pub start: Position,
    /// What is written of the start.
    pub signs: Vec<WrittenSign>,
    /// The main line comes first.
    pub lines: Vec<Variation>,
}

/// The main line, or a line that branches off another.
pub(crate) struct Variation {
    /// The plies from the game's start to the line's first move.
    pub depth: usize,
    pub plies: Vec<Ply>,
    /// The position after the line's last legal move.
    pub end: Position,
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
    pub before: Position,
    pub after: Position,
    pub written: Arc<WrittenMove>,
    /// The move's `!` and `?` of any kind, however they are written.
    pub glyphs: Vec<String>,
    /// What is written of the position after the move.
    pub signs: Vec<WrittenSign>,
    /// The move's comments. The first move of a variation also has the comments before it.
    pub comments: String,
    /// The lines that could be played instead, as places in [`Tree::lines`].
    pub alternatives: Vec<usize>,
    /// The lines in brackets that go on from the move.
    pub continuations: Vec<usize>,
}

/// Something short that is written of a position, and may be a verdict on it.
#[derive(Clone)]
pub(crate) struct WrittenSign {
    pub kind: SignKind,
    pub text: String,
    /// The line of the file, or 0 for a sign that is not in the file.
    pub line: usize,
    /// The sign's place among the game's tokens, unless it is in a tag.
    pub place: Option<usize>,
    /// The move that the sign follows.
    pub written: Option<Arc<WrittenMove>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SignKind {
    Glyph,
    Comment,
    /// A result at the end of a line, or in the game's tag.
    Result,
}

impl WrittenSign {
    /// The verdict on the start that the user has stipulated, which is not in the file.
    pub fn stipulated(text: &str) -> WrittenSign {
        WrittenSign {
            kind: SignKind::Comment,
            text: text.into(),
            line: 0,
            place: None,
            written: None,
        }
    }
}

/// A line in brackets that is yet to be played through.
struct Branch {
    board: Board,
    position: Position,
    depth: usize,
    places: Range<usize>,
}

struct TreeBuilder<'a> {
    replay: &'a Replay<'a>,
    /// The branches that are yet to be played, in the order of their places in the tree.
    waiting: VecDeque<Branch>,
    /// How many lines have a place in the tree.
    count: usize,
}

impl Tree {
    pub fn main(&self) -> &Variation {
        &self.lines[0]
    }
}

impl Replay<'_> {
    /// Plays through all lines of the game. A fault ends its line, also the main one.
    pub(crate) fn tree(&self) -> Result<Tree, PgnError> {
        let (board, mut builder) = (
            &self.boards[0],
            TreeBuilder {
                replay: self,
                waiting: VecDeque::new(),
                count: 1,
            },
        );
        let start = board.position()?;
        let mut main = builder.variation(board.clone(), &start, 0, &self.line);
        let mut signs = builder.signs(&self.line.comments, None);
        let mut results = self.results();
        results.dedup();
        let results = builder.results(&results, &self.line, &main);
        match main.plies.last_mut() {
            Some(last) => last.signs.extend(results),
            None => signs.extend(results),
        }
        let mut lines = vec![main];
        while let Some(branch) = builder.waiting.pop_front() {
            lines.push(builder.branch(branch));
        }
        Ok(Tree {
            start,
            signs,
            lines,
        })
    }

    /// The game's result, unless it has none, or two that differ.
    pub(crate) fn result_for_white(&self) -> Option<Outcome> {
        let mut results = self.results();
        results.dedup();
        match results[..] {
            ["1-0"] => Some(Outcome::Win),
            ["0-1"] => Some(Outcome::Loss),
            [_] => Some(Outcome::Draw),
            _ => None,
        }
    }

    /// The results in the tag and after the moves, as PGN writes them. A star is none.
    pub(crate) fn results(&self) -> Vec<&'static str> {
        self.game.results(&self.line).collect()
    }
}

impl TreeBuilder<'_> {
    fn branch(&mut self, branch: Branch) -> Variation {
        let game = self.replay.game;
        let line = match game.line(branch.places) {
            Ok(line) => line,
            Err(error) => {
                return Variation {
                    depth: branch.depth,
                    plies: Vec::new(),
                    end: branch.position,
                    error: Some(error),
                };
            }
        };
        let mut variation = self.variation(branch.board, &branch.position, branch.depth, &line);
        let result = line
            .result
            .and_then(|place| standard_result(&game.tokens[place].text));
        let results = self.results(result.as_slice(), &line, &variation);
        if let Some(last) = variation.plies.last_mut() {
            last.signs.extend(results);
        }
        variation
    }

    fn variation(
        &mut self,
        mut board: Board,
        start: &Position,
        depth: usize,
        line: &WrittenLine,
    ) -> Variation {
        let mut plies: Vec<Ply> = Vec::new();
        let mut heading = &line.comments[..];
        let played = line.moves.iter().try_for_each(|written| {
            let heading = std::mem::take(&mut heading);
            let position = plies.last().map_or(start, |last| &last.after).clone();
            plies.push(self.ply(&mut board, position, depth + plies.len(), written, heading)?);
            Ok(())
        });
        Variation {
            depth,
            end: plies.last().map_or(start, |last| &last.after).clone(),
            plies,
            error: played.err(),
        }
    }

    /// The signs among the tokens at these places, which follow a move or else stand at the start.
    fn signs(&self, places: &[usize], written: Option<&Arc<WrittenMove>>) -> Vec<WrittenSign> {
        let sign = |&place: &usize| {
            let token = &self.replay.game.tokens[place];
            let words = Vec::from_iter(prose(&token.text).take(WORDS_OF_A_SIGN + 1));
            let (kind, text) = match token.kind {
                TokenKind::Glyph => (SignKind::Glyph, token.text.clone()),
                TokenKind::Comment if words.len() <= WORDS_OF_A_SIGN => {
                    (SignKind::Comment, words.join(" "))
                }
                _ => return None,
            };
            Some(WrittenSign {
                kind,
                text: shown(&text).into(),
                line: token.line,
                place: Some(place),
                written: written.cloned(),
            })
        };
        places.iter().filter_map(sign).collect()
    }

    /// A line's results, as signs on its end. A line that breaks off has no end, and so gets none.
    fn results(
        &self,
        results: &[&str],
        line: &WrittenLine,
        played: &Variation,
    ) -> Vec<WrittenSign> {
        let (tokens, last) = (&self.replay.game.tokens, played.plies.last());
        let sign = |&text: &&str| WrittenSign {
            kind: SignKind::Result,
            text: text.into(),
            line: tokens[line.result.unwrap_or(tokens.len() - 1)].line,
            place: Some(line.result.unwrap_or(tokens.len())),
            written: last.map(|last| last.written.clone()),
        };
        let results = results.iter().filter(|_| played.error.is_none());
        results.map(sign).collect()
    }

    fn ply(
        &mut self,
        board: &mut Board,
        position: Position,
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
        let own = own.take_while(|token| token.kind != TokenKind::Open);
        let glyphs = own.filter(|token| token.kind == TokenKind::Glyph);
        let comments = heading.iter().chain(&written.comments);
        // What follows a variation may be said of the variation, and so is no sign of this move.
        let end = (written.variations.first()).map_or(usize::MAX, |first| first.start);
        let places = written.glyphs.iter().chain(&written.comments).copied();
        let shared = Arc::new(written.clone());
        let mut signs = self.signs(
            &Vec::from_iter(places.filter(|&place| place < end)),
            Some(&shared),
        );
        // In `Qh5+=` and `Qh5+-+`, the first plus is the move's if it checks.
        if let Some(sign) = signs.first_mut().filter(|_| san.ends_with('+'))
            && sign.place == Some(written.place + 1)
            && tokens[written.place + 1].gap.is_empty()
            && !token.text.ends_with('+')
            && ["+=", "+-+"].contains(&&*sign.text)
        {
            sign.text.remove(0);
        }
        let mut ply = Ply {
            line: token.line,
            number,
            san,
            is_null: is_null_move(&token.text),
            before: position,
            after: board.position()?,
            written: shared,
            glyphs: glyphs
                .filter_map(|token| Some(assessment(&shown(&token.text))?.into()))
                .collect(),
            signs,
            comments: comments.map(|&place| &*tokens[place].text).collect(),
            alternatives: Vec::new(),
            continuations: Vec::new(),
        };
        for places in &written.variations {
            let (list, board, position, depth) = if self.goes_on(places.clone(), &before, board) {
                (&mut ply.continuations, board.clone(), &ply.after, depth + 1)
            } else {
                (&mut ply.alternatives, before.clone(), &ply.before, depth)
            };
            list.push(self.count);
            self.count += 1;
            self.waiting.push_back(Branch {
                board,
                position: position.clone(),
                depth,
                places: places.clone(),
            });
        }
        Ok(ply)
    }

    /// Whether a line in brackets goes on from the move before it, as in books, where PGN has it replace that move.
    fn goes_on(&self, places: Range<usize>, before: &Board, after: &Board) -> bool {
        let tokens = &self.replay.game.tokens[places];
        let Some(first) = tokens
            .iter()
            .position(|token| token.kind == TokenKind::Move)
        else {
            return false;
        };
        let is_legal = |board: &Board| {
            let mut board = board.clone();
            board.play(&tokens[first].text, self.replay.letters).is_ok()
        };
        let numbers = tokens[..first]
            .iter()
            .filter(|token| token.kind == TokenKind::Number);
        let number: String = numbers
            .map(|token| token.text.replace('…', "..."))
            .collect();
        let is_blacks = |number: &str| number.contains("..");
        let names_the_mover =
            !number.is_empty() && is_blacks(&number) == is_blacks(&before.move_number());
        !names_the_mover && is_legal(after) && (number == after.move_number() || !is_legal(before))
    }
}
