//! Brings what is written safely to the disk.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::panic::resume_unwind;
use std::thread::{self, JoinHandle};

/// Waits until the disk has all of a file.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    // On macOS, `sync_all` asks for more than `fsync`, and network file systems refuse it.
    #[cfg(unix)]
    return Ok(rustix::fs::fsync(file)?);
    #[cfg(not(unix))]
    file.sync_all()
}

/// A [`sync`] on a thread of its own, so that the work goes on while the disk catches up.
#[derive(Default)]
pub(crate) struct Flush(Option<JoinHandle<io::Result<()>>>);

impl Flush {
    /// Waits for the last flush, and starts the next unless that one failed.
    pub fn start(&mut self, file: &File) -> io::Result<()> {
        self.wait()?;
        let shared = file.try_clone()?;
        match thread::Builder::new().spawn(move || sync(&shared)) {
            Ok(thread) => self.0 = Some(thread),
            // The system has refused the thread.
            Err(_) => sync(file)?,
        }
        Ok(())
    }

    pub fn is_running(&self) -> bool {
        self.0.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    pub fn wait(&mut self) -> io::Result<()> {
        let flushing = self.0.take();
        flushing.map_or(Ok(()), |thread| {
            thread.join().unwrap_or_else(|panic| resume_unwind(panic))
        })
    }
}

/// A file that starts a [`Flush`] whenever it is flushed, so that the last [`sync`] has little to wait for.
pub(crate) struct FlushedFile<'a> {
    pub file: &'a File,
    pub flush: &'a mut Flush,
}

impl Write for FlushedFile<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.flush.start(self.file)
    }
}

impl Seek for FlushedFile<'_> {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.file.seek(place)
    }
}

// Whoever takes up the file next tests its checksums, so a failure here loses only work.
impl Drop for Flush {
    fn drop(&mut self) {
        let _ = self.wait();
    }
}
