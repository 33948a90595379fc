use std::ops::ControlFlow;

use matebase::{Error, Move, Tablebase};
use matebase_coach::{Answer, Game, Judgement};

use crate::oracle::{ON_THE_SPOT, Oracle};
use crate::positions::{Answerer, Asked, PositionArgs};
use crate::report::write_text;
use crate::status::{Status, note};
use crate::tables::Tables;

/// Say who mates in how many, and by which moves
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase probe '8/8/1QK2kr1/8/8/8/8/8 w - - 0 1'
  matebase probe --line WKa1 BKa3 WRc2 BQd2 B
  matebase probe --json --file studies.epd")]
pub struct Args {
    #[command(flatten)]
    positions: PositionArgs,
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
    #[command(flatten)]
    tables: Tables,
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
    oracle: Oracle,
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    let oracle = Oracle::new(&args.tables, if args.no_build { 0 } else { ON_THE_SPOT })?
        .storing(!args.no_store);
    let mut prober = Prober { args, oracle };
    args.positions.answer_all(status, &mut prober)?;
    prober.oracle.store_all();
    Ok(())
}

impl Answerer for Prober<'_> {
    fn answer(&mut self, asked: &Asked) -> anyhow::Result<Vec<u8>> {
        let reply = |tablebase: &Tablebase| self.args.reply(tablebase, asked);
        match self.oracle.answer_in(asked.position.material(), reply)? {
            Reply::Json(answer) => Ok(asked.json(&answer)?),
            Reply::Text {
                judgement,
                line,
                is_zugzwang,
            } => {
                let mut text = Vec::new();
                write_text(&mut text, &judgement, &line, is_zugzwang)?;
                Ok(text)
            }
        }
    }

    fn between_answers(&mut self) -> ControlFlow<()> {
        self.oracle.store_what_pays();
        ControlFlow::Continue(())
    }
}

impl Args {
    fn reply(&self, tablebase: &Tablebase, asked: &Asked) -> Result<Reply, Error> {
        let Asked {
            position, place, ..
        } = asked;
        let is_zugzwang = tablebase.is_mutual_zugzwang(position)?;
        let json = |answer: Answer| Reply::Json(answer.with_mutual_zugzwang(is_zugzwang));
        if self.positions.json && !self.dtm50 {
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
        Ok(match (self.positions.json, line) {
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
