//! Reads what the page asks.

use std::time::Duration;

use matebase::{Color, Material, Move, Position, Square};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::PageError;
use super::exercises::{EndingFields, GameEnding};
use super::maps::MapRequest;
use super::position::{LONGEST_PROOF, PositionRequest, Work};
use crate::Game;
use crate::drill::{DrillRequest, Goal, image};
use crate::ending::read_turn;
use crate::input::{read_position, read_uci};
use crate::maps::read_square;
use crate::pgn::{Pasted, read_pasted};
use crate::sizes::SMALL;

/// One question of the page, read and found well formed.
///
/// | Name | Fields | Answer |
/// |---|---|---|
/// | `check` | `fen`, `image` | The clean FEN, or that of mirror image 1, 2 or 3 |
/// | `game` | `text`, `moves` | The start and moves of a position or PGN |
/// | `position` | `fen`, `moves`, `count` | The verdict and every move, or what is proved of them; with `count`, every DTM50 too |
/// | `prove` | `fen`, `moves`, `seconds`, `every_move`, `move` | As `position`, after a proof of at most 240 seconds; with `move`, of just that |
/// | `map` | `fen`, `square`, `turn`, `seconds` | The result with that man on each square |
/// | `corresponding` | `fen`, `seconds` | The numbered squares of both kings |
/// | `reason` | `fen`, `moves`, `move` | Why that move is a blunder or the only one, and whose map shows it |
/// | `defence` | `fen`, `moves`, `seed`, `proved` | The opponent's move; with `proved`, from what is known already |
/// | `pick` | `material`, `goal`, `depth`, `seed` | A FEN to drill |
/// | `counts` | `material` | The ending's positions by result and depth |
/// | `textbook` | | The set positions, by chapter |
/// | `exercises` | As [`read_games`](super::read_games) gives them | The drills in one game's ending |
///
/// `moves` are played from `fen`, and are in UCI's notation, with commas between them.
#[derive(Debug)]
pub struct Request(pub(super) Question);

#[derive(Debug)]
pub(super) enum Question {
    Check(Position),
    Game(Pasted),
    Position(PositionRequest),
    Defence {
        game: Game,
        seed: u64,
        is_proved: bool,
    },
    Map(MapRequest, Square, Color),
    Corresponding(MapRequest),
    Reason(Game, Move),
    Pick(DrillRequest),
    Counts(Material),
    Textbook,
    Exercises(GameEnding),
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
    #[serde(default)]
    proved: bool,
    /// A move that is asked about, and not played.
    #[serde(default, rename = "move")]
    named: String,
}

#[derive(Deserialize)]
struct MapFields {
    square: String,
    turn: String,
}

#[derive(Deserialize)]
struct ProofFields {
    seconds: u64,
    #[serde(default)]
    every_move: bool,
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
                pasted.moves.extend(read_moves(pasted.last(), &moves)?);
                Question::Game(pasted)
            }
            "position" | "prove" => {
                let asked: GameFields = decode(fields)?;
                let (game, notes) = asked.game()?;
                let work = match name {
                    "prove" => decode::<ProofFields>(fields)?.work(asked.named(&game)?),
                    _ if asked.count => Work::Counts,
                    _ => Work::Values,
                };
                Question::Position(PositionRequest { game, notes, work })
            }
            "map" => {
                let MapFields { square, turn } = decode(fields)?;
                let turn = read_turn(&turn)
                    .map_err(|cause| PageError::Fields(format!("turn: {cause}")))?;
                Question::Map(map_request(fields)?, read_square(&square)?, turn)
            }
            "corresponding" => Question::Corresponding(map_request(fields)?),
            "reason" => {
                let asked: GameFields = decode(fields)?;
                let game = asked.game()?.0;
                let missing = || PageError::Fields("missing field `move`".into());
                let played = asked.named(&game)?.ok_or_else(missing)?;
                Question::Reason(game, played)
            }
            "defence" => {
                let fields: GameFields = decode(fields)?;
                Question::Defence {
                    game: fields.game()?.0,
                    seed: fields.seed,
                    is_proved: fields.proved,
                }
            }
            "pick" => {
                let fields: PickFields = decode(fields)?;
                Question::Pick(DrillRequest {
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

    /// The largest ending in which the request may run a proof, if it may run any.
    pub fn ending_to_prove(&self) -> Option<Material> {
        let unless_small =
            |position: &Position| Some(position.material()).filter(|ending| ending.men() > SMALL);
        match &self.0 {
            Question::Position(PositionRequest {
                game,
                work: Work::Proof { .. } | Work::Move(..),
                ..
            }) => Some(game.now().material()),
            Question::Map(map_request, ..) | Question::Corresponding(map_request) => {
                unless_small(&map_request.position)
            }
            Question::Reason(game, _) => unless_small(game.now()),
            Question::Exercises(ending) => ending.to_prove(),
            _ => None,
        }
    }
}

impl ProofFields {
    fn time(&self) -> Duration {
        Duration::from_secs(self.seconds).min(LONGEST_PROOF)
    }

    fn work(&self, named: Option<Move>) -> Work {
        match named {
            Some(legal) => Work::Move(Box::new(legal), self.time()),
            None => Work::Proof {
                time: self.time(),
                every_move: self.every_move,
            },
        }
    }
}

fn map_request(fields: &str) -> Result<MapRequest, PageError> {
    Ok(MapRequest {
        position: decode::<GameFields>(fields)?.game()?.0.now().clone(),
        time: decode::<ProofFields>(fields)?.time(),
    })
}

impl GameFields {
    fn named(&self, game: &Game) -> Result<Option<Move>, PageError> {
        Ok(read_moves(game.now(), &self.named)?.into_iter().next())
    }

    /// The game, with notes on what was mended in its first position.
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
