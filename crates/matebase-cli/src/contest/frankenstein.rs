use std::io::{self, Write};

use anyhow::Context;
use matebase::Tablebase;
use matebase_coach::input::{Lines, quote};

use super::challenge::{best_move, moves_to_win, read_move, read_rank, start, write_move};
use super::expect_line;
use crate::tables::Limits;

/// Play the challenger of "Frankenstein's Monster" on standard input and output
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  matebase contest victor --position 3k4/8/8/8/3K4/5R2/8/8 -- matebase contest frankenstein"
)]
pub struct Args {
    /// Let attacks, though not moves, pass through White's other piece
    #[arg(long)]
    xray: bool,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    // Standard output is flushed at each line end.
    let (mut lines, mut out) = (Lines::new(io::stdin().lock()), io::stdout());
    let (mut men, mut last_line) = (Vec::new(), 0);
    for rank in (0..8).rev() {
        let (number, text) = expect_line(&mut lines, "the board has its 8 rows")?;
        read_rank(&text, rank, &mut men).with_context(|| format!("line {number}"))?;
        last_line = number;
    }
    let mut board = start(men, args.xray).with_context(|| format!("line {last_line}"))?;

    let tablebase = Tablebase::new(args.limits.options());
    let Some(moves) = moves_to_win(&board, &tablebase)? else {
        return Ok(writeln!(out, "no-win")?);
    };
    writeln!(out, "win\n{moves}")?;
    loop {
        let played = best_move(&board, &tablebase)?;
        writeln!(out, "{}", write_move(&played))?;
        if played.after.is_mate() {
            return Ok(());
        }
        let (number, text) = expect_line(&mut lines, "Victor's move")?;
        let reply = read_move(&played.after, &text);
        board = reply
            .with_context(|| {
                format!(
                    "line {number}: {} is not a legal move for Victor",
                    quote(&text)
                )
            })?
            .after;
    }
}
