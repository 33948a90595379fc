//! A file that many threads add to and read back from.

use std::fs::{File, Metadata, OpenOptions};
use std::io;
use std::ops::Range;
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
use positioned_io::{ReadAt, WriteAt};

use crate::chess::Error;
use crate::runtime::disk::RandomAccessFile;
use crate::runtime::flush::{Flush, sync};
use crate::solve::Scratch;
use crate::store::{create_anew, unwritable};

pub(crate) struct Spool {
    path: PathBuf,
    file: File,
    shared: RandomAccessFile,
    end: AtomicU64,
    /// The bytes of seeds that may still stay in memory.
    seed_room: AtomicU64,
    flush: Mutex<Flush>,
    failure: Mutex<Option<io::Error>>,
}

impl Spool {
    /// An empty file with no name, so that it is gone once it is dropped, or however the program ends.
    pub fn scratch(folder: &Path, seed_room: u64) -> Result<Spool, Error> {
        Ok(Spool {
            seed_room: seed_room.into(),
            ..Spool::new(folder, tempfile::tempfile_in(folder), 0)?
        })
    }

    /// Opens a file, and keeps its first `kept` bytes, which must be at most its [`Spool::resumable_len`].
    pub fn open(path: &Path, kept: u64) -> Result<Spool, Error> {
        let file = if kept == 0 {
            create_anew(path)
        } else {
            let mut options = OpenOptions::new();
            #[cfg(unix)]
            options.custom_flags(rustix::fs::OFlags::NOFOLLOW.bits() as i32);
            options.read(true).write(true).open(path)
        };
        Spool::new(path, file, kept)
    }

    /// The bytes that can be kept. A link has none, as writing to it would change another file.
    pub fn resumable_len(path: &Path) -> u64 {
        let metadata = path.symlink_metadata().ok().filter(Metadata::is_file);
        #[cfg(unix)]
        let metadata = metadata.filter(|metadata| metadata.nlink() == 1);
        metadata.map_or(0, |metadata| metadata.len())
    }

    /// Wraps a file that was just opened. `path` is for messages.
    fn new(path: &Path, file: io::Result<File>, kept: u64) -> Result<Spool, Error> {
        let spool = |file: File| {
            file.set_len(kept)?;
            Ok(Spool {
                path: path.into(),
                shared: RandomAccessFile::try_new(file.try_clone()?)?,
                file,
                end: kept.into(),
                seed_room: AtomicU64::default(),
                flush: Mutex::default(),
                failure: Mutex::new(None),
            })
        };
        file.and_then(spool)
            .map_err(|cause| unwritable(path, cause))
    }

    /// Starts to bring what was written to the disk, unless that is under way.
    pub fn start_flush(&self) {
        if let Some(mut flush) = self.flush.try_lock().filter(|flush| !flush.is_running()) {
            self.note(flush.start(&self.file));
        }
    }

    /// Waits until the disk has all that was written.
    pub fn sync(&self) -> Result<(), Error> {
        self.note(self.flush.lock().wait());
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
    fn leaves_in_memory(&self, bytes: u64) -> bool {
        let take = |room: u64| room.checked_sub(bytes);
        (self.seed_room.fetch_update(Relaxed, Relaxed, take)).is_ok()
    }

    fn append(&self, bytes: &[u8]) -> Range<u64> {
        let start = self.end.fetch_add(bytes.len() as u64, Relaxed);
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
