//! What the file system gives beyond `std`.

use std::path::Path;

pub(crate) use positioned_io::RandomAccessFile;

/// The bytes that are free for a folder, which may still have to be made.
pub(crate) fn free_disk(folder: &Path) -> Option<u64> {
    let whole = std::path::absolute(folder).ok()?;
    let mut paths = whole.ancestors();
    paths.find_map(|path| fs4::available_space(path).ok())
}
