//! One run of another engine, and what it still owes us.

use std::collections::VecDeque;
use std::io::{BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use anyhow::Context;
use matebase_coach::input::Lines;

use super::Event;

/// How long `readyok` is waited for. python-chess gives up on us after ten seconds.
const READY_WAIT: Duration = Duration::from_secs(8);
/// An engine is hung if it takes longer than this to start,
const LONGEST_START: Duration = Duration::from_secs(60);
/// or to end a search that we no longer wait for,
const LONGEST_STOP: Duration = Duration::from_secs(2);
/// or to say anything while it owes an answer.
const LONGEST_SILENCE: Duration = Duration::from_secs(20);
/// A search that is silent so long is asked for a sign of life.
const QUIET: Duration = Duration::from_secs(5);

/// What bears on the search at hand.
pub enum Said {
    Info(String),
    /// All that follows `bestmove`.
    BestMove(String),
}

pub struct Process {
    /// Tells its output from that of a process that it replaced.
    pub number: u64,
    child: Child,
    /// A thread does the writing, so that an engine that does not read cannot hold us up.
    commands: Sender<String>,
    /// When it was started, until its first `readyok`.
    starting_since: Option<Instant>,
    /// When it last spoke, or began to owe an answer.
    silent_since: Instant,
    /// When each `isready` that it has not answered was sent.
    pings: VecDeque<Instant>,
    is_searching: bool,
    /// Searches that we no longer wait for, whose output is dropped; and since when.
    abandoned: usize,
    abandoned_since: Instant,
}

impl Process {
    pub fn start(program: &Path, number: u64, events: Sender<Event>) -> anyhow::Result<Process> {
        let mut child = Command::new(program)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start {}", program.display()))?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (mut input, output) = pipes.context("the other engine has no pipes")?;
        let (commands, queue) = mpsc::channel::<String>();
        std::thread::spawn(move || {
            let mut lines = queue.iter().map(|command| command + "\n");
            lines.try_for_each(|line| input.write_all(line.as_bytes()))
        });
        std::thread::spawn(move || {
            let lines = Lines::new(BufReader::new(output)).filter_map(|line| line.text.ok());
            lines.map(Some).chain([None]).try_for_each(|line| {
                let process = number;
                events.send(Event::Engine { process, line }).ok()
            })
        });
        let now = Instant::now();
        Ok(Process {
            number,
            child,
            commands,
            starting_since: Some(now),
            silent_since: now,
            pings: VecDeque::new(),
            is_searching: false,
            abandoned: 0,
            abandoned_since: now,
        })
    }

    /// An engine takes its commands in order, so nothing needs to be waited for.
    pub fn send(&self, command: &str) {
        // If it has died, the end of its output says so.
        let _ = self.commands.send(command.into());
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

    pub fn hear(&mut self, line: &str) -> Option<Said> {
        self.silent_since = Instant::now();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match word {
            "readyok" => {
                self.pings.pop_front();
                if self.starting_since.take().is_some() {
                    self.abandoned_since = Instant::now();
                }
            }
            "bestmove" if self.abandoned > 0 => self.abandoned -= 1,
            "bestmove" if self.is_searching => {
                self.is_searching = false;
                return Some(Said::BestMove(rest.into()));
            }
            "info" if self.is_searching && self.abandoned == 0 => {
                return Some(Said::Info(line.into()));
            }
            _ => {}
        }
        None
    }

    /// Whether it owes a `readyok` that is still worth waiting for.
    pub fn is_getting_ready(&self) -> bool {
        self.pings
            .front()
            .is_some_and(|sent| sent.elapsed() < READY_WAIT)
    }

    pub fn is_starting(&self) -> bool {
        self.starting_since.is_some() && self.is_getting_ready()
    }

    /// To be called often. False if it is hung.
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
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
