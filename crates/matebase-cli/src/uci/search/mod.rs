//! One `go`: from the tables or a proof, or else the other engine, or else a guess, to `bestmove`.

mod answers;
mod fallback;

use std::time::{Duration, Instant};

use matebase::{Error, Shortfall};
use matebase_coach::Game;
use matebase_coach::sizes::SMALL;
use shakmaty::{Move, Position as _};

use super::background::Background;
use super::backoff::Backoff;
use super::choice::{Choice, MoveRequest};
use super::engine::Engine;
use super::go::Go;
use super::info::{Depth, Pv};
use super::options::Preferences;
use super::process::Process;
use super::setup::GuiGame;
use super::time::{MOMENT, TimeLimits};
use super::{inform, say};

/// The most that the other engine gets to move after `stop`.
const ENGINE_GRACE: Duration = Duration::from_secs(2);
/// The least that the tables' lines are waited for, whatever the clock. They seldom take as long.
const LINES_GRACE: Duration = Duration::from_millis(50);

/// What can find a move, and outlasts a search.
pub struct MoveFinders {
    pub background: Background,
    pub engine: Engine,
    pub backoff: Backoff,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// The solver, a proof or both are waited for.
    Working,
    /// The tables have had the move since this instant, and its line is waited for.
    Following(Instant),
    /// A proof has the move. Its line is waited for, and so is the solver if that runs.
    FollowingProof,
    Engine,
    /// The other engine has been told to stop.
    EngineStopping,
    /// The other engine has its move, and the proof beside it has some time left.
    EngineDone,
    Decided,
}

/// The background work that has not answered yet.
#[derive(Default)]
struct Pending {
    solver: bool,
    proof: bool,
    proved_lines: bool,
}

pub struct GoSearch {
    pub number: u64,
    setup: GuiGame,
    allowed: Vec<Move>,
    preferences: Preferences,
    go: Go,
    time: TimeLimits,
    stage: Stage,
    pending: Pending,
    /// A proof is likely to give the move, as the men are few or the result is known. So it goes before the other
    /// engine, and not beside it.
    is_promising: bool,
    /// Why no table or proof has answered, if that is worth telling.
    obstacle: Option<Error>,
    /// What the proof ran out of, once it has ended.
    shortfall: Option<Shortfall>,
    /// When the clock began to run.
    started: Instant,
    /// When the GUI said `stop`, or the other engine was told to.
    stopped: Option<Instant>,
    /// An engine that fails gets one more try.
    engine_has_failed: bool,
    /// All that follows `bestmove`, as it stands.
    best: Option<String>,
    /// The answer that is shown if no fuller one comes in time.
    unshown: Option<Choice>,
    depth: Depth,
}

impl GoSearch {
    pub fn start(
        number: u64,
        setup: GuiGame,
        go: Go,
        preferences: Preferences,
        finders: &mut MoveFinders,
    ) -> GoSearch {
        let mut search = GoSearch {
            number,
            time: go.time(setup.board.rules().turn(), preferences.overhead),
            allowed: go.allowed_moves(&setup.board),
            setup,
            preferences,
            go,
            stage: Stage::Working,
            pending: Pending::default(),
            is_promising: false,
            obstacle: None,
            shortfall: None,
            started: Instant::now(),
            stopped: None,
            engine_has_failed: false,
            best: None,
            unshown: None,
            depth: Depth::default(),
        };
        search.begin(finders);
        search
    }

    /// The last line, once it is due.
    pub fn bestmove(&self) -> Option<String> {
        let best = self.best.as_deref().unwrap_or("(none)");
        (self.stage == Stage::Decided && !self.is_held()).then(|| format!("bestmove {best}"))
    }

    /// Whether only `stop` would end the search.
    pub fn is_endless(&self) -> bool {
        self.is_held() || self.stage == Stage::Engine && !self.go.has_limit()
    }

    /// When this stage has had its time.
    pub fn deadline(&self, finders: &MoveFinders) -> Option<Instant> {
        let after = |time: Option<Duration>| {
            let time = time.filter(|_| !self.is_held())?;
            Some(self.started + time)
        };
        let process = finders.engine.process.as_ref();
        let or_after_stop = |deadline: Option<Instant>| {
            let after_stop = self.stopped.map(|stopped| stopped + MOMENT);
            deadline.into_iter().chain(after_stop).min()
        };
        match self.stage {
            Stage::Working => or_after_stop(after(self.longest_wait(finders))),
            Stage::FollowingProof => self.stopped.or(after(self.time.for_proved_lines())),
            Stage::EngineDone => self.stopped.or(after(self.time.for_proof(9))),
            Stage::Following(since) => {
                Some(or_after_stop(after(self.time.for_lines()))?.max(since + LINES_GRACE))
            }
            // Without a clock, no game is lost by waiting for the engine to start.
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
    pub fn check_time(&mut self, finders: &mut MoveFinders) {
        if self
            .deadline(finders)
            .is_none_or(|deadline| Instant::now() < deadline)
        {
            return;
        }
        match self.stage {
            Stage::Working => {
                if !self.take_proof(finders) {
                    self.do_without_answer(finders);
                }
            }
            Stage::EngineDone => self.weigh_engine_move(finders),
            Stage::Following(_) | Stage::FollowingProof => self.decide(finders),
            Stage::Engine => self.stop_engine(&mut finders.engine),
            Stage::EngineStopping => {
                finders.engine.abandon_search();
                self.make_do("the other engine is late", finders);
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

    fn begin(&mut self, finders: &mut MoveFinders) {
        if self.allowed.is_empty() {
            let now = self.setup.board.rules();
            match (now.legal_moves().is_empty(), now.is_check()) {
                (true, true) => say("info depth 0 score mate 0"),
                (true, false) => say("info depth 0 score cp 0"),
                (false, _) => inform("searchmoves lists no legal move"),
            }
            self.stage = Stage::Decided;
        } else if let Some(request) = self.request() {
            self.look_up(&request, finders);
        } else if !self.ask_engine(finders) {
            self.make_do("Chess960 castling is not solved", finders);
        }
    }

    /// What the search asks of the judge. `None` while a side may castle as only Chess960 does.
    fn request(&self) -> Option<MoveRequest> {
        Some(self.request_for(self.setup.game.clone()?))
    }

    fn request_for(&self, game: Game) -> MoveRequest {
        let board = self.setup.board.clone();
        MoveRequest {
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

    /// Whether the move is held back, as in `go infinite` and `go ponder`.
    fn is_held(&self) -> bool {
        self.stopped.is_none() && (self.go.has("infinite") || self.go.has("ponder"))
    }

    fn men(&self) -> usize {
        self.setup.board.rules().board().occupied().count()
    }

    /// How long to wait for the solver or a proof.
    fn longest_wait(&self, finders: &MoveFinders) -> Option<Duration> {
        let is_engine_waiting = finders.engine.is_set() && self.is_promising;
        let tenths = if is_engine_waiting { 5 } else { 9 };
        match self.men() {
            _ if !self.pending.solver => self.time.for_proof(tenths),
            // A small ending is all but solved by then, and a guess is no better than a loss on time.
            ..=SMALL => Some(self.time.for_tables(tenths)?.max(MOMENT)),
            _ => self.time.for_tables(tenths),
        }
    }

    fn show(&mut self, lines: &[Pv]) {
        self.depth.infos(lines).iter().for_each(say);
        self.best = lines.first().map(|best| best.moves[0].clone());
    }
}
