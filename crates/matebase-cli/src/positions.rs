//! The positions that a command is given: as arguments, in files, or on standard input.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use matebase_coach::Game;
use matebase_coach::input::{Entry, Row, Rows, join_arguments};
use serde::Serialize;

use crate::input::{Input, TextArgs, note_not_utf8, open};
use crate::status::{Status, inert, note};
use crate::wildcards::expand;

#[derive(clap::Args)]
pub struct PositionArgs {
    /// Positions: FEN, EPD, a link that holds a FEN, or a piece list [default: standard input]
    #[arg(value_name = "FEN", allow_negative_numbers = true)]
    positions: Vec<String>,
    /// Read positions from a file, one a line or as a table with a heading; `-` is standard input
    #[arg(long, value_name = "F")]
    file: Vec<PathBuf>,
    /// Print one JSON object for each position
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    text: TextArgs,
}

/// A position with the history that was given, and where it was read.
pub struct Asked<'a> {
    pub game: Game,
    /// The name that the position's EPD or table gives it.
    pub id: Option<&'a str>,
    /// What a note about the position starts with.
    pub place: &'a str,
    /// The position was given on the command line, and so not among millions.
    pub is_argument: bool,
    /// Prints what is known before the whole answer is.
    pub printer: Printer,
}

/// Prints one answer, in as many parts as it comes.
#[derive(Clone)]
pub struct Printer {
    /// A blank line is still to part this answer from the one before.
    lacks_gap: Arc<AtomicBool>,
}

impl Printer {
    pub fn print(&self, text: &[u8]) -> io::Result<()> {
        let gap = if self.lacks_gap.swap(false, SeqCst) {
            "\n"
        } else {
            ""
        };
        let mut out = anstream::stdout();
        out.write_all(&[gap.as_bytes(), text].concat())?;
        out.flush()
    }
}

/// A command that answers positions one by one.
pub trait Answerer {
    /// The text to print. An error costs only this position.
    fn answer(&mut self, asked: &Asked) -> anyhow::Result<Vec<u8>>;

    /// Called once an answer or a refusal is printed. After a break, nothing more is read.
    fn between_answers(&mut self) -> ControlFlow<()>;
}

impl Asked<'_> {
    /// The answer as a line of JSON.
    pub fn json(&self, answer: &impl Serialize) -> io::Result<Vec<u8>> {
        json_line(answer, self.id)
    }
}

fn json_line(answer: &impl Serialize, id: Option<&str>) -> io::Result<Vec<u8>> {
    let json = serde_json::to_string(&Named { answer, id })? + "\n";
    Ok(if id.is_some() { inert(&json) } else { json }.into())
}

#[derive(Serialize)]
struct Named<'a, T> {
    #[serde(flatten)]
    answer: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
}

#[derive(Serialize)]
struct Refusal {
    line_number: usize,
    error: String,
}

struct Batch<'a> {
    args: &'a PositionArgs,
    status: &'a mut Status,
    answerer: &'a mut dyn Answerer,
    has_printed: bool,
    is_stopped: bool,
}

impl PositionArgs {
    /// Answers every position. Each answer is printed and flushed once it is known.
    pub fn answer_all(&self, status: &mut Status, answerer: &mut dyn Answerer) -> io::Result<()> {
        let mut batch = Batch {
            args: self,
            status,
            answerer,
            has_printed: false,
            is_stopped: false,
        };
        for (text, number) in join_arguments(&self.positions).into_iter().zip(1..) {
            if batch.is_stopped {
                batch
                    .status
                    .fail(format_args!("stopped before position {number}"));
                return Ok(());
            }
            batch.answer(None, Entry::new(number, &text))?;
        }
        let from_input =
            (self.positions.is_empty() && self.file.is_empty()).then(|| PathBuf::from("-"));
        for path in expand(&self.file).iter().chain(&from_input) {
            if !batch.is_stopped {
                match open(path, "positions, one a line,") {
                    Ok(source) => batch.answer_source(source)?,
                    Err(error) => batch.status.fail(error),
                }
            }
            if batch.is_stopped {
                batch.status.fail("stopped before the end of the input");
                break;
            }
        }
        Ok(())
    }
}

impl Batch<'_> {
    fn answer_source(&mut self, source: Input) -> io::Result<()> {
        let Input {
            name,
            prefix,
            reader,
        } = source;
        let mut rows = Rows::new(reader, self.args.text.encoding);
        let mut is_empty = true;
        while !self.is_stopped
            && let Some(row) = rows.next()
        {
            match row {
                Row::Position(entry) => {
                    is_empty = false;
                    self.answer(Some(&prefix), *entry)?;
                }
                Row::CommentedOut(line) => note(format_args!(
                    "{prefix}line {line}: this position is passed over, as it starts as a comment does"
                )),
            }
        }
        if !rows.is_utf8() {
            note_not_utf8(&name);
        }
        if is_empty {
            self.status.fail(format_args!("{name} holds no positions"));
        }
        Ok(())
    }

    /// Answers one position, or refuses it. `prefix` names its file, and an argument has none.
    fn answer(&mut self, prefix: Option<&str>, Entry { line, id, game }: Entry) -> io::Result<()> {
        let place = &match prefix {
            Some(prefix) => format!("{prefix}line {line}"),
            None => format!("position {line}"),
        };
        let id = id.as_deref();
        let printer = Printer {
            lacks_gap: Arc::new((self.has_printed && !self.args.json).into()),
        };
        let answer = game.map_err(anyhow::Error::from).and_then(|(game, notes)| {
            for text in notes {
                note(format_args!("{place}: {text}"));
            }
            self.answerer.answer(&Asked {
                game,
                id,
                place,
                is_argument: prefix.is_none(),
                printer: printer.clone(),
            })
        });
        match answer {
            Ok(answer) => {
                printer.print(&answer)?;
                self.has_printed = true;
            }
            Err(error) => {
                self.status.fail(format_args!("{place}: {error:#}"));
                if self.args.json {
                    let answer = Refusal {
                        line_number: line,
                        error: format!("{error:#}"),
                    };
                    printer.print(&json_line(&answer, id)?)?;
                }
            }
        }
        self.is_stopped = self.answerer.between_answers().is_break();
        Ok(())
    }
}
