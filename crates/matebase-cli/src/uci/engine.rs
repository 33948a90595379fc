//! Another UCI engine, for the positions that the tables do not answer.

use std::io::{BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Sender};

use anyhow::Context;

use super::Event;
use crate::input::Lines;

pub struct Engine {
    process: Child,
    /// A thread does the writing, so that an engine that does not read cannot hold us up.
    commands: Sender<String>,
    /// Tells its output from that of an engine that it replaced.
    pub id: u32,
}

impl Engine {
    /// An engine takes its commands in order, so nothing needs to be waited for.
    pub fn start(path: &Path, events: Sender<Event>) -> anyhow::Result<Engine> {
        let mut process = Command::new(path)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start {}", path.display()))?;
        let (mut input, output) = process
            .stdin
            .take()
            .zip(process.stdout.take())
            .context("no pipes")?;
        let (id, (commands, queue)) = (process.id(), mpsc::channel::<String>());
        std::thread::spawn(move || {
            queue
                .iter()
                .try_for_each(|command| writeln!(input, "{command}"))
        });
        std::thread::spawn(move || {
            let lines = Lines::new(BufReader::new(output)).filter_map(|line| line.text.ok());
            lines
                .map(Some)
                .chain([None])
                .try_for_each(|line| events.send(Event::Engine { id, line }).ok())
        });
        let engine = Engine {
            process,
            commands,
            id,
        };
        engine.send("uci");
        Ok(engine)
    }

    pub fn send(&self, command: &str) {
        // If it has died, the end of its output says so.
        let _ = self.commands.send(command.into());
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
