//! The `matebase` command, as a function, so that the Python package can hold it too. It is no API.

#![doc(hidden)]

mod answer_text;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod arenas;
mod commands;
mod contest;
mod double_click;
mod endings;
mod games;
mod input;
mod interrupt;
mod oracle;
mod output;
mod players;
mod positions;
mod progress;
mod server;
mod status;
mod storing;
mod tables;
mod uci;
mod unpack;
mod wildcards;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::{
    annotate, bench, build, completions, export, find, list, map, probe, prove, puzzles, report,
    stats, study, verify,
};
use crate::double_click::BoardPort;
use crate::status::Status;

/// The shapes of the men, as SVG.
pub const PIECES: &str = include_str!("../web/pieces.svg");

/// Perfect play in chess endings: up to five men solved on the spot, and six on request.
#[derive(Parser)]
#[command(name = "matebase", version, args_conflicts_with_subcommands = true)]
// GUIs and bots start an engine by its path, perhaps with options, and talk to it through pipes.
#[command(arg_required_else_help = std::io::stdin().is_terminal())]
#[command(
    after_help = "With no command, as a GUI or a bot starts it, `matebase` is `matebase uci`."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Write the results to this new file, and not to standard output
    #[arg(long, value_name = "FILE", global = true)]
    output: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Options of the engine")]
    engine: uci::Args,
}

#[derive(Subcommand)]
enum Command {
    Probe(probe::Args),
    Prove(prove::Args),
    Map(map::Args),
    #[command(subcommand)]
    Contest(contest::Command),
    Build(build::Args),
    Export(export::Args),
    List(list::Args),
    Verify(verify::Args),
    Stats(stats::Args),
    Find(find::Args),
    Study(study::Args),
    Annotate(annotate::Args),
    Puzzles(puzzles::Args),
    Report(report::Args),
    Uci(uci::Args),
    Serve(server::Args),
    Bench(bench::Args),
    Completions(completions::Args),
}

/// Runs the command, and gives its exit status. `program` starts this command anew, and `arguments` begin with its
/// name.
pub fn run(program: &Path, arguments: &[OsString]) -> u8 {
    let mut status = Status::default();
    let clicked = match double_click::board(arguments) {
        Some(BoardPort::Running(port)) => return status.finish(double_click::open_running(port)),
        Some(BoardPort::New(port)) => Some(double_click::serving(arguments, port)),
        None => None,
    };
    let cli = Cli::parse_from(clicked.as_deref().unwrap_or(arguments));
    let command = cli.command.unwrap_or(Command::Uci(cli.engine));
    // These commands may prove. A proof takes all the memory that it may, so with idle arenas it would prove less.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Command::Probe(_)
    | Command::Prove(_)
    | Command::Map(_)
    | Command::Find(_)
    | Command::Verify(_)
    | Command::Study(_)
    | Command::Annotate(_)
    | Command::Puzzles(_)
    | Command::Report(_)
    | Command::Uci(_)
    | Command::Serve(_) = command
    {
        arenas::restart_with_one(program, &arguments[1..]);
    }
    if let Some(Err(error)) = cli.output.as_deref().map(output::send_to) {
        return status.finish(Err(error));
    }
    let ran = match command {
        Command::Probe(args) => probe::run(&args, &mut status),
        Command::Prove(args) => prove::run(&args, &mut status),
        Command::Map(args) => map::run(&args),
        Command::Contest(command) => contest::run(&command, &mut status),
        Command::Build(args) => build::run(&args, program, &mut status),
        Command::Export(args) => export::run(&args, &mut status),
        Command::List(args) => list::run(&args, &mut status),
        Command::Verify(args) => verify::run(&args, &mut status),
        Command::Stats(args) => stats::run(&args),
        Command::Find(args) => find::run(&args),
        Command::Study(args) => study::run(&args, &mut status),
        Command::Annotate(args) => annotate::run(&args, &mut status),
        Command::Puzzles(args) => puzzles::run(&args, &mut status),
        Command::Report(args) => report::run(&args, &mut status),
        Command::Uci(args) => uci::run(&args),
        Command::Serve(args) => server::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Completions(args) => completions::run(&args, Cli::command()),
    };
    status.finish(ran)
}
