use std::io::{self, Write};
use std::path::PathBuf;

use matebase::{Error, Move, Position, Tablebase};
use matebase_coach::input::{Line, Lines, Row, join_arguments, read_id, read_position};
use matebase_coach::{Answer, Game, Judgement};
use serde::Serialize;

use crate::input::{Source, TextArgs, note_guess, open};
use crate::oracle::{ON_THE_SPOT, Oracle};
use crate::report::{write_json, write_text};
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
    /// Add `dtm50` and `best50` to the JSON: the mate under the fifty-move rule, which the text always counts
    #[arg(long)]
    dtm50: bool,
    /// Name a missing table instead of building it
    #[arg(long)]
    no_build: bool,
    /// Only answer, and do not store the missing tables afterwards
    #[arg(long)]
    no_store: bool,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    tables: Tables,
}

#[derive(Serialize)]
struct Refusal {
    line_number: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    error: String,
}

/// What is printed for one position.
enum Reply {
    Json(Answer),
    Text {
        judgement: Box<Judgement>,
        line: Vec<Move>,
        is_zugzwang: bool,
    },
}

struct Prober<'a> {
    args: &'a Args,
    status: &'a mut Status,
    oracle: Oracle,
    answered: usize,
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    let oracle = Oracle::new(&args.tables, if args.no_build { 0 } else { ON_THE_SPOT })?
        .storing(!args.no_store);
    let mut prober = Prober {
        args,
        status,
        oracle,
        answered: 0,
    };
    for (text, number) in join_arguments(&args.positions).into_iter().zip(1..) {
        prober.answer(
            "",
            Line {
                number,
                text: Ok(text),
            },
        )?;
    }
    let from_input =
        (args.positions.is_empty() && args.file.is_empty()).then(|| PathBuf::from("-"));
    for path in args.file.iter().chain(&from_input) {
        match open(path, "positions, one a line,") {
            Ok(source) => prober.answer_all(source)?,
            Err(error) => prober.status.fail(error),
        }
    }
    prober.oracle.store_all();
    Ok(())
}

impl Prober<'_> {
    fn answer_all(
        &mut self,
        Source {
            name,
            prefix,
            reader,
        }: Source,
    ) -> io::Result<()> {
        let mut lines = Lines::new(reader).with_encoding(self.args.text.encoding);
        let mut is_empty = true;
        for line in &mut lines {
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
        let place = format!("{prefix}line {number}");
        let id = text.as_deref().ok().and_then(read_id);
        let reply = text.map_err(anyhow::Error::from).and_then(|text| {
            let (position, notes) = read_position(&text)?;
            for text in notes {
                note(format_args!("{place}: {text}"));
            }
            self.oracle.answer_in(position.material(), |tablebase| {
                self.args.reply(tablebase, &position, &place)
            })
        });
        let mut text = Vec::new();
        match reply {
            Ok(Reply::Json(answer)) => write_json(&mut text, &answer.with_id(id))?,
            Ok(Reply::Text {
                judgement,
                line,
                is_zugzwang,
            }) => {
                if self.answered > 0 {
                    writeln!(text)?;
                }
                self.answered += 1;
                write_text(&mut text, &judgement, &line, is_zugzwang)?;
            }
            Err(error) => {
                self.status.fail(format_args!("{place}: {error:#}"));
                if self.args.json {
                    let refusal = Refusal {
                        line_number: number,
                        id,
                        error: format!("{error:#}"),
                    };
                    write_json(&mut text, &refusal)?;
                }
            }
        }
        let mut out = anstream::stdout();
        out.write_all(&text)?;
        out.flush()?;
        self.oracle.store_what_pays();
        Ok(())
    }
}

impl Args {
    fn reply(
        &self,
        tablebase: &Tablebase,
        position: &Position,
        place: &str,
    ) -> Result<Reply, Error> {
        let is_zugzwang = tablebase.is_mutual_zugzwang(position)?;
        let json = |answer: Answer| Reply::Json(answer.with_mutual_zugzwang(is_zugzwang));
        if self.json && !self.dtm50 {
            let mut answer = Answer::new(position, &tablebase.probe(position)?);
            if self.line {
                answer = answer.with_line(&tablebase.line(position)?);
            }
            return Ok(json(answer));
        }
        let judgement = Judgement::counting(tablebase, &Game::new(position.clone()), |_| true)?;
        if !judgement.is_counted() {
            note(format_args!(
                "{place}: there is too little memory to count every mate under the fifty-move rule"
            ));
        }
        let line = self.line.then(|| judgement.line()).transpose()?;
        Ok(match (self.json, line) {
            (true, Some(line)) => json(Answer::with_dtm50(&judgement).with_line(&line)),
            (true, None) => json(Answer::with_dtm50(&judgement)),
            (false, line) => Reply::Text {
                judgement: Box::new(judgement),
                line: line.unwrap_or_default(),
                is_zugzwang,
            },
        })
    }
}
