//! Reads whatever was pasted: a position, or a game.

use matebase::{Move, Position};

use super::notation::is_move;
use super::tokens::{Token, TokenKind};
use super::words::split_tag;
use super::{Games, Letters, PgnError, WrittenGame};
use crate::input::{play_uci, read_start, read_uci};

/// A position, and the moves that were played from it.
#[derive(Debug)]
pub struct Pasted {
    /// Where the moves start. A game starts anew after a null move, and when Chess960's castling is over.
    pub start: Position,
    /// The main line.
    pub moves: Vec<Move>,
    /// A note for each thing that had to be assumed or dropped.
    pub notes: Vec<String>,
}

/// Reads a position in any form, with the moves of a UCI command, or else the first game of some PGN.
///
/// ```
/// let pasted = matebase_coach::pgn::read_pasted("[FEN \"k7/8/2K5/8/8/8/8/7R w\"] 1. Kb6 Kb8 *")?;
/// assert_eq!(pasted.start.to_string(), "k7/8/2K5/8/8/8/8/7R w - - 0 1");
/// assert_eq!(pasted.moves[1].san(), "Kb8");
/// # Ok::<(), matebase_coach::pgn::PgnError>(())
/// ```
pub fn read_pasted(text: &str) -> Result<Pasted, PgnError> {
    let mut games = Games::new(text.as_bytes(), None);
    let Some(game) = games.next().filter(is_pgn) else {
        return read_position_with_moves(text);
    };
    let mut pasted = read_game(&game)?;
    if games.next().is_some() {
        pasted.notes.push("only the first game is read".into());
    }
    Ok(pasted)
}

/// Whether a text is PGN: it has a tag, or else starts with a move and holds no board.
fn is_pgn(game: &WrittenGame) -> bool {
    let is_tag = |token: &Token| token.kind == TokenKind::Tag && split_tag(&token.text).is_some();
    let first_move = game
        .tokens
        .iter()
        .find(|token| token.kind == TokenKind::Move);
    let may_be_played =
        |token: &Token| Letters::of_every_language().any(|letters| is_move(&token.text, &letters));
    let has_board = game
        .tokens
        .iter()
        .any(|token| token.kind == TokenKind::Move && token.text.contains('/'));
    game.tokens.iter().any(is_tag) || first_move.is_some_and(may_be_played) && !has_board
}

fn read_position_with_moves(text: &str) -> Result<Pasted, PgnError> {
    let start = read_start(text.trim())?;
    let mut pasted = Pasted {
        start: start.position,
        moves: Vec::new(),
        notes: start.notes,
    };
    for uci in start.moves {
        match read_uci(pasted.last(), &uci)? {
            Some(legal) => pasted.moves.push(legal),
            None => pasted.start_anew(play_uci(pasted.last(), &uci)?),
        }
    }
    Ok(pasted)
}

fn read_game(game: &WrittenGame) -> Result<Pasted, PgnError> {
    let fitting = match game.replay(&Letters::default()) {
        Err(PgnError::Move { fitting, .. }) => fitting,
        _ => None,
    };
    let letters = fitting.as_deref().cloned().unwrap_or_default();
    let replay = game.replay(&letters)?;
    let last = replay.sans.len();
    let first = replay
        .boards
        .iter()
        .position(|board| board.position().is_ok())
        .unwrap_or(last);
    let mut pasted = Pasted {
        start: replay.boards[first].position()?,
        moves: Vec::new(),
        notes: replay.notes().to_vec(),
    };
    let assumed = fitting.map(|letters| format!("it is read with the piece letters “{letters}”"));
    pasted.notes.extend(assumed);
    if first > 0 {
        pasted
            .notes
            .push("the moves are left out while Chess960 castling is possible".into());
    }
    for board in &replay.boards[first + 1..] {
        let after = board.position()?;
        match pasted
            .last()
            .moves()
            .into_iter()
            .find(|legal| legal.after().repeats(&after))
        {
            Some(legal) => pasted.moves.push(legal),
            None => pasted.start_anew(after),
        }
    }
    Ok(pasted)
}

impl Pasted {
    /// The position after the last move.
    pub(crate) fn last(&self) -> &Position {
        self.moves.last().map_or(&self.start, Move::after)
    }

    fn start_anew(&mut self, after_null_move: Position) {
        let note = "the moves up to the last null move are left out".to_string();
        self.start = after_null_move;
        self.moves.clear();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}
