//! Reads what the page asks.

use matebase::{Material, Move, Position};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::PageError;
use super::set::{Ending, EndingFields, GamesJson, Reading};
use crate::Game;
use crate::drill::{Goal, Wish, image};
use crate::input::{read_position, read_uci};
use crate::pgn::{Pasted, read_pasted};

/// One question of the page, read and found well formed.
///
/// | Name | Fields | Answer |
/// |---|---|---|
/// | `check` | `fen`, `image` | The clean FEN, or that of mirror image 1, 2 or 3 |
/// | `game` | `text`, `moves` | The start and moves of a position or PGN |
/// | `position` | `fen`, `moves`, `count` | The verdict and every move; with `count`, every DTM50 too |
/// | `defence` | `fen`, `moves`, `seed` | The opponent's move |
/// | `opening` | `fen`, `seed` | The opponent's first move, if the side to move is lost |
/// | `pick` | `material`, `goal`, `depth`, `seed` | A FEN to drill |
/// | `counts` | `material` | The ending's positions by result and depth |
/// | `textbook` | | The set positions, by chapter |
/// | `exercises` | As [`Request::games`] gives them | The drills in one game's ending |
///
/// `moves` are played from `fen`, and are in UCI's notation, with commas between them.
#[derive(Debug)]
pub struct Request(pub(super) Question);

#[derive(Debug)]
pub(super) enum Question {
    Check(Position),
    Game(Pasted),
    Position {
        game: Game,
        notes: Vec<String>,
        count: bool,
    },
    Defence {
        game: Game,
        seed: u64,
    },
    Opening {
        game: Game,
        seed: u64,
    },
    Pick(Wish),
    Counts(Material),
    Textbook,
    Games(GamesJson),
    Exercises(Ending),
}

#[derive(Deserialize)]
struct GameFields {
    /// A position in any form; for `game`, also PGN.
    #[serde(alias = "text")]
    fen: String,
    #[serde(default)]
    moves: String,
    #[serde(default)]
    count: bool,
    #[serde(default)]
    seed: u64,
    #[serde(default)]
    image: u8,
}

#[derive(Deserialize)]
struct PickFields {
    material: String,
    goal: Goal,
    depth: Option<u16>,
    seed: u64,
}

#[derive(Deserialize)]
struct CountsFields {
    material: String,
}

impl Request {
    /// Reads a request from its name, and its fields as in a URL's query. It ignores fields that it does not know.
    pub fn parse(name: &str, fields: &str) -> Result<Request, PageError> {
        Ok(Request(match name {
            "check" => {
                let fields: GameFields = decode(fields)?;
                Question::Check(image(&read_position(&fields.fen)?.0, fields.image)?)
            }
            "game" => {
                let GameFields { fen, moves, .. } = decode(fields)?;
                let mut pasted = read_pasted(&fen)?;
                let last = pasted.moves.last().map_or(&pasted.start, Move::after);
                pasted.moves.extend(read_moves(last, &moves)?);
                Question::Game(pasted)
            }
            "position" => {
                let fields: GameFields = decode(fields)?;
                let (game, notes) = fields.game()?;
                let count = fields.count;
                Question::Position { game, notes, count }
            }
            "defence" | "opening" => {
                let fields: GameFields = decode(fields)?;
                let game = fields.game()?.0;
                let seed = fields.seed;
                match name {
                    "defence" => Question::Defence { game, seed },
                    _ => Question::Opening { game, seed },
                }
            }
            "pick" => {
                let fields: PickFields = decode(fields)?;
                Question::Pick(Wish {
                    material: fields.material.parse()?,
                    goal: fields.goal,
                    depth: fields.depth,
                    seed: fields.seed,
                })
            }
            "counts" => Question::Counts(decode::<CountsFields>(fields)?.material.parse()?),
            "textbook" => Question::Textbook,
            "exercises" => Question::Exercises(decode::<EndingFields>(fields)?.try_into()?),
            _ => return Err(PageError::NoSuchRequest(name.into())),
        }))
    }

    /// Reads a file of PGN, with the fields `player`, `letters` and `encoding`.
    ///
    /// The answer has notes on what was left out, and for each game's ending the fields of `exercises`.
    pub fn games(fields: &str, pgn: &[u8]) -> Result<Request, PageError> {
        let reading: Reading = decode(fields)?;
        Ok(Request(Question::Games(reading.read(pgn)?)))
    }
}

impl GameFields {
    /// With notes on what was mended in its first position.
    fn game(&self) -> Result<(Game, Vec<String>), PageError> {
        let (start, notes) = read_position(&self.fen)?;
        let moves = read_moves(&start, &self.moves)?;
        let mut game = Game::new(start);
        game.extend(moves.iter().map(|legal| legal.after().clone()));
        Ok((game, notes))
    }
}

pub(super) fn decode<T: DeserializeOwned>(fields: &str) -> Result<T, PageError> {
    serde_urlencoded::from_str(fields).map_err(|cause| PageError::Fields(cause.to_string()))
}

fn read_moves(start: &Position, names: &str) -> Result<Vec<Move>, PageError> {
    let mut moves: Vec<Move> = Vec::new();
    for name in names.split(',').filter(|name| !name.is_empty()) {
        let position = moves.last().map_or(start, Move::after);
        moves.push(read_uci(position, name)?.ok_or(PageError::NullMove)?);
    }
    Ok(moves)
}
