use std::collections::{BTreeSet, HashSet};
use std::io::{self, Write};

use matebase::{Color, PositionKey};
use matebase_coach::input::quote;
use matebase_coach::pgn::{Game, Replay};
use matebase_coach::puzzles::{Player, Puzzle, SourceGame, mistakes, sheet};

use crate::PIECES;
use crate::games::{EndingArgs, GameArgs, Reader, Writer};
use crate::status::{Status, note};
use crate::words::count;

/// A long mate would fill the page of answers.
const MOVES_ON_A_SHEET: usize = 6;
const CHAPTERS_OF_A_STUDY: usize = 64;
/// A message lists so many names.
const MOST_NAMES: usize = 6;

/// Turn the endgame mistakes in some games into exercises
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase puzzles games.pgn > exercises.pgn
  matebase puzzles --prove 10s games.pgn > exercises.pgn
  matebase puzzles --player smith --unique --format html games.pgn > sheet.html")]
pub struct Args {
    /// Only the mistakes of this player: the name, or some of its words
    #[arg(long, value_name = "NAME")]
    player: Option<Player>,
    /// Only exercises with one right move, and each position once
    #[arg(long)]
    unique: bool,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Pgn)]
    format: Format,
    /// Show at most N moves of each answer [default: 6, but a win in PGN goes on to mate]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    line_moves: Option<u16>,
    /// The heading of the sheet
    #[arg(long, value_name = "TEXT", default_value = "Endgame exercises")]
    title: String,
    #[command(flatten)]
    ending: EndingArgs,
    #[command(flatten)]
    games: GameArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A game for each exercise, as Lichess studies import them
    Pgn,
    /// One file to print, with diagrams and then the answers
    Html,
}

struct Collector<'a> {
    args: &'a Args,
    /// The exercises so far.
    total: usize,
    /// The games that have moves beyond the tables which `--prove` would try.
    unproved: u64,
    /// With `--unique`, the positions of the exercises.
    keys: HashSet<PositionKey>,
    /// The puzzles that wait for the sheet.
    puzzles: Vec<Puzzle>,
    /// With `--player`, the names that it fits and those that it does not.
    fitting: BTreeSet<String>,
    others: BTreeSet<String>,
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    let mut reader = Reader::new(&args.games)?;
    let mut collector = Collector {
        args,
        total: 0,
        unproved: 0,
        keys: HashSet::new(),
        puzzles: Vec::new(),
        fitting: BTreeSet::new(),
        others: BTreeSet::new(),
    };
    reader.read_all(&mut collector, status)?;
    let total = collector.total;
    match args.format {
        Format::Html => {
            let page = sheet(&args.title, &collector.puzzles, PIECES);
            io::stdout().write_all(page.as_bytes())?;
        }
        Format::Pgn if total > CHAPTERS_OF_A_STUDY => note(format_args!(
            "a Lichess study takes only {CHAPTERS_OF_A_STUDY} exercises"
        )),
        Format::Pgn => {}
    }
    if collector.unproved > 0 {
        note(format_args!(
            "{} had moves beyond the tables, in which `--prove TIME` may find more exercises",
            count(collector.unproved, "game")
        ));
    }
    if args.player.is_some() {
        collector.tell_of_players(status);
    }
    Ok(reader.finish(&count(total, "exercise"))?)
}

impl Writer for Collector<'_> {
    fn game(&mut self, replay: &Replay, reader: &mut Reader) -> anyhow::Result<String> {
        let sides = self.sides(replay.game());
        if sides.is_empty() {
            return Ok(String::new());
        }
        let on_sheet = (self.args.format == Format::Html).then_some(MOVES_ON_A_SHEET);
        let line_moves = self.args.line_moves.map(usize::from).or(on_sheet);
        self.unproved += u64::from(self.args.ending.leaves_out_provable(replay));
        let game = reader.number();
        let ending = replay.surely_played(self.args.ending.positions(replay, game)?)?;
        let source = SourceGame::new(replay);
        let unique = self.args.unique;
        let puzzles = reader.ask(&ending, |tablebase| {
            let mut puzzles = Vec::new();
            for found in mistakes(&self.args.ending.judge(tablebase), &ending, &sides)? {
                let found = match found {
                    Ok(exercise) if unique => exercise.if_unique(),
                    found => Some(found),
                };
                match found {
                    Some(Ok(exercise)) => puzzles.push(Puzzle::new(exercise, &source, line_moves)?),
                    Some(Err(why)) => note(format_args!("game {game}: {why}")),
                    None => {}
                }
            }
            Ok(puzzles)
        })?;
        let mut text = String::new();
        for puzzle in puzzles {
            if !unique || self.keys.insert(puzzle.key()) {
                self.total += 1;
                match self.args.format {
                    Format::Pgn => text += &puzzle.to_pgn(self.total),
                    Format::Html => self.puzzles.push(puzzle),
                }
            }
        }
        Ok(text)
    }
}

impl Collector<'_> {
    fn sides(&mut self, game: &Game) -> Vec<Color> {
        let both = [Color::White, Color::Black];
        let Some(player) = &self.args.player else {
            return both.into();
        };
        let sides = player.sides(game);
        for side in both {
            let name = game.tag_text(&side.to_string());
            if sides.contains(&side) {
                self.fitting.extend(name);
            } else {
                self.others.extend(name);
            }
        }
        sides
    }

    fn tell_of_players(&self, status: &mut Status) {
        match (self.fitting.len(), self.others.len()) {
            (0, 0) => status.fail("--player fits nobody, as no game names its players"),
            (0, _) => status.fail(format_args!(
                "--player fits nobody; the players are {}",
                list(&self.others)
            )),
            (1, _) => {}
            _ => note(format_args!("--player fits {}", list(&self.fitting))),
        }
    }
}

fn list(names: &BTreeSet<String>) -> String {
    let mut shown: Vec<String> = names
        .iter()
        .take(MOST_NAMES)
        .map(|name| quote(name))
        .collect();
    if names.len() > MOST_NAMES {
        shown.push(format!("and {} more", names.len() - MOST_NAMES));
    }
    shown.join(", ")
}
