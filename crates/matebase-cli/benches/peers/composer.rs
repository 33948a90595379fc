//! `study` beside solving its ending once, and `find --random` beside `probe`. The tables are stored.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use matebase::{Options, Position, Tablebase};
use matebase_coach::words::numbered;

use crate::process::{best_of, matebase, run, run_into, store};

const CENTURINI: (&str, &str) = (
    "2KB4/1P6/2k5/8/8/8/7b/8 w",
    "1. Bh4 Kb6 2. Bf2+ Ka6 3. Bc5 Bg3 4. Be7 Kb6 5. Bd8+ Kc6 6. Bh4 Bh2 7. Bf2",
);
/// The first ten moves of the quickest mate from each make a study. The first is Philidor's.
const PAWNLESS: [&str; 2] = ["3k4/4r3/3K4/3B4/8/8/8/5R2 w", "8/1k6/1n6/8/8/3BB3/4K3/8 w"];
const DRAWN: usize = 1_000_000;
/// Each with the number of those that are probed: with five men, a million would take minutes.
const SAMPLED: [(&str, usize); 3] = [("KQvKR", DRAWN), ("KRBvKR", 20_000), ("KRPvKR", 20_000)];

pub fn study(tables: &Path) -> Result<()> {
    println!(
        "\n| Study | Ending | `study` | `bench` | Ratio | Memory |\n|---|---|--:|--:|--:|--:|"
    );
    let tablebase = Tablebase::new(Options::default().folder(tables));
    let mut studies = vec![(CENTURINI.0, CENTURINI.1.to_owned())];
    for fen in PAWNLESS {
        let start: Position = fen.parse()?;
        store(start.material(), tables)?;
        let line = tablebase.line(&start)?;
        studies.push((
            fen,
            numbered(
                start.turn(),
                1,
                line.get(..19).context("the mate is too short")?,
            ),
        ));
    }
    let file = tempfile::NamedTempFile::new()?;
    for (fen, moves) in studies {
        let ending = fen.parse::<Position>()?.material();
        store(ending, tables)?;
        fs::write(&file, format!("[FEN \"{fen}\"]\n\n{moves} 1-0\n"))?;
        let bench = best_of(2, || run(&mut matebase(&["bench", &ending.to_string()])))?.seconds;
        let study = run(matebase(&["study", "--json", "--tables"])
            .arg(tables)
            .arg(file.path()))?;
        ensure!(study.output.contains("\"sound\":true"), "{}", study.output);
        println!(
            "| `{fen}` | {ending} | {:.2} s | {bench:.2} s | {:.2} | {} MB |",
            study.seconds,
            study.seconds / bench,
            study.memory / 1_000_000
        );
    }
    Ok(())
}

pub fn find(tables: &Path) -> Result<()> {
    println!(
        "\n| Ending | `find` | `probe` | Ratio | Memory | For two million |\n|---|--:|--:|--:|--:|--:|"
    );
    let folder = tempfile::tempdir()?;
    let [drawn, fens, unread] = ["drawn", "fens", "unread"].map(|name| folder.path().join(name));
    for (ending, probed) in SAMPLED {
        store(ending.parse()?, tables)?;
        let find = |limit: usize| {
            let arguments = [
                "find",
                ending,
                "--json",
                "--random",
                "1",
                "--limit",
                &limit.to_string(),
                "--tables",
            ];
            run_into(matebase(&arguments).arg(tables), &drawn)
        };
        let twice = find(2 * DRAWN)?;
        let once = find(DRAWN)?;
        let fen = |line: std::io::Result<String>| {
            let listed: serde_json::Value = serde_json::from_str(&line?)?;
            Ok(format!("{}\n", listed["fen"].as_str().context("no FEN")?))
        };
        let lines = BufReader::new(File::open(&drawn)?).lines();
        fs::write(
            &fens,
            lines.take(probed).map(fen).collect::<Result<String>>()?,
        )?;
        let probe = run_into(
            matebase(&["probe", "--json", "--tables"])
                .arg(tables)
                .arg("--file")
                .arg(&fens),
            &unread,
        )?;
        let probe = probe.seconds * (DRAWN / probed) as f64;
        println!(
            "| {ending} | {:.2} s | {probe:.0} s | {:.0} | {} MB | {} MB |",
            once.seconds,
            probe / once.seconds,
            once.memory / 1_000_000,
            twice.memory / 1_000_000
        );
    }
    Ok(())
}
