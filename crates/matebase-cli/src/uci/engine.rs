//! Another UCI engine, for the positions that no table or proof answers. It is started again if it dies or hangs.

use std::sync::mpsc::Sender;

use anyhow::Context;

use super::process::Process;
use super::{Event, inform};

pub struct Engine {
    /// The program, with its arguments.
    program: Option<String>,
    /// The options that each new process gets, in this order.
    options: Vec<EngineOption>,
    events: Sender<Event>,
    starts: u64,
    pub process: Option<Process>,
}

struct EngineOption {
    /// The option of ours that set this one.
    source: &'static str,
    name: String,
    value: String,
}

impl Engine {
    /// An engine with no program yet.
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

    /// Changes the program. If the new one cannot be started, the one before stays.
    pub fn set_program(&mut self, program: Option<String>) -> anyhow::Result<()> {
        if program != self.program {
            self.process = program.as_ref().map(|new| self.start(new)).transpose()?;
            self.program = program;
        }
        Ok(())
    }

    /// The process, started again if need be. Only a command of the GUI leads here, so it cannot loop.
    pub fn revive(&mut self) -> Option<&mut Process> {
        if self.process.is_none() {
            let program = self.program.clone()?;
            self.process = self.start(&program).map_err(inform).ok();
        }
        self.process.as_mut()
    }

    /// Replaces the names and values that one of our options has set. A name that is left out gets its earlier value.
    pub fn set_options(&mut self, source: &'static str, options: Vec<(String, String)>) {
        let replaced = self.options.extract_if(.., |old| old.source == source);
        let replaced: Vec<String> = replaced.map(|old| old.name).collect();
        let added: Vec<String> = options.iter().map(|(name, _)| name.clone()).collect();
        let options = options.into_iter();
        self.options
            .extend(options.map(|(name, value)| EngineOption {
                source,
                name,
                value,
            }));
        let Some(process) = &mut self.process else {
            return;
        };
        let dropped = replaced.iter().filter(|name| !added.contains(name));
        for name in dropped.chain(&added) {
            let mut options = self.options.iter();
            match options.rfind(|option| option.name.eq_ignore_ascii_case(name)) {
                Some(latest) => process.set_option(name, &latest.value),
                None => process.reset_option(name),
            }
        }
    }

    pub fn abandon_search(&mut self) {
        if let Some(process) = &mut self.process {
            process.abandon();
        }
    }

    /// Sends a command to the process, if one runs.
    pub fn send(&mut self, command: &str) {
        if let Some(process) = &mut self.process {
            process.send(command);
        }
    }

    fn start(&mut self, program: &str) -> anyhow::Result<Process> {
        self.starts += 1;
        let (process, events) = (self.starts, self.events.clone());
        let pass_on = move |line| events.send(Event::Engine { process, line }).ok();
        let mut process = Process::start(program, process, pass_on)
            .with_context(|| format!("cannot start {program}"))?;
        for option in &self.options {
            process.set_option(&option.name, &option.value);
        }
        process.ping();
        Ok(process)
    }
}
