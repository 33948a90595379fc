//! `uci`: one loop hears the GUI, the background work and another engine, so it is never deaf to any.
//!
//! What is stored, solved or proved already is answered on that loop, whatever the clock.

mod advisor;
mod background;
mod backoff;
mod board;
mod choice;
mod command;
mod engine;
mod go;
mod guess;
mod info;
mod options;
mod process;
mod program;
mod proving;
mod search;
mod session;
mod setup;
mod time;

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::mpsc::{self, Sender};

use matebase::{Error, Shortfall};
use matebase_coach::input::Lines;

pub use self::advisor::EngineArgs;
use self::background::Work;
use self::choice::Choice;
use self::command::GuiCommand;
use self::session::Session;
use crate::tables::Sources;

/// The most bytes of a command: ten times the moves of the longest game.
const LONGEST_COMMAND: usize = 1 << 20;

/// Play perfect endings as a UCI engine
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase uci
  matebase uci --engine stockfish --syzygy /data/syzygy
  matebase uci --engine 'lc0 --backend=blas' --threads 1 --memory 1GiB

With no command, as a GUI or a bot starts it, `matebase` is `matebase uci`.")]
pub struct Args {
    /// Another UCI engine and its arguments, for every position that no table or proof answers; also the option `Engine`
    #[arg(long, value_name = "PROGRAM")]
    engine: Option<String>,
    #[command(flatten)]
    sources: Sources,
}

enum Event {
    Gui(GuiCommand),
    InputEnded,
    /// Background work for the search with this number is done.
    Chosen {
        search: u64,
        work: Work,
        choice: Result<Choice, Error>,
    },
    /// The proof for the search with this number has ended, perhaps short of its goal.
    ProofEnded {
        search: u64,
        shortfall: Result<Option<Shortfall>, Error>,
    },
    /// A line from the other engine's process with this number. `None` is the end of its output.
    Engine {
        process: u64,
        line: Option<String>,
    },
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let (events, heard) = mpsc::channel();
    let mut session = Session::new(args, events.clone())?;
    std::thread::spawn(move || listen(&events));
    while !session.is_over() {
        if let Ok(event) = heard.recv_timeout(session.time_to_wait()) {
            session.hear(event);
        }
        session.go_on();
    }
    session.finish();
    Ok(())
}

fn listen(events: &Sender<Event>) -> Option<()> {
    for line in Lines::with_limit(io::stdin().lock(), LONGEST_COMMAND) {
        let command = match line.text {
            Ok(text) => GuiCommand::read(&text),
            // The line may have been a `position`, and no move must be given for the one before.
            Err(error) => Some(GuiCommand::Position(Err(error.into()))),
        };
        if let Some(command) = command {
            events.send(Event::Gui(command)).ok()?;
        }
    }
    events.send(Event::InputEnded).ok()
}

fn say(line: impl Display) {
    // If the GUI has gone, the end of the input says so.
    let _ = writeln!(io::stdout(), "{line}");
}

/// Tells the GUI something in one line of `info string`, whatever the text holds.
fn inform(text: impl Display) {
    let text = format!("{text:#}").replace(char::is_control, " ");
    say(format_args!("info string {text}"));
}
