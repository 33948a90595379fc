//! What a job has to solve, in which way, and whether that fits.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::estimate::{Estimator, OVERHEAD, QUICK, SMALL, Way};
use crate::material::within_limit;
use crate::store::Folder;
use crate::{Error, Material};

/// The endings that a build would solve, and estimates of what it would take.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) missing: Vec<Material>,
    /// One for each of them.
    pub(super) steps: Vec<Step>,
    memory: u64,
    allowed: u64,
    disk: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub way: Way,
    /// A measure of the work.
    pub size: u64,
    /// For this ending alone, with the smaller ones that it holds.
    memory: u64,
}

/// What a job does with the endings that it solves.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    Files,
    Memory,
    /// Only one metric, which may pass through the disk if `scratch` is set.
    Timings {
        scratch: bool,
    },
}

pub(super) struct Limits {
    pub threads: usize,
    /// `None` is most of what is free.
    pub memory: Option<u64>,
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

    /// The missing endings that must be built just before this one. Those that they need are left out.
    pub fn needs(&self, material: Material) -> Vec<Material> {
        let found = walk(material.children().collect(), |child| {
            !self.missing.contains(&child)
        });
        found
            .into_iter()
            .filter(|child| self.missing.contains(child))
            .collect()
    }

    /// The memory for one missing ending as a job of its own, in bytes.
    pub fn memory_for(&self, material: Material) -> Option<u64> {
        Some(
            self.steps[self
                .missing
                .iter()
                .position(|&missing| missing == material)?]
            .memory,
        )
    }

    pub(super) fn new(
        wanted: &[Material],
        is_missing: impl Fn(Material) -> Result<bool, Error>,
        keep: Keep,
        limits: Limits,
    ) -> Result<Plan, Error> {
        wanted
            .iter()
            .try_for_each(|material| within_limit(material.men()))?;
        let mut missing = Vec::new();
        for material in closure(wanted) {
            if is_missing(material)? {
                missing.push(material);
            }
        }
        let mut estimator = Estimator::new(limits.threads);
        let may_page = |material: Material| match keep {
            Keep::Files => material.men() > SMALL,
            // Promotions need their endings whole, or stored.
            Keep::Timings { scratch } => {
                scratch && material.men() > QUICK && wanted.iter().all(|wanted| wanted.pawns() == 0)
            }
            Keep::Memory => false,
        };
        let metrics = if matches!(keep, Keep::Timings { .. }) {
            1
        } else {
            2
        };
        let held = |estimator: &mut Estimator, endings: &[Material]| -> u64 {
            let stays = |material: &Material| {
                !may_page(*material) && (keep == Keep::Files || missing.contains(material))
            };
            OVERHEAD
                + closure(endings)
                    .into_iter()
                    .filter(stays)
                    .map(|material| metrics * estimator.size(material))
                    .sum::<u64>()
        };
        // Asking the system takes longer than a small job.
        let free = LazyCell::new(free_memory);
        let allowed = |needed: u64| {
            limits
                .memory
                .or_else(|| (needed > 2 * OVERHEAD).then(|| *free)?)
                .unwrap_or(u64::MAX)
        };

        let (all_held, mut steps, mut memory) = (held(&mut estimator, &missing), Vec::new(), 0);
        for &material in &missing {
            let mut ways =
                vec![estimator.whole(material, if may_page(material) { metrics } else { 0 })];
            let afresh = keep == Keep::Files && material.men() > QUICK;
            if may_page(material) {
                ways.retain(|_| !afresh);
                ways.extend(estimator.paged(material));
            }
            let own_held = held(&mut estimator, &[material]);
            let needed = |way: &Way| way.memory + if afresh { own_held } else { all_held };
            let fitting = ways.iter().find(|way| needed(way) <= allowed(needed(way)));
            let way = *fitting
                .or(ways.iter().min_by_key(|way| way.memory))
                .unwrap_or(&ways[0]);
            memory = memory.max(needed(&way));
            steps.push(Step {
                way,
                size: estimator.size(material),
                memory: own_held + way.memory,
            });
        }
        let files = missing
            .iter()
            .filter(|_| keep == Keep::Files)
            .map(|&material| estimator.file(material))
            .sum::<u64>();
        let disk = files + steps.iter().map(|step| step.way.scratch).max().unwrap_or(0);
        Ok(Plan {
            memory,
            allowed: allowed(memory),
            disk,
            missing,
            steps,
        })
    }

    /// Refuses a job that cannot fit, before it allocates.
    pub(super) fn check(&self, folder: Option<&Folder>) -> Result<(), Error> {
        if self.memory > self.allowed {
            return Err(Error::MemoryLimit {
                needed: self.memory,
                allowed: self.allowed,
            });
        }
        let Some(folder) = folder.filter(|_| self.disk > 0) else {
            return Ok(());
        };
        let begun: u64 = self
            .missing
            .iter()
            .map(|&material| folder.work_size(material))
            .sum();
        match folder
            .path()
            .ancestors()
            .find_map(|path| fs4::available_space(path).ok())
        {
            Some(free) if self.disk > free + begun => Err(Error::DiskSpace {
                path: folder.path().into(),
                needed: self.disk - begun,
                free,
            }),
            _ => Ok(()),
        }
    }
}

/// These endings and all that they can lead to, each after all that it needs.
pub(crate) fn closure(wanted: &[Material]) -> Vec<Material> {
    walk(wanted.to_vec(), |_| true)
}

/// The same, but only going on from the endings that are `passed`.
fn walk(mut next: Vec<Material>, passed: impl Fn(Material) -> bool) -> Vec<Material> {
    let mut found = BTreeSet::new();
    while let Some(material) = next.pop() {
        if found.insert(material) && passed(material) {
            next.extend(material.children());
        }
    }
    let mut ordered = Vec::from_iter(found);
    ordered.sort_by_key(|material| material.build_order());
    ordered
}

/// Nine tenths of what the machine, or the container, can still give.
fn free_memory() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    let container = system.cgroup_limits().map_or(u64::MAX, |limits| {
        limits.total_memory.saturating_sub(limits.rss)
    });
    Some(system.available_memory().min(container) / 10 * 9).filter(|&free| free > 0)
}
