//! The `matebase` command.

mod commands;
mod contest;
mod input;
mod progress;
mod report;
mod status;
mod tables;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands::{bench, build, list, probe, stats, verify};
use crate::status::Status;

/// Perfect play in chess endings of up to five men, solved on the spot.
#[derive(Parser)]
#[command(name = "matebase", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Probe(probe::Args),
    #[command(subcommand)]
    Contest(contest::Command),
    Build(build::Args),
    List(list::Args),
    Verify(verify::Args),
    Stats(stats::Args),
    Bench(bench::Args),
}

fn main() -> ExitCode {
    let mut status = Status::default();
    let ran = match Cli::parse().command {
        Command::Probe(args) => probe::run(&args, &mut status),
        Command::Contest(command) => contest::run(&command, &mut status),
        Command::Build(args) => build::run(&args, &mut status),
        Command::List(args) => list::run(&args),
        Command::Verify(args) => verify::run(&args, &mut status),
        Command::Stats(args) => stats::run(&args),
        Command::Bench(args) => bench::run(&args),
    };
    status.finish(ran)
}
