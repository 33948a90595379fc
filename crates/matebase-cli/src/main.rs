//! The `matebase` command.

mod annotate;
mod commands;
mod contest;
mod games;
mod input;
mod oracle;
mod positions;
mod progress;
mod report;
mod server;
mod status;
mod tables;
mod uci;
mod words;

use std::io::IsTerminal;
use std::process::ExitCode;
use std::sync::{Mutex, MutexGuard, PoisonError};

use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::{bench, build, completions, find, list, probe, prove, stats, study, verify};
use crate::status::Status;

/// Perfect play in chess endings: up to five men solved on the spot, and six on request.
#[derive(Parser)]
#[command(name = "matebase", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Probe(probe::Args),
    Prove(prove::Args),
    #[command(subcommand)]
    Contest(contest::Command),
    Build(build::Args),
    Export(commands::export::Args),
    List(list::Args),
    Verify(verify::Args),
    Stats(stats::Args),
    Find(find::Args),
    Study(study::Args),
    Annotate(annotate::Args),
    Puzzles(commands::puzzles::Args),
    Uci(uci::Args),
    Serve(server::Args),
    Bench(bench::Args),
    Completions(completions::Args),
}

/// Nothing that we guard can be left half changed, so a lock is still good after a panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// GUIs and bots start an engine by its path alone, and talk to it through pipes.
fn command() -> Command {
    let is_engine = std::env::args_os().len() <= 1 && !std::io::stdin().is_terminal();
    let cli = if is_engine {
        Cli::parse_from(["matebase", "uci"])
    } else {
        Cli::parse()
    };
    cli.command
}

fn main() -> ExitCode {
    let mut status = Status::default();
    let ran = match command() {
        Command::Probe(args) => probe::run(&args, &mut status),
        Command::Prove(args) => prove::run(&args, &mut status),
        Command::Contest(command) => contest::run(&command, &mut status),
        Command::Build(args) => build::run(&args, &mut status),
        Command::Export(args) => commands::export::run(&args, &mut status),
        Command::List(args) => list::run(&args),
        Command::Verify(args) => verify::run(&args, &mut status),
        Command::Stats(args) => stats::run(&args),
        Command::Find(args) => find::run(&args),
        Command::Study(args) => study::run(&args, &mut status),
        Command::Annotate(args) => annotate::run(&args, &mut status),
        Command::Puzzles(args) => commands::puzzles::run(&args, &mut status),
        Command::Uci(args) => uci::run(&args),
        Command::Serve(args) => server::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Completions(args) => completions::run(&args, Cli::command()),
    };
    status.finish(ran)
}
