//! `annotate`: writes each game with its remarks.

use matebase_coach::hunt::Aim;
use matebase_coach::pgn::{Replay, WrittenGame};
use matebase_coach::sizes::ON_THE_SPOT;
use matebase_coach::words::count;
use matebase_coach::{Verdict, remarks};

use crate::endings::{EndingArgs, Endings, Scope};
use crate::games::{Ahead, GameArgs, Reader, Writer, json_line, refusal_line};
use crate::status::Status;

/// Judge every endgame move of some games: PGN in, PGN out
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase annotate games.pgn > judged.pgn
  matebase annotate --only blunders --line-moves 4 games.pgn
  matebase annotate --budget 5m --engine stockfish games.pgn
  matebase annotate --men 4 --json < games.pgn")]
pub struct Args {
    /// Say nothing of the other moves
    #[arg(long, value_name = "KIND")]
    only: Option<Severity>,
    /// Show at most N moves of the right line [default: to mate, or 6 in a draw]
    #[arg(long, value_name = "N")]
    line_moves: Option<usize>,
    /// Count every mate under the fifty-move rule, even where that takes solving five men again
    #[arg(long)]
    dtm50: bool,
    /// Print one JSON object for each game instead
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    ending: EndingArgs,
    #[command(flatten)]
    games: GameArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Severity {
    /// The moves that turn a win into a draw or a loss, or a draw into a loss
    Blunders,
    /// Also those that do so by the fifty-move rule, or by repetition
    Mistakes,
}

impl Severity {
    fn includes(self, verdict: Verdict) -> bool {
        match self {
            Severity::Blunders => verdict == Verdict::Blunder,
            Severity::Mistakes => verdict.is_mistake(),
        }
    }
}

struct Annotator<'a> {
    args: &'a Args,
    endings: Endings<'a>,
    /// The verdict on each judged move.
    verdicts: Vec<Verdict>,
    /// The open moves that the engine takes for mistakes.
    suspects: usize,
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    let aim = Aim {
        line_moves: args.line_moves,
        is_exercise: false,
    };
    let mut annotator = Annotator {
        args,
        endings: Endings::new(&args.ending, Scope::Recorded, aim)?,
        verdicts: Vec::new(),
        suspects: 0,
    };
    let mut reader = Reader::new(&args.games, annotator.endings.budget)?;
    reader.read_all(&mut annotator, status)?;
    let summary = annotator.summary();
    annotator.endings.note_unproved("mistakes");
    annotator.endings.finish(status);
    Ok(reader.finish(&summary)?)
}

impl Writer for Annotator<'_> {
    fn ahead(&mut self) -> &mut dyn Ahead {
        &mut self.endings
    }

    fn game(&mut self, replay: &Replay, reader: &mut Reader) -> anyhow::Result<String> {
        let mut remarks = self.endings.ask(replay, reader, |judge, ending| {
            let judge = match self.args.dtm50 {
                true => judge.counting_up_to(ON_THE_SPOT),
                false => judge,
            };
            remarks(&judge, ending, self.args.line_moves)
        })?;
        replay.excuse_signal(&mut remarks);
        for judged in remarks.iter().filter_map(|remark| remark.judged.as_ref()) {
            self.verdicts.push(judged.verdict);
            self.suspects += usize::from(judged.is_suspect);
        }
        if let Some(severity) = self.args.only {
            for remark in &mut remarks {
                if !remark
                    .verdict()
                    .is_some_and(|verdict| severity.includes(verdict))
                {
                    remark.clear();
                }
            }
        }
        Ok(if self.args.json {
            let game = reader.number();
            let moves = replay.to_json(&remarks);
            json_line(game, &moves)
        } else {
            replay.to_pgn(&remarks)
        })
    }

    /// A refused game is written as it came.
    fn refused(&mut self, game: &WrittenGame, number: u64, error: &str) -> String {
        match self.args.json {
            false => game.text(),
            true if game.is_sequel() => String::new(),
            true => refusal_line(number, error),
        }
    }
}

impl Annotator<'_> {
    fn summary(&self) -> String {
        let judged = |verdict: Verdict| {
            self.verdicts
                .iter()
                .filter(|&&other| other == verdict)
                .count()
        };
        let mut open = match self.args.ending.may_prove() {
            true => format!("; {} stayed open", count(judged(Verdict::Open), "move")),
            false => String::new(),
        };
        if self.suspects > 0 {
            open += &format!(", of which the engine suspects {}", self.suspects);
        }
        format!(
            "{} judged: {}, {}, {}, {} slower, {} faster{open}",
            count(self.verdicts.len() - judged(Verdict::Open), "move"),
            count(judged(Verdict::Blunder), "blunder"),
            count(judged(Verdict::FiftyMove), "fifty-move slip"),
            count(judged(Verdict::Repetition), "repetition slip"),
            judged(Verdict::Slower),
            judged(Verdict::Faster),
        )
    }
}
