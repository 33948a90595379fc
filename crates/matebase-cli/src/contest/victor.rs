use std::ffi::OsString;
use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use matebase::Tablebase;
use matebase_coach::input::quote;

use super::board::Board;
use super::challenge::{best_move, moves_to_win, read_move, read_rank, start, write_move};
use super::challenger::Challenger;
use crate::tables::Limits;

/// Be the judge and the black king of "Frankenstein's Monster" for another program
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  matebase contest victor --position 3k4/8/8/8/3K4/5R2/8/8 -- ./my-solution"
)]
pub struct Args {
    /// Let attacks, though not moves, pass through White's other piece
    #[arg(long)]
    xray: bool,
    /// The start, with White to move: a black king and two white pieces
    #[arg(long, value_name = "FEN")]
    position: String,
    /// The seconds that the program may take for each line
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    time_limit: Duration,
    #[command(flatten)]
    limits: Limits,
    /// The program to judge, and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let (rows, board) = read_start(&args.position, args.xray).context("--position")?;
    let tablebase = Tablebase::new(args.limits.options());
    let truth = moves_to_win(&board, &tablebase)?;
    let mut challenger = Challenger::start(&args.command, args.time_limit)?;
    challenger.tell(&rows);
    judge_claim(&challenger, truth)?;
    let Some(moves) = truth else {
        return Ok(writeln!(io::stdout(), "passed: there is no win")?);
    };
    defend(&mut challenger, board, moves, &tablebase)?;
    Ok(writeln!(io::stdout(), "passed: mate in {moves}")?)
}

/// The board as the program is to get it, and as a `Board`. It need not be a legal position.
fn read_start(fen: &str, xray: bool) -> anyhow::Result<(String, Board)> {
    let mut fields = fen.split([' ', '_']).filter(|field| !field.is_empty());
    let mut rows = fields.next().unwrap_or_default().replace('/', "\n");
    ensure!(
        matches!(fields.next(), None | Some("w")),
        "it must be White's move"
    );
    for (digit, count) in ('1'..='8').zip(1..) {
        rows = rows.replace(digit, &".".repeat(count));
    }
    ensure!(
        rows.lines().count() == 8,
        "the board needs 8 ranks, and has {}",
        rows.lines().count()
    );
    let mut men = Vec::new();
    for (row, rank) in rows.lines().zip((0..8).rev()) {
        read_rank(row, rank, &mut men)?;
    }
    Ok((rows, start(men, xray)?))
}

fn judge_claim(challenger: &Challenger, truth: Option<u32>) -> anyhow::Result<()> {
    let claim = challenger.hear("win or no-win")?;
    let Some(moves) = truth else {
        ensure!(
            claim == "no-win",
            "wrong count: the program said {}, but the answer is no-win",
            quote(&claim)
        );
        return Ok(());
    };
    ensure!(
        claim == "win",
        "wrong count: the program said {}, but it is a win in {moves}",
        quote(&claim)
    );
    let count = challenger.hear("the number of moves")?;
    ensure!(
        count.parse() == Ok(moves),
        "wrong count: the program said {}, but it is a win in {moves}",
        quote(&count)
    );
    Ok(())
}

/// Defends as long as can be, and stops at the first move that cannot mate in time.
fn defend(
    challenger: &mut Challenger,
    mut board: Board,
    moves: u32,
    tablebase: &Tablebase,
) -> anyhow::Result<()> {
    for number in 1..=moves {
        let text = challenger.hear(&format!("move {number}"))?;
        let played = format!("move {number}, {}", quote(&text));
        board = read_move(&board, &text)
            .with_context(|| format!("illegal move: {played}"))?
            .after;
        let replies = board.moves();
        if replies.is_empty() {
            ensure!(board.is_mate(), "stalemate: after {played}");
            break;
        }
        if let Some(capture) = replies.iter().find(|reply| reply.captures) {
            challenger.tell(&write_move(capture));
            bail!(
                "piece captured: after {played}, the king takes on {}",
                capture.to
            );
        }
        match board.solve(tablebase)?.0.map(|plies| number + plies / 2) {
            Some(total) => ensure!(
                total <= moves,
                "too slow: after {played}, mate takes {total} moves in all, not {moves}"
            ),
            None => bail!("too slow: after {played}, there is no forced mate any more"),
        }
        let reply = best_move(&board, tablebase)?;
        challenger.tell(&write_move(&reply));
        board = reply.after;
    }
    Ok(())
}
