use std::io::Write;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use anyhow::anyhow;
use matebase::{Effort, Error, Position, Prover, Source, Tablebase};
use matebase_coach::proof::{sentence, shortfall_in_words};
use matebase_coach::sizes::{ON_THE_SPOT, SMALL};
use matebase_coach::words::UNCOUNTED;
use matebase_coach::{Answer, Extras, Game, Judge, Judgement};

use crate::answer_text::{BOLD, write_heading, write_judgement};
use crate::oracle::Oracle;
use crate::positions::{Answerer, Asked, PositionArgs, Printer};
use crate::status::{Status, note};
use crate::tables::{Sources, parse_time};

/// The time that a position beyond the tables gets, if it is given as an argument.
const DEFAULT_PROOF_TIME: Duration = Duration::from_secs(10);
const UNSOLVED: &str =
    "the ending does not fit in the memory that is allowed, so only what is proved is shown";

/// Say who wins, in how many moves, and by which
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase probe '8/8/1QK2kr1/8/8/8/8/8 w - - 0 1'
  matebase probe '8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w'
  matebase probe --line WKa1 BKa3 WRc2 BQd2 B
  matebase probe --json --prove 5s --file studies.epd")]
pub struct Args {
    #[command(flatten)]
    positions: PositionArgs,
    /// Also give one best line to mate
    #[arg(long)]
    line: bool,
    /// Count the mate after every move under the fifty-move rule, whatever that takes; adds `dtm50` and `best50` to the JSON
    #[arg(long)]
    dtm50: bool,
    /// The most time to prove each position beyond the tables [default: 10s for an argument, none for a file]
    #[arg(long, value_name = "TIME", value_parser = parse_time, conflicts_with = "no_build")]
    prove: Option<Duration>,
    /// Name a missing table, instead of solving or proving anything in its place
    #[arg(long)]
    no_build: bool,
    /// Only answer, and do not store the missing tables afterwards
    #[arg(long)]
    no_store: bool,
    #[command(flatten)]
    sources: Sources,
}

struct Prober<'a> {
    args: &'a Args,
    oracle: Oracle,
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    let mut oracle = Oracle::new(&args.sources, if args.no_build { 0 } else { ON_THE_SPOT })?
        .storing(!args.no_store);
    if args.line {
        oracle = oracle.solving_in_full();
    }
    let mut prober = Prober { args, oracle };
    args.positions.answer_all(status, &mut prober)?;
    prober.oracle.store_all();
    Ok(())
}

impl Answerer for Prober<'_> {
    fn answer(&mut self, asked: &Asked) -> anyhow::Result<Vec<u8>> {
        let text = match self.args.positions.json {
            true => self.json(asked),
            false => self.text(asked),
        };
        text.map_err(|error| naming_proofs(error, asked.game.now(), self.args.time(asked)))
    }

    fn between_answers(&mut self) -> ControlFlow<()> {
        self.oracle.store_what_pays();
        ControlFlow::Continue(())
    }
}

impl Prober<'_> {
    fn json(&self, asked: &Asked) -> anyhow::Result<Vec<u8>> {
        let extras = Extras {
            line: self.args.line,
            dtm50: self.args.dtm50,
        };
        let (judgement, answer) = self.oracle.answer(|tablebase| {
            let judge = self
                .args
                .proving(extras.judge(tablebase, &asked.game), asked);
            let judgement = judge.judge_with_dtz(&asked.game)?;
            let answer = Answer::new(&judgement, extras)?;
            Ok((judgement, answer))
        })?;
        self.note_what_is_lacking(&judgement, asked);
        Ok(asked.json(&answer)?)
    }

    fn text(&self, asked: &Asked) -> anyhow::Result<Vec<u8>> {
        let game = &asked.game;
        let first = Arc::new(FirstVerdict {
            game: game.clone(),
            printer: asked.printer.clone(),
            is_printed: AtomicBool::new(false),
        });
        let (judgement, line, is_zugzwang) = self.oracle.answer(|tablebase| {
            let judgement = self.judge_with_first_verdict(tablebase, asked, &first)?;
            let is_zugzwang = judgement.is_mutual_zugzwang()?;
            let line = if self.args.line {
                judgement.line()?
            } else {
                Vec::new()
            };
            Ok((judgement, line, is_zugzwang))
        })?;
        self.note_what_is_lacking(&judgement, asked);
        let mut text = Vec::new();
        if !first.is_printed.load(SeqCst) {
            write_heading(&mut text, game.now())?;
        }
        write_judgement(&mut text, &judgement, &line, is_zugzwang)?;
        Ok(text)
    }

    /// With five men, solving and counting take seconds. So who wins is printed as soon as it is known.
    fn judge_with_first_verdict(
        &self,
        tablebase: &Tablebase,
        asked: &Asked,
        first: &Arc<FirstVerdict>,
    ) -> Result<Judgement, Error> {
        let (game, position) = (&asked.game, asked.game.now());
        let mut judge = self.args.proving(Judge::new(tablebase), asked);
        if self.args.dtm50 {
            judge = judge.counting_every_move();
        }
        let men = position.material().men();
        if men <= SMALL || game.has_repeated() {
            return judge.judge(game);
        }
        let quick = Judge::quick(tablebase);
        let mut effort = judge.effort_for(position);
        if men == ON_THE_SPOT && !self.args.no_build {
            let (first, quick) = (first.clone(), quick.clone());
            effort = effort.on_progress(move |so_far| {
                if let Ok(judgement) = quick.judge_proof(&first.game, so_far.clone()) {
                    first.print(&judgement, "Solving the ending");
                }
                ControlFlow::Continue(())
            });
        }
        let proof = Prover::new(tablebase).prove(position, &effort)?;
        let uncounted = quick.judge_proof(game, proof.clone())?;
        let lacks_counts =
            !uncounted.worth().is_counted() || self.args.dtm50 && !uncounted.is_counted();
        if uncounted.is_exact() && lacks_counts {
            first.print(&uncounted, "Counting the mate under the fifty-move rule");
        }
        judge.judge_proof(game, proof)
    }

    fn note_what_is_lacking(&self, judgement: &Judgement, asked: &Asked) {
        let place = asked.place;
        let is_counted = match self.args.dtm50 {
            true => judgement.is_counted(),
            false => {
                self.args.positions.json
                    || judgement.worth().is_counted()
                    || asked.game.has_repeated()
            }
        };
        if judgement.is_exact() && !is_counted {
            note(format_args!("{place}: {UNCOUNTED}"));
        }
        let is_solvable = asked.game.now().material().men() <= ON_THE_SPOT && !self.args.no_build;
        if is_solvable && judgement.proof().source() == Source::Proof {
            note(format_args!("{place}: {UNSOLVED}"));
        }
        if let Some(shortfall) = judgement
            .proof()
            .shortfall()
            .filter(|_| self.args.time(asked).is_some())
        {
            note(format_args!(
                "{place}: {}",
                shortfall_in_words(shortfall, "--prove", "--memory")
            ));
        }
    }
}

impl Args {
    /// The time for proving a position, if it is to be proved.
    fn time(&self, asked: &Asked) -> Option<Duration> {
        let by_default = (asked.is_argument && !self.no_build).then_some(DEFAULT_PROOF_TIME);
        self.prove.or(by_default)
    }

    fn proving(&self, judge: Judge, asked: &Asked) -> Judge {
        match self.time(asked) {
            Some(time) => judge.proving(Effort::default().time(time)),
            None => judge,
        }
    }
}

/// The start of an answer, for while the rest takes time.
struct FirstVerdict {
    game: Game,
    printer: Printer,
    is_printed: AtomicBool,
}

impl FirstVerdict {
    /// Prints the judgement once, if it has a result.
    fn print(&self, judgement: &Judgement, work_ahead: &str) {
        if judgement.worth().result().is_some() && !self.is_printed.swap(true, SeqCst) {
            let mut text = Vec::new();
            let written = write_heading(&mut text, self.game.now()).and_then(|()| {
                writeln!(
                    text,
                    "{BOLD}{}{BOLD:#}. {work_ahead}...",
                    sentence(judgement)
                )
            });
            // A failure is ignored, as printing the rest of the answer then fails too.
            let _ = written.and_then(|()| self.printer.print(&text));
        }
    }
}

/// Says what a proof can do for a position that is too large for the tables.
fn naming_proofs(
    error: anyhow::Error,
    position: &Position,
    time: Option<Duration>,
) -> anyhow::Error {
    let is_provable = Prover::new(&Tablebase::default()).reaches(position);
    match position.material().men() > ON_THE_SPOT && time.is_none() && is_provable {
        true => {
            anyhow!("{error:#}; `--prove TIME` or `matebase prove` may settle it without tables")
        }
        false => error,
    }
}
