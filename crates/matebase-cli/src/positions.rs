//! The positions that a command is given: as arguments, in files, or on standard input.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use matebase_coach::Game;
use matebase_coach::input::{Line, Lines, Row, join_arguments, read_game, read_id};
use serde::Serialize;

use crate::input::{Source, TextArgs, note_guess, open};
use crate::report::write_json;
use crate::status::{Status, note};

#[derive(clap::Args)]
pub struct PositionArgs {
    /// Positions: FEN, EPD, a link that holds a FEN, or a piece list [default: standard input]
    #[arg(value_name = "FEN", allow_negative_numbers = true)]
    positions: Vec<String>,
    /// Read positions from a file, one a line; `-` is standard input
    #[arg(long, value_name = "F")]
    file: Vec<PathBuf>,
    /// Print one JSON object for each position
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    text: TextArgs,
}

/// A position with the history that was given, and the line that it was read from.
pub struct Asked<'a> {
    pub game: Game,
    /// That of its EPD.
    pub id: Option<&'a str>,
    /// What a note about it starts with.
    pub place: &'a str,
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
        let mut text = Vec::new();
        write_json(
            &mut text,
            &Named {
                answer,
                id: self.id,
            },
        )?;
        Ok(text)
    }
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
    /// Each answer is printed and flushed once it is known.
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
                    .fail(format_args!("stopped before line {number}"));
                return Ok(());
            }
            let text = Ok(text);
            batch.answer("", Line { number, text })?;
        }
        let from_input =
            (self.positions.is_empty() && self.file.is_empty()).then(|| PathBuf::from("-"));
        for path in self.file.iter().chain(&from_input) {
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
    fn answer_source(&mut self, source: Source) -> io::Result<()> {
        let Source {
            name,
            prefix,
            reader,
        } = source;
        let mut lines = Lines::new(reader).with_encoding(self.args.text.encoding);
        let mut is_empty = true;
        while !self.is_stopped
            && let Some(line) = lines.next()
        {
            match line.text.as_deref().map_or(Row::Position, Row::of) {
                Row::Position => {
                    is_empty = false;
                    self.answer(&prefix, line)?;
                }
                Row::CommentedOut => note(format_args!(
                    "{prefix}line {}: this position is passed over, as it starts as a comment does",
                    line.number
                )),
                Row::Filler => {}
            }
        }
        note_guess(&name, lines.guessed());
        if is_empty {
            self.status.fail(format_args!("{name} holds no positions"));
        }
        Ok(())
    }

    fn answer(&mut self, prefix: &str, Line { number, text }: Line) -> io::Result<()> {
        let place = &format!("{prefix}line {number}");
        let id = text.as_deref().ok().and_then(read_id);
        let id = id.as_deref();
        let answer = text.map_err(anyhow::Error::from).and_then(|text| {
            let (game, notes) = read_game(&text)?;
            for text in notes {
                note(format_args!("{place}: {text}"));
            }
            self.answerer.answer(&Asked { game, id, place })
        });
        let mut text = Vec::new();
        match answer {
            Ok(answer) => {
                if std::mem::replace(&mut self.has_printed, true) && !self.args.json {
                    writeln!(text)?;
                }
                text.extend(answer);
            }
            Err(error) => {
                self.status.fail(format_args!("{place}: {error:#}"));
                if self.args.json {
                    let answer = Refusal {
                        line_number: number,
                        error: format!("{error:#}"),
                    };
                    write_json(&mut text, &Named { answer, id })?;
                }
            }
        }
        let mut out = anstream::stdout();
        out.write_all(&text)?;
        out.flush()?;
        self.is_stopped = self.answerer.between_answers().is_break();
        Ok(())
    }
}
