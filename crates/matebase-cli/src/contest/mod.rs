//! The two contest problems. They solve in memory, and need no table folder.

mod board;
mod challenge;
mod challenger;
mod frankenstein;
mod queen_vs_rook;
mod victor;

use std::io::BufRead;

use anyhow::{Context, bail};
use matebase_coach::input::{Line, Lines};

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

/// The next line's number and text, where the end of the input is an error too.
fn expect_line(lines: &mut Lines<impl BufRead>, what: &str) -> anyhow::Result<(usize, String)> {
    let Some(Line { number, text }) = lines.next() else {
        bail!("line {}: the input ends before {what}", lines.number());
    };
    Ok((number, text.with_context(|| format!("line {number}"))?))
}
