//! What the machine has to give.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// The address space that a thread takes: its stack, and the allocator's arena.
const THREAD_ADDRESSES: u64 = 66 << 20;

/// The bytes that this process can still take. Each is `u64::MAX` if the system does not say.
pub(crate) struct FreeMemory {
    /// The bytes that can be taken without pushing other programs out.
    pub machine: u64,
    /// The bytes that can be taken without being killed or refused: by the process's own cgroup, or by the limit on its
    /// address space.
    pub process: u64,
}

impl FreeMemory {
    pub fn now(threads: usize) -> FreeMemory {
        FreeMemory::ask(threads).unwrap_or(FreeMemory {
            machine: u64::MAX,
            process: u64::MAX,
        })
    }

    fn ask(threads: usize) -> Option<FreeMemory> {
        let mut system = System::new().ok()?;
        system.refresh_memory();
        let own = sysinfo::get_current_pid().ok()?;
        let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory);
        let process = system.process(own)?;

        // What macOS calls available includes other programs' active pages.
        let machine = system
            .total_memory()
            .checked_sub(system.used_memory())
            .filter(|&free| free > 0)?;
        let cgroup = process
            .cgroup_limits()
            .filter(|cgroup| cgroup.total_memory < system.total_memory());
        let cgroup = cgroup.map(|cgroup| cgroup.total_memory.saturating_sub(cgroup.rss) / 10 * 9);
        let taken = process.virtual_memory() + threads as u64 * THREAD_ADDRESSES;
        let addresses = address_limit().map(|limit| limit.saturating_sub(taken));
        Some(FreeMemory {
            machine: machine / 10 * 9,
            process: cgroup
                .into_iter()
                .chain(addresses)
                .min()
                .unwrap_or(u64::MAX),
        })
    }
}

#[cfg(target_os = "linux")]
fn address_limit() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(target_os = "linux"))]
fn address_limit() -> Option<u64> {
    None
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
