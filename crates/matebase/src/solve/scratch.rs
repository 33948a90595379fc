//! Room outside memory, which the caller provides.

use std::ops::Range;

use crate::chess::Error;

/// Bytes that many threads add to and read back. The hot loops cannot stop for an error, so it keeps the first.
pub(crate) trait Scratch: Send + Sync {
    /// Whether so many more bytes of seeds may stay in memory instead. If so, they are counted.
    fn leaves_in_memory(&self, bytes: u64) -> bool;

    /// Adds bytes, and says where they went.
    fn append(&self, bytes: &[u8]) -> Range<u64>;

    /// Reads bytes back. After a failure it gives zeros.
    fn read(&self, start: u64, bytes: &mut [u8]);

    /// Gives the first failure. Nothing that was read may be trusted until this has passed. Once it fails, it always
    /// will.
    fn check(&self) -> Result<(), Error>;
}
