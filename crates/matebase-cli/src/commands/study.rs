use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use matebase::{Effort, Outcome, Tablebase};
use matebase_coach::ending::read_result;
use matebase_coach::pgn::{Game, Replay};
use matebase_coach::study::{Study, Summary};
use matebase_coach::words::printable;

use crate::games::{GameArgs, Reader, Writer, json_line, refusal_line};
use crate::interrupt;
use crate::status::Status;
use crate::tables::parse_time;

/// Check studies in PGN: soundness, duals, wastes of time and variations
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase study studies.pgn
  matebase study --stipulation draw chapters.pgn
  matebase study --json --time 1m < collection.pgn")]
pub struct Args {
    /// The most time to prove each position of more than five men, such as 30s or 5m
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_time)]
    time: Duration,
    /// What each study is to show [default: its result, else the start's true result]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(["win", "draw"]).try_map(|goal| read_result(&goal)))]
    stipulation: Option<Outcome>,
    /// Print one JSON object for each study
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    games: GameArgs,
}

struct Studies<'a> {
    args: &'a Args,
    summary: Summary,
    has_printed: bool,
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    interrupt::catch()?;
    let mut reader = Reader::new(&args.games)?;
    let mut studies = Studies {
        args,
        summary: Summary::default(),
        has_printed: false,
    };
    reader.read_all(&mut studies, status)?;
    Ok(reader.finish(&studies.summary.to_string())?)
}

impl Writer for Studies<'_> {
    fn game(&mut self, replay: &Replay, reader: &mut Reader) -> anyhow::Result<String> {
        let study = Study::read(replay, self.args.stipulation)?;
        let effort = Effort::default().time(self.args.time);
        let check = |tablebase: &Tablebase| study.check(tablebase, &effort, &interrupt::is_stopped);
        let report = interrupt::stoppable(|| reader.oracle().answer(check))??;
        self.summary.add(&report);
        let game = reader.number();
        if self.args.json {
            return Ok(json_line(game, &report));
        }
        let gap = if std::mem::replace(&mut self.has_printed, true) {
            "\n"
        } else {
            ""
        };
        Ok(format!(
            "{gap}Study {game}{}\n{report}",
            title(replay.game())
        ))
    }

    fn refused(&self, part: &Game, game: u64, error: &str) -> String {
        if self.args.json && !part.is_sequel() {
            refusal_line(game, error)
        } else {
            String::new()
        }
    }
}

/// Collections have the composer as White, and the source as the event.
fn title(game: &Game) -> String {
    let tags = ["White", "Event"]
        .into_iter()
        .filter_map(|name| game.tag_text(name));
    let names: Vec<String> = tags.filter(|name| name != "?").collect();
    let title = printable(&names.join(", "));
    if title.is_empty() {
        title
    } else {
        format!(": {title}")
    }
}
