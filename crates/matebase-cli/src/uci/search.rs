//! One `go`: from the tables, or else the other engine, or else a guess, to `bestmove`.

use std::time::{Duration, Instant};

use matebase::Error;
use matebase_coach::Game;
use matebase_coach::sizes::SMALL;
use shakmaty::{Move, Position as _};

use super::background::{Background, Work};
use super::choice::{Choice, Question};
use super::engine::Engine;
use super::go::{Go, MOMENT, Time};
use super::guess::guesses;
use super::info::{Depth, Line, field};
use super::options::Preferences;
use super::process::{Process, Said};
use super::setup::Setup;
use super::{inform, say};

/// The most that the other engine gets to move after `stop`.
const ENGINE_GRACE: Duration = Duration::from_secs(2);
/// The least that the lines to mate are waited for, whatever the clock. They seldom take as long.
const LINES_GRACE: Duration = Duration::from_millis(50);

/// The two that can find a move.
pub struct Players {
    pub tables: Background,
    pub engine: Engine,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Solving,
    /// The tables have had the move since then, and its line is waited for.
    Following(Instant),
    Engine,
    /// The other engine has been told to stop.
    EngineStopping,
    Decided,
}

pub struct Search {
    pub number: u64,
    setup: Setup,
    allowed: Vec<Move>,
    preferences: Preferences,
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
    /// The tables' answer that is shown if no fuller one comes in time.
    unshown: Option<Choice>,
    depth: Depth,
}

impl Search {
    pub fn start(
        number: u64,
        setup: Setup,
        go: Go,
        preferences: Preferences,
        players: &mut Players,
    ) -> Search {
        let mut search = Search {
            number,
            time: go.time(setup.board.rules().turn(), preferences.overhead),
            allowed: go.allowed_moves(&setup.board),
            setup,
            preferences,
            go,
            stage: Stage::Solving,
            started: Instant::now(),
            stopped: None,
            engine_has_failed: false,
            best: None,
            unshown: None,
            depth: Depth::default(),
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
        let or_after_stop = |deadline: Option<Instant>| {
            let after_stop = self.stopped.map(|stopped| stopped + MOMENT);
            deadline.into_iter().chain(after_stop).min()
        };
        match self.stage {
            Stage::Solving => or_after_stop(after(self.patience(players))),
            Stage::Following(since) => {
                Some(or_after_stop(after(self.time.for_lines()))?.max(since + LINES_GRACE))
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
                let game = self.setup.game.as_ref();
                let ending = game.map(|game| game.now().material().to_string());
                let cause = format!("{} is still being solved", ending.unwrap_or_default());
                self.do_without_tables(&cause, players);
            }
            Stage::Following(_) => self.decide(players),
            Stage::Engine => self.stop_engine(&mut players.engine),
            Stage::EngineStopping => {
                players.engine.abandon_search();
                self.make_do("the other engine is late", players);
            }
            Stage::Decided => {}
        }
    }

    pub fn stop(&mut self, engine: &mut Engine) {
        self.stopped.get_or_insert_with(Instant::now);
        if self.stage == Stage::Engine {
            self.stop_engine(engine);
        }
    }

    pub fn ponderhit(&mut self, engine: &mut Engine) {
        if self.go.has("ponder") {
            self.go.stop_pondering();
            self.started = Instant::now();
            if self.stage == Stage::Engine {
                engine.send("ponderhit");
            }
        }
    }

    pub fn hear_tables(
        &mut self,
        work: Work,
        choice: Result<Choice, Error>,
        players: &mut Players,
    ) {
        match (self.stage, choice) {
            (Stage::Solving | Stage::Following(_), Ok(choice)) => self.take(work, choice, players),
            (Stage::Solving, Err(Error::TooManyMen { .. })) if self.ask_engine(players) => {}
            (Stage::Solving, Err(error)) => self.do_without_tables(&error.to_string(), players),
            (Stage::Following(_), Err(error)) => {
                inform(error);
                self.decide(players);
            }
            (Stage::Engine | Stage::EngineStopping, Ok(choice)) => {
                players.engine.abandon_search();
                self.take(work, choice, players);
            }
            // The move is held back, and the tables now know more.
            (Stage::Decided, Ok(choice)) => self.show(&choice.lines),
            _ => {}
        }
    }

    pub fn hear_engine(&mut self, said: Said, players: &Players) {
        match said {
            Said::Info(line) => {
                self.best = self.leading_move(&line).or(self.best.take());
                self.depth.hear(&line);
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

    fn question(&self, game: Game) -> Question {
        let board = self.setup.board.clone();
        Question {
            allowed: self
                .allowed
                .iter()
                .map(|&legal| board.name(legal))
                .collect(),
            board,
            game,
            preferences: self.preferences,
        }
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
        Some(match self.setup.board.rules().board().occupied().count() {
            ..=SMALL => patience.max(MOMENT),
            _ => patience,
        })
    }

    fn ask_tables(&mut self, players: &mut Players) {
        if self.allowed.is_empty() {
            let now = self.setup.board.rules();
            match (now.legal_moves().is_empty(), now.is_check()) {
                (true, true) => say("info depth 0 score mate 0"),
                (true, false) => say("info depth 0 score cp 0"),
                (false, _) => inform("searchmoves lists no legal move"),
            }
            self.stage = Stage::Decided;
        } else if let Some(game) = self.setup.game.clone() {
            match self.question(game).first_moves(&players.tables.known) {
                Err(Error::Missing { material, .. })
                    if material.men() <= matebase_coach::sizes::ON_THE_SPOT =>
                {
                    self.ask_background(Work::Solve, players)
                }
                choice => self.hear_tables(Work::Solve, choice, players),
            }
        } else if !self.ask_engine(players) {
            self.make_do("Chess960 castling is not solved", players);
        }
    }

    fn ask_background(&self, work: Work, players: &Players) {
        if let Some(game) = self.setup.game.clone() {
            players.tables.ask(work, self.number, self.question(game));
        }
    }

    /// Takes the answer to `work`, and asks for the rest of its lines unless that would wait for DTM50.
    fn take(&mut self, work: Work, choice: Choice, players: &Players) {
        let next = match work {
            Work::Solve if choice.is_cut_short => {
                self.stage = Stage::Following(Instant::now());
                Some(Work::Follow)
            }
            Work::Follow if choice.is_cut_short && choice.is_counted => {
                // Whoever analyses sees the result while the later endings are solved.
                if self.is_held() {
                    self.show(&choice.lines);
                }
                Some(Work::Extend)
            }
            _ => None,
        };
        self.unshown = Some(choice);
        match next {
            Some(work) => self.ask_background(work, players),
            None => self.decide(players),
        }
    }

    /// Ends the search with the tables' latest answer.
    fn decide(&mut self, players: &Players) {
        if let Some(choice) = self.unshown.take() {
            self.show(&choice.lines);
            if !choice.is_counted {
                self.ask_background(Work::Count, players);
            }
        }
        self.stage = Stage::Decided;
    }

    fn show(&mut self, lines: &[Line]) {
        self.depth.infos(lines).iter().for_each(say);
        self.best = lines.first().map(|best| best.moves[0].clone());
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
        if !self.setup.board.rules().board().kings().more_than_one() {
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
        process.search(
            &self.setup.command,
            &self.go.command(&self.setup.board, spent),
        );
        self.stage = Stage::Engine;
        if self.stopped.is_some() {
            self.stop_engine(&mut players.engine);
        }
        true
    }

    fn stop_engine(&mut self, engine: &mut Engine) {
        engine.send("stop");
        self.stopped = Some(Instant::now());
        self.stage = Stage::EngineStopping;
    }

    /// Ends the search with the best that is at hand.
    fn make_do(&mut self, cause: &str, players: &Players) {
        self.stage = Stage::Decided;
        if self.best.is_some() {
            return inform(format_args!("{cause}; this is the best that it had found"));
        }
        let mut lines = guesses(&self.setup.board, &self.allowed);
        let kind = match self.best_without_castling(players) {
            Some(best) => {
                lines.sort_by_key(|line| line.moves != best.moves);
                "the best with castling left aside"
            }
            None => "just a legal move",
        };
        lines.truncate(self.preferences.lines);
        inform(format_args!(
            "{cause}; this is {kind}, and a cp only counts the material"
        ));
        self.show(&lines);
    }

    /// What the stored table would play, had nobody the right to castle.
    fn best_without_castling(&self, players: &Players) -> Option<Line> {
        let question = self.question(Game::new(self.setup.board.without_castling()?));
        let choice = question.first_moves(&players.tables.known).ok()?;
        choice.lines.into_iter().next()
    }

    fn allowed_move(&self, name: &str) -> Option<Move> {
        let legal = self.setup.board.find(name);
        legal.filter(|legal| self.allowed.contains(legal))
    }

    /// The first move of an `info` with the other engine's best line.
    fn leading_move(&self, info: &str) -> Option<String> {
        let is_best = field(info, "multipv").is_none_or(|number| number == "1");
        let first = self.allowed_move(field(info, "pv").filter(|_| is_best)?)?;
        Some(self.setup.board.name(first))
    }

    /// What the other engine said after `bestmove`, as far as it is legal.
    fn legal_bestmove(&self, words: &str) -> Option<String> {
        let board = &self.setup.board;
        let best = self.allowed_move(words.split_whitespace().next()?)?;
        let reply = field(words, "ponder").and_then(|name| board.after(best).find(name));
        Some(match reply {
            Some(reply) => format!("{} ponder {}", board.name(best), board.name(reply)),
            None => board.name(best),
        })
    }
}
