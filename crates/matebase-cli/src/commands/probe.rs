use std::ops::ControlFlow;

use anyhow::anyhow;
use matebase::{Error, Move, Position, Prover, Tablebase};
use matebase_coach::sizes::ON_THE_SPOT;
use matebase_coach::words::UNCOUNTED;
use matebase_coach::{Answer, Extras, Game, Judgement};

use crate::oracle::Oracle;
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
        let reply = |tablebase: &Tablebase| self.args.reply(tablebase, asked.game.now());
        let reply = self.oracle.answer_in(asked.game.now().material(), reply);
        let reply = reply.map_err(|error| naming_prove(error, asked.game.now()))?;
        let is_counted = match &reply {
            Reply::Json(answer) => !self.args.dtm50 || answer.is_counted(),
            Reply::Text { judgement, .. } => judgement.is_counted(),
        };
        if !is_counted {
            note(format_args!("{}: {UNCOUNTED}", asked.place));
        }
        match reply {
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

/// A position that is too large to be solved on the spot may still be proved.
fn naming_prove(error: anyhow::Error, position: &Position) -> anyhow::Error {
    match Prover::accepts(position) {
        _ if position.material().men() <= ON_THE_SPOT => error,
        Ok(()) => anyhow!("{error:#}; `matebase prove` may settle it without tables"),
        Err(cause) => anyhow!("{error:#}; `matebase prove` refuses it too ({cause})"),
    }
}

impl Args {
    fn reply(&self, tablebase: &Tablebase, position: &Position) -> Result<Reply, Error> {
        if self.positions.json {
            let extras = Extras {
                line: self.line,
                dtm50: self.dtm50,
            };
            return Ok(Reply::Json(Answer::probe(tablebase, position, extras)?));
        }
        let judgement = Judgement::counting(tablebase, &Game::new(position.clone()), |_| true)?;
        Ok(Reply::Text {
            line: if self.line {
                judgement.line()?
            } else {
                Vec::new()
            },
            judgement: Box::new(judgement),
            is_zugzwang: tablebase.is_mutual_zugzwang(position)?,
        })
    }
}
