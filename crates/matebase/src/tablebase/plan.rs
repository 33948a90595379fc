//! What a job has to solve, and whether that fits.

use std::collections::BTreeSet;
use std::path::Path;

use crate::material::within_limit;
use crate::table::Layout;
use crate::{Error, Material};

/// While a job runs, endings of up to so many men stay in memory even if they are also stored.
pub(super) const SMALL: usize = 4;

/// The endings that a build would solve, and estimates of what it would take.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) missing: Vec<Material>,
    /// For each of them, the bytes of one metric in memory, which also measures the work.
    pub(super) sizes: Vec<u64>,
    memory: u64,
    disk: u64,
}

/// Where a job puts what it solves.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    Files,
    Memory { metrics: u64 },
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

    /// The size of the new files, in bytes. Endings differ by far, so this is rough unless there are many.
    pub fn disk(&self) -> u64 {
        self.disk
    }

    pub(super) fn new(
        wanted: &[Material],
        is_missing: impl Fn(Material) -> Result<bool, Error>,
        keep: Keep,
        threads: usize,
    ) -> Result<Plan, Error> {
        wanted.iter().try_for_each(|material| within_limit(material.men()))?;
        let mut missing = Vec::new();
        for material in closure(wanted) {
            if is_missing(material)? {
                missing.push(material);
            }
        }
        let (mut held, mut working, mut disk, mut sizes) = (0, 0, 0, Vec::new());
        for material in closure(&missing) {
            let solved = missing.contains(&material);
            if !solved && (keep != Keep::Files || material.men() > SMALL) {
                continue;
            }
            let layout = Layout::new(material.into());
            let size = layout.part_bytes() * layout.parts() as u64;
            // Planes and seeds for each part being solved, and the promotions.
            let mut extra = layout.part_bytes() * layout.parts().min(threads) as u64
                + size * material.pawns().min(1) as u64 / 2;
            match keep {
                Keep::Memory { metrics } => held += metrics * size,
                Keep::Files if material.men() <= SMALL => held += 2 * size,
                Keep::Files => extra += 2 * size,
            }
            working = working.max(extra);
            if solved {
                sizes.push(size);
                disk += if keep == Keep::Files { size / CELLS_PER_BYTE } else { 0 };
            }
        }
        let memory = if missing.is_empty() { 0 } else { held + working + OVERHEAD };
        Ok(Plan { missing, sizes, memory, disk })
    }

    /// Refuses a job that cannot fit, before it allocates.
    pub(super) fn check(&self, memory: Option<u64>, folder: Option<&Path>) -> Result<(), Error> {
        if let Some(allowed) = memory.or_else(|| (self.memory > 2 * OVERHEAD).then(free_memory)?)
            && self.memory > allowed
        {
            return Err(Error::MemoryLimit { needed: self.memory, allowed });
        }
        if let Some(path) = folder
            && let Some(free) = path.ancestors().find_map(|path| fs4::available_space(path).ok())
            && self.disk > free
        {
            return Err(Error::DiskSpace { path: path.into(), needed: self.disk, free });
        }
        Ok(())
    }
}

/// The program itself, and the writer's buffers.
const OVERHEAD: u64 = 64 << 20;
/// On average over all endings, a byte of file holds both metrics of so many cells.
const CELLS_PER_BYTE: u64 = 7;

/// These endings and all that they can lead to, each after all that it needs.
pub(super) fn closure(wanted: &[Material]) -> Vec<Material> {
    let mut found = BTreeSet::new();
    let mut next = wanted.to_vec();
    while let Some(material) = next.pop() {
        if found.insert(material) {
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
    let container =
        system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    Some(system.available_memory().min(container) / 10 * 9).filter(|&free| free > 0)
}
