//! The arguments of `position`.

use matebase::Position;
use matebase_coach::Game;
use matebase_coach::input::{play_uci, read_position};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const NULL_MOVE: &str = "0000";
const KING_TAKES_ROOK: [&str; 4] = ["e1h1", "e1a1", "e8h8", "e8a8"];

/// A game, and the same as a command for another engine.
#[derive(Clone)]
pub struct Setup {
    pub game: Game,
    pub command: String,
}

impl Setup {
    pub fn read(arguments: &str) -> anyhow::Result<Setup> {
        let (start, moves) = arguments.split_once("moves").unwrap_or((arguments, ""));
        let start = match start.trim() {
            "startpos" => START.parse()?,
            text => read_position(text)?.0,
        };
        let mut command = command_from(&start);
        let mut game = Game::new(start);
        for uci in moves.split_whitespace().map(str::to_lowercase) {
            let after = play_uci(game.now(), &uci)?;
            // Not every engine reads these, so its game starts after them.
            if uci == NULL_MOVE || game.now().may_castle() && KING_TAKES_ROOK.contains(&&*uci) {
                command = command_from(&after);
            } else {
                command.extend([" ", &uci]);
            }
            game.push(after);
        }
        Ok(Setup { game, command })
    }
}

fn command_from(start: &Position) -> String {
    format!("position fen {start} moves")
}
