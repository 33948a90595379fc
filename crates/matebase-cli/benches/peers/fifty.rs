//! The distance to mate under the fifty-move rule, beside solving the position's whole ending once.

use std::path::Path;

use anyhow::Result;
use matebase::Position;

use crate::process::{matebase, run, store};

/// In each, the clock might make the mate longer, so it takes work.
const POSITIONS: [&str; 5] = [
    "2K5/8/8/2k5/2r5/Q7/8/8 b - - 50 90",
    "8/1n6/8/8/7k/8/1K4RP/8 w - - 82 90",
    "8/1n6/8/8/7k/8/1K4RP/8 w - - 94 90",
    "8/8/1B6/1n6/8/4N3/8/1K5k w",
    "8/7p/k7/8/N7/K7/5N2/8 w",
];

/// With the tables stored. The time is for the position and every move.
pub fn beside_bench(tables: &Path) -> Result<()> {
    println!(
        "\n| Position | DTM | DTM50 | Time | `bench` | Ratio | Memory |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for fen in POSITIONS {
        let ending = fen.parse::<Position>()?.material();
        store(ending, tables)?;
        let bench = run(&mut matebase(&["bench", &ending.to_string()]))?.seconds;
        let probe = run(matebase(&["probe", "--json", "--dtm50", fen, "--tables"]).arg(tables))?;
        let answer: serde_json::Value = serde_json::from_str(&probe.output)?;
        println!(
            "| `{fen}` | {} | {} | {:.2} s | {bench:.2} s | {:.1} | {} MB |",
            answer["dtm"],
            answer["dtm50"],
            probe.seconds,
            probe.seconds / bench,
            probe.memory / 1_000_000
        );
    }
    Ok(())
}
