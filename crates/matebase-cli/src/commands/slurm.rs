//! Hands a build to Slurm: one job for each missing table, after the jobs that it needs.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::words::count;
use anyhow::{Context, ensure};
use matebase::{Material, Plan};

/// The memory that a job may plan for, unless `--memory` says. The nodes are not the machine that submits.
pub const DEFAULT_MEMORY: u64 = 12 << 30;

pub struct Submission<'a> {
    pub plan: &'a Plan,
    pub folder: &'a Path,
    pub threads: Option<u16>,
    /// Further options for `sbatch`. They come after ours, and so overrule them.
    pub options: &'a [String],
    pub dry_run: bool,
}

impl Submission<'_> {
    pub fn run(&self) -> anyhow::Result<()> {
        let (folder, mut out) = (std::path::absolute(self.folder)?, io::stdout());
        let mut queued = if self.dry_run {
            HashMap::new()
        } else {
            queued_jobs(&folder)?
        };
        let (mut jobs, mut submitted) = (HashMap::<Material, String>::new(), Vec::new());
        for &material in self.plan.missing() {
            let needs = self.plan.needs(material);
            // A job that waited for one that has to be sent again will never start.
            if let Some(job) = queued
                .remove(&job_name(material))
                .filter(|_| !needs.iter().any(|need| submitted.contains(need)))
            {
                writeln!(out, "{material:8} job {job}, already in the queue")?;
                jobs.insert(material, job);
                continue;
            }
            let after: Vec<&str> = needs
                .iter()
                .filter_map(|need| Some(jobs.get(need)?.as_str()))
                .collect();
            let arguments = self.arguments(material, &folder, &after)?;
            let job = if self.dry_run {
                writeln!(
                    out,
                    "sbatch {}",
                    shlex::try_join(arguments.iter().map(String::as_str))?
                )?;
                material.to_string()
            } else {
                let answer = output(Command::new("sbatch").args(&arguments))
                    .with_context(|| format!("{material} was not submitted"))?;
                let job = answer
                    .trim()
                    .split(';')
                    .next()
                    .unwrap_or_default()
                    .to_string();
                writeln!(out, "{material:8} job {job}")?;
                job
            };
            jobs.insert(material, job);
            submitted.push(material);
        }
        let verb = if self.dry_run {
            "Would submit"
        } else {
            "Submitted"
        };
        Ok(writeln!(
            out,
            "{verb} {} for {}.",
            count(submitted.len(), "job"),
            folder.display()
        )?)
    }

    fn arguments(
        &self,
        material: Material,
        folder: &Path,
        after: &[&str],
    ) -> anyhow::Result<Vec<String>> {
        // An eighth more, as a node may have more threads than we planned for, and the page cache counts too.
        let mebibytes =
            (self.plan.memory_for(material).unwrap_or(DEFAULT_MEMORY) >> 20) * 9 / 8 + 64;
        let program = std::env::current_exe()?;
        let (program, folder) = program
            .to_str()
            .zip(folder.to_str())
            .context("a path is not UTF-8")?;
        let build = shlex::try_join([
            program,
            "build",
            &material.to_string(),
            "--tables",
            folder,
            "--memory",
            &format!("{}MiB", mebibytes - 32),
        ])?;
        let mut arguments = vec![
            "--parsable".into(),
            format!("--job-name={}", job_name(material)),
            format!("--chdir={folder}"),
            format!("--output={material}.log"),
            format!("--mem={mebibytes}M"),
            "--kill-on-invalid-dep=yes".into(),
        ];
        arguments.extend(
            self.threads
                .map(|threads| format!("--cpus-per-task={threads}")),
        );
        arguments.extend(
            (!after.is_empty()).then(|| format!("--dependency=afterok:{}", after.join(":"))),
        );
        arguments.extend_from_slice(self.options);
        arguments.push(format!(
            "--wrap={build} --threads \"${{SLURM_CPUS_ON_NODE:-1}}\" && rm -f {material}.log"
        ));
        Ok(arguments)
    }
}

fn job_name(material: Material) -> String {
    format!("matebase-{material}")
}

/// By name, our jobs for this folder that are waiting or running. The folder is made, as they start in it.
fn queued_jobs(folder: &Path) -> anyhow::Result<HashMap<String, String>> {
    let queue = output(Command::new("squeue").args([
        "--me",
        "--noheader",
        "--states=PENDING,RUNNING",
        "--sort=i",
        "--format=%i %j %r %Z",
    ]))?;
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot write {}", folder.display()))?;
    let ours = |line: &str| {
        let [job, name, rest] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        (rest.ends_with(&format!(" {}", folder.display()))
            && !rest.starts_with("DependencyNeverSatisfied"))
        .then(|| (name.into(), job.into()))
    };
    Ok(queue.lines().filter_map(ours).collect())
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
