use std::io::{self, IsTerminal, Write};

use anyhow::{Context, ensure};
use matebase::{Color, Role, Tablebase};
use matebase_coach::input::{Line, Lines, quote, read_men};
use matebase_coach::words::{count, mates_in};

use super::board::{Board, BoardMove};
use super::expect_line;
use crate::status::{Status, note};
use crate::tables::Limits;

/// Answer the "Queen vs Rook" problem on standard input and output
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  printf '1\\nWKa1 BKa3 WRc2 BQd2 B\\n' | matebase contest queen-vs-rook"
)]
pub struct Args {
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    let mut lines = Lines::new(io::stdin().lock());
    let (mut last_line, text) = expect_line(&mut lines, "the number of cases")?;
    let cases: usize = text.parse().ok().with_context(|| {
        format!(
            "line {last_line}: {} is not a number of cases",
            quote(&text)
        )
    })?;
    let tablebase = Tablebase::new(args.limits.options());
    for case in 1..=cases {
        let Line { number, text } = lines.next().with_context(|| {
            format!(
                "line {}: the input ends before case {case} of {cases}",
                last_line + 1
            )
        })?;
        last_line = number;
        let board = match text.map_err(Into::into).and_then(|text| read_case(&text)) {
            Ok(board) => board,
            Err(error) => {
                status.fail(format_args!("line {number}: {error:#}"));
                continue;
            }
        };
        if board.in_check(!board.turn) {
            note(format_args!(
                "line {number}: {} is in check but not to move; the king may not be taken",
                !board.turn
            ));
        }
        let (mate, best) = board.solve(&tablebase)?;
        let mut best: Vec<String> = best.iter().map(write_move).collect();
        best.sort_unstable();
        io::stdout().write_all(
            format!("{}\n{}\n\n", mates_in(board.turn, mate), best.join(" ")).as_bytes(),
        )?;
    }
    // Somebody who types the cases has no more to say, and is not kept waiting.
    if !io::stdin().is_terminal()
        && let Some(Line { number, .. }) = lines.next()
    {
        status.fail(format_args!(
            "line {number}: the input goes on after the {} that it announces, and the rest is not answered",
            count(cases, "case")
        ));
    }
    Ok(())
}

fn read_case(text: &str) -> anyhow::Result<Board> {
    let (men, turn) = read_men(text)?;
    let has = |color: Color, role: Role| {
        men.iter()
            .any(|man| (man.color(), man.role()) == (color, role))
    };
    let fits = |queen: Color| {
        has(queen, Role::King)
            && has(queen, Role::Queen)
            && has(!queen, Role::King)
            && has(!queen, Role::Rook)
    };
    ensure!(
        men.len() == 4 && (fits(Color::White) || fits(Color::Black)),
        "a case needs four men: king and queen against king and rook"
    );
    Ok(Board {
        men,
        turn,
        xray: false,
    })
}

fn write_move(played: &BoardMove) -> String {
    let suffix = match played.after.in_check(played.after.turn) {
        true if played.after.is_mate() => "#",
        true => "+",
        false => "",
    };
    format!(
        "{}{}{}{suffix}",
        played.man.role().letter(),
        if played.captures { "x" } else { "" },
        played.to
    )
}
