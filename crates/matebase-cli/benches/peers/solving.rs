//! Times `matebase bench`.

use std::path::Path;

use anyhow::{Context, Result};
use matebase::Material;

use crate::process::{Run, on_two_threads, run};

pub const PAWNLESS: &str = "KRBvKR KQRvKR KBBvKN KRNvKQ KBNNvK KQQvKQ";
pub const WITH_PAWNS: &str = "KRPvKR KQPvKQ KNNvKP";
pub const METRICS: [&str; 2] = ["dtm", "dtz"];

/// The whole process. With pawns, the time of the smaller endings is taken off, as a peer has those on disk.
pub fn solve(program: &Path, ending: Material, metric: &str) -> Result<Run> {
    let arguments = ["bench", &ending.to_string(), "--json", "--metric", metric];
    let mut solved = run(&mut on_two_threads(program, &arguments))?;
    for (timed, seconds) in timings(&solved.output)? {
        if has_pawns(ending) && timed != ending {
            solved.seconds -= seconds;
        }
    }
    Ok(solved)
}

pub fn has_pawns(ending: Material) -> bool {
    ending.to_string().contains('P')
}

/// The endings and their seconds, from `bench --json`.
pub fn timings(output: &str) -> Result<Vec<(Material, f64)>> {
    let timing = |line: &str| {
        let timing: serde_json::Value = serde_json::from_str(line)?;
        Ok((
            timing["material"]
                .as_str()
                .context("no material")?
                .parse()?,
            timing["seconds"].as_f64().context("no seconds")?,
        ))
    };
    output.lines().map(timing).collect()
}
