//! One run of another engine, and what it still owes us.

use std::collections::{HashMap, VecDeque};
use std::io::{BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use anyhow::Context;
use matebase_coach::input::Lines;

use super::options::EMPTY;
use super::program;

/// How long `readyok` is waited for. python-chess gives up on us after ten seconds.
const READY_WAIT: Duration = Duration::from_secs(8);
/// An engine is hung if it takes longer than this to start.
const LONGEST_START: Duration = Duration::from_secs(60);
/// An engine is hung if it takes longer than this to end a search that we no longer wait for.
const LONGEST_STOP: Duration = Duration::from_secs(2);
/// An engine is hung if it says nothing for longer than this while it owes an answer.
const LONGEST_SILENCE: Duration = Duration::from_secs(20);
/// A search that is silent for this long is asked for a sign of life.
const QUIET: Duration = Duration::from_secs(5);
/// How long an engine gets to end after `quit`, before it is killed.
const LONGEST_QUIT: Duration = Duration::from_secs(1);

/// A line of the engine's that bears on the search at hand.
pub enum EngineOutput {
    Info(String),
    /// All that follows `bestmove`.
    BestMove(String),
}

pub struct Process {
    /// The number tells this process's output from that of a process which it replaced.
    pub number: u64,
    child: Child,
    /// A thread does the writing, so that an engine that does not read cannot hold us up.
    commands: Sender<String>,
    /// The commands that wait for the engine's `uciok`, until that comes.
    held_back: Option<Vec<String>>,
    /// The default of each option that the engine has declared, by the name in lower case.
    defaults: HashMap<String, String>,
    /// When the engine was started, until its first `readyok`.
    starting_since: Option<Instant>,
    /// When the engine last spoke, or began to owe an answer.
    silent_since: Instant,
    /// When each `isready` that the engine has not answered was sent.
    pings: VecDeque<Instant>,
    is_searching: bool,
    /// Searches that we no longer wait for, whose output is dropped; and since when.
    abandoned: usize,
    abandoned_since: Instant,
}

impl Process {
    /// Starts the program. `pass_on` gets each line of its output on another thread, and then `None`, for as long as it
    /// gives `Some`.
    pub fn start(
        program: &str,
        number: u64,
        pass_on: impl FnMut(Option<String>) -> Option<()> + Send + 'static,
    ) -> anyhow::Result<Process> {
        let mut child = program::command(program)?
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (mut input, output) = pipes.context("the other engine has no pipes")?;
        let (commands, queue) = mpsc::channel::<String>();
        std::thread::spawn(move || {
            let mut lines = queue.iter().map(|command| command + "\n");
            lines.try_for_each(|line| input.write_all(line.as_bytes()))
        });
        std::thread::spawn(move || {
            let lines = Lines::new(BufReader::new(output)).filter_map(|line| line.text.ok());
            lines.map(Some).chain([None]).try_for_each(pass_on)
        });
        // If the engine has died, the end of its output says so.
        let _ = commands.send("uci".into());
        let now = Instant::now();
        Ok(Process {
            number,
            child,
            commands,
            held_back: Some(Vec::new()),
            defaults: HashMap::new(),
            starting_since: Some(now),
            silent_since: now,
            pings: VecDeque::new(),
            is_searching: false,
            abandoned: 0,
            abandoned_since: now,
        })
    }

    /// Sends a command. An engine takes them in order, so only `uciok` needs to be waited for.
    pub fn send(&mut self, command: &str) {
        match &mut self.held_back {
            Some(commands) => commands.push(command.into()),
            None => drop(self.commands.send(command.into())),
        }
    }

    pub fn set_option(&mut self, name: &str, value: &str) {
        self.send(&setoption(name, value));
    }

    /// Gives an option its default again.
    pub fn reset_option(&mut self, name: &str) {
        if let Some(commands) = &mut self.held_back {
            let start = setoption(name, "").to_lowercase();
            return commands.retain(|command| !command.to_lowercase().starts_with(&start));
        }
        let default = self.defaults.get(&name.to_lowercase());
        self.send(&setoption(name, default.map_or(EMPTY, String::as_str)));
    }

    /// Ends an engine that is hung, and would not hear `quit`.
    pub fn kill(mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }

    pub fn ping(&mut self) {
        self.expect_answer();
        self.pings.push_back(Instant::now());
        self.send("isready");
    }

    pub fn search(&mut self, position: &str, go: &str) {
        self.expect_answer();
        self.is_searching = true;
        self.send(position);
        self.send(go);
    }

    /// Stops the search, and waits for it no longer.
    pub fn abandon(&mut self) {
        self.send("stop");
        if self.abandoned == 0 {
            self.abandoned_since = Instant::now();
        }
        self.abandoned += usize::from(self.is_searching);
        self.is_searching = false;
    }

    pub fn hear(&mut self, line: &str) -> Option<EngineOutput> {
        self.silent_since = Instant::now();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match word {
            "option" => self.defaults.extend(declared_default(rest)),
            "uciok" => {
                for command in self.held_back.take().unwrap_or_default() {
                    self.send(&command);
                }
            }
            "readyok" => {
                self.pings.pop_front();
                if self.starting_since.take().is_some() {
                    self.abandoned_since = Instant::now();
                }
            }
            "bestmove" if self.abandoned > 0 => self.abandoned -= 1,
            "bestmove" if self.is_searching => {
                self.is_searching = false;
                return Some(EngineOutput::BestMove(rest.into()));
            }
            "info" if self.is_searching && self.abandoned == 0 => {
                return Some(EngineOutput::Info(line.into()));
            }
            _ => {}
        }
        None
    }

    /// Whether the engine owes a `readyok` that is still worth waiting for.
    pub fn is_getting_ready(&self) -> bool {
        self.pings
            .front()
            .is_some_and(|sent| sent.elapsed() < READY_WAIT)
    }

    /// Whether the engine has said its first `readyok`.
    pub fn has_started(&self) -> bool {
        self.starting_since.is_none()
    }

    pub fn is_starting(&self) -> bool {
        self.starting_since.is_some() && self.is_getting_ready()
    }

    /// Asks a silent search for a sign of life, and gives false if the engine is hung. It is to be called often.
    pub fn check(&mut self) -> bool {
        if let Some(started) = self.starting_since {
            return started.elapsed() < LONGEST_START;
        }
        let silence = self.silent_since.elapsed();
        if self.is_searching && self.pings.is_empty() && silence > QUIET {
            self.ping();
        }
        let is_mute = !self.pings.is_empty() && silence > LONGEST_SILENCE;
        let ignores_stop = self.abandoned > 0 && self.abandoned_since.elapsed() > LONGEST_STOP;
        !is_mute && !ignores_stop
    }

    fn expect_answer(&mut self) {
        if self.pings.is_empty() && !self.is_searching {
            self.silent_since = Instant::now();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // The end of the input follows `quit`, for an engine that only heeds that.
        let commands = std::mem::replace(&mut self.commands, mpsc::channel().0);
        let _ = commands.send("quit".into());
        drop(commands);
        let told = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && told.elapsed() < LONGEST_QUIT {
            std::thread::sleep(Duration::from_millis(2));
        }
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn setoption(name: &str, value: &str) -> String {
    format!("setoption name {name} value {value}")
}

/// The name in lower case and the default, from what follows `option`.
fn declared_default(declaration: &str) -> Option<(String, String)> {
    let (name, rest) = declaration.strip_prefix("name ")?.split_once(" type ")?;
    let (kind, rest) = rest.split_once(" default ")?;
    let default = match kind {
        "spin" => rest.split(' ').next()?,
        "combo" => rest.split(" var ").next()?,
        _ => rest,
    };
    Some((name.to_lowercase(), default.into()))
}
