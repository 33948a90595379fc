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
    /// The bytes that a buffer of this length takes.
    pub fn bytes(len: usize) -> u64 {
        let bytes = len as u64 * size_of::<T>() as u64;
        match bytes < HUGE_PAGE as u64 {
            true => bytes,
            false => bytes.next_multiple_of(HUGE_PAGE as u64),
        }
    }

    pub fn zeroed(len: usize) -> Result<Buffer<T>, Error> {
        if len * size_of::<T>() < HUGE_PAGE {
            Buffer::on_heap(len)
        } else {
            Buffer::mapped(len)
        }
    }

    /// A zeroed buffer. However small it is, its memory goes back to the system when it is dropped, if there is one.
    pub fn mapped(len: usize) -> Result<Buffer<T>, Error> {
        if len == 0 || cfg!(target_family = "wasm") {
            return Buffer::on_heap(len);
        }
        let pages = MmapMut::map_anon(Buffer::<T>::bytes(len) as usize)
            .map_err(|cause| Error::System { cause })?;
        // The advice is only a hint: a system without huge pages refuses it.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Ok(Buffer::Pages(pages, len * size_of::<T>()))
    }

    /// Makes the buffer at least this long. What it held may be lost.
    pub fn make_room(&mut self, len: usize) -> Result<(), Error> {
        if self.len() < len {
            // The old memory goes first, as there may be no room for both.
            *self = Buffer::zeroed(0)?;
            *self = Buffer::zeroed(len)?;
        }
        Ok(())
    }

    fn on_heap(len: usize) -> Result<Buffer<T>, Error> {
        let items = bytemuck::try_zeroed_vec(len).map_err(|()| Error::System {
            cause: ErrorKind::OutOfMemory.into(),
        })?;
        Ok(Buffer::Heap(items))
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
