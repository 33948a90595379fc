//! The right to write one file, such as a table or a kept proof, held as a lock on an empty file beside it.
//!
//! The system drops the lock when its holder dies, so none goes stale. Only the holder makes, renames or removes the
//! file's draft, which gets its real name only when it is whole. The draft itself is never locked, as on Windows
//! that would keep readers out of the new file.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use backon::{BlockingRetryable, ExponentialBuilder};
use same_file::Handle;

use crate::chess::Error;
use crate::runtime::flush::sync;

const WAIT_FOR_HOLDER: Duration = Duration::from_millis(20);
/// The draft's extension, which is added to the lock's name.
const DRAFT: &str = "new";
/// The retries of a renaming, five seconds in all. On Windows, a virus scanner that looks at a new file bars its
/// renaming meanwhile.
const RENAMING: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(10))
    .with_max_times(9);
/// The retries of opening a lock, a third of a second in all. On Windows, a lock's removed file bars its name until the
/// last waiter has closed it.
const OPENING: ExponentialBuilder = RENAMING.with_max_times(5);

pub(crate) struct WriteLock {
    /// The draft.
    pub file: File,
    /// The draft's path, or `None` once the draft is whole, and so no longer to be removed.
    draft: Option<PathBuf>,
    _lock: Lock,
}

struct Lock {
    path: PathBuf,
    _file: File,
}

impl WriteLock {
    /// Waits until no other thread or process holds the lock at `path`. `name` is the one that the file is to get.
    pub fn take(
        path: &Path,
        name: &Path,
        waiting: &dyn Fn() -> Result<(), Error>,
    ) -> Result<WriteLock, Error> {
        loop {
            if let Some(lock) =
                WriteLock::try_take(path).map_err(|cause| unwritable(name, cause))?
            {
                return Ok(lock);
            }
            waiting()?;
            std::thread::sleep(WAIT_FOR_HOLDER);
        }
    }

    /// Takes the lock at once. `None` while someone else holds it.
    pub fn try_take(path: &Path) -> io::Result<Option<WriteLock>> {
        let Some(lock) = Lock::try_take(path)? else {
            return Ok(None);
        };
        let draft = path.with_added_extension(DRAFT);
        Ok(Some(WriteLock {
            file: create_anew(&draft)?,
            draft: Some(draft),
            _lock: lock,
        }))
    }

    /// Makes the draft the file at `name`. A draft that cannot be renamed is kept, and the error says where.
    pub fn publish(mut self, name: &Path) -> io::Result<()> {
        sync(&self.file)?;
        self.draft
            .take()
            .map_or(Ok(()), |draft| rename_whole(&draft, name))
    }

    /// Makes another file, at `path`, the one at `name`, and drops the draft.
    pub fn publish_other(self, file: File, path: &Path, name: &Path) -> io::Result<()> {
        sync(&file)?;
        rename_whole(path, name)
    }
}

impl Lock {
    fn try_take(path: &Path) -> io::Result<Option<Lock>> {
        if path.is_symlink() {
            remove(path)?;
        }
        let may_pass =
            |cause: &io::Error| cfg!(windows) && cause.kind() == io::ErrorKind::PermissionDenied;
        let Some(file) = (|| Lock::open(path)).retry(OPENING).when(may_pass).call()? else {
            return Ok(None);
        };
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(cause)) => return Err(cause),
        }
        // Between our open and our lock, the last holder may have removed this file.
        if Handle::from_path(path).ok() != Some(Handle::from_file(file.try_clone()?)?) {
            return Ok(None);
        }
        Ok(Some(Lock {
            path: path.into(),
            _file: file,
        }))
    }

    /// Opens or makes the lock's file. `None` if the last holder has just removed it.
    fn open(path: &Path) -> io::Result<Option<File>> {
        // NFS locks only what is open for writing. Nothing is ever written.
        match File::create_new(path) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {
                match OpenOptions::new().read(true).write(true).open(path) {
                    Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
                    opened => opened.map(Some),
                }
            }
            created => created.map(Some),
        }
    }
}

fn rename_whole(path: &Path, name: &Path) -> io::Result<()> {
    let rename = || fs::rename(path, name);
    rename.retry(RENAMING).call().map_err(|cause| {
        let kept = format!("{cause}; the whole file is kept as {}", path.display());
        io::Error::new(cause.kind(), kept)
    })?;
    // Not every system syncs a folder. At worst a crash then loses the name, and the file is made again.
    if let Some(folder) = name.parent() {
        let _ = File::open(folder.join(".")).and_then(|folder| sync(&folder));
    }
    Ok(())
}

pub(crate) fn unwritable(path: &Path, cause: io::Error) -> Error {
    Error::Write {
        path: path.into(),
        cause,
    }
}

/// A new, empty file in place of whatever has its name. If that is a link, its target stays as it is.
pub(crate) fn create_anew(path: &Path) -> io::Result<File> {
    remove(path)?;
    File::create_new(path)
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

// What cannot be removed now is cleared by the next build.
impl Drop for WriteLock {
    fn drop(&mut self) {
        if let Some(draft) = &self.draft {
            let _ = fs::remove_file(draft);
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
