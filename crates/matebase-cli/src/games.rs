//! Reads games from files for the commands that judge them. A bad game is named, and the rest are done.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;

use matebase::{Error, Material, Position, Tablebase};
use matebase_coach::pgn::{Game, Games, Letters, PgnError, Replay};
use matebase_coach::sizes::ON_THE_SPOT;
use serde::Serialize;

use crate::input::{Source, TextArgs, note_guess, open};
use crate::oracle::Oracle;
use crate::status::{Status, note};
use crate::tables::Tables;
use crate::words::count;

#[derive(clap::Args)]
pub struct GameArgs {
    /// PGN files; `-` is standard input [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Only judge, and do not store the missing tables afterwards
    #[arg(long)]
    no_store: bool,
    /// The piece letters: a language, as in de, or those of king, queen, rook, bishop and knight, as in KDTLS
    #[arg(long, value_name = "L", default_value_t)]
    letters: Letters,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    tables: Tables,
}

#[derive(clap::Args)]
pub struct EndingArgs {
    /// Judge from the first position with so few men; six need stored tables
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u8).range(2..=6))]
    men: u8,
}

impl EndingArgs {
    /// The game's positions that the tables are asked about.
    pub fn of(&self, replay: &Replay) -> Result<Vec<Position>, PgnError> {
        replay.ending(self.men.into())
    }
}

/// What a command prints of each game.
pub trait Writer {
    /// An error refuses the game.
    fn game(&mut self, replay: &Replay, reader: &mut Reader) -> anyhow::Result<String>;

    /// For the game with this number. One that is too large to hold comes in several parts.
    fn refused(&self, _game: &Game, _number: u64, _error: &str) -> String {
        String::new()
    }
}

pub struct Reader<'a> {
    args: &'a GameArgs,
    oracle: Oracle,
    /// The endings that are known to be there, or to have been announced.
    met: HashSet<Material>,
    games: u64,
    refused: u64,
}

impl<'a> Reader<'a> {
    pub fn new(args: &'a GameArgs) -> anyhow::Result<Reader<'a>> {
        Ok(Reader {
            args,
            oracle: Oracle::new(&args.tables, ON_THE_SPOT)?.storing(!args.no_store),
            met: HashSet::new(),
            games: 0,
            refused: 0,
        })
    }

    pub fn read_all(&mut self, writer: &mut impl Writer, status: &mut Status) -> io::Result<()> {
        let files = &self.args.files;
        let from_input = files.is_empty().then(|| PathBuf::from("-"));
        for path in files.iter().chain(&from_input) {
            match open(path, "PGN") {
                Ok(source) => self.read(source, writer, status)?,
                Err(error) => status.fail(error),
            }
        }
        Ok(())
    }

    pub fn oracle(&mut self) -> &mut Oracle {
        &mut self.oracle
    }

    /// That of the game at hand, from 1.
    pub fn number(&self) -> u64 {
        self.games
    }

    /// Asks about a game's last positions, unless there are none.
    pub fn ask<T>(
        &mut self,
        ending: &[Position],
        question: impl Fn(&Tablebase) -> Result<Vec<T>, Error>,
    ) -> anyhow::Result<Vec<T>> {
        let Some(material) = ending.first().map(Position::material) else {
            return Ok(Vec::new());
        };
        self.announce(material);
        self.oracle.answer_in(material, question)
    }

    /// Sums up, and then stores the missing tables.
    pub fn finish(mut self, summary: &str) -> io::Result<()> {
        let games = count(self.games, "game");
        note(format_args!("{games}, {} refused; {summary}", self.refused));
        io::stdout().flush()?;
        self.oracle.store_all();
        Ok(())
    }

    fn read(
        &mut self,
        source: Source,
        writer: &mut impl Writer,
        status: &mut Status,
    ) -> io::Result<()> {
        let mut games = Games::new(source.reader, self.args.text.encoding);
        let earlier_games = self.games;
        for game in &mut games {
            self.games += u64::from(!game.is_sequel());
            let place = format!("{}game {}", source.prefix, self.games);
            let text = self.write(&game, &place, writer).unwrap_or_else(|error| {
                let error = format!("{error:#}");
                if !game.is_sequel() {
                    self.refused += 1;
                    status.fail(format_args!("{place}: {error}"));
                }
                writer.refused(&game, self.games, &error)
            });
            io::stdout().write_all(text.as_bytes())?;
            self.oracle.store_what_pays();
        }
        note_guess(&source.name, games.guessed());
        if self.games == earlier_games {
            status.fail(format_args!("{} holds no games", source.name));
        }
        Ok(())
    }

    fn write(
        &mut self,
        game: &Game,
        place: &str,
        writer: &mut impl Writer,
    ) -> anyhow::Result<String> {
        let replay = game.replay(&self.args.letters)?;
        for text in replay.notes() {
            note(format_args!("{place}: {text}"));
        }
        writer.game(&replay, self)
    }

    /// Tables of five men take seconds each, and smaller ones no time worth a word.
    fn announce(&mut self, material: Material) {
        if material.men() == ON_THE_SPOT && self.met.insert(material) {
            let missing = self.oracle.missing(&[material]);
            let names: Vec<String> = missing
                .iter()
                .filter(|table| table.men() == ON_THE_SPOT)
                .map(Material::to_string)
                .collect();
            if !names.is_empty() {
                let tables = count(names.len(), "five-man table");
                note(format_args!(
                    "game {} needs {tables}, of which its part is solved now: {}. `--men 4` does without",
                    self.games,
                    names.join(" ")
                ));
            }
        }
    }
}

/// An object as a line of JSON, after the game's number.
pub fn json_line(game: u64, fields: &impl Serialize) -> String {
    #[derive(Serialize)]
    struct Numbered<T> {
        game: u64,
        #[serde(flatten)]
        fields: T,
    }
    serde_json::to_string(&Numbered { game, fields }).expect("every key is a string") + "\n"
}

pub fn refusal_line(game: u64, error: &str) -> String {
    json_line(game, &serde_json::json!({ "error": error }))
}
