//! The arguments of `position`.

use anyhow::{Context, ensure};
use matebase_coach::Game;
use matebase_coach::input::quote;
use shakmaty::CastlingMode;

use super::board::GuiBoard;

const NULL_MOVE: &str = "0000";
/// The most plies of a game. The longest that the rules allow has 17,697.
const MOST_PLIES: usize = 20_000;

/// A game, as the GUI, the tables and another engine each see it.
#[derive(Clone)]
pub struct GuiGame {
    pub board: GuiBoard,
    /// The game for the judge. `None` while a side may castle as only Chess960 does.
    pub game: Option<Game>,
    pub command: String,
}

impl GuiGame {
    pub fn read(arguments: &str, mode: CastlingMode) -> anyhow::Result<GuiGame> {
        let (start, moves) = arguments.split_once("moves").unwrap_or((arguments, ""));
        let plies = moves.split_whitespace().count();
        ensure!(
            plies <= MOST_PLIES,
            "the game has {plies} plies, and the limit is {MOST_PLIES}"
        );
        let board = GuiBoard::read(start.trim(), mode)?;
        let mut setup = GuiGame {
            game: board.position().map(Game::new),
            command: command_from(&board),
            board,
        };
        for name in moves.split_whitespace() {
            setup.play(name).with_context(|| {
                format!(
                    "{} is not a legal move in {}",
                    quote(name),
                    setup.board.fen()
                )
            })?;
        }
        Ok(setup)
    }

    /// Plays the move of this name. `None` if there is no such move.
    fn play(&mut self, name: &str) -> Option<()> {
        let legal = self.board.find(name);
        self.board = match legal {
            Some(legal) => self.board.after(legal),
            None if name == NULL_MOVE => self.board.after_null_move()?,
            None => return None,
        };
        if legal.is_some_and(|legal| self.board.name(legal).eq_ignore_ascii_case(name)) {
            self.command.extend([" ", &name.to_ascii_lowercase()]);
        } else {
            // Not every engine reads a null move, or castling in the other notation. So its game starts after them.
            self.command = command_from(&self.board);
        }
        match (&mut self.game, self.board.position()) {
            (Some(game), Some(position)) => game.push(position),
            (game, position) => *game = position.map(Game::new),
        }
        Some(())
    }
}

fn command_from(start: &GuiBoard) -> String {
    format!("position fen {} moves", start.fen())
}
