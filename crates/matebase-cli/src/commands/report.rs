use std::io::{self, Write};

use matebase_coach::hunt::Aim;
use matebase_coach::pgn::Replay;
use matebase_coach::report::{PlayedEnding, Report};

use crate::PIECES;
use crate::endings::{EndingArgs, Endings, Scope};
use crate::games::{Ahead, GameArgs, Reader, Writer};
use crate::status::{Status, inert, note};

/// A report shows the right moves, and no lines.
const AIM: Aim = Aim {
    line_moves: Some(0),
    is_exercise: false,
};

/// Sum up the endings of a player or a club: wins converted, draws held, and where the points went
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase report --player smith games.pgn
  matebase report --budget 10m --engine stockfish --format html club.pgn > report.html
  matebase report --json season/*.pgn")]
pub struct Args {
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Text, conflicts_with = "json")]
    format: Format,
    /// Print one JSON object instead
    #[arg(long)]
    json: bool,
    /// List at most N of the places where points went, the costliest first
    #[arg(long, value_name = "N", default_value_t = 200)]
    limit: usize,
    /// The address of the board that the links to drills lead to
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:9000/", value_parser = parse_board)]
    board: String,
    /// The heading of the printed page
    #[arg(long, value_name = "TEXT", default_value = "Endgame report")]
    title: String,
    #[command(flatten)]
    ending: EndingArgs,
    #[command(flatten)]
    games: GameArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Tables, and a diagram for each place
    Text,
    /// One file to print, with charts
    Html,
}

struct Reporter<'a> {
    endings: Endings<'a>,
    report: Report,
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    let mut reporter = Reporter {
        endings: Endings::new(&args.ending, Scope::Played, AIM)?,
        report: Report::new(&args.board, args.limit),
    };
    let mut reader = Reader::new(&args.games, reporter.endings.budget)?;
    reader.read_all(&mut reporter, status)?;
    let Reporter { endings, report } = reporter;
    let text = match args.format {
        _ if args.json => inert(&serde_json::to_string(&report)?) + "\n",
        Format::Text => report.to_string(),
        Format::Html => report.to_html(&args.title, PIECES),
    };
    io::stdout().write_all(text.as_bytes())?;
    if report.has_open_moves() && !args.ending.may_prove() {
        note("the moves beyond the tables stayed open; `--budget TIME` proves what it can of them");
    }
    endings.finish(status);
    Ok(reader.finish(&report.in_brief())?)
}

impl Writer for Reporter<'_> {
    fn ahead(&mut self) -> &mut dyn Ahead {
        &mut self.endings
    }

    fn game(&mut self, replay: &Replay, reader: &mut Reader) -> anyhow::Result<String> {
        let ending = (self.endings).ask(replay, reader, |judge, ending| {
            PlayedEnding::judge(&judge, ending)
        })?;
        self.report.add(reader.number(), replay, ending)?;
        Ok(String::new())
    }
}

/// Reads `--board`. A link gets its own query, and must not run a script.
fn parse_board(text: &str) -> Result<String, &'static str> {
    let address = text.trim().split(['?', '#']).next().unwrap_or_default();
    let is_web = |scheme| {
        address
            .strip_prefix(scheme)
            .is_some_and(|rest: &str| !rest.is_empty())
    };
    match is_web("http://") || is_web("https://") {
        true => Ok(address.into()),
        false => Err("give an address that starts with http:// or https://"),
    }
}
