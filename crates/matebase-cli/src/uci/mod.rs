//! `uci`: one loop hears the GUI, the tables and another engine, so it is never deaf to any.

mod choice;
mod engine;
mod go;
mod search;

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use self::engine::Engine;
use self::go::{Game, Go};
use self::search::{Finding, Search};
use crate::input::Lines;
use crate::oracle::{ON_THE_SPOT, Oracle};
use crate::tables::Tables;

/// Ten times the moves of the longest game.
const LONGEST_COMMAND: usize = 1 << 20;
const MOST_LINES: usize = 256;

/// Play perfect endings as a UCI engine
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase uci
  matebase uci --engine stockfish")]
pub struct Args {
    /// Another UCI engine, for every position that the tables do not answer; also the option `Engine`
    #[arg(long, value_name = "PROGRAM")]
    engine: Option<PathBuf>,
    #[command(flatten)]
    tables: Tables,
}

enum Event {
    /// `None` is the end of the input.
    Gui(Option<String>),
    Tables {
        id: u64,
        finding: Finding,
    },
    Engine {
        id: u32,
        line: Option<String>,
    },
}

struct Uci {
    tables: Tables,
    build_men: usize,
    oracle: Arc<Oracle>,
    engine: Option<Engine>,
    /// The `setoption` commands that any engine is to get.
    engine_options: Vec<String>,
    lines: usize,
    events: Sender<Event>,
    /// `None` after a bad `position`, so that no move is given for another.
    game: Option<Game>,
    search: Option<Search>,
    searches: u64,
    /// Commands that came during a search, and wait for its end.
    waiting: VecDeque<String>,
    input_ended: bool,
    quitting: bool,
    output: Vec<String>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let (events, heard) = mpsc::channel();
    let gui = events.clone();
    std::thread::spawn(move || {
        // A line that cannot be read may have been a `position`.
        let lines = Lines::with_limit(io::stdin().lock(), LONGEST_COMMAND)
            .map(|line| line.text.unwrap_or_else(|_| "position ?".into()));
        lines
            .map(Some)
            .chain([None])
            .try_for_each(|line| gui.send(Event::Gui(line)).ok())
    });
    let mut uci = Uci {
        tables: args.tables.clone(),
        build_men: ON_THE_SPOT,
        oracle: Arc::new(Oracle::new(&args.tables, ON_THE_SPOT)?),
        engine: args
            .engine
            .as_ref()
            .map(|path| Engine::start(path, events.clone()))
            .transpose()?,
        engine_options: Vec::new(),
        lines: 1,
        events,
        game: Some(Game::read("startpos")?),
        search: None,
        searches: 0,
        waiting: VecDeque::new(),
        input_ended: false,
        quitting: false,
        output: Vec::new(),
    };
    while uci.search.is_some() || !uci.input_ended && !uci.quitting {
        let deadline = uci.search.as_ref().and_then(|search| search.deadline);
        match heard.recv_timeout(deadline.map_or(Duration::MAX, |deadline| {
            deadline.saturating_duration_since(Instant::now())
        })) {
            Ok(event) => uci.hear(event),
            Err(_) => uci.time_out(),
        }
        uci.go_on();
        uci.output
            .drain(..)
            .try_for_each(|line| writeln!(io::stdout(), "{line}"))?;
    }
    Ok(())
}

/// One line, whatever the text holds.
fn info(text: impl Display) -> String {
    format!(
        "info string {}",
        format!("{text:#}").replace(char::is_control, " ")
    )
}

/// The protocol asks that unknown words before a command be passed over.
fn split_command(line: &str) -> (&str, &str) {
    const COMMANDS: [&str; 11] = [
        "uci",
        "debug",
        "isready",
        "setoption",
        "register",
        "ucinewgame",
        "position",
        "go",
        "stop",
        "ponderhit",
        "quit",
    ];
    let mut rest = line;
    while !rest.is_empty() {
        let (word, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        if COMMANDS.contains(&word) {
            return (word, after.trim());
        }
        rest = after;
    }
    ("", "")
}

impl Uci {
    fn hear(&mut self, event: Event) {
        let engine = self.engine.as_ref();
        match (event, &mut self.search) {
            (Event::Gui(None), _) => self.input_ended = true,
            (Event::Gui(Some(_)), _) if self.quitting => {}
            (Event::Gui(Some(line)), search) => match (split_command(&line).0, search) {
                ("quit", _) => self.quitting = true,
                ("isready", _) => self.output.push("readyok".into()),
                ("ponderhit", Some(search)) => search.ponderhit(engine),
                ("stop", Some(search)) => {
                    search.stop(engine);
                    self.waiting
                        .extend((!self.waiting.is_empty()).then_some(line));
                }
                _ => self.waiting.push_back(line),
            },
            (Event::Tables { id, finding }, Some(search)) if id == search.id => {
                search.hear_tables(finding, engine)
            }
            (Event::Engine { id, .. }, _) if engine.is_none_or(|engine| engine.id != id) => {}
            (
                Event::Engine {
                    line: Some(line), ..
                },
                Some(search),
            ) => search.hear_engine(&line),
            (Event::Engine { line: None, .. }, search) => {
                search.iter_mut().for_each(Search::lose_engine);
                self.engine = None;
            }
            _ => {}
        }
    }

    fn time_out(&mut self) {
        if self
            .search
            .as_mut()
            .is_some_and(|search| !search.time_out(self.engine.as_ref()))
        {
            self.engine = None;
        }
    }

    /// Ends the search if its move is due, and takes up the commands that waited.
    fn go_on(&mut self) {
        loop {
            if let Some(search) = &mut self.search {
                let stop = self
                    .waiting
                    .pop_front_if(|line| split_command(line).0 == "stop")
                    .is_some();
                if stop || self.quitting || self.input_ended && search.is_endless() {
                    search.stop(self.engine.as_ref());
                }
                self.output.append(&mut search.output);
                let Some(bestmove) = search.bestmove() else {
                    return;
                };
                self.output.push(bestmove);
                self.search = None;
            }
            let Some(line) = self.waiting.pop_front() else {
                return;
            };
            if let Err(error) = self.obey(&line) {
                self.output.push(info(error));
            }
        }
    }

    fn obey(&mut self, line: &str) -> anyhow::Result<()> {
        match split_command(line) {
            ("uci", _) => self.output.extend([
                format!("id name Matebase {}", env!("CARGO_PKG_VERSION")),
                "id author the Matebase project".into(),
                format!("option name MultiPV type spin default 1 min 1 max {MOST_LINES}"),
                "option name Engine type string default <empty>".into(),
                "option name EngineOptions type string default <empty>".into(),
                "option name Tables type string default <empty>".into(),
                format!(
                    "option name BuildMen type spin default {ON_THE_SPOT} min 0 max {ON_THE_SPOT}"
                ),
                "uciok".into(),
            ]),
            ("setoption", arguments) => {
                let (name, value) = arguments
                    .trim_start_matches("name")
                    .split_once(" value")
                    .unwrap_or_default();
                if !["", "<empty>"].contains(&value.trim()) {
                    self.set(&name.trim().to_lowercase(), value.trim())?;
                }
            }
            ("ucinewgame", _) => self
                .engine
                .iter()
                .for_each(|engine| engine.send("ucinewgame")),
            ("position", arguments) => {
                self.game = None;
                self.game = Some(Game::read(arguments)?);
            }
            ("go", arguments) => match self.game.clone() {
                Some(game) => {
                    self.searches += 1;
                    let search = Search::start(
                        self.searches,
                        game,
                        Go::read(arguments),
                        self.lines,
                        self.oracle.clone(),
                        self.events.clone(),
                    );
                    self.search
                        .insert(search)
                        .set_deadline(self.engine.as_ref());
                }
                None => self.output.extend([
                    info("the last position was refused"),
                    "bestmove (none)".into(),
                ]),
            },
            _ => {}
        }
        Ok(())
    }

    fn set(&mut self, name: &str, value: &str) -> anyhow::Result<()> {
        let number = || {
            value
                .parse::<usize>()
                .map_err(|_| anyhow::anyhow!("{name} needs a number"))
        };
        let mut told = self.engine_options.len();
        match name {
            "multipv" => {
                self.lines = number()?.clamp(1, MOST_LINES);
                self.engine_options
                    .push(format!("setoption name MultiPV value {}", self.lines));
            }
            "engine" => {
                (self.engine, told) = (Some(Engine::start(value.as_ref(), self.events.clone())?), 0)
            }
            "engineoptions" => {
                let pairs = value.split(';').filter_map(|pair| pair.split_once('='));
                self.engine_options.extend(pairs.map(|(name, value)| {
                    format!("setoption name {} value {}", name.trim(), value.trim())
                }));
            }
            "tables" => self.tables.set_folder(value.into()),
            "buildmen" => self.build_men = number()?.min(ON_THE_SPOT),
            _ => {}
        }
        if ["tables", "buildmen"].contains(&name) {
            self.oracle = Arc::new(Oracle::new(&self.tables, self.build_men)?);
        }
        self.engine.iter().for_each(|engine| {
            self.engine_options[told..]
                .iter()
                .for_each(|option| engine.send(option))
        });
        Ok(())
    }
}
