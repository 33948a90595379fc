//! `export --syzygy` beside the generator: the time, the size of the files, and the time of a probe of each.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use matebase::Material;
use shakmaty::Chess;
use shakmaty_syzygy::Tablebase;

use crate::probes::{RANDOM, random_positions, time};
use crate::process::{Run, best_of, matebase, run};

pub const ENDINGS: &str = "KBBvKN KRBvKR KRPvKR KNNvKP";
const EXTENSIONS: [&str; 2] = ["rtbw", "rtbz"];
const OUR_RUNS: usize = 2;

/// `generator` makes the smaller tables in `theirs`, and gives the command for the ending itself.
pub fn beside_generator(
    endings: &[Material],
    theirs: &Path,
    generator: impl Fn(Material) -> Result<Command>,
) -> Result<()> {
    println!("\n| Ending | Generator | Matebase | Ratio | Memory | Size | WDL probe | DTZ probe |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let mut log = 0.0;
    for &ending in endings {
        let their_time = run(&mut generator(ending)?)?.seconds;
        // Both find the smaller files there, so ours writes only this ending's. It still solves all that it needs.
        let ours = tempfile::tempdir()?;
        for entry in fs::read_dir(theirs)? {
            let entry = entry?;
            fs::copy(entry.path(), ours.path().join(entry.file_name()))?;
        }
        let Run {
            seconds, memory, ..
        } = best_of(OUR_RUNS, || {
            for extension in EXTENSIONS {
                fs::remove_file(ours.path().join(format!("{ending}.{extension}")))?;
            }
            run(matebase(&["export", &ending.to_string(), "--syzygy"]).arg(ours.path()))
        })?;
        let size = bytes(ours.path(), ending)? / bytes(theirs, ending)?;
        let [wdl, dtz] = probe_ratios(ending, ours.path(), theirs, RANDOM)?;
        let ratio = their_time / seconds;
        println!(
            "| {ending} | {their_time:.0} s | {seconds:.1} s | {ratio:.1} | {} MB | {size:.2} | {wdl:.2} | {dtz:.2} |",
            memory / 1_000_000
        );
        log += ratio.ln() / endings.len() as f64;
    }
    println!("| Geometric mean | | | {:.1} | | | | |", log.exp());
    Ok(())
}

fn bytes(folder: &Path, ending: Material) -> Result<f64> {
    let len = |extension| {
        Ok(folder
            .join(format!("{ending}.{extension}"))
            .metadata()?
            .len() as f64)
    };
    EXTENSIONS.into_iter().map(len).sum()
}

/// Our time over theirs, for WDL and for DTZ. The answers must agree, but for their rounding.
pub fn probe_ratios(
    ending: Material,
    ours: &Path,
    theirs: &Path,
    count: usize,
) -> Result<[f64; 2]> {
    let positions = Vec::from_iter(random_positions(ending, 1).take(count));
    let probe = |folder: &Path| -> Result<_> {
        let mut reader = Tablebase::<Chess>::new();
        reader.add_directory(folder)?;
        let wdl = || {
            time(&positions, |(_, chess)| {
                Ok(reader.probe_wdl_after_zeroing(chess)?)
            })
        };
        // The first pass opens the files.
        wdl()?;
        let dtz = time(&positions, |(_, chess)| {
            Ok(reader.probe_dtz(chess)?.ignore_rounding().0)
        })?;
        Ok((wdl()?, dtz))
    };
    let (our_wdl, our_dtz) = probe(ours)?;
    let (their_wdl, their_dtz) = probe(theirs)?;
    for (i, (position, _)) in positions.iter().enumerate() {
        let is_close = our_dtz.1[i].abs_diff(their_dtz.1[i]) <= 1;
        ensure!(
            our_wdl.1[i] == their_wdl.1[i] && is_close,
            "the files differ at {position}"
        );
    }
    Ok([our_wdl.0 / their_wdl.0, our_dtz.0 / their_dtz.0])
}
