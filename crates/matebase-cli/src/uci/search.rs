//! One `go`: from the tables, or else the other engine, or else a guess, to `bestmove`.

use std::time::{Duration, Instant};

use matebase::{Error, Move, Position, Role};
use matebase_coach::sizes::SMALL;

use super::background::{Background, Work};
use super::choice::{Choice, Question};
use super::engine::Engine;
use super::go::{Go, MOMENT, Time};
use super::options::Preferences;
use super::process::{Process, Said};
use super::setup::Setup;
use super::{inform, say};

/// The most that the other engine gets to move after `stop`.
const ENGINE_GRACE: Duration = Duration::from_secs(2);
/// With less on the clock, no time goes to the lines.
const LOW_CLOCK: Duration = Duration::from_millis(500);

/// Those who can find a move.
pub struct Players {
    pub tables: Background,
    pub engine: Engine,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Solving,
    Engine,
    /// The other engine has been told to stop.
    EngineStopping,
    Decided,
}

pub struct Search {
    pub number: u64,
    question: Question,
    /// The `position` command for the other engine.
    position: String,
    go: Go,
    time: Time,
    stage: Stage,
    /// When the clock began to run.
    started: Instant,
    /// When the GUI said `stop`, or the other engine was told to.
    stopped: Option<Instant>,
    /// An engine that fails gets one more try.
    engine_has_failed: bool,
    /// All that follows `bestmove`, as it stands.
    best: Option<String>,
}

impl Search {
    pub fn start(
        number: u64,
        setup: Setup,
        go: Go,
        preferences: Preferences,
        players: &mut Players,
    ) -> Search {
        let now = setup.game.now();
        let mut search = Search {
            number,
            time: go.time(now.turn(), preferences.overhead),
            question: Question {
                allowed: go.allowed_moves(now),
                game: setup.game,
                preferences,
                hurry_from: None,
            },
            position: setup.command,
            go,
            stage: Stage::Solving,
            started: Instant::now(),
            stopped: None,
            engine_has_failed: false,
            best: None,
        };
        search.question.hurry_from = match search.time.on_clock {
            Some(left) if left < LOW_CLOCK => Some(search.started),
            _ => search.deadline(players),
        };
        search.ask_tables(players);
        search
    }

    /// The last line, once it is due.
    pub fn bestmove(&self) -> Option<String> {
        let best = self.best.as_deref().unwrap_or("(none)");
        (self.stage == Stage::Decided && !self.is_held()).then(|| format!("bestmove {best}"))
    }

    /// Whether only `stop` would end it.
    pub fn is_endless(&self) -> bool {
        self.is_held() || self.stage == Stage::Engine && !self.go.has_limit()
    }

    /// When this stage has had its time.
    pub fn deadline(&self, players: &Players) -> Option<Instant> {
        let after = |time: Option<Duration>| {
            let time = time.filter(|_| !self.is_held())?;
            Some(self.started + time)
        };
        let process = players.engine.process.as_ref();
        match self.stage {
            Stage::Solving => {
                let after_stop = self.stopped.map(|stopped| stopped + MOMENT);
                let patience = after(self.patience(players));
                patience.into_iter().chain(after_stop).min()
            }
            // Without a clock, no game is lost by waiting for it.
            Stage::Engine
                if self.time.on_clock.is_none() && process.is_some_and(Process::is_starting) =>
            {
                None
            }
            Stage::Engine => after(self.time.for_engine()),
            Stage::EngineStopping => {
                let grace = self.time.for_engine().map_or(ENGINE_GRACE, |time| time / 2);
                Some(self.stopped? + grace.clamp(MOMENT, ENGINE_GRACE))
            }
            Stage::Decided => None,
        }
    }

    /// Goes on to the next stage if this one has had its time.
    pub fn check_time(&mut self, players: &mut Players) {
        if self
            .deadline(players)
            .is_none_or(|deadline| Instant::now() < deadline)
        {
            return;
        }
        match self.stage {
            Stage::Solving => {
                let cause = format!("{} is still being solved", self.now().material());
                self.do_without_tables(&cause, players);
            }
            Stage::Engine => self.stop_engine(&players.engine),
            Stage::EngineStopping => {
                players.engine.abandon_search();
                self.make_do("the other engine is late", players);
            }
            Stage::Decided => {}
        }
    }

    pub fn stop(&mut self, engine: &Engine) {
        self.stopped.get_or_insert_with(Instant::now);
        if self.stage == Stage::Engine {
            self.stop_engine(engine);
        }
    }

    pub fn ponderhit(&mut self, engine: &Engine) {
        if self.go.has("ponder") {
            self.go.stop_pondering();
            self.started = Instant::now();
            if self.stage == Stage::Engine {
                engine.send("ponderhit");
            }
        }
    }

    pub fn hear_tables(&mut self, choice: Result<Choice, Error>, players: &mut Players) {
        match (self.stage, choice) {
            (Stage::Solving, Ok(choice)) => self.take(choice, players),
            (Stage::Solving, Err(Error::TooManyMen { .. })) if self.ask_engine(players) => {}
            (Stage::Solving, Err(error)) => self.do_without_tables(&error.to_string(), players),
            (Stage::Engine | Stage::EngineStopping, Ok(choice)) => {
                players.engine.abandon_search();
                self.take(choice, players);
            }
            // The move is held back, and the tables now know more.
            (Stage::Decided, Ok(choice)) => self.show(choice),
            _ => {}
        }
    }

    pub fn hear_engine(&mut self, said: Said, players: &Players) {
        match said {
            Said::Info(line) => {
                self.best = self.leading_move(&line).or(self.best.take());
                say(line);
            }
            Said::BestMove(words) => match self.legal_bestmove(&words) {
                Some(best) => {
                    self.best = Some(best);
                    self.stage = Stage::Decided;
                }
                None => {
                    let cause = format!("the other engine's move {words:?} is not allowed");
                    self.make_do(&cause, players);
                }
            },
        }
    }

    /// For an engine that has died or hung.
    pub fn lose_engine(&mut self, players: &mut Players) {
        let cause = "the other engine has stopped";
        let is_first_failure = !std::mem::replace(&mut self.engine_has_failed, true);
        if self.stage == Stage::Engine && is_first_failure && self.ask_engine(players) {
            inform(format_args!("{cause}, and is started again"));
        } else if matches!(self.stage, Stage::Engine | Stage::EngineStopping) {
            self.make_do(cause, players);
        }
    }

    fn now(&self) -> &Position {
        self.question.game.now()
    }

    /// `go infinite` and `go ponder` hold the move back.
    fn is_held(&self) -> bool {
        self.stopped.is_none() && (self.go.has("infinite") || self.go.has("ponder"))
    }

    /// How long to wait for the ending to be solved.
    fn patience(&self, players: &Players) -> Option<Duration> {
        let tenths = if players.engine.is_set() { 5 } else { 9 };
        let patience = self.time.for_tables(tenths)?;
        // A small ending is all but solved by then, and a guess is no better than a loss on time.
        Some(match self.now().material().men() {
            ..=SMALL => patience.max(MOMENT),
            _ => patience,
        })
    }

    fn ask_tables(&mut self, players: &mut Players) {
        if self.question.allowed.is_empty() {
            let kind = if self.now().is_check() { "mate" } else { "cp" };
            say(format_args!("info depth 0 score {kind} 0"));
            self.stage = Stage::Decided;
            return;
        }
        match self.question.answer(&players.tables.known) {
            Err(Error::Unsolved { .. }) => self.ask_background(Work::Solve, players),
            choice => self.hear_tables(choice, players),
        }
    }

    fn ask_background(&self, work: Work, players: &Players) {
        players.tables.ask(work, self.number, self.question.clone());
    }

    fn take(&mut self, choice: Choice, players: &Players) {
        if !choice.is_complete {
            self.ask_background(Work::Count, players);
        }
        self.show(choice);
        self.stage = Stage::Decided;
    }

    fn show(&mut self, choice: Choice) {
        choice.infos.iter().for_each(say);
        self.best = choice.best;
    }

    fn do_without_tables(&mut self, cause: &str, players: &mut Players) {
        if self.ask_engine(players) {
            inform(cause);
        } else {
            self.make_do(cause, players);
        }
    }

    /// False if there is none to ask.
    fn ask_engine(&mut self, players: &mut Players) -> bool {
        // Engines crash on a board with one king.
        let kings = self.now().men().filter(|man| man.role() == Role::King);
        if kings.count() < 2 {
            return false;
        }
        let Some(process) = players.engine.revive() else {
            return false;
        };
        // While pondering, the clock stands.
        let spent = if self.is_held() {
            Duration::ZERO
        } else {
            self.started.elapsed()
        };
        process.search(&self.position, &self.go.command(self.now().turn(), spent));
        self.stage = Stage::Engine;
        if self.stopped.is_some() {
            self.stop_engine(&players.engine);
        }
        true
    }

    fn stop_engine(&mut self, engine: &Engine) {
        engine.send("stop");
        self.stopped = Some(Instant::now());
        self.stage = Stage::EngineStopping;
    }

    /// Ends the search with the best that is at hand.
    fn make_do(&mut self, cause: &str, players: &Players) {
        let question = &self.question;
        let (best, kind) = if let Some(best) = self.best.take() {
            (Some(best), "the best that it had found")
        } else if let Some(best) = question.best_without_castling(&players.tables.known) {
            (Some(best), "the best with castling left aside")
        } else {
            (question.guess(), "just a legal move")
        };
        inform(format_args!("{cause}; this is {kind}"));
        self.best = best;
        self.stage = Stage::Decided;
    }

    fn allowed_move(&self, uci: &str) -> Option<&Move> {
        self.question
            .allowed
            .iter()
            .find(|legal| legal.uci() == uci)
    }

    /// The first move of an `info` with the other engine's best line.
    fn leading_move(&self, info: &str) -> Option<String> {
        let after = |name| {
            info.split_whitespace()
                .skip_while(move |word| *word != name)
                .nth(1)
        };
        let first = after("pv").filter(|_| after("multipv").is_none_or(|number| number == "1"))?;
        self.allowed_move(first).map(Move::uci)
    }

    /// What the other engine said after `bestmove`, as far as it is legal.
    fn legal_bestmove(&self, words: &str) -> Option<String> {
        let words: Vec<&str> = words.split_whitespace().collect();
        let best = self.allowed_move(words.first()?)?;
        let is_reply = |uci: &str| best.after().moves().iter().any(|legal| legal.uci() == uci);
        Some(match words[1..] {
            ["ponder", reply] if is_reply(reply) => words.join(" "),
            _ => best.uci(),
        })
    }
}
