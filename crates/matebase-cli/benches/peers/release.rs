//! Today's program beside the last release.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use matebase::{Material, Position};
use tempfile::{NamedTempFile, TempDir};

use crate::probes::random_positions;
use crate::process::{Run, best_of, matebase, on_two_threads, ours, run, store};
use crate::solving::{self, METRICS, PAWNLESS, WITH_PAWNS};

/// With the pawns in mid-board.
const FIRST_ANSWERS: [&str; 5] = [
    "8/8/3k4/8/4P3/4K3/r7/7R w",
    "8/8/3k4/8/4P3/4K3/q7/7Q w",
    "8/8/3k4/8/4P3/4K3/n7/7B w",
    "8/8/3k4/1p6/4P3/4K3/8/7R w",
    "8/8/3k4/1p6/4P2P/4K3/8/8 w",
];
const CASTLING: &str = "4k3/8/8/8/8/8/3P4/R3K2R w KQ";
/// So many random positions of an ending.
const PROBED: usize = 3000;
/// So many of each program's runs are made in turn, and the quickest counts.
const RUNS: usize = 3;

/// Each starts with an empty folder, and is run once. The release has to store its tables before it answers.
pub fn first_answers(release: &Path) -> Result<()> {
    println!("\n| Ending | Release | Now | Ratio | Memory |\n|---|--:|--:|--:|--:|");
    let mut ratios = Vec::new();
    for fen in FIRST_ANSWERS {
        let folder = tempfile::tempdir()?;
        let now =
            run(matebase(&["probe", "--json", "--no-store", fen, "--tables"]).arg(folder.path()))?;
        let then =
            run(on_two_threads(release, &["probe", "--json", fen, "--tables"]).arg(folder.path()))?;
        ensure!(now.output == then.output, "the answers to {fen} differ");
        print_row(
            &fen.parse::<Position>()?.material().to_string(),
            &then,
            &now,
        );
        ratios.push(then.seconds / now.seconds);
    }
    print_mean(&ratios);
    Ok(())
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
    ensure!(now.output == then.output, "the answers differ");
    print_row("Castling", &then, &now);
    Ok(())
}

/// One run each. Their files must be the same.
pub fn five_men(release: &Path) -> Result<()> {
    let build = |program: &Path| {
        let folder = tempfile::tempdir()?;
        let built =
            run(on_two_threads(program, &["build", "--men", "5", "--tables"]).arg(folder.path()))?;
        anyhow::Ok((built, folder))
    };
    let (then, old) = build(release)?;
    let (now, new) = build(ours())?;
    for ending in Material::up_to(5)? {
        let bytes = |folder: &TempDir| fs::read(folder.path().join(format!("{ending}.mtb")));
        ensure!(bytes(&old)? == bytes(&new)?, "the files of {ending} differ");
    }
    print_row("Store five men", &then, &now);
    println!("The release took {} MB", then.memory / 1_000_000);
    Ok(())
}

/// What the suites beside the peers measure, but for six men.
pub fn same_work(release: &Path, tables: &Path) -> Result<()> {
    println!("\n| Work | Release | Now | Ratio | Memory |\n|---|--:|--:|--:|--:|");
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
        let folder = tempfile::tempdir()?;
        run(on_two_threads(program, &["build", "--men", "4", "--tables"]).arg(folder.path()))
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
        for (position, _) in &random_positions(ending.parse()?)[..PROBED] {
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

/// Gives the ratio.
fn compare(work: &str, release: &Path, time: impl Fn(&Path) -> Result<Run>) -> Result<f64> {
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

fn print_mean(ratios: &[f64]) {
    let logs: f64 = ratios.iter().map(|ratio| ratio.ln()).sum();
    println!(
        "| Geometric mean | | | {:.2} | |",
        (logs / ratios.len() as f64).exp()
    );
}

fn print_row(name: &str, then: &Run, now: &Run) {
    let ratio = then.seconds / now.seconds;
    let megabytes = now.memory / 1_000_000;
    println!(
        "| {name} | {:.2} s | {:.2} s | {ratio:.2} | {megabytes} MB |",
        then.seconds, now.seconds
    );
}
