//! Today's program beside the last release.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use matebase::{Material, Position};
use serde_json::Value;
use tempfile::{NamedTempFile, TempDir};

use crate::export::probe_ratios;
use crate::probes::random_positions;
use crate::process::{Run, best_of, folder_bytes, on_two_threads, ours, run, store};
use crate::solving::{self, METRICS, PAWNLESS, WITH_PAWNS};

/// With a pawn in mid-board, and with several.
const FIRST_ANSWERS: [&[&str]; 2] = [
    &[
        "8/8/3k4/8/4P3/4K3/r7/7R w",
        "8/8/3k4/8/4P3/4K3/q7/7Q w",
        "8/8/3k4/8/4P3/4K3/n7/7B w",
    ],
    &[
        "8/8/3k4/1p6/4P3/4K3/8/7R w",
        "8/8/3k4/1p6/4P3/4K3/8/7B w",
        "8/8/3k4/8/4P2P/4K3/8/7N w",
        "8/8/3k4/1p6/4P2P/4K3/8/8 w",
    ],
];
/// So many seeded positions of each ending that is named.
const SEEDED_ANSWERS: usize = 4;
const CASTLING: &str = "4k3/8/8/8/8/8/3P4/R3K2R w KQ";
/// So many random positions of an ending.
const PROBED: usize = 3000;
/// So many of each program's runs are made in turn, and the quickest counts.
const RUNS: usize = 3;

/// Each starts with an empty folder, and is run once. If any endings are named, seeded positions of those are asked.
pub fn first_answers(release: &Path, endings: &[Material]) -> Result<()> {
    let seeded = |&ending: &Material| {
        let positions = random_positions(ending, 1).take(SEEDED_ANSWERS);
        Vec::from_iter(positions.map(|(position, _)| position.to_string()))
    };
    let sets: Vec<Vec<String>> = match endings {
        [] => {
            Vec::from_iter(FIRST_ANSWERS.map(|fens| fens.iter().map(|&fen| fen.into()).collect()))
        }
        _ => endings.iter().map(seeded).collect(),
    };
    print_head();
    for fens in sets {
        let ratios = fens.iter().map(|fen| first_answer(release, fen));
        print_mean(&ratios.collect::<Result<Vec<f64>>>()?);
    }
    Ok(())
}

/// Gives the ratio.
fn first_answer(release: &Path, fen: &str) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let probe = |program| {
        run(
            on_two_threads(program, &["probe", "--json", "--no-store", fen, "--tables"])
                .arg(folder.path()),
        )
    };
    let (then, now) = (probe(release)?, probe(ours())?);
    ensure!(
        values(&now)? == values(&then)?,
        "the answers to {fen} differ"
    );
    let material = fen.parse::<Position>()?.material();
    print_row(&format!("{material} `{fen}`"), &then, &now);
    Ok(then.seconds / now.seconds)
}

pub fn castling(release: &Path, tables: &Path) -> Result<()> {
    store("KRRPvK".parse()?, tables)?;
    let probe = |program: &Path| {
        run(on_two_threads(
            program,
            &["probe", "--json", "--no-build", CASTLING, "--tables"],
        )
        .arg(tables))
    };
    let then = probe(release)?;
    let now = best_of(RUNS, || probe(ours()))?;
    ensure!(values(&now)? == values(&then)?, "the answers differ");
    print_head();
    print_row("Castling", &then, &now);
    Ok(())
}

/// One run each. Their files must be the same.
pub fn five_men(release: &Path) -> Result<()> {
    let arguments = ["build", "--men", "5", "--tables"];
    let (then, old) = into_new_folder(release, &arguments)?;
    let (now, new) = into_new_folder(ours(), &arguments)?;
    for ending in Material::up_to(5)? {
        let bytes = |folder: &TempDir| fs::read(folder.path().join(format!("{ending}.mtb")));
        ensure!(bytes(&old)? == bytes(&new)?, "the files of {ending} differ");
    }
    print_head();
    print_row("Store five men", &then, &now);
    Ok(())
}

/// One run each.
pub fn export_five_men(release: &Path) -> Result<()> {
    let arguments = ["export", "--men", "5", "--syzygy"];
    let (then, old) = into_new_folder(release, &arguments)?;
    let (now, new) = into_new_folder(ours(), &arguments)?;
    print_head();
    print_row("Export five men", &then, &now);
    println!(
        "Now {} MB, and {} MB by the release",
        folder_bytes(new.path())? / 1_000_000,
        folder_bytes(old.path())? / 1_000_000
    );
    // The files of the two need not have the same bytes.
    Material::up_to(5)?
        .into_iter()
        .try_for_each(|ending| probe_ratios(ending, new.path(), old.path(), PROBED).map(drop))
}

/// What the suites beside the peers measure, but for six men.
pub fn same_work(release: &Path, tables: &Path) -> Result<()> {
    print_head();
    let mut ratios = Vec::new();
    for ending in PAWNLESS.split(' ').chain(WITH_PAWNS.split(' ')) {
        for metric in METRICS {
            let solve = |program: &Path| solving::solve(program, ending.parse()?, metric);
            ratios.push(compare(&format!("{ending} {metric}"), release, solve)?);
        }
    }
    print_mean(&ratios);
    let cases =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata/answers/queen-vs-rook.in");
    compare("Contest", release, |program| {
        run(on_two_threads(program, &["contest", "queen-vs-rook"]).stdin(fs::File::open(&cases)?))
    })?;
    compare("Store four men", release, |program| {
        Ok(into_new_folder(program, &["build", "--men", "4", "--tables"])?.0)
    })?;
    for ending in ["KRBvKR", "KRPvKR"] {
        let build = |program: &Path| {
            run(on_two_threads(program, &["build", ending, "--tables"]).arg(tables))
        };
        let file = tables.join(format!("{ending}.mtb"));
        build(release)?;
        let bytes = fs::read(&file)?;
        compare(&format!("Store {ending}"), release, |program| {
            fs::remove_file(&file)?;
            let built = build(program)?;
            ensure!(fs::read(&file)? == bytes, "the files of {ending} differ");
            Ok(built)
        })?;
    }
    for ending in ["KRBvKR", "KRPvKR"] {
        let mut fens = NamedTempFile::new()?;
        for (position, _) in random_positions(ending.parse()?, 1).take(PROBED) {
            writeln!(fens, "{position}")?;
        }
        // Nearly all its time goes to decoding the rows of the positions and their moves.
        compare(&format!("Probe {ending}"), release, |program| {
            let mut probe = on_two_threads(program, &["probe", "--json", "--no-build", "--tables"]);
            run(probe.arg(tables).stdin(fens.reopen()?))
        })?;
    }
    Ok(())
}

/// Runs a program with an empty folder as its last argument.
fn into_new_folder(program: &Path, arguments: &[&str]) -> Result<(Run, TempDir)> {
    let folder = tempfile::tempdir()?;
    let ran = run(on_two_threads(program, arguments).arg(folder.path()))?;
    Ok((ran, folder))
}

/// The values of an answer in JSON, and of each of its moves.
fn values(probe: &Run) -> Result<Vec<[Value; 5]>> {
    let answer: Value = serde_json::from_str(&probe.output)?;
    let moves = answer["moves"].as_array().context("no moves")?;
    let of =
        |value: &Value| ["uci", "result", "category", "dtm", "dtz"].map(|key| value[key].clone());
    Ok([&answer].into_iter().chain(moves).map(of).collect())
}

/// Gives the ratio.
pub fn compare(work: &str, release: &Path, time: impl Fn(&Path) -> Result<Run>) -> Result<f64> {
    let mut best = [time(release)?, time(ours())?];
    for _ in 1..RUNS {
        for (best, program) in best.iter_mut().zip([release, ours()]) {
            let next = time(program)?;
            if next.seconds < best.seconds {
                *best = next;
            }
        }
    }
    print_row(work, &best[0], &best[1]);
    Ok(best[0].seconds / best[1].seconds)
}

pub fn print_head() {
    println!(
        "\n| Work | Release | Now | Ratio | Its memory | Memory | Serial share, speed-up on 16 |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
}

fn print_mean(ratios: &[f64]) {
    let logs: f64 = ratios.iter().map(|ratio| ratio.ln()).sum();
    let mean = (logs / ratios.len() as f64).exp();
    println!("| Geometric mean | | | {mean:.2} | | | |");
}

pub fn print_row(name: &str, then: &Run, now: &Run) {
    println!(
        "| {name} | {:.2} s | {:.2} s | {:.2} | {} MB | {} MB | {} |",
        then.seconds,
        now.seconds,
        then.seconds / now.seconds,
        then.memory / 1_000_000,
        now.memory / 1_000_000,
        now.scaling()
    );
}
