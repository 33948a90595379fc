use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::Context;
use matebase::{Error, Position, Tablebase};
use serde::Serialize;

use crate::input::{Line, Lines, join_arguments, read_position};
use crate::progress::Bar;
use crate::report::{Answer, write_json};
use crate::status::{Status, note};
use crate::tables::Tables;

/// Say who mates in how many, and by which moves
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase probe '8/8/1QK2kr1/8/8/8/8/8 w - - 0 1'
  matebase probe --line WKa1 BKa3 WRc2 BQd2 B
  matebase probe --json --file studies.epd")]
pub struct Args {
    /// Positions: FEN, EPD, a link that holds a FEN, or a piece list [default: standard input]
    #[arg(value_name = "FEN", allow_negative_numbers = true)]
    positions: Vec<String>,
    /// Read positions from a file, one a line; `-` is standard input
    #[arg(long, value_name = "F")]
    file: Vec<PathBuf>,
    /// Also give one best line to mate
    #[arg(long)]
    line: bool,
    /// Name a missing table instead of building it
    #[arg(long)]
    no_build: bool,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    tables: Tables,
}

#[derive(Serialize)]
struct Refusal {
    line_number: usize,
    error: String,
}

struct Prober<'a> {
    args: &'a Args,
    status: &'a mut Status,
    bar: Bar,
    tablebase: Tablebase,
    /// For the endings that the folder cannot take.
    in_memory: Option<Tablebase>,
    answered: usize,
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    let bar = Bar::default();
    let options = bar.watch(args.tables.options()?);
    let tablebase = Tablebase::new(if args.no_build { options.build_on_demand(0) } else { options });
    let mut prober = Prober { args, status, bar, tablebase, in_memory: None, answered: 0 };
    for (text, number) in join_arguments(&args.positions).into_iter().zip(1..) {
        prober.answer("", Line { number, text: Ok(text) })?;
    }
    let from_input = (args.positions.is_empty() && args.file.is_empty()).then(|| PathBuf::from("-"));
    for path in args.file.iter().chain(&from_input) {
        if path.as_os_str() == "-" {
            if io::stdin().is_terminal() {
                note("reading positions from standard input, one a line");
            }
            prober.answer_all("standard input", "", io::stdin().lock())?;
            continue;
        }
        let name = path.display();
        match File::open(path).with_context(|| format!("cannot read {name}")) {
            Ok(file) => prober.answer_all(&name.to_string(), &format!("{name}, "), BufReader::new(file))?,
            Err(error) => prober.status.fail(error),
        }
    }
    Ok(())
}

impl Prober<'_> {
    fn answer_all(&mut self, name: &str, prefix: &str, reader: impl BufRead) -> io::Result<()> {
        let is_comment = |text: &String| ["#", ";", "%", "//"].iter().any(|mark| text.starts_with(mark));
        let mut lines =
            Lines::new(reader).filter(|line| !line.text.as_ref().is_ok_and(is_comment)).peekable();
        if lines.peek().is_none() {
            self.status.fail(format_args!("{name} holds no positions"));
        }
        lines.try_for_each(|line| self.answer(prefix, line))
    }

    fn answer(&mut self, prefix: &str, Line { number, text }: Line) -> io::Result<()> {
        let answer = text.and_then(|text| {
            let (position, notes) = read_position(&text)?;
            for text in notes {
                note(format_args!("{prefix}line {number}: {text}"));
            }
            Ok(self.solve(position)?)
        });
        self.bar.clear();
        let mut text = Vec::new();
        match answer {
            Ok(answer) if self.args.json => answer.write_json(&mut text)?,
            Ok(answer) => {
                text.extend(b"\n".iter().filter(|_| self.answered > 0));
                self.answered += 1;
                answer.write_text(&mut text)?;
            }
            Err(error) => {
                self.status.fail(format_args!("{prefix}line {number}: {error:#}"));
                if self.args.json {
                    write_json(&mut text, &Refusal { line_number: number, error: format!("{error:#}") })?;
                }
            }
        }
        anstream::stdout().write_all(&text)
    }

    fn solve(&mut self, position: Position) -> Result<Answer, Error> {
        let ask = |tablebase: &Tablebase| {
            let line = self.args.line.then(|| tablebase.line(&position)).transpose()?;
            Ok(Answer { analysis: tablebase.probe(&position)?, position: position.clone(), line })
        };
        match ask(&self.tablebase) {
            Err(error @ (Error::Write { .. } | Error::DiskSpace { .. })) => {
                self.bar.clear();
                ask(self.in_memory.get_or_insert_with(|| {
                    note(format_args!("{error}; solving in memory instead"));
                    Tablebase::new(self.bar.watch(self.args.tables.threads.options()))
                }))
            }
            answer => answer,
        }
    }
}
