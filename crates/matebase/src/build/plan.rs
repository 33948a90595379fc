//! Which tables a build has to solve, by which method, and whether that fits.

use std::cell::OnceCell;

use super::estimate::{Estimator, Method};
use crate::chess::materials::{descend, with_descendants, within_limit};
use crate::chess::{Error, Material};
use crate::job::{Context, OVERHEAD};
use crate::runtime::disk::free_disk;
use crate::runtime::system::cores;
use crate::store::{Folder, ON_THE_SPOT, SMALL};

/// The endings that a build would solve, and estimates of what it would take.
#[derive(Clone, Debug)]
pub struct Plan {
    missing: Vec<Material>,
    /// One step for each missing ending.
    pub(super) steps: Vec<PlannedTable>,
    memory: u64,
    pub(super) allowed: u64,
    disk: u64,
    /// The disk that must be free, which is never less than `disk`.
    cautious_disk: u64,
}

#[derive(Clone, Debug)]
pub(super) struct PlannedTable {
    pub material: Material,
    pub method: Method,
    /// A measure of the work.
    pub size: u64,
    /// The memory for this table alone, with the smaller ones that it holds.
    memory: u64,
}

/// What a build does with the tables that it solves.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Destination {
    Files,
    Memory,
    /// Only one metric, which may pass through the disk if `scratch` is set.
    Timings {
        scratch: bool,
    },
}

/// What a build may use.
pub(crate) struct Limits<'a> {
    context: &'a Context,
    threads: usize,
    memory: OnceCell<u64>,
}

impl<'a> Limits<'a> {
    /// What the options allow, and this process can have.
    pub fn here(context: &'a Context) -> Limits<'a> {
        Limits {
            context,
            threads: context.threads(),
            memory: OnceCell::new(),
        }
    }

    /// What the options say, which may be meant for another machine.
    pub fn stated(context: &'a Context) -> Limits<'a> {
        let options = &context.options;
        let threads = if options.threads == 0 {
            cores()
        } else {
            options.threads
        };
        Limits {
            context,
            threads,
            memory: options.memory.map_or_else(OnceCell::new, OnceCell::from),
        }
    }

    fn allowed(&self, needed: u64) -> u64 {
        match self.memory.get() {
            None if needed <= 2 * OVERHEAD => self.context.allowed(needed),
            _ => *self.memory.get_or_init(|| self.context.allowed(needed)),
        }
    }
}

impl Plan {
    /// The endings to solve, each after all that it needs.
    pub fn missing(&self) -> &[Material] {
        &self.missing
    }

    /// The most memory in use at once, in bytes.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// The new files, and the most unfinished work beside them, in bytes. This is rough unless there are many.
    pub fn disk(&self) -> u64 {
        self.disk
    }

    /// The missing endings that must be built just before this one. The endings that those need in turn are left out.
    pub fn needs(&self, material: Material) -> Vec<Material> {
        let mut found = descend(material.children(), |child| !self.missing.contains(&child));
        found.retain(|child| self.missing.contains(child));
        found
    }

    /// The memory for one missing ending as a job of its own, in bytes.
    pub fn memory_for(&self, material: Material) -> Option<u64> {
        Some(self.step(material)?.memory)
    }

    /// The disk that one missing ending needs only while it is being built, in bytes.
    pub fn scratch_for(&self, material: Material) -> Option<u64> {
        Some(self.step(material)?.method.scratch)
    }

    pub(super) fn new(
        wanted: &[Material],
        is_missing: impl Fn(Material) -> Result<bool, Error>,
        destination: Destination,
        limits: &Limits,
    ) -> Result<Plan, Error> {
        wanted
            .iter()
            .try_for_each(|material| within_limit(material.men()))?;
        let mut missing = Vec::new();
        for material in with_descendants(wanted) {
            if is_missing(material)? {
                missing.push(material);
            }
        }
        let has_pawns = wanted.iter().any(|material| material.pawns() > 0);
        let mut planner = Planner {
            destination,
            has_pawns,
            missing: &missing,
            estimator: Estimator::new(limits.threads),
        };
        let all_held = planner.held(&missing);
        let mut steps = Vec::new();
        let mut memory = 0;
        let (mut files, mut cautious_files) = (0, 0);
        for &material in &missing {
            let (step, needed) = planner.step(material, all_held, limits);
            memory = needed.max(memory);
            if destination == Destination::Files {
                files += planner.estimator.file(material);
                cautious_files += planner.estimator.cautious_file(material);
            }
            steps.push(step);
        }
        let scratch = steps
            .iter()
            .map(|step| step.method.scratch)
            .max()
            .unwrap_or(0);
        Ok(Plan {
            missing,
            steps,
            memory,
            allowed: limits.allowed(memory),
            disk: files + scratch,
            cautious_disk: files.max(cautious_files) + scratch,
        })
    }

    /// Refuses a build that cannot fit, before it allocates.
    pub(crate) fn check(&self, folder: Option<&Folder>) -> Result<(), Error> {
        if self.memory > self.allowed {
            return Err(Error::MemoryLimit {
                needed: self.memory,
                allowed: self.allowed,
            });
        }
        self.check_disk(folder, 0)
    }

    /// Refuses a build that would not leave `room` bytes free.
    pub(super) fn check_disk(&self, folder: Option<&Folder>, room: u64) -> Result<(), Error> {
        let Some(folder) = folder.filter(|_| self.disk > 0) else {
            return Ok(());
        };
        let begun: u64 = self
            .missing
            .iter()
            .map(|&material| folder.work_size(material))
            .sum();
        match free_disk(folder.path()) {
            Some(free) if self.cautious_disk + room > free + begun => Err(Error::DiskSpace {
                path: folder.path().into(),
                needed: self.cautious_disk + room - begun,
                free,
            }),
            _ => Ok(()),
        }
    }

    fn step(&self, material: Material) -> Option<&PlannedTable> {
        self.steps.iter().find(|step| step.material == material)
    }
}

struct Planner<'a> {
    destination: Destination,
    has_pawns: bool,
    missing: &'a [Material],
    estimator: Estimator,
}

impl Planner<'_> {
    /// Plans a table by the quickest method that fits, or else the thriftiest. Also gives the memory that the build
    /// then needs.
    fn step(&mut self, material: Material, all_held: u64, limits: &Limits) -> (PlannedTable, u64) {
        // Six men need checkpoints, and start with nothing held.
        let is_long = self.destination == Destination::Files && material.men() > ON_THE_SPOT;
        let mut methods = Vec::new();
        if !is_long {
            let metrics = if self.may_page(material) {
                self.metrics()
            } else {
                0
            };
            methods.push(self.estimator.whole(material, metrics));
        }
        if self.may_page(material) {
            methods.extend(self.estimator.paged(material));
        }
        let own_held = self.held(&[material]);
        let needed = |method: &Method| method.memory + if is_long { own_held } else { all_held };
        let fitting = methods
            .iter()
            .find(|method| needed(method) <= limits.allowed(needed(method)));
        let thriftiest = methods.iter().min_by_key(|method| method.memory);
        let method = *fitting.or(thriftiest).unwrap_or(&methods[0]);
        let size = self.estimator.size(material);
        (
            PlannedTable {
                material,
                method,
                size,
                memory: own_held + method.memory,
            },
            needed(&method),
        )
    }

    fn may_page(&self, material: Material) -> bool {
        match self.destination {
            Destination::Files => material.men() > SMALL,
            // Promotions need their tables whole, or stored.
            Destination::Timings { scratch } => {
                scratch && material.men() > ON_THE_SPOT && !self.has_pawns
            }
            Destination::Memory => false,
        }
    }

    fn metrics(&self) -> u64 {
        if matches!(self.destination, Destination::Timings { .. }) {
            1
        } else {
            2
        }
    }

    /// The bytes that stay in use while these materials are built.
    fn held(&mut self, materials: &[Material]) -> u64 {
        let mut held = OVERHEAD;
        for material in with_descendants(materials) {
            let is_solved =
                self.destination == Destination::Files || self.missing.contains(&material);
            if is_solved && !self.may_page(material) {
                held += self.metrics() * self.estimator.size(material);
            }
        }
        held
    }
}
