//! Today's program beside the last release.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Result, ensure};
use matebase::Position;

use crate::process::{Run, best_of, matebase, on_two_threads, ours, run};

/// With the pawns in mid-board.
const FIRST_ANSWERS: [&str; 5] = [
    "8/8/3k4/8/4P3/4K3/r7/7R w",
    "8/8/3k4/8/4P3/4K3/q7/7Q w",
    "8/8/3k4/8/4P3/4K3/n7/7B w",
    "8/8/3k4/1p6/4P3/4K3/8/7R w",
    "8/8/3k4/1p6/4P2P/4K3/8/8 w",
];
const CASTLING: &str = "4k3/8/8/8/8/8/3P4/R3K2R w KQ";
/// So many of each program's runs are made in turn, and the quickest counts.
const RUNS: usize = 3;

/// Each starts with an empty folder, and is run once. The release has to store its tables before it answers.
pub fn first_answers(release: &Path) -> Result<()> {
    println!("\n| Ending | Release | Now | Ratio | Memory |\n|---|--:|--:|--:|--:|");
    let mut logs = 0.0;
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
        logs += (then.seconds / now.seconds).ln();
    }
    println!(
        "| Geometric mean | | | {:.1} | |",
        (logs / FIRST_ANSWERS.len() as f64).exp()
    );
    Ok(())
}

pub fn castling(release: &Path, tables: &Path) -> Result<()> {
    run(matebase(&["build", "KRRPvK", "--tables"]).arg(tables))?;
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

/// What the suites beside the peers measure, but for six men.
pub fn same_work(release: &Path, tables: &Path) -> Result<()> {
    println!("\n| Work | Release | Now | Ratio | Memory |\n|---|--:|--:|--:|--:|");
    for ending in ["KRBvKR", "KQRvKR", "KBBvKN", "KRPvKR"] {
        for metric in ["dtm", "dtz"] {
            let bench = |program: &Path| {
                run(&mut on_two_threads(
                    program,
                    &["bench", ending, "--metric", metric],
                ))
            };
            compare(&format!("{ending} {metric}"), release, bench)?;
        }
    }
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
    // Nearly all its time goes to probes: of cached rows, and of cold ones.
    compare("Probe", release, |program| {
        run(on_two_threads(
            program,
            &["verify", "KRPvKR", "--sample", "300000", "--tables"],
        )
        .arg(tables)
        .stderr(Stdio::null()))
    })
}

fn compare(work: &str, release: &Path, time: impl Fn(&Path) -> Result<Run>) -> Result<()> {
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
    Ok(())
}

fn print_row(name: &str, then: &Run, now: &Run) {
    let ratio = then.seconds / now.seconds;
    let megabytes = now.memory / 1_000_000;
    println!(
        "| {name} | {:.2} s | {:.2} s | {ratio:.2} | {megabytes} MB |",
        then.seconds, now.seconds
    );
}
