//! A table's work in progress, kept on disk: what does not fit in memory, and what a killed build has done.
//!
//! Pages are added to one file. A checkpoint waits for the disk, and then lists the new ones in another.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::spool::Spool;
use crate::chess::{Color, Error};
use crate::slice::{BlockMut, Layout, Metric};
use crate::solve::Scratch;
use crate::store::unwritable;

/// Raise this when a page changes its meaning. Older work is then dropped, not misread.
const REVISION: u64 = 4;
const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(20);
/// Left to itself, the system writes gigabytes at once, and the journals cannot be read until it has done.
const BETWEEN_FLUSHES: u64 = 32 << 20;

#[derive(Clone, Copy)]
pub(super) enum Page {
    Block {
        metric: Metric,
        slice: usize,
        turn: Color,
        block: usize,
    },
    /// An empty page, which says that all the slice's blocks are there.
    Slice { metric: Metric, slice: usize },
    /// A part of the table file, as the writer numbers it.
    Encoded(u64),
}

impl Page {
    fn key(self) -> u64 {
        match self {
            Page::Block {
                metric,
                slice,
                turn,
                block,
            } => {
                (slice as u64) << 32
                    | (block as u64) << 4
                    | (turn as u64) << 3
                    | (metric as u64) << 2
            }
            Page::Slice { metric, slice } => (slice as u64) << 32 | (metric as u64) << 2 | 1,
            Page::Encoded(number) => number << 2 | 2,
        }
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Entry {
    key: u64,
    start: u64,
    len: u64,
    page_checksum: u64,
    /// The checksum of the fields above, so that a torn list ends at its last whole entry.
    checksum: u64,
}

impl Entry {
    fn sealed(self, seed: u64) -> Entry {
        Entry {
            checksum: xxh3_64_with_seed(&bytemuck::bytes_of(&self)[..32], seed),
            ..self
        }
    }
}

struct Catalogue {
    entries: HashMap<u64, Entry>,
    unlisted: Vec<Entry>,
    checkpoint: Instant,
}

pub(super) struct Pages {
    folder: PathBuf,
    seed: u64,
    data: Spool,
    list: Spool,
    catalogue: Mutex<Catalogue>,
}

impl Pages {
    /// Takes up whatever the folder holds of this layout.
    pub fn open(folder: &Path, layout: &Layout) -> Result<Pages, Error> {
        remove_link(folder)
            .and_then(|()| fs::create_dir_all(folder))
            .map_err(|cause| unwritable(folder, cause))?;
        let seed = xxh3_64_with_seed(
            format!("{} {:?}", layout.ending.material, layout.men()).as_bytes(),
            REVISION,
        );
        let [list, data] = ["list", "pages"].map(|name| folder.join(name));
        let listed = match Spool::resumable_len(&list) {
            0 => Vec::new(),
            _ => fs::read(&list).unwrap_or_default(),
        };
        let written = Spool::resumable_len(&data);
        let sound = |entry: &Entry| {
            entry.checksum == entry.sealed(seed).checksum && entry.start + entry.len <= written
        };
        let entries: Vec<Entry> = listed
            .chunks_exact(size_of::<Entry>())
            .map(bytemuck::pod_read_unaligned)
            .take_while(sound)
            .collect();
        let end = entries
            .iter()
            .map(|entry| entry.start + entry.len)
            .max()
            .unwrap_or(0);
        Ok(Pages {
            folder: folder.into(),
            seed,
            list: Spool::open(&list, size_of_val(&entries[..]) as u64)?,
            data: Spool::open(&data, end)?,
            catalogue: Mutex::new(Catalogue {
                entries: entries
                    .into_iter()
                    .map(|entry| (entry.key, entry))
                    .collect(),
                unlisted: Vec::new(),
                checkpoint: Instant::now(),
            }),
        })
    }

    /// Removes the files that pages are kept in, and the folder if nothing else is in it.
    pub fn remove(folder: &Path) {
        // What cannot be removed now is cleared by the next build.
        if remove_link(folder).is_err() {
            return;
        }
        for name in ["list", "pages", "scratch"] {
            let _ = fs::remove_file(folder.join(name));
        }
        let _ = fs::remove_dir(folder);
    }

    /// An empty file for the solver. Its room is freed when it is dropped.
    pub fn scratch(&self, seed_room: u64) -> Result<Arc<dyn Scratch>, Error> {
        Ok(Arc::new(Spool::scratch(&self.folder, seed_room)?))
    }

    pub fn has(&self, page: Page) -> bool {
        self.catalogue.lock().entries.contains_key(&page.key())
    }

    pub fn put(&self, page: Page, bytes: &[u8]) -> Result<(), Error> {
        let key = page.key();
        let Range { start, end } = self.data.append(bytes);
        if start / BETWEEN_FLUSHES < end / BETWEEN_FLUSHES {
            self.data.start_flush();
        }
        self.data.check()?;
        let entry = Entry {
            key,
            start,
            len: bytes.len() as u64,
            page_checksum: xxh3_64_with_seed(bytes, key),
            checksum: 0,
        };
        let mut catalogue = self.catalogue.lock();
        catalogue.entries.insert(key, entry);
        catalogue.unlisted.push(entry.sealed(self.seed));
        Ok(())
    }

    pub fn get(&self, page: Page) -> Result<Vec<u8>, Error> {
        let entry = self
            .catalogue
            .lock()
            .entries
            .get(&page.key())
            .copied()
            .ok_or_else(|| self.damaged())?;
        let mut bytes = vec![0; entry.len as usize];
        self.data.read(entry.start, &mut bytes);
        self.data.check()?;
        if xxh3_64_with_seed(&bytes, entry.key) == entry.page_checksum {
            Ok(bytes)
        } else {
            Err(self.damaged())
        }
    }

    /// Makes the pages so far outlast a crash.
    pub fn checkpoint(&self) -> Result<(), Error> {
        let mut catalogue = self.catalogue.lock();
        self.data.sync()?;
        self.list.append(bytemuck::cast_slice(&std::mem::take(
            &mut catalogue.unlisted,
        )));
        catalogue.checkpoint = Instant::now();
        self.list.sync()
    }

    pub fn checkpoint_if_due(&self) -> Result<(), Error> {
        let due = self.catalogue.lock().checkpoint.elapsed() > BETWEEN_CHECKPOINTS;
        if due { self.checkpoint() } else { Ok(()) }
    }

    /// Stores a block's low bytes, and its high bytes if it has any.
    pub fn put_block(&self, page: Page, block: &BlockMut) -> Result<(), Error> {
        let [low, high] = block.bytes();
        let mut bytes = lz4_flex::compress(low);
        let low_len = bytes.len() as u32;
        if !high.is_empty() {
            bytes.extend(lz4_flex::compress(high));
        }
        bytes.extend(low_len.to_le_bytes());
        self.put(page, &bytes)
    }

    /// Reads a page into a block, which must be blank.
    pub fn get_block(&self, page: Page, block: &mut BlockMut) -> Result<(), Error> {
        let bytes = self.get(page)?;
        let mut unpack = || {
            let (both, low_len) = bytes.split_last_chunk()?;
            let (low, high) = both.split_at_checked(u32::from_le_bytes(*low_len) as usize)?;
            let [low_place, high_place] = block.bytes_mut(!high.is_empty());
            lz4_flex::decompress_into(low, low_place).ok()?;
            (high.is_empty() || lz4_flex::decompress_into(high, high_place).is_ok()).then_some(())
        };
        unpack().ok_or_else(|| self.damaged())
    }

    fn damaged(&self) -> Error {
        Error::Damaged {
            path: self.folder.clone(),
            cause: "a page of unfinished work fails its checksum".into(),
        }
    }
}

/// Removes a link in the work folder's place, as it leads to files that are not ours.
fn remove_link(folder: &Path) -> io::Result<()> {
    if folder.is_symlink() {
        // On Windows, a link to a folder is removed as a folder.
        fs::remove_file(folder).or_else(|_| fs::remove_dir(folder))?;
    }
    Ok(())
}

/// A build that was cancelled, or that failed, keeps what it can.
impl Drop for Pages {
    fn drop(&mut self) {
        let _ = self.checkpoint();
    }
}
