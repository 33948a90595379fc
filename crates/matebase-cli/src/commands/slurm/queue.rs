//! Finds the jobs for a folder in Slurm's queue, by a mark at the end of their comment.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use matebase::Material;

use super::output;

const MARK: &str = "matebase:";
/// The states of a job that has ended. A job in any other state may yet run.
const ENDED: [&str; 10] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "REVOKED",
    "TIMEOUT",
];
/// The seconds that a completing job is given to show whether it has failed or been requeued.
const SETTLING_SECONDS: u32 = 10;

pub struct Queue {
    /// The one spelling of the folder, quoted so that it takes one line.
    folder: String,
    jobs: HashMap<Material, SlurmJob>,
}

pub struct SlurmJob {
    pub id: String,
    pub state: State,
    is_completing: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Pending,
    /// The job waits for one that has failed.
    Stuck,
    /// Running, suspended, configuring, and so on.
    Begun,
}

impl Queue {
    pub fn empty(folder: &Path) -> Queue {
        Queue {
            folder: format!("{:?}", folder.canonicalize().as_deref().unwrap_or(folder)),
            jobs: HashMap::new(),
        }
    }

    /// The jobs of every user, in every partition.
    pub fn read(folder: &Path) -> anyhow::Result<Queue> {
        let mut queue = Queue::empty(folder);
        for _ in 0..SETTLING_SECONDS {
            let lines = output(&mut squeue())?;
            queue.jobs = lines.lines().filter_map(|line| queue.parse(line)).collect();
            if !queue.jobs.values().any(|job| job.is_completing) {
                break;
            }
            std::thread::sleep(Duration::from_secs(1));
        }
        Ok(queue)
    }

    pub fn job(&self, material: Material) -> Option<&SlurmJob> {
        self.jobs.get(&material)
    }

    pub fn mark(&self, material: Material) -> String {
        format!("{MARK}{material}:{}", self.folder)
    }

    fn parse(&self, line: &str) -> Option<(Material, SlurmJob)> {
        let [id, state, rest] = line.splitn(3, '|').collect::<Vec<_>>()[..] else {
            return None;
        };
        let before_folder = rest.strip_suffix(&self.folder)?.strip_suffix(':')?;
        let material = before_folder.rsplit_once(MARK)?.1.parse().ok()?;
        let job = SlurmJob {
            id: id.into(),
            is_completing: state == "COMPLETING",
            state: match state {
                _ if ENDED.contains(&state) => return None,
                "PENDING" if rest.starts_with("DependencyNeverSatisfied") => State::Stuck,
                "PENDING" => State::Pending,
                _ => State::Begun,
            },
        };
        Some((material, job))
    }
}

fn squeue() -> Command {
    let mut squeue = Command::new("squeue");
    squeue.args([
        "--all",
        "--noheader",
        "--states=all",
        "--sort=i",
        "--format=%i|%T|%r|%k",
    ]);
    // The user's own defaults would hide jobs.
    for (name, _) in std::env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"SQUEUE_") {
            squeue.env_remove(name);
        }
    }
    squeue
}
