//! The right to write one table, held as a lock on its unfinished file.
//!
//! The system drops the lock when its holder dies, so none goes stale. Only the holder writes,
//! renames or removes the file, and a table gets its real name only when it is whole.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

pub(super) struct Claim {
    pub file: File,
    /// `None` once the file is no longer ours to remove.
    path: Option<PathBuf>,
}

impl Claim {
    /// `None` while someone else holds it.
    pub fn try_take(path: &Path) -> io::Result<Option<Claim>> {
        let file = OpenOptions::new()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(cause)) => return Err(cause),
        }
        // Between our open and our lock, the last holder may have renamed or removed this file.
        if Handle::from_path(path).ok() != Some(Handle::from_file(file.try_clone()?)?) {
            return Ok(None);
        }
        let claim = Claim {
            file,
            path: Some(path.into()),
        };
        claim.file.set_len(0)?;
        Ok(Some(claim))
    }

    /// Makes the file the table at `name`.
    pub fn publish(mut self, name: &Path) -> io::Result<()> {
        self.file.sync_all()?;
        if let Some(path) = &self.path {
            fs::rename(path, name)?;
        }
        self.path = None;
        Ok(())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if let Some(path) = &self.path {
            // What cannot be removed now is cleared by the next build.
            let _ = fs::remove_file(path);
        }
    }
}
