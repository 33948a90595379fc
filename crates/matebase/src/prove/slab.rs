//! Where solved subgames keep their rows.
//!
//! The allocator does not give small blocks back to the system, so millions of small subgames would hold their memory
//! even when they are dropped. They are packed into pages of their own instead, a batch at a time.

use std::ops::{Deref, Range};
use std::sync::Arc;

use crate::chess::{Error, RowBits};
use crate::slice::Buffer;

/// One subgame's part of a slab.
pub(super) struct SlabRows {
    slab: Arc<Buffer<RowBits>>,
    rows: Range<usize>,
}

impl From<Buffer<RowBits>> for SlabRows {
    fn from(rows: Buffer<RowBits>) -> SlabRows {
        SlabRows {
            rows: 0..rows.len(),
            slab: Arc::new(rows),
        }
    }
}

impl SlabRows {
    /// Moves the small ones into one slab. Gives the bytes that all take.
    pub fn pack<'a>(parts: impl Iterator<Item = &'a mut SlabRows>) -> Result<u64, Error> {
        let (small, large): (Vec<_>, Vec<_>) = parts.partition(|part| part.slab.is_small());
        let mut slab = Buffer::mapped(small.iter().map(|part| part.len()).sum())?;
        let mut end = 0;
        for part in &small {
            slab[end..][..part.len()].copy_from_slice(part);
            end += part.len();
        }
        let slab = Arc::new(slab);
        for part in small.into_iter().rev() {
            let rows = end - part.len()..end;
            end = rows.start;
            *part = SlabRows {
                slab: slab.clone(),
                rows,
            };
        }
        let large_bytes: u64 = large.iter().map(|part| part.bytes_freed()).sum();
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

impl Deref for SlabRows {
    type Target = [RowBits];

    #[inline(always)]
    fn deref(&self) -> &[RowBits] {
        &self.slab[self.rows.clone()]
    }
}
