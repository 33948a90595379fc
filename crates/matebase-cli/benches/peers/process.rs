//! Times a whole process.

use std::io::read_to_string;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use matebase::Material;
use wait4::Wait4;

pub struct Run {
    pub seconds: f64,
    /// The most bytes resident.
    pub memory: u64,
    pub output: String,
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
    let ended = child.wait4()?;
    ensure!(ended.status.success(), "{command:?} failed");
    Ok(Run {
        seconds: start.elapsed().as_secs_f64(),
        memory: ended.rusage.maxrss,
        output,
    })
}

pub fn best_of(runs: usize, mut run: impl FnMut() -> Result<Run>) -> Result<Run> {
    let runs = (0..runs).map(|_| run()).collect::<Result<Vec<Run>>>()?;
    runs.into_iter()
        .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
        .context("no runs")
}
