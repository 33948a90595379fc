//! Times a whole process.

use std::fs::{self, File};
use std::io::read_to_string;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use matebase::Material;
use wait4::Wait4;

pub struct Run {
    pub seconds: f64,
    /// The seconds in which only one of two cores was at work, over those of all the work. A wait for the disk counts.
    pub serial_share: f64,
    /// The most bytes resident.
    pub memory: u64,
    pub output: String,
}

impl Run {
    /// The serial share, and the most times as fast as on one core that it allows on sixteen, by Amdahl's law.
    pub fn scaling(&self) -> String {
        let speed_up = 1.0 / (self.serial_share + (1.0 - self.serial_share) / 16.0);
        format!("{:.1}%, {speed_up:.0}", 100.0 * self.serial_share)
    }
}

pub fn ours() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_matebase"))
}

pub fn matebase(arguments: &[&str]) -> Command {
    on_two_threads(ours(), arguments)
}

/// For any release of Matebase.
pub fn on_two_threads(program: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    let (subcommand, rest) = arguments.split_at(if arguments[0] == "contest" { 2 } else { 1 });
    command.args(subcommand).args(["--threads", "2"]).args(rest);
    command
}

/// In a process of its own: on Linux, the most memory that this one has had counts towards each later child's.
pub fn store(ending: Material, tables: &Path) -> Result<Run> {
    run(matebase(&["build", &ending.to_string(), "--tables"]).arg(tables))
}

pub fn run(command: &mut Command) -> Result<Run> {
    let start = Instant::now();
    let mut child = command
        .stdout(Stdio::piped())
        .spawn()
        .with_context(|| format!("{command:?}"))?;
    let output = read_to_string(child.stdout.take().context("no output")?)?;
    Ok(Run {
        output,
        ..wait(command, child, start)?
    })
}

/// For output that is too large to hold.
pub fn run_into(command: &mut Command, file: &Path) -> Result<Run> {
    command.stdout(File::create(file)?);
    let start = Instant::now();
    let child = command.spawn()?;
    wait(command, child, start)
}

fn wait(command: &Command, child: Child, start: Instant) -> Result<Run> {
    let ended = child.wait4()?;
    ensure!(ended.status.success(), "{command:?} failed");
    let seconds = start.elapsed().as_secs_f64();
    let work = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
    Ok(Run {
        seconds,
        serial_share: (2.0 * seconds / work - 1.0).clamp(0.0, 1.0),
        memory: ended.rusage.maxrss,
        output: String::new(),
    })
}

pub fn folder_bytes(folder: &Path) -> Result<u64> {
    let sizes = fs::read_dir(folder)?.map(|entry| Ok(entry?.metadata()?.len()));
    sizes.sum()
}

pub fn best_of(runs: usize, mut run: impl FnMut() -> Result<Run>) -> Result<Run> {
    let runs = (0..runs).map(|_| run()).collect::<Result<Vec<Run>>>()?;
    runs.into_iter()
        .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
        .context("no runs")
}
