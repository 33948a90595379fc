//! Reads games from files for the commands that judge them. A bad game or move is named, and the rest is done.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use matebase::{Effort, Error, Material, Position, Tablebase};
use matebase_coach::Judge;
use matebase_coach::input::{shown, to_bytes};
use matebase_coach::pgn::{Game, Games, Letters, PgnError, Replay};
use matebase_coach::sizes::{ON_THE_SPOT, SMALL};
use serde::Serialize;

use crate::input::{Input, TextArgs, note_not_utf8, open};
use crate::interrupt;
use crate::oracle::Oracle;
use crate::status::{Status, inert, note};
use crate::tables::{Sources, parse_time};
use crate::words::count;

#[derive(clap::Args)]
pub struct GameArgs {
    /// PGN files, also as .gz or .zst; `-` is standard input [default: standard input]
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
    sources: Sources,
}

#[derive(clap::Args)]
pub struct EndingArgs {
    /// Judge from the first position with so few men; six need stored tables or Syzygy files, and seven the latter
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u8).range(2..=7))]
    men: u8,
    /// Also judge larger endings where that can be proved, in so much time for each position, such as 10s
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub prove: Option<Duration>,
}

impl EndingArgs {
    /// The judge of a game's ending. It never solves five men twice for the sake of a count.
    pub fn judge(&self, tablebase: &Tablebase) -> Judge {
        let judge = Judge::new(tablebase).counting_up_to(SMALL);
        match self.prove {
            Some(time) => judge
                .proving(Effort::default().time(time))
                .proving_beyond(self.men.into()),
            None => judge,
        }
    }

    /// The recorded positions that are judged, of the game with this number. A note says how many will be proved.
    pub fn positions(&self, replay: &Replay, number: u64) -> Result<Vec<Position>, PgnError> {
        let ending = replay.recorded_ending(self.men.into())?;
        let Some(time) = self.prove else {
            return Ok(ending);
        };
        let positions = replay.provable()?;
        if positions.len() <= ending.len() {
            return Ok(ending);
        }
        note(format_args!(
            "game {number} has {} to prove, in up to {} each",
            count(positions.len() - ending.len(), "position"),
            humantime::format_duration(time)
        ));
        Ok(positions)
    }

    /// Whether the game has a move that is not judged, and that `--prove` would try.
    pub fn leaves_out_provable(&self, replay: &Replay) -> bool {
        let has_larger_move = |positions: Vec<Position>| {
            positions.len() > 1 && positions[0].material().men() > self.men.into()
        };
        self.prove.is_none() && replay.provable().is_ok_and(has_larger_move)
    }
}

/// What a command prints of each game.
pub trait Writer {
    /// What is printed of a game. An error refuses it.
    fn game(&mut self, replay: &Replay, reader: &mut Reader) -> anyhow::Result<String>;

    /// What is printed of the refused game with this number. A game that is too large to hold comes in several parts.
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
    /// The games that were judged only up to a bad move.
    cut_short: u64,
}

impl<'a> Reader<'a> {
    pub fn new(args: &'a GameArgs) -> anyhow::Result<Reader<'a>> {
        Ok(Reader {
            args,
            oracle: Oracle::new(&args.sources, ON_THE_SPOT)?.storing(!args.no_store),
            met: HashSet::new(),
            games: 0,
            refused: 0,
            cut_short: 0,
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
            if interrupt::is_stopped() {
                status.fail(format_args!(
                    "stopped in game {}, and no more is read",
                    self.games
                ));
                break;
            }
        }
        Ok(())
    }

    pub fn oracle(&mut self) -> &mut Oracle {
        &mut self.oracle
    }

    /// The number of the game at hand, from 1.
    pub fn number(&self) -> u64 {
        self.games
    }

    /// Asks about a game's last positions, unless there are none.
    pub fn ask<T>(
        &mut self,
        ending: &[Position],
        question: impl Fn(&Tablebase) -> Result<Vec<T>, Error>,
    ) -> anyhow::Result<Vec<T>> {
        if ending.is_empty() {
            return Ok(Vec::new());
        }
        let mut materials = ending.iter().map(Position::material);
        if let Some(material) = materials.find(|material| material.men() <= ON_THE_SPOT) {
            self.announce(material);
        }
        self.oracle.answer(question)
    }

    /// Sums up, and then stores the missing tables, unless Ctrl-C has stopped the work.
    pub fn finish(mut self, summary: &str) -> io::Result<()> {
        let games = count(self.games, "game");
        let cut_short = match self.cut_short {
            0 => String::new(),
            games => format!(", {games} judged only up to a bad move"),
        };
        note(format_args!(
            "{games}, {} refused{cut_short}; {summary}",
            self.refused
        ));
        io::stdout().flush()?;
        if !interrupt::is_stopped() {
            self.oracle.store_all();
        }
        Ok(())
    }

    fn read(
        &mut self,
        source: Input,
        writer: &mut impl Writer,
        status: &mut Status,
    ) -> io::Result<()> {
        let mut games = Games::new(source.reader, self.args.text.encoding);
        let earlier_games = self.games;
        for game in &mut games {
            self.games += u64::from(!game.is_sequel());
            let place = format!("{}game {}", source.prefix, self.games);
            let text = self
                .write(&game, &place, writer, status)
                .unwrap_or_else(|error| {
                    let error = format!("{error:#}");
                    if !game.is_sequel() {
                        self.refused += 1;
                    }
                    if !game.is_sequel() || game.end_of_input().is_some() {
                        status.fail(format_args!("{place}: {error}"));
                    }
                    writer.refused(&game, self.games, &error)
                });
            print(&text)?;
            if interrupt::is_stopped() {
                break;
            }
            self.oracle.store_what_pays();
        }
        if !games.is_utf8() {
            note_not_utf8(&source.name);
        }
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
        status: &mut Status,
    ) -> anyhow::Result<String> {
        let replay = game.replay(&self.args.letters)?;
        let bad_move = replay.bad_move();
        let notes = replay.notes();
        for text in &notes[..notes.len() - usize::from(bad_move.is_some())] {
            note(format_args!("{place}: {text}"));
        }
        let text = writer.game(&replay, self)?;
        if let Some(error) = bad_move {
            self.cut_short += 1;
            status.fail(format_args!("{place}: {error}"));
        }
        Ok(text)
    }

    /// Tables of five men take seconds each, and smaller ones no time worth a word.
    fn announce(&mut self, material: Material) {
        if material.men() == ON_THE_SPOT && self.met.insert(material) {
            let missing = self.oracle.missing(material);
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

/// A file or a pipe gets the game's own bytes. A terminal would obey those that are escape codes.
fn print(text: &str) -> io::Result<()> {
    let mut out = io::stdout();
    if out.is_terminal() {
        out.write_all(inert(&shown(text)).as_bytes())
    } else {
        out.write_all(&to_bytes(text))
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
    let json = serde_json::to_string(&Numbered { game, fields }).expect("every key is a string");
    inert(&shown(&json)) + "\n"
}

pub fn refusal_line(game: u64, error: &str) -> String {
    json_line(game, &serde_json::json!({ "error": error }))
}
