//! The showpiece, and what keeping a proof costs and gains.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use crate::process::{Run, folder_bytes, matebase, run};

/// Rook and three pawns against rook and four; its mirror image; and with the rooks elsewhere.
const SHOWPIECES: [&str; 3] = [
    "8/5pk1/4p1p1/7p/7P/r5P1/5PK1/1R6 w",
    "8/1kp5/1p1p4/p7/P7/1P5r/1KP5/6R1 w",
    "1r6/5pk1/4p1p1/7p/R6P/6P1/5PK1/8 w",
];
/// Each fits in memory: a pawn ending, a won rook ending and a drawn one.
const IN_MEMORY: [&str; 3] = [
    "8/4k1p1/7p/p2K1P2/6PP/4P3/8/8 w",
    "8/2r5/8/3kp2p/R7/3K4/8/8 w",
    "8/p7/6p1/6k1/r7/P2R4/6PK/8 b",
];

/// With `check`, a new process also plays each kept proof out, and a check that fails ends the benchmark.
pub fn showpiece(check: bool) -> Result<()> {
    println!(
        "\n| Position | Time | Memory | Kept | Answered again | Serial share, speed-up on 16 |\n|---|--:|--:|--:|--:|--:|"
    );
    for fen in SHOWPIECES {
        let folder = tempfile::tempdir()?;
        let (kept, result) = prove(fen, folder.path(), &["--keep"])?;
        ensure!(result == "draw", "{fen} is not proved a draw");
        let again = prove(fen, folder.path(), &[])?.0;
        let (memory, size) = (kept.memory / 1_000_000, megabytes(folder.path())?);
        println!(
            "| `{fen}` | {:.0} s | {memory} MB | {size} MB | {:.3} s | {} |",
            kept.seconds,
            again.seconds,
            kept.scaling()
        );
        if check {
            let checked = prove(fen, folder.path(), &["--check"])?.0;
            eprintln!("{:.0} s: {}", checked.seconds, checked.output);
        }
    }
    Ok(())
}

/// The best of three runs each.
pub fn cost() -> Result<()> {
    println!(
        "\n| Position | Proved | With `--keep` | Ratio | Kept | Answered again | Serial share, speed-up on 16 |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for fen in IN_MEMORY {
        let (mut best, mut size) = ([const { None::<Run> }; 3], 0);
        for _ in 0..3 {
            let folder = tempfile::tempdir()?;
            for (best, options) in best.iter_mut().zip([&[][..], &["--keep"], &[]]) {
                let run = prove(fen, folder.path(), options)?.0;
                *best = best
                    .take()
                    .filter(|best| best.seconds < run.seconds)
                    .or(Some(run));
            }
            size = megabytes(folder.path())?;
        }
        let [Some(plain), Some(kept), Some(again)] = best else {
            bail!("no runs");
        };
        let scaling = plain.scaling();
        let [plain, kept, again] = [plain, kept, again].map(|run| run.seconds);
        println!(
            "| `{fen}` | {plain:.1} s | {kept:.1} s | {:.2} | {size} MB | {again:.3} s | {scaling} |",
            kept / plain
        );
    }
    Ok(())
}

fn prove(fen: &str, folder: &Path, options: &[&str]) -> Result<(Run, Value)> {
    let proof = run(
        matebase(&["prove", "--json", "--time", "1h", fen, "--tables"])
            .arg(folder)
            .args(options),
    )?;
    let result = serde_json::from_str::<Value>(&proof.output)?["result"].take();
    ensure!(!result.is_null(), "{fen} is not settled");
    Ok((proof, result))
}

fn megabytes(folder: &Path) -> Result<u64> {
    Ok(folder_bytes(&folder.join("proofs"))? / 1_000_000)
}
