//! Zeroed memory that is cheap to touch for the first time.

use std::io::ErrorKind;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::chess::Error;

const HUGE_PAGE: usize = 2 << 20;

pub(crate) enum Buffer<T> {
    Heap(Vec<T>),
    /// Mapped so that it can ask for huge pages: faults on small ones cost more than solving.
    Pages(MmapMut, usize),
}

impl<T: Pod> Buffer<T> {
    /// What one of this length takes.
    pub fn bytes(len: usize) -> u64 {
        let bytes = len as u64 * size_of::<T>() as u64;
        match bytes < HUGE_PAGE as u64 {
            true => bytes,
            false => bytes.next_multiple_of(HUGE_PAGE as u64),
        }
    }

    pub fn zeroed(len: usize) -> Result<Buffer<T>, Error> {
        let bytes = len * size_of::<T>();
        if bytes < HUGE_PAGE || cfg!(target_family = "wasm") {
            let items = bytemuck::try_zeroed_vec(len).map_err(|()| Error::System {
                cause: ErrorKind::OutOfMemory.into(),
            })?;
            return Ok(Buffer::Heap(items));
        }
        let pages = MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE))
            .map_err(|cause| Error::System { cause })?;
        // Only a hint: a system without huge pages refuses it.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Ok(Buffer::Pages(pages, bytes))
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match self {
            Buffer::Heap(items) => items,
            Buffer::Pages(pages, bytes) => bytemuck::cast_slice(&pages[..*bytes]),
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Buffer::Heap(items) => items,
            Buffer::Pages(pages, bytes) => bytemuck::cast_slice_mut(&mut pages[..*bytes]),
        }
    }
}
