//! Where solved subgames keep their rows.
//!
//! The allocator does not give small blocks back to the system, so millions of small subgames would hold their memory
//! even when they are dropped. They are packed into pages of their own instead, a batch at a time.

use std::ops::{Deref, Range};
use std::sync::Arc;

use crate::chess::{Error, RowBits};
use crate::slice::Buffer;

/// One subgame's part of a slab.
pub(super) struct Share {
    slab: Arc<Buffer<RowBits>>,
    rows: Range<usize>,
}

impl From<Buffer<RowBits>> for Share {
    fn from(rows: Buffer<RowBits>) -> Share {
        Share {
            rows: 0..rows.len(),
            slab: Arc::new(rows),
        }
    }
}

impl Share {
    /// Moves the small ones into one slab. Gives the bytes that all take.
    pub fn pack<'a>(shares: impl Iterator<Item = &'a mut Share>) -> Result<u64, Error> {
        let (small, large): (Vec<_>, Vec<_>) = shares.partition(|share| share.slab.is_small());
        let mut slab = Buffer::mapped(small.iter().map(|share| share.len()).sum())?;
        let mut end = 0;
        for share in &small {
            slab[end..][..share.len()].copy_from_slice(share);
            end += share.len();
        }
        let slab = Arc::new(slab);
        for share in small.into_iter().rev() {
            let rows = end - share.len()..end;
            end = rows.start;
            *share = Share {
                slab: slab.clone(),
                rows,
            };
        }
        let large_bytes: u64 = large.iter().map(|share| share.bytes_freed()).sum();
        Ok(large_bytes + Buffer::<RowBits>::bytes(slab.len()))
    }

    /// What dropping it gives back: nothing, unless it is the last of its slab.
    pub fn bytes_freed(&self) -> u64 {
        match Arc::strong_count(&self.slab) {
            1 => Buffer::<RowBits>::bytes(self.slab.len()),
            _ => 0,
        }
    }
}

impl Deref for Share {
    type Target = [RowBits];

    #[inline(always)]
    fn deref(&self) -> &[RowBits] {
        &self.slab[self.rows.clone()]
    }
}
