//! In place of `disk.rs`, where no file can be opened, as in a browser.

use std::fs::File;
use std::io;
use std::path::Path;

use positioned_io::{ReadAt, WriteAt};

pub(crate) enum RandomAccessFile {}

impl RandomAccessFile {
    pub fn try_new(_: File) -> io::Result<RandomAccessFile> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

impl ReadAt for RandomAccessFile {
    fn read_at(&self, _: u64, _: &mut [u8]) -> io::Result<usize> {
        match *self {}
    }
}

impl WriteAt for &RandomAccessFile {
    fn write_at(&mut self, _: u64, _: &[u8]) -> io::Result<usize> {
        match **self {}
    }

    fn flush(&mut self) -> io::Result<()> {
        match **self {}
    }
}

pub(crate) fn free_disk(_: &Path) -> Option<u64> {
    None
}
