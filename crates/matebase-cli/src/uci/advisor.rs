//! `--engine`: asks another engine for its opinions. Whatever it does, it costs only a bounded time.

use std::fmt;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::Context;
use matebase::{Move, Position, Role};
use matebase_coach::input::{quote, read_uci};
use matebase_coach::{Advisor, Budget, Opinion, Score};
use parking_lot::Mutex;

use super::process::{EngineOutput, Process};
use crate::status::note;

/// How long an engine may overrun a search before it counts as hung.
const GRACE: Duration = Duration::from_secs(1);
/// How long one question waits for an engine that is still starting.
const WAIT_FOR_START: Duration = Duration::from_secs(2);
/// How often the budget is looked at while an answer is waited for.
const POLL: Duration = Duration::from_millis(20);
/// After this many faults, an engine is not started again.
const MOST_FAULTS: u32 = 3;
/// The most lines that wait to be read. An engine that says more has to wait too.
const UNREAD_LINES: usize = 256;
/// The most plies that are taken from a line of play. The end of a longer line is hardly searched.
const LONGEST_LINE: usize = 40;

#[derive(clap::Args)]
pub struct EngineArgs {
    /// A UCI engine and its arguments, which suggests where to look; its opinion never counts as proof
    #[arg(long, value_name = "PROGRAM")]
    pub engine: Option<String>,
}

impl EngineArgs {
    /// Starts the engine, if there is one. It is never waited for beyond the budget.
    pub fn start(&self, budget: Budget) -> anyhow::Result<Option<Arc<dyn Advisor>>> {
        let Some(program) = &self.engine else {
            return Ok(None);
        };
        let state = EngineState {
            client: Some(Client::start(program)?),
            faults: 0,
        };
        Ok(Some(Arc::new(AdvisingEngine {
            program: program.clone(),
            budget,
            state: Mutex::new(state),
        })))
    }
}

struct AdvisingEngine {
    program: String,
    budget: Budget,
    state: Mutex<EngineState>,
}

struct EngineState {
    /// The running engine, or `None` once it is given up.
    client: Option<Client>,
    faults: u32,
}

/// One run of the engine.
struct Client {
    process: Process,
    /// The engine's lines, with `None` at the end of its output.
    output: Receiver<Option<String>>,
    /// The value of the engine's option `MultiPV`.
    lines: usize,
}

#[derive(Clone, Copy, PartialEq, thiserror::Error, Debug)]
enum Fault {
    #[error("has ended")]
    Ended,
    #[error("does not answer")]
    Silent,
}

/// What an `info` line says of one line of play.
#[derive(Clone)]
struct Info {
    score: Score,
    moves: Vec<String>,
}

impl Advisor for AdvisingEngine {
    fn opinion(&self, position: &Position, time: Duration, lines: usize) -> Option<Opinion> {
        // Engines crash without both kings.
        let kings = position.men().filter(|man| man.role() == Role::King);
        if kings.count() < 2 || self.budget.is_spent() {
            return None;
        }
        let mut state = self.state.lock();
        let client = state.client.as_mut()?;
        let mut infos = vec![None; lines];
        let searched = client.search(position, time, self.budget, &mut infos);
        if let Some(fault) = searched.err().filter(|_| !self.budget.is_spent()) {
            self.restart(&mut state, fault);
        }
        let score = infos.first()?.as_ref()?.score;
        let lines = infos.iter().flatten().map(|info| info.line(position));
        Some(Opinion {
            score,
            lines: lines.filter(|line| !line.is_empty()).collect(),
        })
    }
}

impl AdvisingEngine {
    fn restart(&self, state: &mut EngineState, fault: Fault) {
        let mut has_started = false;
        if let Some(client) = state.client.take() {
            has_started = client.process.has_started();
            client.process.kill();
        }
        state.faults += 1;
        if has_started && state.faults < MOST_FAULTS {
            state.client = Client::start(&self.program).ok();
        }
        let sequel = match state.client {
            Some(_) => "it is started again",
            None => "the work goes on without it",
        };
        let program = quote(&self.program);
        note(format_args!("the engine {program} {fault}; {sequel}"));
    }
}

impl fmt::Debug for AdvisingEngine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AdvisingEngine")
            .field(&self.program)
            .finish()
    }
}

impl Client {
    fn start(program: &str) -> anyhow::Result<Client> {
        let (sender, output) = mpsc::sync_channel(UNREAD_LINES);
        let mut process = Process::start(program, 0, move |line| sender.send(line).ok())
            .with_context(|| format!("cannot start the engine {}", quote(program)))?;
        process.ping();
        Ok(Client {
            process,
            output,
            lines: 1,
        })
    }

    /// Fills `infos` with the last that is said of each line. An engine that is still starting says nothing.
    fn search(
        &mut self,
        position: &Position,
        time: Duration,
        budget: Budget,
        infos: &mut [Option<Info>],
    ) -> Result<(), Fault> {
        let deadline = budget.part(WAIT_FOR_START);
        while !self.process.has_started() {
            match self.hear(deadline) {
                Err(Fault::Silent) if self.process.is_starting() => return Ok(()),
                heard => heard?,
            };
        }
        if std::mem::replace(&mut self.lines, infos.len()) != infos.len() {
            self.process.set_option("MultiPV", &self.lines.to_string());
        }
        let go = format!("go movetime {}", time.as_millis().max(1));
        self.process
            .search(&format!("position fen {position}"), &go);
        let deadline = budget.part(time + GRACE);
        loop {
            match self.hear(deadline)? {
                Some(EngineOutput::BestMove(_)) => return Ok(()),
                Some(EngineOutput::Info(line)) => {
                    if let Some((place, info)) = read_info(&line)
                        && let Some(slot) = infos.get_mut(place)
                    {
                        *slot = Some(info);
                    }
                }
                None => {}
            }
        }
    }

    /// Waits for one line.
    fn hear(&mut self, deadline: Budget) -> Result<Option<EngineOutput>, Fault> {
        while !deadline.is_spent() {
            match self.output.recv_timeout(POLL) {
                Ok(Some(line)) => return Ok(self.process.hear(&line)),
                Ok(None) | Err(RecvTimeoutError::Disconnected) => return Err(Fault::Ended),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Fault::Silent)
    }
}

impl Info {
    /// The line of play, as far as it is legal.
    fn line(&self, position: &Position) -> Vec<Move> {
        let mut line: Vec<Move> = Vec::new();
        for name in &self.moves {
            match read_uci(line.last().map_or(position, Move::after), name) {
                Ok(Some(legal)) => line.push(legal),
                _ => break,
            }
        }
        line
    }
}

/// The place of the line among the best, from 0, and what is said of it. `None` unless it has a score.
fn read_info(line: &str) -> Option<(usize, Info)> {
    let words = line.split_whitespace().take_while(|&word| word != "string");
    let words = Vec::from_iter(words);
    let after = |key| Some(&words[words.iter().position(|&word| word == key)? + 1..]);
    let score = match after("score")? {
        ["cp", score, ..] => Score::Centipawns(score.parse().ok()?),
        ["mate", moves, ..] => Score::Mate(moves.parse().ok()?),
        _ => return None,
    };
    let rank = match after("multipv") {
        Some(rest) => rest.first()?.parse().ok()?,
        None => 1_usize,
    };
    let moves = after("pv").unwrap_or_default().iter().take(LONGEST_LINE);
    let moves = moves.map(|&name| name.into()).collect();
    Some((rank.checked_sub(1)?, Info { score, moves }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_info_line_gives_its_score_and_its_legal_moves() {
        let position = "k7/8/2K5/8/8/8/8/7R w".parse().unwrap();
        let read = |line| {
            let (place, info) = read_info(line)?;
            let sans = Vec::from_iter(
                info.line(&position)
                    .iter()
                    .map(|legal| legal.san().to_owned()),
            );
            Some((place, info.score, sans.join(" ")))
        };
        assert_eq!(
            read("info depth 9 multipv 2 score mate 2 nodes 5 pv c6b6 a8b8 h1h8"),
            Some((1, Score::Mate(2), "Kb6 Kb8 Rh8#".into()))
        );
        assert_eq!(
            read("info pv c6b6 a8a1 h1h8 score cp -7 lowerbound"),
            Some((0, Score::Centipawns(-7), "Kb6".into()))
        );
        for line in [
            "info string score cp 5 pv c6b6",
            "info score",
            "info score cp 99999999999",
            "info multipv 0 score cp 1",
            "info score cp 1 multipv",
        ] {
            assert_eq!(read(line), None, "{line}");
        }
    }
}
