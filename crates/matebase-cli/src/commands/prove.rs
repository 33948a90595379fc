use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use matebase::{Bounds, Color, Effort, Error, Keeping, Move, Outcome, Prover, Tablebase};
use matebase_coach::pgn::proof_pgn;
use matebase_coach::proof::{
    ProofAnswer, check_in_words, mate_in_words, rung_in_words, sentence, shortfall_in_words,
    verdict,
};
use matebase_coach::words::{numbered, results_in_words};
use matebase_coach::{Advisor, Extras, Game, Judge, Judgement, Opinion, OpinionJson};
use parking_lot::Mutex;
use serde::Serialize;

use super::prove_moves;
use crate::answer_text::{BOLD, write_heading};
use crate::interrupt;
use crate::positions::{Answerer, Asked, PositionArgs};
use crate::status::{Status, note};
use crate::tables::{Sources, parse_time};
use crate::uci::EngineArgs;

/// Bounds are not shown while a quick answer may still come.
const SHOW_BOUNDS_AFTER: Duration = Duration::from_millis(300);
/// The notes on a long proof start after this, and come ever more seldom.
const SHOW_RUNG_AFTER: Duration = Duration::from_secs(3);

/// Prove who wins an ending that no table holds
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase prove '8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w'
  matebase prove --moves --line '7k/ppp5/8/PPP5/8/8/8/7K w'
  matebase prove --move Rxb4+ --engine stockfish '8/1p3p2/5kp1/1P1p4/1N2r2p/1K5P/6P1/8 b'
  matebase prove --pgn '7k/ppp5/8/PPP5/8/8/8/7K w' > breakthrough.pgn
  matebase prove --keep --time 8h '8/5pk1/4p1p1/7p/7P/r5P1/5PK1/1R6 w'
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
    /// Prove just this move, in SAN or as in e2e4; may be repeated, and the moves share the time
    #[arg(long = "move", value_name = "MOVE", value_delimiter = ',', conflicts_with_all = ["moves", "pgn"])]
    named: Vec<String>,
    /// Also give one line that bears the result out
    #[arg(long)]
    line: bool,
    /// Print that line as a game of PGN instead, with the natural tries refuted
    #[arg(long, conflicts_with = "json")]
    pgn: bool,
    /// Play the proof's moves against every defence, or in a sample of games if there are too many
    #[arg(long)]
    check: bool,
    /// Keep the result in the table folder, use the disk when memory is short, and take up unfinished work
    #[arg(long, conflicts_with = "named")]
    keep: bool,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    sources: Sources,
}

struct ProveCommand<'a> {
    args: &'a Args,
    tablebase: Tablebase,
    advisor: Option<Arc<dyn Advisor>>,
    /// The places of the positions whose proofs could not be written.
    unkept: Vec<String>,
}

#[derive(Serialize)]
struct AnswerJson {
    #[serde(flatten)]
    answer: ProofAnswer,
    #[serde(skip_serializing_if = "Option::is_none")]
    opinion: Option<OpinionJson>,
}

/// What is printed of one position, beside its judgement.
enum Play {
    None,
    Line(Vec<Move>),
    Pgn(String),
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    interrupt::catch()?;
    let options = args.sources.options()?.answer_first();
    let mut command = ProveCommand {
        args,
        tablebase: Tablebase::new(options.on_progress(|_| interrupt::flow())),
        advisor: args.engine.start(interrupt::budget(None))?,
        unkept: Vec::new(),
    };
    let answered = args.positions.answer_all(status, &mut command);
    for place in &command.unkept {
        status.fail(format_args!("{place}: the proof is not kept; with room on the disk, the same command goes on from any work that was saved"));
    }
    // The system frees gigabytes quicker than we could.
    std::mem::forget(command.tablebase);
    Ok(answered?)
}

impl Answerer for ProveCommand<'_> {
    fn answer(&mut self, asked: &Asked) -> anyhow::Result<Vec<u8>> {
        if !self.args.named.is_empty() {
            return self.answer_named(asked);
        }
        let proved = interrupt::stoppable(|| self.prove(asked));
        self.tablebase.take_notes().into_iter().for_each(note);
        let (judgement, play, opinion) = proved?;
        self.note_what_is_lacking(&judgement, &play, asked.place);
        match judgement.proof().keeping() {
            Some(Keeping::Kept) => note(format_args!("{}: the proof is kept", asked.place)),
            Some(Keeping::Saved) => note(format_args!(
                "{}: the work is saved, and the same command takes it up",
                asked.place
            )),
            Some(_) => self.unkept.push(asked.place.into()),
            None => {}
        }
        let line = match play {
            Play::Pgn(pgn) => return Ok(pgn.into()),
            Play::Line(line) => Some(line),
            // Text would spoil the file of games.
            Play::None if self.args.pgn => {
                note(format_args!(
                    "{}: {}; no PGN is written, as the work was stopped",
                    asked.place,
                    sentence(&judgement)
                ));
                return Ok(Vec::new());
            }
            Play::None => None,
        };
        if self.args.positions.json {
            return Ok(asked.json(&AnswerJson {
                answer: ProofAnswer::new(&judgement, self.args.moves).with_line(line.as_deref()),
                opinion: opinion.as_ref().map(Opinion::to_json),
            })?);
        }
        let mut text = Vec::new();
        write_text(
            &mut text,
            &judgement,
            opinion.as_ref(),
            &line.unwrap_or_default(),
            self.args.moves,
        )?;
        Ok(text)
    }

    fn between_answers(&mut self) -> ControlFlow<()> {
        interrupt::flow()
    }
}

impl ProveCommand<'_> {
    fn judge(&self, game: &Game) -> Judge {
        let judge = Extras::default().judge(&self.tablebase, game);
        (judge.proving_for(self.args.time)).advised_by(self.advisor.clone())
    }

    fn answer_named(&self, asked: &Asked) -> anyhow::Result<Vec<u8>> {
        let args = self.args;
        let mut judge = self.judge(&asked.game).within(interrupt::budget(None));
        if args.check {
            judge = judge.proving(Effort::default().check());
        }
        let judge = judge.proving_for(args.time).proving_beyond(0);
        let wanted = prove_moves::Wanted {
            moves: &args.named,
            line: args.line,
            check: args.check,
            json: args.positions.json,
        };
        let answer = interrupt::stoppable(|| wanted.answer(&judge, asked));
        self.tablebase.take_notes().into_iter().for_each(note);
        answer
    }

    /// The engine's opinion is given only of a position that is not settled.
    fn prove(&self, asked: &Asked) -> Result<(Judgement, Play, Option<Opinion>), Error> {
        let (game, args) = (&asked.game, self.args);
        let effort = args.effort(game.now().turn(), asked.place);
        let judge = self.judge(game);
        let (effort, opinion) = (judge.clone().proving_beyond(0)).advise(game.now(), effort)?;
        let proof = Prover::new(&self.tablebase).prove(game.now(), &effort)?;
        let opinion = opinion.filter(|_| proof.bounds().result().is_none());
        let judgement = judge.judge_proof(game, proof)?;
        let play = match (args.pgn, args.line) {
            (true, _) => proof_pgn(&judgement).map(Play::Pgn),
            (false, true) => judgement.right_line(None).map(Play::Line),
            (false, false) => Ok(Play::None),
        };
        match play {
            Err(Error::Cancelled) => Ok((judgement, Play::None, opinion)),
            play => Ok((judgement, play?, opinion)),
        }
    }

    fn note_what_is_lacking(&self, judgement: &Judgement, play: &Play, place: &str) {
        let proof = judgement.proof();
        if self.args.check {
            note(format_args!("{place}: {}", check_in_words(proof)));
        }
        if let Some(shortfall) = proof.shortfall().filter(|_| !interrupt::is_stopped()) {
            note(format_args!(
                "{place}: {}",
                shortfall_in_words(shortfall, "--time", "--memory")
            ));
        }
        if let Play::Line(line) = play
            && judgement.worth().winner().is_some()
            && line.last().is_some_and(|last| !last.after().is_checkmate())
        {
            note(format_args!(
                "{place}: the line stops before mate, as the time or the memory ran out"
            ));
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
        if self.keep {
            effort = effort.keep();
        }
        let place = place.to_owned();
        let start = Instant::now();
        let goes_on = self.moves;
        let shown = Mutex::new(Bounds::default());
        let rung_due = Mutex::new(if self.keep {
            SHOW_RUNG_AFTER
        } else {
            Duration::MAX
        });
        effort.on_progress(move |so_far| {
            let elapsed = start.elapsed();
            if let Some(rung) = so_far.rung().filter(|_| elapsed > *rung_due.lock()) {
                *rung_due.lock() = elapsed + SHOW_RUNG_AFTER.max(elapsed / 8);
                note(format_args!("{place}: {}", rung_in_words(rung)));
            }
            let bounds = so_far.bounds();
            let is_due = elapsed > SHOW_BOUNDS_AFTER && (goes_on || bounds.result().is_none());
            if is_due && std::mem::replace(&mut *shown.lock(), bounds) != bounds {
                let words = results_in_words(bounds.at_least(), bounds.at_most(), turn);
                note(format_args!("{place}: proved so far: {words}"));
            }
            ControlFlow::Continue(())
        })
    }
}

fn write_text(
    out: &mut impl Write,
    judgement: &Judgement,
    opinion: Option<&Opinion>,
    line: &[Move],
    with_moves: bool,
) -> io::Result<()> {
    let (turn, worth) = (judgement.game().now().turn(), judgement.worth());
    write_heading(out, judgement.game().now())?;
    writeln!(
        out,
        "{turn} to move. {BOLD}{}{BOLD:#}.",
        sentence(judgement)
    )?;
    if let Some(mate) = mate_in_words(judgement) {
        writeln!(out, "{mate}")?;
    }
    if worth.winner().is_some() {
        writeln!(out, "That is also proved under the fifty-move rule.")?;
    } else if worth.may_be_spoiled() {
        writeln!(out, "That is not proved under the fifty-move rule.")?;
    }
    match (
        judgement.hint().map(|hint| hint.legal.san()),
        worth.at_least(),
    ) {
        (Some(best), Outcome::Loss) => writeln!(out, "{best} resists.")?,
        (Some(best), Outcome::Draw) if !worth.may_be_spoiled() => {
            writeln!(out, "{best} does not lose.")?
        }
        _ => {}
    }
    let opinion = opinion.map(|opinion| opinion.in_words(turn));
    for sentence in judgement.advice().into_iter().chain(opinion) {
        writeln!(out, "{sentence}")?;
    }
    if !line.is_empty() {
        writeln!(out, "Line: {}", numbered(turn, 1, line))?;
    }
    if with_moves && !judgement.moves().is_empty() {
        writeln!(out)?;
        for judged in judgement.moves() {
            writeln!(out, "  {:8} {}", judged.legal.san(), verdict(judged.worth))?;
        }
    }
    Ok(())
}
