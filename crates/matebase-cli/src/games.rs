//! Reads games from files for the commands that judge them. A bad game or move is named, and the rest is done.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use matebase::{Material, Tablebase};
use matebase_coach::Budget;
use matebase_coach::input::{shown, to_bytes};
use matebase_coach::pgn::{Games, Letters, Replay, WrittenGame};
use matebase_coach::sizes::ON_THE_SPOT;
use matebase_coach::words::count;
use serde::Serialize;

use crate::input::{Input, TextArgs, note_not_utf8, open};
use crate::interrupt;
use crate::oracle::Oracle;
use crate::status::{Status, inert, note};
use crate::tables::Sources;
use crate::wildcards::expand;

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

/// The work that a command does under a budget, on all games at once, before it writes any.
pub trait Ahead {
    /// Meets a game that can be played through.
    fn see(&mut self, replay: &Replay, number: u64);

    /// Does the work, after the last game. `seeing` is how long the games took to play through, which writing repeats.
    fn work(&mut self, tablebase: &Tablebase, seeing: Duration);
}

/// What a command prints of each game.
pub trait Writer {
    fn ahead(&mut self) -> &mut dyn Ahead;

    /// What is printed of a game. An error refuses it.
    fn game(&mut self, replay: &Replay, reader: &mut Reader) -> anyhow::Result<String>;

    /// What is printed of the refused game with this number. A game that is too large to hold comes in several parts.
    fn refused(&mut self, _game: &WrittenGame, _number: u64, _error: &str) -> String {
        String::new()
    }
}

pub struct Reader<'a> {
    args: &'a GameArgs,
    oracle: Oracle,
    /// The endings that are known to be there, or to have been announced.
    met: HashSet<Material>,
    /// Under a budget, the games that are read and not yet written.
    held: Option<Vec<Numbered>>,
    /// The time that the held games took to play through.
    seeing: Duration,
    games: u64,
    /// The number of the game that is being written.
    at_hand: u64,
    refused: u64,
    /// The games that were judged only up to a bad move.
    cut_short: u64,
}

struct Numbered {
    game: WrittenGame,
    number: u64,
    /// What a message about the game starts with.
    place: String,
}

impl<'a> Reader<'a> {
    /// A reader that catches Ctrl-C. From the first game on, that stops the work, and what is known is still written.
    pub fn new(args: &'a GameArgs, budget: Budget) -> anyhow::Result<Reader<'a>> {
        interrupt::catch()?;
        let oracle = Oracle::new(&args.sources, ON_THE_SPOT)?.solving_in_full();
        Ok(Reader {
            args,
            oracle: oracle.storing(!args.no_store).within(budget),
            met: HashSet::new(),
            held: budget.is_limited().then(Vec::new),
            seeing: Duration::ZERO,
            games: 0,
            at_hand: 0,
            refused: 0,
            cut_short: 0,
        })
    }

    pub fn read_all(
        &mut self,
        writer: &mut impl Writer,
        status: &mut Status,
    ) -> anyhow::Result<()> {
        let files = &self.args.files;
        let from_input = files.is_empty().then(|| PathBuf::from("-"));
        for path in expand(files).iter().chain(&from_input) {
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
        if let Some(held) = self.held.take() {
            let was_stopped = interrupt::is_stopped();
            self.oracle.answer(|tablebase| {
                writer.ahead().work(tablebase, self.seeing);
                Ok(())
            })?;
            for game in held {
                self.print(&game, writer, status)?;
            }
            if interrupt::is_stopped() && !was_stopped {
                status.fail("stopped before the budget was spent");
            }
        }
        Ok(())
    }

    pub fn oracle(&mut self) -> &mut Oracle {
        &mut self.oracle
    }

    /// The number of the game at hand, from 1.
    pub fn number(&self) -> u64 {
        self.at_hand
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
        interrupt::set_stoppable(false);
        if !interrupt::is_stopped() {
            self.oracle.store_all();
        }
        // The system frees gigabytes quicker than we could.
        std::mem::forget(self.oracle);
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
            interrupt::set_stoppable(true);
            self.games += u64::from(!game.is_sequel());
            let game = Numbered {
                game,
                number: self.games,
                place: format!("{}game {}", source.prefix, self.games),
            };
            match &mut self.held {
                Some(held) => {
                    let start = Instant::now();
                    if let Ok(replay) = game.game.replay(&self.args.letters) {
                        writer.ahead().see(&replay, game.number);
                    }
                    self.seeing += start.elapsed();
                    held.push(game);
                }
                None => self.print(&game, writer, status)?,
            }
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

    fn print(
        &mut self,
        Numbered {
            game,
            number,
            place,
        }: &Numbered,
        writer: &mut impl Writer,
        status: &mut Status,
    ) -> io::Result<()> {
        self.at_hand = *number;
        let text = self.write(game, place, writer, status);
        print(&text.unwrap_or_else(|error| {
            let error = format!("{error:#}");
            self.refused += u64::from(!game.is_sequel());
            if !game.is_sequel() || game.end_of_input().is_some() {
                status.fail(format_args!("{place}: {error}"));
            }
            writer.refused(game, *number, &error)
        }))
    }

    fn write(
        &mut self,
        game: &WrittenGame,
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

    /// Tells the user of the five-man tables that an ending lacks. They take seconds each, and smaller ones no time
    /// worth a word.
    pub fn announce(&mut self, material: Material) {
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
                    self.at_hand,
                    names.join(" ")
                ));
            }
        }
    }
}

/// Prints a game. A file or a pipe gets the game's own bytes. A terminal would obey those that are escape codes.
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
    struct WithNumber<T> {
        game: u64,
        #[serde(flatten)]
        fields: T,
    }
    let json = serde_json::to_string(&WithNumber { game, fields }).expect("every key is a string");
    inert(&shown(&json)) + "\n"
}

pub fn refusal_line(game: u64, error: &str) -> String {
    json_line(game, &serde_json::json!({ "error": error }))
}
