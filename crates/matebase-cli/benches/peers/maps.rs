//! Maps beside single answers, and all placements of the kings beside the last release. Each run has an empty folder.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use matebase::{Position, Square};
use serde_json::Value;
use tempfile::NamedTempFile;

use crate::process::{Run, best_of, on_two_threads, ours, run};

/// Each position with the square of the man to map.
const SOLVED: [(&str, &str); 4] = [
    ("8/8/1QK2kr1/8/8/8/8/8 w", "b6"),
    ("3k4/4r3/3K4/3B4/8/8/8/5R2 w", "d5"),
    ("8/8/3k4/8/4P3/4K3/r7/7R w", "e3"),
    ("8/8/3k4/8/4P3/4K3/r7/7R w", "a2"),
];
const PROVED: [(&str, &str); 4] = [
    ("8/8/3k4/1p3p2/1P3P2/3K4/8/8 w", "d3"),
    ("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w", "a1"),
    ("6k1/3p4/3p4/3P4/4P1p1/6P1/8/K7 w", "a1"),
    ("8/8/3k4/1p3p2/1P3P2/3K4/8/6N1 w", "g1"),
];
const AROUND_PAWNS: [&str; 6] = [
    "find",
    "KPPvKPP",
    "--at",
    "Pb5,Pe3,pb6,pe4",
    "--limit",
    "9999",
];
const RUNS: usize = 3;

pub fn all(release: &Path) -> Result<()> {
    println!(
        "\n| Position | Man | Map | One answer, or the slowest square | Ratio |\n|---|---|--:|--:|--:|"
    );
    for (fen, man) in SOLVED {
        let answer = best_of(RUNS, || {
            fresh(ours(), &["probe", "--json", "--no-store", fen])
        })?;
        print_row(fen, man, &map(fen, man)?, answer.seconds);
    }
    for (fen, man) in PROVED {
        let map = map(fen, man)?;
        print_row(fen, man, &map, slowest_square(fen, man, &map)?);
    }
    around_pawns(release)
}

fn map(fen: &str, man: &str) -> Result<Run> {
    best_of(RUNS, || fresh(ours(), &["map", "--json", fen, man]))
}

/// Proves each square alone, which must give the map's result.
fn slowest_square(fen: &str, man: &str, map: &Run) -> Result<f64> {
    let square = |name: &str| Square::from_name(name).context("no square");
    let (position, map): (Position, Value) = (fen.parse()?, serde_json::from_str(&map.output)?);
    let mut slowest = 0f64;
    for (to, mapped) in map["squares"].as_object().context("no squares")? {
        let placed = position.with_man_moved(square(man)?, square(to)?, position.turn())?;
        let alone = fresh(ours(), &["prove", "--json", &placed.to_string()])?;
        let proof: Value = serde_json::from_str(&alone.output)?;
        ensure!(
            proof["result"] == mapped["result"],
            "{proof}, but the map has {mapped}"
        );
        slowest = slowest.max(alone.seconds);
    }
    Ok(slowest)
}

fn around_pawns(release: &Path) -> Result<()> {
    let now = best_of(RUNS, || {
        fresh(ours(), &[&AROUND_PAWNS[..], &["--json"]].concat())
    })?;
    let mut fens = NamedTempFile::new()?;
    fens.write_all(fresh(ours(), &AROUND_PAWNS)?.output.as_bytes())?;
    let path = fens.path().to_str().context("the path is not UTF-8")?;
    let then = fresh(release, &["prove", "--json", "--file", path])?;
    let mut open = 0;
    for (ours, theirs) in now.output.lines().zip(then.output.lines()) {
        let [ours, theirs]: [Value; 2] =
            [serde_json::from_str(ours)?, serde_json::from_str(theirs)?];
        open += usize::from(ours["result"].is_null());
        let is_settled = !ours["result"].is_null() && !theirs["result"].is_null();
        ensure!(
            !is_settled || ours["result"] == theirs["result"],
            "{ours} contradicts {theirs}"
        );
    }
    println!(
        "\n{} placements of the kings, {open} not settled: {:.2} s; the release's `prove` {:.2} s; ratio {:.1}",
        now.output.lines().count(),
        now.seconds,
        then.seconds,
        then.seconds / now.seconds
    );
    Ok(())
}

fn fresh(program: &Path, arguments: &[&str]) -> Result<Run> {
    let folder = tempfile::tempdir()?;
    run(on_two_threads(program, arguments)
        .arg("--tables")
        .arg(folder.path()))
}

fn print_row(fen: &str, man: &str, map: &Run, one: f64) {
    let ratio = map.seconds / one;
    println!(
        "| `{fen}` | {man} | {:.3} s | {one:.3} s | {ratio:.2} |",
        map.seconds
    );
}
