//! The Python package, the static site and the Windows program, each by way of its script in `checks/`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use matebase::{Material, Position};

use crate::process::{best_of, ours, run};

const FIRST_ANSWERS: [&str; 2] = ["8/8/1QK2kr1/8/8/8/8/8 w", "8/8/3k4/8/4P3/4K3/r7/7R w"];
const RUNS: usize = 3;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// `python` has our wheel and python-chess.
pub fn python(python: &Path, syzygy: &Path, endings: &[Material]) -> Result<()> {
    let mut script = Command::new(python);
    script.arg(root().join("checks/speed.py")).arg(syzygy);
    print!(
        "{}",
        run(script.args(endings.iter().map(Material::to_string)))?.output
    );
    Ok(())
}

/// `bench` as whole processes, so Wine's own start counts. Its server is running already, as Windows would be.
pub fn wine(program: &Path, endings: &[Material]) -> Result<()> {
    let mut script = Command::new("python3");
    script.arg(root().join("checks/speed_wine.py"));
    script.arg(ours()).arg(program);
    let endings = endings.iter().map(Material::to_string);
    print!("{}", run(script.args(endings))?.output);
    Ok(())
}

/// Times the site that `cargo site` has written. The browser's time includes starting its workers.
pub fn browser() -> Result<()> {
    println!("\n| Ending | Native | Chromium | Ratio | Memory |\n|---|--:|--:|--:|--:|");
    let empty = tempfile::tempdir()?;
    for fen in FIRST_ANSWERS {
        let native = best_of(RUNS, || {
            let arguments = [
                "probe",
                "--no-store",
                "--line",
                "--threads",
                "1",
                fen,
                "--tables",
            ];
            run(Command::new(ours()).args(arguments).arg(empty.path()))
        })?;
        let browser = best_of(RUNS, || {
            let mut ran = run(Command::new("node")
                .args(["checks/speed.js", fen])
                .current_dir(root()))?;
            let (seconds, bytes) = ran.output.trim().split_once(' ').context("no figures")?;
            ran.seconds = seconds.parse()?;
            ran.memory = bytes.parse()?;
            Ok(ran)
        })?;
        println!(
            "| {} | {:.2} s | {:.2} s | {:.1} | {} MB |",
            fen.parse::<Position>()?.material(),
            native.seconds,
            browser.seconds,
            browser.seconds / native.seconds,
            browser.memory / 1_000_000
        );
    }
    Ok(())
}
