//! What the machine gives: threads, memory and disk, and the options that limit them.

#[cfg_attr(not(any(unix, windows)), path = "no_disk.rs")]
pub(crate) mod disk;
pub(crate) mod flush;
pub(crate) mod lanes;
pub(crate) mod options;
pub(crate) mod pool;
pub(crate) mod system;
