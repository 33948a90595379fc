use std::collections::HashSet;
use std::io::{self, Write};

use matebase::PositionKey;
use matebase_coach::hunt::Aim;
use matebase_coach::pgn::Replay;
use matebase_coach::puzzles::{Puzzle, SourceGame, mistakes, sheet};
use matebase_coach::words::count;

use crate::PIECES;
use crate::endings::{EndingArgs, Endings, Scope};
use crate::games::{Ahead, GameArgs, Reader, Writer};
use crate::status::{Status, note};

/// The most moves of an answer on a sheet, as a long mate would fill the page.
const MOVES_ON_A_SHEET: usize = 6;
const CHAPTERS_OF_A_STUDY: usize = 64;

/// Turn the endgame mistakes in some games into exercises
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase puzzles games.pgn > exercises.pgn
  matebase puzzles --budget 5m --engine stockfish games.pgn > exercises.pgn
  matebase puzzles --player smith --unique --format html games.pgn > sheet.html")]
pub struct Args {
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
    endings: Endings<'a>,
    /// How many exercises there are so far.
    total: usize,
    /// With `--unique`, the positions of the exercises.
    keys: HashSet<PositionKey>,
    /// The puzzles that wait for the sheet.
    puzzles: Vec<Puzzle>,
}

impl Args {
    fn line_moves(&self) -> Option<usize> {
        let on_sheet = (self.format == Format::Html).then_some(MOVES_ON_A_SHEET);
        self.line_moves.map(usize::from).or(on_sheet)
    }
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    let aim = Aim {
        line_moves: args.line_moves(),
        is_exercise: true,
    };
    let mut collector = Collector {
        args,
        endings: Endings::new(&args.ending, Scope::Played, aim)?,
        total: 0,
        keys: HashSet::new(),
        puzzles: Vec::new(),
    };
    let mut reader = Reader::new(&args.games, collector.endings.budget)?;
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
    collector.endings.note_unproved("exercises");
    collector.endings.finish(status);
    Ok(reader.finish(&count(total, "exercise"))?)
}

impl Writer for Collector<'_> {
    fn ahead(&mut self) -> &mut dyn Ahead {
        &mut self.endings
    }

    fn game(&mut self, replay: &Replay, reader: &mut Reader) -> anyhow::Result<String> {
        if self.endings.players.sides(replay.game()).is_empty() {
            return Ok(String::new());
        }
        let (game, source) = (reader.number(), SourceGame::new(replay));
        let (unique, line_moves) = (self.args.unique, self.args.line_moves());
        let puzzles = self.endings.ask(replay, reader, |judge, ending| {
            let mut puzzles = Vec::new();
            for found in mistakes(&judge, ending)? {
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
