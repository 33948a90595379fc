//! One `go`, from the question to the tables until `bestmove`.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use matebase::Error;

use super::Event;
use super::choice::{candidates, describe, guess};
use super::engine::Engine;
use super::go::{Game, Go};
use crate::oracle::Oracle;

/// An engine that has not moved so long after `stop` is given up.
const ENGINE_GRACE: Duration = Duration::from_secs(2);

/// What the thread that asks the tables reports, in this order.
pub enum Finding {
    Move(Option<String>),
    Info(String),
    Done,
    Failed(Error),
}

#[derive(PartialEq)]
enum Stage {
    Tables,
    Engine,
    Decided,
}

pub struct Search {
    pub id: u64,
    game: Game,
    go: Go,
    stage: Stage,
    started: Instant,
    pub deadline: Option<Instant>,
    /// `go infinite` and `go ponder` hold the move back.
    held: bool,
    stopped: bool,
    /// All that follows `bestmove`.
    best: Option<String>,
    /// Lines to print.
    pub output: Vec<String>,
}

impl Search {
    pub fn start(
        id: u64,
        game: Game,
        go: Go,
        lines: usize,
        oracle: Arc<Oracle>,
        events: Sender<Event>,
    ) -> Search {
        let (positions, allows) = (game.positions.clone(), go.allows(game.now()));
        // It may outlast the search, to finish a table for the next move.
        std::thread::spawn(move || {
            let report = |finding: Finding| drop(events.send(Event::Tables { id, finding }));
            let asked = oracle.ask(|tablebase| {
                let analysis = tablebase.probe(&positions[positions.len() - 1])?;
                let mut moves = candidates(&analysis, &positions);
                moves.retain(|(legal, _)| allows(legal));
                report(Finding::Move(moves.first().map(|(best, _)| best.uci())));
                if moves.is_empty() {
                    report(Finding::Info(format!(
                        "info depth 0 score {} 0",
                        if analysis.value().dtm().is_some() {
                            "mate"
                        } else {
                            "cp"
                        }
                    )));
                }
                moves
                    .iter()
                    .take(lines)
                    .zip(1..)
                    .try_for_each(|(first, number)| {
                        describe(tablebase, &positions, first, number)
                            .map(|info| report(Finding::Info(info)))
                    })
            });
            report(asked.map_or_else(Finding::Failed, |()| Finding::Done));
        });
        let held = go.has("infinite") || go.has("ponder");
        Search {
            id,
            game,
            go,
            stage: Stage::Tables,
            started: Instant::now(),
            deadline: None,
            held,
            stopped: false,
            best: None,
            output: Vec::new(),
        }
    }

    /// Starts the clock, unless the move is held back.
    pub fn set_deadline(&mut self, engine: Option<&Engine>) {
        let patience = self.go.patience(self.game.now().turn(), engine.is_some());
        self.deadline = patience
            .filter(|_| !self.held && self.stage == Stage::Tables)
            .map(|patience| self.started + patience);
    }

    /// The last line, once it is due.
    pub fn bestmove(&self) -> Option<String> {
        (self.stage == Stage::Decided && !self.held)
            .then(|| format!("bestmove {}", self.best.as_deref().unwrap_or("(none)")))
    }

    /// Whether only `stop` would end it.
    pub fn is_endless(&self) -> bool {
        self.held
            || self.stage == Stage::Engine
                && !["movetime", "wtime", "btime", "depth", "nodes"]
                    .iter()
                    .any(|limit| self.go.has(limit))
    }

    pub fn hear_tables(&mut self, finding: Finding, engine: Option<&Engine>) {
        match finding {
            _ if self.stage != Stage::Tables => {}
            Finding::Move(best) => self.best = best,
            Finding::Info(info) => self.output.push(info),
            Finding::Done => self.decide(),
            Finding::Failed(error) => self.do_without_tables(
                &error.to_string(),
                matches!(error, Error::TooManyMen { .. }),
                engine,
            ),
        }
    }

    pub fn hear_engine(&mut self, line: &str) {
        if self.stage != Stage::Engine {
            return;
        }
        if let Some(best) = line.strip_prefix("bestmove") {
            self.best = Some(best.trim().into());
            self.decide();
        } else if line.starts_with("info ") {
            self.output.push(line.into());
        }
    }

    pub fn lose_engine(&mut self) {
        if self.stage == Stage::Engine {
            self.do_without_tables("the other engine has stopped", false, None);
        }
    }

    pub fn stop(&mut self, engine: Option<&Engine>) {
        let grace = if self.stage == Stage::Engine {
            ENGINE_GRACE
        } else {
            self.go.grace(self.game.now().turn())
        };
        if !self.stopped {
            self.deadline = Some(Instant::now() + grace);
            self.tell(engine, "stop");
        }
        (self.held, self.stopped) = (false, true);
    }

    pub fn ponderhit(&mut self, engine: Option<&Engine>) {
        if self.held {
            (self.held, self.started) = (self.go.has("infinite"), Instant::now());
            self.set_deadline(engine);
            self.tell(engine, "ponderhit");
        }
    }

    /// At the deadline. Says whether the engine is still of use.
    pub fn time_out(&mut self, engine: Option<&Engine>) -> bool {
        let engine_is_late = self.stage == Stage::Engine;
        if engine_is_late {
            self.lose_engine();
        } else {
            self.do_without_tables(
                &format!("{} is still being solved", self.game.now().material()),
                false,
                engine,
            );
        }
        !engine_is_late
    }

    fn tell(&self, engine: Option<&Engine>, command: &str) {
        engine
            .into_iter()
            .filter(|_| self.stage == Stage::Engine)
            .for_each(|engine| engine.send(command));
    }

    fn decide(&mut self) {
        (self.stage, self.deadline) = (Stage::Decided, None);
    }

    /// `ordinary` is a cause not worth a word if another engine takes over.
    fn do_without_tables(&mut self, cause: &str, ordinary: bool, engine: Option<&Engine>) {
        if self.best.is_some() {
            return self.decide();
        }
        let now = self.game.now();
        // Engines crash on a board with one king.
        let Some(engine) = engine.filter(|_| {
            now.men()
                .filter(|man| man.role() == matebase::Role::King)
                .count()
                == 2
        }) else {
            self.output.push(super::info(format_args!(
                "{cause}; with no engine to ask, this is just a legal move"
            )));
            self.best =
                guess(now.moves().into_iter().filter(self.go.allows(now))).map(|legal| legal.uci());
            return self.decide();
        };
        self.output.extend((!ordinary).then(|| super::info(cause)));
        engine.send(&self.game.command);
        engine.send(
            &self
                .go
                .command(now.turn(), self.started.elapsed(), self.held),
        );
        (self.stage, self.deadline) = (Stage::Engine, None);
        if std::mem::take(&mut self.stopped) {
            self.stop(Some(engine));
        }
    }
}
