//! Runs Matebase beside its peers, on two threads each, and prints the ratios. See docs/performance.md.

mod composer;
mod export;
mod fifty;
mod keeping;
mod lessons;
mod maps;
mod probes;
mod process;
mod proofs;
mod release;
mod shells;
mod solving;
mod waiting;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::Parser;
use matebase::{Material, Position, Tablebase};

use crate::process::{Run, best_of, folder_bytes, matebase, ours, run, store};
use crate::solving::{METRICS, PAWNLESS, WITH_PAWNS, has_pawns, timings};

const STORED: &str = "KRBvKR KRPvKR KNNvKB KQQvKQ";
const PROBED: &str = "KRBvKR KRPvKR";
const UNDER_WINE: &str = "KRBvKR";
/// With twins, and without.
const SIX_MEN: &str = "KRBvKNN KQNvKRB";
/// The Lucena position.
const FIRST_PROBE: &str = "1K1k4/1P6/8/8/8/8/r7/2R5 w";
/// Our runs are so short that one hiccup of the machine would show in them.
const OUR_RUNS: usize = 3;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Suite {
    Pawnless,
    Pawns,
    Contest,
    Store,
    FirstUse,
    FourMen,
    Probes,
    Export,
    SixMen,
    FirstAnswer,
    Verdict,
    Stored,
    Castling,
    Release,
    FiveMen,
    ExportFiveMen,
    Fifty,
    Proofs,
    SuggestedProofs,
    Keep,
    Showpiece,
    Blunders,
    Report,
    Study,
    Find,
    Maps,
    Python,
    Browser,
    Wine,
}

#[derive(Parser)]
struct Args {
    /// What to measure [default: all]
    suites: Vec<Suite>,
    /// Syzygy's generator for endings without pawns
    #[arg(long)]
    rtbgen: Option<PathBuf>,
    /// Syzygy's generator for endings with pawns
    #[arg(long)]
    rtbgenp: Option<PathBuf>,
    /// chesstb's generator
    #[arg(long)]
    chesstb: Option<PathBuf>,
    /// A folder for Syzygy tables; those that are needed are made there once, untimed
    #[arg(long)]
    syzygy: Option<PathBuf>,
    /// The last release of Matebase
    #[arg(long)]
    release: Option<PathBuf>,
    /// A folder for our own tables; those that are needed are made there once, untimed
    #[arg(long)]
    tables: Option<PathBuf>,
    /// A file of real games, in PGN
    #[arg(long)]
    games: Option<PathBuf>,
    /// The UCI engine that suggests
    #[arg(long, default_value = "stockfish")]
    engine: String,
    /// The time for each search for blunders
    #[arg(long, default_value = "8m", value_parser = humantime::parse_duration)]
    budget: std::time::Duration,
    /// A Python that has our wheel and python-chess
    #[arg(long)]
    python: Option<PathBuf>,
    /// A release build of matebase.exe
    #[arg(long)]
    windows: Option<PathBuf>,
    /// Other endings for the suites that take some
    #[arg(long, value_delimiter = ',')]
    endings: Vec<Material>,
    #[command(flatten)]
    proofs: proofs::ProofArgs,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    for &suite in if args.suites.is_empty() {
        clap::ValueEnum::value_variants()
    } else {
        &args.suites[..]
    } {
        match suite {
            Suite::Pawnless => args.solve(PAWNLESS),
            Suite::Pawns => args.solve(WITH_PAWNS),
            Suite::Contest => args.contest(),
            Suite::Store => args.store(),
            Suite::FirstUse => args.first_use(),
            Suite::FourMen => args.four_men(),
            Suite::Probes => args.probes(),
            Suite::Export => args.export(),
            Suite::SixMen => args.six_men(),
            Suite::FirstAnswer => release::first_answers(args.release()?, &args.endings),
            Suite::Verdict => waiting::without_tables(args.release()?),
            Suite::Stored => waiting::with_tables(args.release()?, args.tables()?, args.games()?),
            Suite::Castling => release::castling(args.release()?, args.tables()?),
            Suite::Release => release::same_work(args.release()?, args.tables()?),
            Suite::FiveMen => release::five_men(args.release()?),
            Suite::ExportFiveMen => release::export_five_men(args.release()?),
            Suite::Fifty => fifty::beside_bench(args.tables()?),
            Suite::Proofs => args.proofs.reach(args.release.as_deref(), None),
            Suite::SuggestedProofs => args.proofs.reach(None, Some(&args.engine)),
            Suite::Keep => keeping::cost(),
            Suite::Showpiece => keeping::showpiece(args.proofs.check),
            Suite::Blunders => {
                lessons::blunders(args.tables()?, args.games()?, &args.engine, args.budget)
            }
            Suite::Report => lessons::report(args.tables()?, args.games()?),
            Suite::Study => composer::study(args.tables()?),
            Suite::Find => composer::find(args.tables()?),
            Suite::Maps => maps::all(args.release()?),
            Suite::Python => args.python(),
            Suite::Browser => shells::browser(),
            Suite::Wine => args.wine(),
        }?;
    }
    Ok(())
}

impl Args {
    fn solve(&self, endings: &str) -> Result<()> {
        println!(
            "\n| Ending | Syzygy | DTM | Ratio | DTZ | Ratio | Memory |\n|---|--:|--:|--:|--:|--:|--:|"
        );
        let (endings, mut logs) = (self.endings(endings)?, [0.0; 2]);
        for &ending in &endings {
            self.prepare(ending, false)?;
            let theirs = run(self.syzygy_generator(ending)?.arg("-g"))?.seconds;
            print!("| {ending} | {theirs:.1} s ");
            let mut memory = 0;
            for (metric, log) in METRICS.into_iter().zip(&mut logs) {
                let ours = best_of(OUR_RUNS, || solving::solve(ours(), ending, metric))?;
                print!("| {:.2} s | {:.0} ", ours.seconds, theirs / ours.seconds);
                *log += (theirs / ours.seconds).ln() / endings.len() as f64;
                memory = memory.max(ours.memory);
            }
            println!("| {} MB |", memory / 1_000_000);
        }
        println!(
            "| Geometric mean | | | {:.0} | | {:.0} | |",
            logs[0].exp(),
            logs[1].exp()
        );
        Ok(())
    }

    /// One run each, as they are long. Ours goes through scratch files beside the Syzygy tables.
    fn six_men(&self) -> Result<()> {
        for ending in self.endings(SIX_MEN)? {
            self.prepare(ending, false)?;
            let theirs = run(self.syzygy_generator(ending)?.arg("-g"))?;
            println!(
                "\n{ending}: Syzygy {:.0} s in {} MB",
                theirs.seconds,
                theirs.memory / 1_000_000
            );
            for metric in METRICS {
                let arguments = [
                    "bench",
                    &ending.to_string(),
                    "--json",
                    "--metric",
                    metric,
                    "--memory",
                    "12GiB",
                    "--scratch",
                ];
                let ours = run(matebase(&arguments).arg(self.syzygy_folder()?))?;
                let ratio = theirs.seconds / ours.seconds;
                println!(
                    "{metric}: {:.0} s in {} MB; ratio {ratio:.1}; serial share and speed-up on 16: {}",
                    ours.seconds,
                    ours.memory / 1_000_000,
                    ours.scaling()
                );
                for (material, seconds) in timings(&ours.output)? {
                    // Both sides to move, 462 pairs of kings, and the other men on free squares.
                    let positions: f64 = (2..material.men())
                        .map(|taken| (64 - taken) as f64)
                        .product::<f64>()
                        * 924.0;
                    println!(
                        "  {material:8} {:.1} ns a position",
                        seconds * 1e9 / positions
                    );
                }
            }
        }
        Ok(())
    }

    fn contest(&self) -> Result<()> {
        let ending = "KQvKR".parse()?;
        self.prepare(ending, false)?;
        let cases =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata/answers/queen-vs-rook.in");
        let theirs = best_of(10, || run(self.syzygy_generator(ending)?.arg("-g")))?.seconds;
        let ours = best_of(10, || {
            run(matebase(&["contest", "queen-vs-rook"]).stdin(fs::File::open(&cases)?))
        })?
        .seconds;
        println!(
            "\n1,000 cases: {ours:.3} s; Syzygy solves KQvKR in {theirs:.3} s; ratio {:.1}",
            theirs / ours
        );
        Ok(())
    }

    fn store(&self) -> Result<()> {
        println!(
            "\n| Ending | Syzygy | Matebase | Ratio | Size | Memory |\n|---|--:|--:|--:|--:|--:|"
        );
        let folder = tempfile::tempdir()?;
        for ending in self.endings(STORED)? {
            self.prepare(ending, false)?;
            let theirs = run(&mut self.syzygy_generator(ending)?)?.seconds;
            let file = folder.path().join(format!("{ending}.mtb"));
            store(ending, folder.path())?;
            let Run {
                seconds, memory, ..
            } = best_of(OUR_RUNS, || {
                fs::remove_file(&file)?;
                store(ending, folder.path())
            })?;
            let size = fs::metadata(&file)?.len() as f64 / 1e6;
            println!(
                "| {ending} | {theirs:.0} s | {seconds:.1} s | {:.1} | {size:.1} MB | {} MB |",
                theirs / seconds,
                memory / 1_000_000
            );
        }
        Ok(())
    }

    /// Both start with an empty folder, and fill it with the same endings.
    fn first_use(&self) -> Result<()> {
        let (ending, folder) = (
            FIRST_PROBE.parse::<Position>()?.material(),
            tempfile::tempdir()?,
        );
        let mut theirs = 0.0;
        for &needed in Tablebase::default().plan(&[ending])?.missing() {
            theirs += run(self.syzygy_generator(needed)?.current_dir(&folder))?.seconds;
        }
        let Run {
            seconds, memory, ..
        } = best_of(OUR_RUNS, || {
            let folder = tempfile::tempdir()?;
            run(matebase(&["probe", FIRST_PROBE, "--tables"]).arg(folder.path()))
        })?;
        let (megabytes, ratio) = (memory / 1_000_000, theirs / seconds);
        println!(
            "\nFirst probe of {ending}: {seconds:.1} s in {megabytes} MB; Syzygy {theirs:.0} s; ratio {ratio:.1}"
        );
        Ok(())
    }

    fn four_men(&self) -> Result<()> {
        let names: Vec<String> = Material::up_to(4)?
            .iter()
            .map(|ending| ending.to_string().replace('v', ""))
            .collect();
        let folder = tempfile::tempdir()?;
        let mut chesstb = peer("--chesstb", self.chesstb.as_deref())?;
        let theirs = run(chesstb
            .args(["-t", "2", "--builddtm", "-r", &names.join(",")])
            .current_dir(&folder))?
        .seconds;
        let mut size = 0;
        let ours = best_of(OUR_RUNS, || {
            let folder = tempfile::tempdir()?;
            let ours = run(matebase(&["build", "--men", "4", "--tables"]).arg(folder.path()))?;
            size = folder_bytes(folder.path())?;
            Ok(ours)
        })?;
        let (seconds, size) = (ours.seconds, size as f64 / 1e6);
        println!(
            "\nUp to four men: {seconds:.1} s and {size:.1} MB; chesstb {theirs:.0} s; ratio {:.0}",
            theirs / seconds
        );
        Ok(())
    }

    fn probes(&self) -> Result<()> {
        probes::compare(&self.probed()?, self.syzygy_folder()?)
    }

    fn python(&self) -> Result<()> {
        let python = self.python.as_deref().context("give --python")?;
        shells::python(python, self.syzygy_folder()?, &self.probed()?)
    }

    fn wine(&self) -> Result<()> {
        let program = self.windows.as_deref().context("give --windows")?;
        shells::wine(program, &self.endings(UNDER_WINE)?)
    }

    /// The endings to probe, with their Syzygy tables made.
    fn probed(&self) -> Result<Vec<Material>> {
        let endings = self.endings(PROBED)?;
        for &ending in &endings {
            self.prepare(ending, true)?;
        }
        Ok(endings)
    }

    fn export(&self) -> Result<()> {
        let endings = self.endings(export::ENDINGS)?;
        export::beside_generator(&endings, self.syzygy_folder()?, |ending| {
            self.prepare(ending, false)?;
            self.syzygy_generator(ending)
        })
    }

    fn endings(&self, default: &str) -> Result<Vec<Material>> {
        if self.endings.is_empty() {
            default.split(' ').map(|name| Ok(name.parse()?)).collect()
        } else {
            Ok(self.endings.clone())
        }
    }

    /// Makes the Syzygy tables that an ending needs, and its own if asked.
    fn prepare(&self, ending: Material, itself: bool) -> Result<()> {
        for &needed in Tablebase::default().plan(&[ending])?.missing() {
            if (itself || needed != ending)
                && !self
                    .syzygy_folder()?
                    .join(format!("{needed}.rtbz"))
                    .exists()
            {
                run(&mut self.syzygy_generator(needed)?)?;
            }
        }
        Ok(())
    }

    fn release(&self) -> Result<&Path> {
        self.release.as_deref().context("give --release")
    }

    fn tables(&self) -> Result<&Path> {
        self.tables.as_deref().context("give --tables")
    }

    fn games(&self) -> Result<&Path> {
        self.games.as_deref().context("give --games")
    }

    fn syzygy_folder(&self) -> Result<&Path> {
        let folder = self.syzygy.as_deref().context("give --syzygy")?;
        fs::create_dir_all(folder)?;
        Ok(folder)
    }

    fn syzygy_generator(&self, ending: Material) -> Result<Command> {
        let mut command = if has_pawns(ending) {
            peer("--rtbgenp", self.rtbgenp.as_deref())?
        } else {
            peer("--rtbgen", self.rtbgen.as_deref())?
        };
        command
            .args(["-t", "2", &ending.to_string()])
            .current_dir(self.syzygy_folder()?)
            .env("RTBPATH", ".");
        Ok(command)
    }
}

/// By its whole path, as it runs in another folder.
fn peer(flag: &str, path: Option<&Path>) -> Result<Command> {
    let path = path.with_context(|| format!("give {flag}"))?;
    Ok(Command::new(
        path.canonicalize()
            .with_context(|| format!("{flag} {}", path.display()))?,
    ))
}
