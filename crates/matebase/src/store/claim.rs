//! The right to write one table, held as a lock on its unfinished file.
//!
//! The system drops the lock when its holder dies, so none goes stale. Only the holder writes,
//! renames or removes the file, and a table gets its real name only when it is whole.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

use crate::chess::Error;

const WAIT_FOR_HOLDER: Duration = Duration::from_millis(20);

pub(crate) struct Claim {
    pub file: File,
    /// `None` once the file is no longer ours to remove.
    path: Option<PathBuf>,
}

impl Claim {
    /// Waits until no other thread or process holds it. `name` is the one that the file is to get.
    pub fn take(
        path: &Path,
        name: &Path,
        waiting: &dyn Fn() -> Result<(), Error>,
    ) -> Result<Claim, Error> {
        loop {
            if let Some(claim) = Claim::try_take(path).map_err(|cause| unwritable(name, cause))? {
                return Ok(claim);
            }
            waiting()?;
            std::thread::sleep(WAIT_FOR_HOLDER);
        }
    }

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
        sync(&self.file)?;
        if let Some(path) = &self.path {
            fs::rename(path, name)?;
        }
        self.path = None;
        // The name too must outlast a crash. Windows opens no folder, and its renames need no sync.
        match name.parent().map(|folder| File::open(folder.join("."))) {
            Some(Ok(folder)) => sync(&folder),
            _ => Ok(()),
        }
    }
}

pub(crate) fn unwritable(path: &Path, cause: io::Error) -> Error {
    Error::Write {
        path: path.into(),
        cause,
    }
}

/// Waits until the disk has it all, if the file system can tell.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|cause| {
        if is_refusal(&cause) {
            Ok(())
        } else {
            Err(cause)
        }
    })
}

/// Some file systems have no such sync, as SMB on macOS. That is no failure to write.
fn is_refusal(cause: &io::Error) -> bool {
    #[cfg(unix)]
    {
        use rustix::io::Errno;
        if matches!(
            Errno::from_io_error(cause),
            Some(Errno::NOTSUP | Errno::NOTTY)
        ) {
            return true;
        }
    }
    matches!(
        cause.kind(),
        io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput
    )
}

impl Drop for Claim {
    fn drop(&mut self) {
        if let Some(path) = &self.path {
            // What cannot be removed now is cleared by the next build.
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_refused_sync_is_no_failure_but_a_full_disk_is() {
        let device = File::open("/dev/null").unwrap();
        assert!(device.sync_all().is_err());
        assert!(sync(&device).is_ok());
        assert!(!is_refusal(&io::ErrorKind::StorageFull.into()));
    }
}
