//! Another UCI engine, for the positions that the tables do not answer. It is started again if it dies or hangs.

use std::path::PathBuf;
use std::sync::mpsc::Sender;

use super::process::Process;
use super::{Event, inform};

pub struct Engine {
    program: Option<PathBuf>,
    /// Names and values, which each new process gets.
    options: Vec<(String, String)>,
    events: Sender<Event>,
    starts: u64,
    pub process: Option<Process>,
}

impl Engine {
    /// With no program yet.
    pub fn new(events: Sender<Event>) -> Engine {
        Engine {
            program: None,
            options: Vec::new(),
            events,
            starts: 0,
            process: None,
        }
    }

    pub fn is_set(&self) -> bool {
        self.program.is_some()
    }

    /// If it cannot be started, the one before stays.
    pub fn start(&mut self, program: PathBuf) -> anyhow::Result<()> {
        self.starts += 1;
        let mut process = Process::start(&program, self.starts, self.events.clone())?;
        process.send("uci");
        for (name, value) in &self.options {
            process.send(&setoption(name, value));
        }
        process.ping();
        self.process = Some(process);
        self.program = Some(program);
        Ok(())
    }

    /// The process, started again if need be. Only a command of the GUI leads here, so it cannot loop.
    pub fn revive(&mut self) -> Option<&mut Process> {
        if self.process.is_none()
            && let Err(error) = self.start(self.program.clone()?)
        {
            inform(error);
        }
        self.process.as_mut()
    }

    pub fn set_option(&mut self, name: &str, value: impl ToString) {
        let value = value.to_string();
        self.send(&setoption(name, &value));
        self.options
            .retain(|(other, _)| !other.eq_ignore_ascii_case(name));
        self.options.push((name.into(), value));
    }

    pub fn abandon_search(&mut self) {
        if let Some(process) = &mut self.process {
            process.abandon();
        }
    }

    /// To the process, if one runs.
    pub fn send(&self, command: &str) {
        if let Some(process) = &self.process {
            process.send(command);
        }
    }
}

fn setoption(name: &str, value: &str) -> String {
    format!("setoption name {name} value {value}")
}
