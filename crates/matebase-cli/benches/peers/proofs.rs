//! How many endings from real games are proved in half a minute.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use matebase::Position;
use serde_json::Value;

use crate::process::{matebase, run};

const OUTCOMES: [&str; 3] = ["loss", "draw", "win"];

#[derive(Default)]
struct Size {
    positions: usize,
    /// The seconds that each settled position took.
    settled: Vec<f64>,
    with_one_bound: usize,
}

/// Each position has a process and an empty folder of its own.
pub fn real_endings() -> Result<()> {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata/answers/real-endings.tsv");
    let mut sizes: BTreeMap<usize, Size> = BTreeMap::new();
    let (mut longest, mut memory) = (0f64, 0);
    for row in fs::read_to_string(path)?.lines().skip(1) {
        let columns: Vec<&str> = row.split('\t').collect();
        let fen = columns[0];
        let folder = tempfile::tempdir()?;
        let arguments = ["prove", "--json", "--time", "30s", fen, "--tables"];
        let proof = run(matebase(&arguments).arg(folder.path()))?;
        let answer: Value = serde_json::from_str(&proof.output)?;
        let at_least = rank(answer["at_least"].as_str())?;
        let at_most = rank(answer["at_most"].as_str())?;
        let agrees = at_least <= rank(Some(columns[2]))? && at_most >= rank(Some(columns[1]))?;
        ensure!(agrees, "{answer} contradicts {row}");
        eprintln!("{:.2} s: {answer}", proof.seconds);

        let men = fen.parse::<Position>()?.material().men();
        let size = sizes.entry(men.min(9)).or_default();
        size.positions += 1;
        match at_most - at_least {
            0 => size.settled.push(proof.seconds),
            1 => size.with_one_bound += 1,
            _ => {}
        }
        longest = longest.max(proof.seconds);
        memory = memory.max(proof.memory);
    }
    println!(
        "\n| Men | Positions | Settled | One bound | Median time of those settled |\n|---|--:|--:|--:|--:|"
    );
    for (men, mut size) in sizes {
        size.settled.sort_by(f64::total_cmp);
        println!(
            "| {men}{} | {} | {} | {} | {:.2} s |",
            if men == 9 { " or more" } else { "" },
            size.positions,
            size.settled.len(),
            size.with_one_bound,
            size.settled
                .get(size.settled.len() / 2)
                .unwrap_or(&f64::NAN),
        );
    }
    println!("\nAt most {longest:.1} s, and {} MB", memory / 1_000_000);
    Ok(())
}

fn rank(outcome: Option<&str>) -> Result<usize> {
    let rank = OUTCOMES.iter().position(|&name| Some(name) == outcome);
    rank.with_context(|| format!("{outcome:?} is no bound"))
}
