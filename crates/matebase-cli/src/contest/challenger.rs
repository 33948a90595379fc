//! The program that `victor` judges.

use std::ffi::OsString;
use std::io::{BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, bail};
use matebase_coach::input::{Line, Lines};

pub struct Challenger {
    child: Child,
    lines: Receiver<Line>,
    reader: Option<JoinHandle<()>>,
    time_limit: Duration,
}

impl Challenger {
    pub fn start(command: &[OsString], time_limit: Duration) -> anyhow::Result<Challenger> {
        let (program, arguments) = command.split_first().context("no program is named")?;
        let child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        let mut child = child.with_context(|| format!("cannot start {}", program.display()))?;
        let output = child.stdout.take().context("the program has no output")?;
        let (sender, lines) = mpsc::sync_channel(0);
        let reader = thread::spawn(move || {
            let _ = Lines::new(BufReader::new(output)).try_for_each(|line| sender.send(line));
        });
        Ok(Challenger {
            child,
            lines,
            reader: Some(reader),
            time_limit,
        })
    }

    /// Sends a line. A whole game fits in a pipe, so this never waits.
    ///
    /// A program that has stopped reading is judged by what it says.
    pub fn tell(&mut self, text: &str) {
        if let Some(input) = &mut self.child.stdin {
            let _ = input.write_all(format!("{text}\n").as_bytes());
        }
    }

    pub fn hear(&self, what: &str) -> anyhow::Result<String> {
        match self.lines.recv_timeout(self.time_limit) {
            Ok(Line { number, text }) => {
                text.with_context(|| format!("line {number} of the program's output"))
            }
            Err(RecvTimeoutError::Timeout) => {
                bail!(
                    "silent past the time limit of {:?}, when {what} was due",
                    self.time_limit
                )
            }
            Err(RecvTimeoutError::Disconnected) => {
                bail!("silent: the program ended when {what} was due")
            }
        }
    }
}

impl Drop for Challenger {
    /// The program gets a moment to end by itself.
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        let last = self.lines.recv_timeout(Duration::from_millis(200));
        // Wine crashes if we exit while the reader is ending. A reader that still has its pipe might never end.
        if let (Err(RecvTimeoutError::Disconnected), Some(reader)) = (last, self.reader.take()) {
            let _ = reader.join();
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
