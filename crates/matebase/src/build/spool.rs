//! A file that many threads add to and read back from.

use std::fs::{File, OpenOptions};
use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use positioned_io::{ReadAt, WriteAt};

use crate::chess::Error;
use crate::runtime::disk::RandomAccessFile;
use crate::solve::Scratch;
use crate::store::sync;

pub(crate) struct Spool {
    path: PathBuf,
    file: File,
    shared: RandomAccessFile,
    end: AtomicU64,
    failure: Mutex<Option<io::Error>>,
}

impl Spool {
    /// Keeps so many bytes of what the file holds.
    pub fn open(path: PathBuf, kept: u64) -> Result<Spool, Error> {
        let open = || {
            let file = OpenOptions::new()
                .read(true)
                .write(true)
                .create(true)
                .truncate(false)
                .open(&path)?;
            file.set_len(kept)?;
            Ok((RandomAccessFile::try_new(file.try_clone()?)?, file))
        };
        let (shared, file) = open().map_err(|cause| Error::Write {
            path: path.clone(),
            cause,
        })?;
        Ok(Spool {
            path,
            file,
            shared,
            end: kept.into(),
            failure: Mutex::new(None),
        })
    }

    /// Waits until the disk has it all.
    pub fn sync(&self) -> Result<(), Error> {
        self.note(sync(&self.file));
        self.check()
    }

    fn note(&self, outcome: io::Result<()>) {
        if let Err(cause) = outcome {
            self.failure.lock().get_or_insert(cause);
        }
    }
}

impl Scratch for Spool {
    fn append(&self, bytes: &[u8]) -> Range<u64> {
        let start = self.end.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        self.note((&self.shared).write_all_at(start, bytes));
        start..start + bytes.len() as u64
    }

    fn read(&self, start: u64, bytes: &mut [u8]) {
        self.note(
            self.shared
                .read_exact_at(start, bytes)
                .inspect_err(|_| bytes.fill(0)),
        );
    }

    fn check(&self) -> Result<(), Error> {
        let Some(cause) = &*self.failure.lock() else {
            return Ok(());
        };
        Err(Error::Write {
            path: self.path.clone(),
            cause: io::Error::new(cause.kind(), cause.to_string()),
        })
    }
}
