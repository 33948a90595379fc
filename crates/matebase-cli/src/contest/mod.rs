//! The two contest problems. They solve in memory, and need no table folder.

mod board;
mod challenge;
mod challenger;
mod frankenstein;
mod queen_vs_rook;
mod victor;

use crate::status::Status;

/// The two contest problems that Matebase grew from
#[derive(clap::Subcommand)]
pub enum Command {
    QueenVsRook(queen_vs_rook::Args),
    Frankenstein(frankenstein::Args),
    Victor(victor::Args),
}

pub fn run(command: &Command, status: &mut Status) -> anyhow::Result<()> {
    match command {
        Command::QueenVsRook(args) => queen_vs_rook::run(args, status),
        Command::Frankenstein(args) => frankenstein::run(args),
        Command::Victor(args) => victor::run(args),
    }
}
