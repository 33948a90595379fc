use std::io::{self, Write};

use matebase::{Color, Stats};
use matebase_coach::ending::StatsJson;
use matebase_coach::sizes::ON_THE_SPOT;
use matebase_coach::words::mates_in;

use super::read_material;
use crate::answer_text::write_json;
use crate::oracle::Oracle;
use crate::tables::Tables;

const BAR_WIDTH: u64 = 50;

/// Count an ending's wins, draws and losses, and find its longest mates
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  matebase stats KQvKR\n  matebase stats KRPvKR --json")]
pub struct Args {
    /// The ending, such as KQvKR
    material: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    tables: Tables,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let material = read_material(&args.material)?;
    let oracle = Oracle::new(&args.tables.clone().into(), ON_THE_SPOT)?;
    let (white, black) = oracle.answer_whole(material, |tablebase| {
        let count = |turn: Color| tablebase.stats(material, turn);
        Ok((count(Color::White)?, count(Color::Black)?))
    })?;
    let mut out = io::stdout();
    if args.json {
        return Ok(write_json(
            &mut out,
            &StatsJson::new(material, &white, &black),
        )?);
    }
    writeln!(out, "{material}, with White the side named first")?;
    write_side(&mut out, Color::White, &white)?;
    Ok(write_side(&mut out, Color::Black, &black)?)
}

fn write_side(out: &mut impl Write, turn: Color, stats: &Stats) -> io::Result<()> {
    writeln!(
        out,
        "\n{turn} to move: {} wins, {} draws, {} losses",
        stats.wins(),
        stats.draws(),
        stats.losses()
    )?;
    let Some((longest, position)) = stats.longest_win() else {
        return Ok(());
    };
    writeln!(
        out,
        "Longest: {}, {position}\n\nMate in  Positions",
        mates_in(turn, Some(longest))
    )?;
    let wins = || {
        stats.depths()[..=longest as usize]
            .iter()
            .skip(1)
            .step_by(2)
    };
    let most = wins().copied().max().unwrap_or(1);
    for (moves, count) in (1..).zip(wins()) {
        let line = format!(
            "{moves:7} {count:10} {}",
            "#".repeat((count * BAR_WIDTH).div_ceil(most) as usize)
        );
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
