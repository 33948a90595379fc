//! The GUI's commands, in order.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use matebase::Prover;
use shakmaty::CastlingMode;

use super::background::{Background, SolverOptions};
use super::backoff::Backoff;
use super::command::GuiCommand;
use super::engine::Engine;
use super::go::Go;
use super::options::{Preferences, Setting, declarations};
use super::process::Process;
use super::search::{GoSearch, MoveFinders};
use super::setup::GuiGame;
use super::{Args, Event, inform, say};

/// How often the other engine is checked on.
const TICK: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq, Eq)]
enum InputState {
    Open,
    Ended,
    Quit,
}

/// What the later commands wait for.
enum Busy {
    /// The other engine's `readyok`.
    GettingReady,
    Searching(Box<GoSearch>),
}

pub struct Session<'a> {
    command_line: &'a Args,
    solver: SolverOptions,
    preferences: Preferences,
    finders: MoveFinders,
    events: Sender<Event>,
    /// The GUI's game. `None` after a bad `position`, so that no move is given for another position.
    setup: Option<GuiGame>,
    busy: Option<Busy>,
    searches: u64,
    waiting: VecDeque<GuiCommand>,
    input: InputState,
}

impl<'a> Session<'a> {
    pub fn new(command_line: &'a Args, events: Sender<Event>) -> anyhow::Result<Session<'a>> {
        let mut engine = Engine::new(events.clone());
        engine.set_program(command_line.engine.clone())?;
        let solver = SolverOptions::default();
        let background = Background::new(&command_line.sources, &solver, &events)?;
        let mut session = Session {
            command_line,
            solver,
            preferences: Preferences::default(),
            finders: MoveFinders {
                background,
                engine,
                backoff: Backoff::default(),
            },
            events,
            setup: Some(GuiGame::read("startpos", CastlingMode::Standard)?),
            busy: None,
            searches: 0,
            waiting: VecDeque::new(),
            input: InputState::Open,
        };
        session.pass_on_syzygy(&[])?;
        Ok(session)
    }

    pub fn is_over(&self) -> bool {
        self.input != InputState::Open && self.busy.is_none()
    }

    /// Ends the session. `quit` cancels all work, but a script that just ends leaves its small tables for the next.
    pub fn finish(self) {
        if self.input == InputState::Ended {
            self.finders.background.store_small_tables();
        }
    }

    /// The time until [`Session::go_on`] is due, if nothing is heard.
    pub fn time_to_wait(&self) -> Duration {
        let deadline = match &self.busy {
            Some(Busy::Searching(search)) => search.deadline(&self.finders),
            _ => None,
        };
        deadline.map_or(TICK, |deadline| {
            deadline.saturating_duration_since(Instant::now()).min(TICK)
        })
    }

    pub fn hear(&mut self, event: Event) {
        match event {
            Event::Gui(_) | Event::InputEnded if self.input == InputState::Quit => {}
            Event::Gui(GuiCommand::Quit) => self.input = InputState::Quit,
            Event::Gui(command) => self.waiting.push_back(command),
            Event::InputEnded => self.input = InputState::Ended,
            Event::Chosen {
                search: number,
                work,
                choice,
            } => {
                if let Some(Busy::Searching(search)) = &mut self.busy
                    && search.number == number
                {
                    search.hear_choice(work, choice, &mut self.finders);
                }
            }
            Event::ProofEnded {
                search: number,
                shortfall,
            } => {
                if let Some(Busy::Searching(search)) = &mut self.busy
                    && search.number == number
                {
                    search.hear_proof(shortfall, &mut self.finders);
                }
            }
            Event::Engine { process, line } => self.hear_engine(process, line),
        }
    }

    /// Ends what is due, and takes up the commands that waited for it.
    pub fn go_on(&mut self) {
        let process = self.finders.engine.process.as_mut();
        if process.is_some_and(|process| !process.check()) {
            self.lose_engine();
        }
        while self.is_free() {
            let Some(command) = self.waiting.pop_front() else {
                return;
            };
            if let Err(error) = self.obey(command) {
                inform(error);
            }
        }
    }

    fn hear_engine(&mut self, number: u64, line: Option<String>) {
        let process = self.finders.engine.process.as_mut();
        let Some(process) = process.filter(|process| process.number == number) else {
            return;
        };
        let Some(line) = line else {
            return self.lose_engine();
        };
        if let Some(said) = process.hear(&line)
            && let Some(Busy::Searching(search)) = &mut self.busy
        {
            search.hear_engine(said, &mut self.finders);
        }
    }

    fn lose_engine(&mut self) {
        if let Some(process) = self.finders.engine.process.take() {
            process.kill();
        }
        if let Some(Busy::Searching(search)) = &mut self.busy {
            search.lose_engine(&mut self.finders);
        }
    }

    /// Gives `readyok` or `bestmove` if it is due. False while it is not.
    fn is_free(&mut self) -> bool {
        let answer = match &mut self.busy {
            None => return true,
            Some(Busy::GettingReady) => {
                let process = self.finders.engine.process.as_ref();
                let must_wait = process.is_some_and(Process::is_getting_ready);
                (!must_wait || self.input == InputState::Quit).then(|| "readyok".into())
            }
            Some(Busy::Searching(search)) => {
                let engine = &mut self.finders.engine;
                interrupt(search, &mut self.waiting, engine);
                if self.input == InputState::Quit
                    || self.input == InputState::Ended && search.is_endless()
                {
                    search.stop(engine);
                }
                search.check_time(&mut self.finders);
                search.bestmove()
            }
        };
        let background = &self.finders.background;
        background.known.take_notes().into_iter().for_each(inform);
        if let Some(answer) = answer {
            background.stop_proving();
            say(answer);
            self.busy = None;
        }
        self.busy.is_none()
    }

    fn obey(&mut self, command: GuiCommand) -> anyhow::Result<()> {
        match command {
            GuiCommand::Uci => {
                say(concat!("id name Matebase ", env!("CARGO_PKG_VERSION")));
                say("id author the Matebase project");
                declarations().iter().for_each(say);
                say("uciok");
            }
            GuiCommand::IsReady => {
                if let Some(process) = self.finders.engine.revive() {
                    process.ping();
                }
                self.busy = Some(Busy::GettingReady);
            }
            GuiCommand::SetOption(setting) => self.set(setting?)?,
            GuiCommand::NewGame => {
                self.finders.engine.send("ucinewgame");
                self.finders.backoff.reset();
                Prover::new(&self.finders.background.known).forget();
            }
            GuiCommand::Position(arguments) => {
                self.setup = None;
                self.setup = Some(GuiGame::read(&arguments?, self.preferences.castling)?);
            }
            GuiCommand::Go(go) => self.search(go),
            GuiCommand::Stop | GuiCommand::PonderHit | GuiCommand::Quit => {}
        }
        Ok(())
    }

    fn search(&mut self, go: Go) {
        let Some(setup) = self.setup.clone() else {
            inform("the last position was refused");
            return say("bestmove (none)");
        };
        self.searches += 1;
        let search = GoSearch::start(
            self.searches,
            setup,
            go,
            self.preferences,
            &mut self.finders,
        );
        self.busy = Some(Busy::Searching(Box::new(search)));
    }

    fn set(&mut self, setting: Setting) -> anyhow::Result<()> {
        let mut solver = self.solver.clone();
        match setting {
            Setting::MultiPv(lines) => {
                self.preferences.lines = lines;
                self.pass_on("MultiPV", Some(lines));
            }
            Setting::ShowWdl(show) => {
                self.preferences.show_wdl = show;
                self.pass_on("UCI_ShowWDL", Some(show));
            }
            Setting::Chess960(is_on) => {
                self.preferences.castling = CastlingMode::from_chess960(is_on);
                self.pass_on("UCI_Chess960", Some(is_on));
            }
            Setting::MoveOverhead(overhead) => {
                self.preferences.overhead = overhead;
                self.pass_on("Move Overhead", Some(overhead.as_millis()));
            }
            Setting::Engine(program) => {
                let program = program.or(self.command_line.engine.clone());
                self.finders.engine.set_program(program)?;
            }
            Setting::EngineOptions(options) => {
                self.finders.engine.set_options("EngineOptions", options);
            }
            Setting::PassedOn(name, value) => self.pass_on(name, value),
            Setting::Tables(folder) => solver.folder = folder,
            Setting::SyzygyPath(folders) => {
                self.pass_on_syzygy(&folders)?;
                let (present, absent) = folders.into_iter().partition(|folder| folder.is_dir());
                solver.syzygy = present;
                for folder in absent {
                    inform(format_args!(
                        "SyzygyPath: there is no folder {}",
                        folder.display()
                    ));
                }
            }
            Setting::BuildMen(men) => solver.build_men = men,
            Setting::Threads(threads) => {
                solver.threads = threads;
                self.pass_on("Threads", threads);
            }
            Setting::Memory(size) => solver.memory = size.map(ByteSize::mib),
        }
        // GUIs repeat their options before each game, which must not cost what is solved.
        if solver != self.solver {
            self.finders.background =
                Background::new(&self.command_line.sources, &solver, &self.events)?;
            self.solver = solver;
        }
        Ok(())
    }

    /// The other engine gets the command line's Syzygy folders, and then the GUI's.
    fn pass_on_syzygy(&mut self, from_gui: &[PathBuf]) -> anyhow::Result<()> {
        let own = self.command_line.sources.syzygy_folders();
        let list = std::env::join_paths(own.iter().chain(from_gui))?;
        self.pass_on("SyzygyPath", (!list.is_empty()).then(|| list.display()));
        Ok(())
    }

    /// Sets the other engine's option of the same name, or with `None` takes that back.
    fn pass_on(&mut self, name: &'static str, value: Option<impl ToString>) {
        let option = value.map(|value| (name.into(), value.to_string()));
        self.finders
            .engine
            .set_options(name, Vec::from_iter(option));
    }
}

/// Takes from the waiting commands those that may not wait for the search to end.
fn interrupt(search: &mut GoSearch, waiting: &mut VecDeque<GuiCommand>, engine: &mut Engine) {
    let mut is_for_a_later_search = false;
    waiting.retain(|command| match command {
        GuiCommand::IsReady if search.bestmove().is_none() => {
            say("readyok");
            false
        }
        GuiCommand::Stop => {
            search.stop(engine);
            is_for_a_later_search
        }
        GuiCommand::PonderHit if !is_for_a_later_search => {
            search.ponderhit(engine);
            false
        }
        command => {
            is_for_a_later_search |= matches!(command, GuiCommand::Go(_));
            true
        }
    });
}
