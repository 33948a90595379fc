//! Hands a build to Slurm: one job for each missing table, after the jobs that it needs.

mod options;
mod queue;

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use matebase::{Material, Options, Plan, Tablebase};
use matebase_coach::words::count;

pub use self::options::SbatchOptions;
use self::queue::{Queue, State};
use crate::tables::shown_path;

/// The memory that a job may plan for, unless `--memory` says. The nodes are not the machine that submits.
pub const DEFAULT_MEMORY: u64 = 12 << 30;
/// The MiB that are added to each job's memory, as Slurm charges a job for its slurmstepd and its shell too.
const SLURM_OVERHEAD_MIB: u64 = 256;

pub struct Submission<'a> {
    /// The program that each job runs.
    pub program: &'a Path,
    pub plan: &'a Plan,
    pub folder: &'a Path,
    pub threads: Option<u16>,
    pub options: SbatchOptions,
    pub dry_run: bool,
}

impl Submission<'_> {
    pub fn run(&self) -> anyhow::Result<()> {
        let folder = std::path::absolute(self.folder)?;
        let submitted = if self.dry_run {
            self.submit_all(&folder, &Queue::empty(&folder), &HashSet::new())?
        } else {
            let _turn = take_turn(&folder)?;
            let queue = Queue::read(&folder)?;
            // A job may have ended since the plan was made, so the folder is read after the queue.
            self.submit_all(&folder, &queue, &stored(&folder)?)?
        };
        let verb = if self.dry_run {
            "Would submit"
        } else {
            "Submitted"
        };
        let jobs = count(submitted, "job");
        writeln!(io::stdout(), "{verb} {jobs} for {}.", shown_path(&folder))?;
        Ok(())
    }

    /// Submits the jobs that the queue lacks, and says how many those were.
    fn submit_all(
        &self,
        folder: &Path,
        queue: &Queue,
        stored: &HashSet<Material>,
    ) -> anyhow::Result<usize> {
        let scratch_turns = self.scratch_turns(folder);
        let mut jobs = HashMap::new();
        let mut submitted = HashSet::new();
        for &material in self.plan.missing() {
            if stored.contains(&material) {
                continue;
            }
            let needs = self.plan.needs(material);
            if let Some(job) = queue.job(material) {
                // A job that waits for one that had to be sent again will never start.
                let is_orphan = needs.iter().any(|need| submitted.contains(need));
                if job.state == State::Begun || job.state == State::Pending && !is_orphan {
                    let id = &job.id;
                    writeln!(io::stdout(), "{material:8} job {id}, already in the queue")?;
                    jobs.insert(material, id.clone());
                    continue;
                }
                output(Command::new("scancel").args(["--quiet", &job.id]))
                    .with_context(|| format!("the old job for {material} was not cancelled"))?;
            }
            let mut arguments = self.resources(material, folder);
            let waits = dependencies(&jobs, &needs, scratch_turns.get(&material));
            arguments.extend(self.options.merged(waits, &queue.mark(material)));
            arguments.push(format!("--wrap={}", self.script(material, folder)?));
            jobs.insert(material, self.submit(material, &arguments)?);
            submitted.insert(material);
        }
        Ok(submitted.len())
    }

    /// Submits one job, and gives its number, or in a dry run its table's name.
    fn submit(&self, material: Material, arguments: &[String]) -> anyhow::Result<String> {
        if self.dry_run {
            let words = shlex::try_join(arguments.iter().map(String::as_str))?;
            writeln!(io::stdout(), "sbatch {words}")?;
            return Ok(material.to_string());
        }
        let answer = output(Command::new("sbatch").args(arguments))
            .with_context(|| format!("{material} was not submitted"))?;
        let job = answer.trim().split(';').next().unwrap_or_default();
        writeln!(io::stdout(), "{material:8} job {job}")?;
        Ok(job.into())
    }

    fn resources(&self, material: Material, folder: &Path) -> Vec<String> {
        let mut arguments = vec![
            "--parsable".into(),
            format!("--job-name=matebase-{material}"),
            format!("--chdir={}", folder.display()),
            format!("--output={material}.log"),
        ];
        if !self.options.has_memory_per_core() {
            arguments.push(format!(
                "--mem={}M",
                self.mebibytes(material) + SLURM_OVERHEAD_MIB
            ));
        }
        arguments.push("--kill-on-invalid-dep=yes".into());
        match self.threads {
            Some(threads) => arguments.push(format!("--cpus-per-task={threads}")),
            None if self.options.has_cores() => {}
            None => arguments.push("--exclusive".into()),
        }
        arguments
    }

    /// A job's memory: an eighth more than planned, as a node may have more threads than we planned for.
    fn mebibytes(&self, material: Material) -> u64 {
        (self.plan.memory_for(material).unwrap_or(DEFAULT_MEMORY) >> 20) * 9 / 8 + 32
    }

    fn script(&self, material: Material, folder: &Path) -> anyhow::Result<String> {
        let build = shlex::try_join([
            self.program
                .to_str()
                .context("this program's path is not UTF-8")?,
            "build",
            &material.to_string(),
            "--tables",
            folder.to_str().context("the folder's path is not UTF-8")?,
            "--memory",
            &format!("{}MiB", self.mebibytes(material)),
        ])?;
        Ok(format!(
            "{build} --threads \"${{SLURM_CPUS_ON_NODE:-1}}\" && rm -f {material}.log"
        ))
    }

    /// For each job that must wait for room on the disk, the table whose job it follows.
    fn scratch_turns(&self, folder: &Path) -> HashMap<Material, Material> {
        let scratch = |material: Material| self.plan.scratch_for(material).unwrap_or(0);
        let jobs: Vec<(Material, u64)> = (self.plan.missing().iter())
            .map(|&material| (material, scratch(material)))
            .collect();
        let free = (folder.ancestors()).find_map(|path| fs4::available_space(path).ok());
        turns(
            &jobs,
            free.unwrap_or(u64::MAX).saturating_sub(self.plan.disk()),
        )
    }
}

/// Puts the jobs that need scratch into as many chains as the disk has room for.
///
/// `spare` is the bytes that are free beside the new files and the largest scratch, so one chain always has room.
fn turns<T: Copy + Eq + std::hash::Hash>(jobs: &[(T, u64)], spare: u64) -> HashMap<T, T> {
    let paged = || jobs.iter().filter(|(_, scratch)| *scratch > 0);
    let largest = paged().map(|(_, scratch)| *scratch).max().unwrap_or(1);
    let chains = usize::try_from(spare / largest).map_or(usize::MAX, |more| more.saturating_add(1));
    (paged().skip(chains).zip(paged()))
        .map(|((later, _), (earlier, _))| (*later, *earlier))
        .collect()
}

/// A job waits for the tables that it needs, and for its turn on the disk.
fn dependencies(
    jobs: &HashMap<Material, String>,
    needs: &[Material],
    follows: Option<&Material>,
) -> Vec<String> {
    let id = |material: &Material| jobs.get(material).map(String::as_str);
    let needed: Vec<&str> = needs.iter().filter_map(id).collect();
    let mut terms = Vec::new();
    if !needed.is_empty() {
        terms.push(format!("afterok:{}", needed.join(":")));
    }
    terms.extend(follows.and_then(id).map(|job| format!("afterany:{job}")));
    terms
}

/// Makes the folder, as the jobs start in it, and waits for any other submission to it.
fn take_turn(folder: &Path) -> anyhow::Result<Option<File>> {
    fs::create_dir_all(folder).with_context(|| format!("cannot write {}", folder.display()))?;
    // Not every file system locks a folder. Then only the builds' own locks keep two jobs off one table.
    Ok(File::open(folder).ok().filter(|file| file.lock().is_ok()))
}

fn stored(folder: &Path) -> anyhow::Result<HashSet<Material>> {
    let tables = Tablebase::new(Options::default().folder(folder)).stored()?;
    Ok(tables.into_iter().map(|(material, _)| material).collect())
}

fn output(command: &mut Command) -> anyhow::Result<String> {
    let name = command.get_program().display().to_string();
    let ran = command
        .stdin(Stdio::null())
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {name}, which is part of Slurm"))?;
    ensure!(ran.status.success(), "{name} failed");
    Ok(String::from_utf8_lossy(&ran.stdout).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_more_jobs_run_at_once_than_the_disk_has_scratch_for() {
        let jobs = [('a', 0), ('b', 10), ('c', 7), ('d', 0), ('e', 9), ('f', 10)];
        let one_chain = HashMap::from([('c', 'b'), ('e', 'c'), ('f', 'e')]);
        assert_eq!(turns(&jobs, 9), one_chain);
        assert_eq!(turns(&jobs, 10), HashMap::from([('e', 'b'), ('f', 'c')]));
        assert_eq!(turns(&jobs, u64::MAX), HashMap::new());
    }
}
