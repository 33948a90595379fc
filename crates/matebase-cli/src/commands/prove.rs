use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use anyhow::Context;
use matebase::{Color, Effort, Outcome, Position, Proof, Prover, Tablebase};
use matebase_coach::proof::{ProofAnswer, bounds_in_words, sentence};
use parking_lot::Mutex;

use crate::positions::{Answerer, Asked, PositionArgs};
use crate::report::{BOLD, write_diagram};
use crate::status::{Status, note};
use crate::tables::Tables;
use crate::words::count;

/// Bounds are not shown while a quick answer may still come.
const PATIENCE: Duration = Duration::from_millis(300);
/// What a shell reports for a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// While it is set, Ctrl-C clears it, which stops the proof. Otherwise Ctrl-C ends the program.
static IS_PROVING: AtomicBool = AtomicBool::new(false);

/// Prove who wins, with any number of pawns and up to three other pieces
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase prove '8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w'
  matebase prove --moves '7k/ppp5/8/PPP5/8/8/8/7K w'
  matebase prove --json --time 5m --file adjourned.epd")]
pub struct Args {
    #[command(flatten)]
    positions: PositionArgs,
    /// The most time for each position, such as 30s or 5m
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = parse_time)]
    time: Duration,
    /// Go on until every move is settled too
    #[arg(long)]
    moves: bool,
    /// Test a sample of the proof's positions against their moves
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    tables: Tables,
}

/// For clap.
pub fn parse_time(text: &str) -> anyhow::Result<Duration> {
    humantime::parse_duration(text).context("a time is written as in 30s or 5m")
}

struct Session<'a> {
    args: &'a Args,
    prover: Prover,
    is_interrupted: bool,
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    ctrlc::set_handler(|| {
        if !IS_PROVING.swap(false, SeqCst) {
            std::process::exit(INTERRUPTED);
        }
    })?;
    let mut session = Session {
        args,
        prover: Prover::new(&Tablebase::new(args.tables.options()?)),
        is_interrupted: false,
    };
    let answered = args.positions.answer_all(status, &mut session);
    // The system frees gigabytes quicker than we could.
    std::mem::forget(session);
    Ok(answered?)
}

impl Answerer for Session<'_> {
    fn answer(&mut self, asked: &Asked) -> anyhow::Result<Vec<u8>> {
        let (position, place) = (asked.game.now(), asked.place);
        let start = Instant::now();
        IS_PROVING.store(true, SeqCst);
        let effort = self.args.effort(position.turn(), place);
        let proof = self.prover.prove(position, &effort);
        self.is_interrupted = !IS_PROVING.swap(false, SeqCst);
        let proof = proof?;
        if self.args.check {
            let positions = count(proof.checked(), "position");
            note(format_args!("{place}: the check passed, on {positions}"));
        }
        if proof.bounds().result().is_none() && !self.is_interrupted {
            let lacking = match start.elapsed() < self.args.time {
                true => "--memory",
                false => "--time",
            };
            note(format_args!("{place}: more {lacking} may settle it"));
        }
        if self.args.positions.json {
            return Ok(asked.json(&ProofAnswer::new(position, &proof, self.args.moves))?);
        }
        let mut text = Vec::new();
        write_text(&mut text, position, &proof, self.args.moves)?;
        Ok(text)
    }

    fn between_answers(&mut self) -> ControlFlow<()> {
        match self.is_interrupted {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

impl Args {
    fn effort(&self, turn: Color, place: &str) -> Effort {
        let mut effort = Effort::default().time(self.time);
        if self.moves {
            effort = effort.every_move();
        }
        if self.check {
            effort = effort.check();
        }
        let place = place.to_owned();
        let start = Instant::now();
        let goes_on = self.moves;
        let shown = Mutex::new((Outcome::Loss, Outcome::Win));
        effort.on_progress(move |so_far| {
            let bounds = so_far.bounds();
            let news = (bounds.at_least(), bounds.at_most());
            let is_due = start.elapsed() > PATIENCE && (goes_on || bounds.result().is_none());
            if is_due && std::mem::replace(&mut *shown.lock(), news) != news {
                let words = bounds_in_words(bounds, turn);
                note(format_args!("{place}: proved so far: {words}"));
            }
            match IS_PROVING.load(SeqCst) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        })
    }
}

fn write_text(
    out: &mut impl Write,
    position: &Position,
    proof: &Proof,
    with_moves: bool,
) -> io::Result<()> {
    let turn = position.turn();
    write_diagram(out, position)?;
    let verdict = sentence(position, proof);
    writeln!(
        out,
        "\n{position}\n{turn} to move. {BOLD}{verdict}{BOLD:#}."
    )?;
    match (proof.bounds().result(), proof.best()) {
        (Some(Outcome::Win | Outcome::Loss), _) if proof.in_time() => {
            writeln!(out, "That is also proved under the fifty-move rule.")?;
        }
        (Some(Outcome::Win | Outcome::Loss), _) => {
            writeln!(out, "That is not proved under the fifty-move rule.")?;
        }
        (_, Some(best)) => writeln!(out, "{} does not lose.", best.san())?,
        (_, None) => {}
    }
    if with_moves && !proof.moves().is_empty() {
        writeln!(out)?;
        for (legal, bounds) in proof.moves() {
            writeln!(
                out,
                "  {:8} {}",
                legal.san(),
                bounds_in_words(*bounds, turn)
            )?;
        }
    }
    Ok(())
}
