//! The first step from PGN to a set of drills: finds the ending of each game, which the page then has judged.

use std::fmt::Display;

use matebase::{Color, Error};
use serde::{Deserialize, Serialize};

use super::PageError;
use super::exercises::EndingFields;
use crate::input::{Encoding, read_position};
use crate::pgn::{self, Games, Letters, PgnError};
use crate::puzzles::Player;
use crate::sizes::ON_THE_SPOT;
use crate::words::count;

/// The most characters of a note.
const LONGEST_NOTE: usize = 300;
/// The most notes on single games. A file that is no PGN may have a fault on every line.
const MOST_NOTES: usize = 90;
/// Reading stops at this many endings, or at `MOST_POSITIONS` in them, which keeps the answer to some megabytes.
const MOST_ENDINGS: usize = 10_000;
const MOST_POSITIONS: usize = 100_000;

/// The fields of the request `games`. A field that is empty has its default.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct GamesFields {
    player: String,
    letters: String,
    encoding: String,
}

/// The endings in a file of games.
#[derive(Debug, Default, Serialize)]
pub(super) struct GamesJson {
    games: usize,
    endings: Vec<EndingJson>,
    /// What was refused, assumed or left out.
    notes: Vec<String>,
    /// The games that never reach an ending.
    #[serde(skip)]
    too_large: usize,
    /// The notes that there was no room for.
    #[serde(skip)]
    untold: usize,
    /// The positions in all endings together.
    #[serde(skip)]
    positions: usize,
}

#[derive(Debug, Serialize)]
struct EndingJson {
    /// The game's number, from 1.
    game: usize,
    title: String,
    material: String,
    /// The ending needs a share of the time for proofs.
    provable: bool,
    fields: EndingFields,
}

impl GamesFields {
    /// Finds the ending of each game. A game that cannot be read costs only itself.
    pub fn read(&self, pgn: &[u8], is_wanted: impl Fn() -> bool) -> Result<GamesJson, PageError> {
        let letters: Letters = unless_empty(&self.letters)?.unwrap_or_default();
        let encoding: Option<Encoding> = unless_empty(&self.encoding)?;
        let player: Option<Player> = unless_empty(&self.player)?;
        let mut json = GamesJson::default();
        let mut of_others = 0;
        let mut games = Games::new(pgn, encoding);
        let mut is_full = false;
        for game in games.by_ref().filter(|game| !game.is_sequel()) {
            if !is_wanted() {
                return Err(Error::Cancelled.into());
            }
            is_full = json.endings.len() >= MOST_ENDINGS || json.positions >= MOST_POSITIONS;
            if is_full {
                break;
            }
            json.games += 1;
            let both = || vec![Color::White, Color::Black];
            let sides = player.as_ref().map_or_else(both, |one| one.sides(&game));
            if sides.is_empty() {
                of_others += 1;
            } else if let Err(error) = json.add(&game, &letters, &sides) {
                json.note(error);
            }
        }
        if json.games == 0 {
            return Err(PageError::NoGames);
        }
        if json.untold > 0 {
            json.notes
                .push(format!("and {}", count(json.untold, "more note")));
        }
        if is_full {
            json.notes.push(format!(
                "left out: all after game {}, as a set takes at most {MOST_ENDINGS} endings, or {MOST_POSITIONS} positions",
                json.games
            ));
        }
        if json.too_large > 0 {
            let games = count(json.too_large, "game");
            let note = format!("left out: {games} with too many pieces to the end");
            json.notes.push(note);
        }
        if of_others > 0 {
            let games = count(of_others, "game");
            let note = format!("left out: {games} that {} did not play", self.player);
            json.notes.push(note);
        }
        if !games.is_utf8() {
            let note =
                "the file is not UTF-8, so names may lose letters unless you give its encoding";
            json.notes.push(note.into());
        }
        Ok(json)
    }
}

fn unless_empty<T: std::str::FromStr>(text: &str) -> Result<Option<T>, T::Err> {
    let text = text.trim();
    (!text.is_empty()).then(|| text.parse()).transpose()
}

impl GamesJson {
    /// Notes something of the game at hand, if there is room.
    fn note(&mut self, text: impl Display) {
        if self.notes.len() < MOST_NOTES {
            let note = format!("game {}: {text}", self.games);
            self.notes.push(note.chars().take(LONGEST_NOTE).collect());
        } else {
            self.untold += 1;
        }
    }

    fn add(
        &mut self,
        game: &pgn::WrittenGame,
        letters: &Letters,
        sides: &[Color],
    ) -> Result<(), PgnError> {
        let number = self.games;
        let replay = game.replay(letters)?;
        let ending = replay.surely_played(replay.provable()?)?;
        replay.notes().iter().for_each(|note| self.note(note));
        self.positions += ending.len();
        let Some(first) = ending.first() else {
            self.too_large += 1;
            return Ok(());
        };
        let start = game.tag("FEN").and_then(|fen| read_position(fen).ok());
        let is_set_up = start.is_some_and(|(start, _)| start.material() == first.material());
        self.endings.push(EndingJson {
            game: number,
            title: game.title().unwrap_or_else(|| format!("Game {number}")),
            material: first.material().to_string(),
            provable: first.material().men() > ON_THE_SPOT,
            fields: EndingFields::new(&ending, sides, is_set_up),
        });
        Ok(())
    }
}
