use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use matebase::{Outcome, Tablebase};
use matebase_coach::ending::read_result;
use matebase_coach::pgn::{Replay, WrittenGame};
use matebase_coach::study::{Duals, ErrataPage, Standings, Study, StudyError, Summary};
use matebase_coach::words::{count, printable};
use matebase_coach::{Advisor, Budget, Judge};

use crate::games::{Ahead, GameArgs, Reader, Writer, json_line, refusal_line};
use crate::progress::BudgetProgress;
use crate::status::Status;
use crate::tables::parse_time;
use crate::uci::EngineArgs;
use crate::{PIECES, interrupt};

/// The time to prove each position, with neither `--time` nor `--budget`.
const DEFAULT_PROOF_TIME: Duration = Duration::from_secs(10);
/// The share of a budget that is kept for the duals, while the lines' own positions are proved.
const DUALS_SHARE: f64 = 0.35;
/// The share of a budget that is kept for the lines of a book's errata.
const ERRATA_SHARE: f64 = 0.1;

/// Check studies or a book in PGN: soundness, duals, variations and verdicts
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase study studies.pgn
  matebase study --stipulation draw chapters.pgn
  matebase study --json --time 1m < collection.pgn
  matebase study --only errors --budget 10m --format html book.pgn > errata.html")]
pub struct Args {
    /// The most time to prove each position of more than five men, such as 30s or 5m [default: 10s, or the budget]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time: Option<Duration>,
    /// The time for the whole run, such as 10m; the easy positions of all studies come first
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    budget: Option<Duration>,
    /// What each study is to show [default: its result, else the start's true result]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(["win", "draw"]).try_map(|goal| read_result(&goal)))]
    stipulation: Option<Outcome>,
    /// Check a book instead, and list no duals; the exit status is 1 if something is false
    #[arg(long, value_name = "KIND")]
    only: Option<Only>,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Text, conflicts_with = "json")]
    format: Format,
    /// The heading of the list of errata
    #[arg(long, value_name = "TEXT", default_value = "Errata")]
    title: String,
    /// Also list the duals of an elementary final mate, as the JSON does
    #[arg(long, conflicts_with = "only")]
    all_duals: bool,
    /// Print one JSON object for each study
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    games: GameArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Only {
    /// Each move that changes the result, and each false `!`, `?` or verdict, of both sides and in every variation
    Errors,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// What is false, what is proved, and what stays open
    Text,
    /// The games, with the errors corrected
    Pgn,
    /// A list of the errors to print, with diagrams
    Html,
}

impl Args {
    fn is_book(&self) -> bool {
        self.only.is_some() || self.format != Format::Text
    }

    fn read(&self, replay: &Replay) -> Result<Study, StudyError> {
        match self.is_book() {
            true => Study::read_chapter(replay, self.stipulation),
            false => Study::read(replay, self.stipulation),
        }
    }
}

struct Studies<'a> {
    args: &'a Args,
    budget: Budget,
    advisor: Option<Arc<dyn Advisor>>,
    /// With a budget, the studies that are yet to be written, by number.
    waiting: BTreeMap<u64, Study>,
    summary: Summary,
    standings: Standings,
    page: ErrataPage,
    /// How many errata a book has.
    errata: usize,
    /// How many of a book's moves and verdicts are proved true.
    proved: usize,
    /// The studies that have been printed as text.
    printed: usize,
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    let budget = interrupt::budget(args.budget);
    let mut studies = Studies {
        args,
        budget,
        advisor: args.engine.start(budget)?,
        waiting: BTreeMap::new(),
        summary: Summary::default(),
        standings: Standings::default(),
        page: ErrataPage::default(),
        errata: 0,
        proved: 0,
        printed: 0,
    };
    let mut reader = Reader::new(&args.games, budget)?;
    reader.read_all(&mut studies, status)?;
    studies.advisor = None;
    if args.format == Format::Html {
        io::stdout().write_all(studies.page.to_html(&args.title, PIECES).as_bytes())?;
    } else if studies.printed > 1 {
        write!(io::stdout(), "\nOf all studies\n{}", studies.standings)?;
    }
    if !args.is_book() {
        return Ok(reader.finish(&studies.summary.to_string())?);
    }
    let errors = count(studies.errata, "error");
    if args.only.is_some() && studies.errata > 0 {
        let games = count(studies.standings.false_count(), "game");
        status.fail(format_args!("{errors} found, in {games}"));
    }
    let (proved, open) = (studies.proved, studies.standings.open_count());
    let open = count(open, "game");
    Ok(reader.finish(&format!(
        "{errors}, {proved} true as given, {open} with open questions"
    ))?)
}

impl Studies<'_> {
    fn judge(&self, tablebase: &Tablebase, budget: Budget) -> Judge {
        let time = self
            .args
            .time
            .or(self.args.budget)
            .unwrap_or(DEFAULT_PROOF_TIME);
        let judge = Judge::new(tablebase).proving_for(time);
        judge.within(budget).advised_by(self.advisor.clone())
    }

    fn as_text(&mut self, title: &str, report: &dyn std::fmt::Display) -> String {
        self.printed += 1;
        let gap = if self.printed > 1 { "\n" } else { "" };
        format!("{gap}{title}\n{report}")
    }
}

impl Ahead for Studies<'_> {
    fn see(&mut self, replay: &Replay, number: u64) {
        self.waiting
            .extend(self.args.read(replay).map(|study| (number, study)));
    }

    fn work(&mut self, tablebase: &Tablebase, seeing: Duration) {
        let kept = if self.args.is_book() {
            ERRATA_SHARE
        } else {
            DUALS_SHARE
        };
        let left = self.budget.left().saturating_sub(seeing);
        let budget = self.budget.part(left.mul_f64(1.0 - kept));
        let (judge, progress) = (
            self.judge(tablebase, budget),
            BudgetProgress::new(self.budget),
        );
        Study::prove_in_turns(self.waiting.values_mut(), &judge, |open| {
            progress.show(|| format!("{} not settled yet", count(open, "position")))
        });
    }
}

impl Writer for Studies<'_> {
    fn ahead(&mut self) -> &mut dyn Ahead {
        self
    }

    fn game(&mut self, replay: &Replay, reader: &mut Reader) -> anyhow::Result<String> {
        let (args, number) = (self.args, reader.number());
        let budget = self.budget.share(self.waiting.len());
        let mut study = (self.waiting.remove(&number)).map_or_else(|| args.read(replay), Ok)?;
        let title = format!("Study {number}{}", title(replay.game()));
        let oracle = reader.oracle();
        if !args.is_book() {
            let duals = match args.all_duals || args.json {
                true => Duals::All,
                false => Duals::BeforeTheFinalMate,
            };
            let report =
                oracle.answer(|tablebase| study.check(&self.judge(tablebase, budget), duals))??;
            self.summary.add(&report);
            self.standings
                .add(number, report.is_false(), report.is_open());
            return Ok(match args.json {
                true => json_line(number, &report),
                false => self.as_text(&title, &report),
            });
        }
        let errata = oracle.answer(|tablebase| study.errata(&self.judge(tablebase, budget)))?;
        self.errata += errata.false_count();
        self.proved += errata.proved_count();
        self.standings
            .add(number, errata.false_count() > 0, errata.is_open());
        Ok(match args.format {
            _ if args.json => json_line(number, &errata),
            Format::Text => self.as_text(&title, &errata),
            Format::Pgn => errata.to_pgn(replay),
            Format::Html => {
                self.page.add(&title, &errata);
                String::new()
            }
        })
    }

    fn refused(&mut self, part: &WrittenGame, number: u64, error: &str) -> String {
        match self.args.format {
            Format::Pgn => return part.text(),
            _ if part.is_sequel() => {}
            _ if self.args.json => return refusal_line(number, error),
            Format::Html => {
                (self.page).add_refusal(&format!("Study {number}{}", title(part)), error)
            }
            Format::Text => {}
        }
        String::new()
    }
}

/// Collections have the composer as White, and the source as the event.
fn title(game: &WrittenGame) -> String {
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
