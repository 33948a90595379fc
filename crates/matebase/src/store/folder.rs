//! The table folder, and the caches in front of it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fearless_simd::Level;
use quick_cache::sync::Cache;
use tempfile::TempDir;

use super::write_lock::{WriteLock, unwritable};
use crate::chess::{Error, Material, Position};
use crate::cpu::{Cpu, dispatch};
use crate::formats::mtb::{self, Decoded, Extent, Index, Solution, TableFile, has_file};
use crate::runtime::disk::RandomAccessFile;
use crate::runtime::flush::{Flush, FlushedFile};
use crate::slice::{ByMetric, Metric, Score, Sheet};
use crate::sort;

const TABLE: &str = "mtb";
const UNFINISHED: &str = "mtb.part";
/// A folder with the pages of a table that is being built.
const WORK: &str = "work";
/// The most open files, far below any system's limit. Opening a file again takes microseconds.
const OPEN_FILES: usize = 16;
/// The most cached headers. One takes up to 250 kB, and a millisecond to read; with six men, 4 MB and five.
const HEADERS: u64 = 256;
const HEADER_BYTES: u64 = 250_000;

pub(crate) struct Folder {
    path: PathBuf,
    level: Level,
    headers: Cache<Material, Arc<TableFile>>,
    files: Cache<Material, Arc<RandomAccessFile>>,
    rows: Cache<(Material, u64), Arc<Decoded>>,
}

/// A table's file while it is being written. Dropping it removes the file.
pub(crate) struct Unfinished {
    lock: WriteLock,
    name: PathBuf,
}

impl Folder {
    /// Touches no file yet. `cache` is the bytes for rows, and `for_headers` the most for headers.
    pub fn new(path: PathBuf, level: Level, cache: u64, for_headers: u64) -> Folder {
        let rows = (cache / size_of::<Decoded>() as u64).clamp(1, 1 << 24);
        Folder {
            path,
            level,
            headers: Cache::new((for_headers / HEADER_BYTES).clamp(4, HEADERS) as usize),
            files: Cache::new(OPEN_FILES),
            rows: Cache::new(rows as usize),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Drops the decoded rows if they take more than `bytes`. Gives the bytes that they then take.
    pub fn keep_rows_within(&self, bytes: u64) -> u64 {
        let taken = (self.rows.len() * size_of::<Decoded>()) as u64;
        if taken <= bytes {
            return taken;
        }
        self.rows.clear();
        0
    }

    /// Whether the table is there now. One with a bad header is an error, so that it is never overwritten.
    pub fn has(&self, material: Material) -> Result<bool, Error> {
        if !self.name(material, TABLE).exists() {
            self.forget(material);
        }
        match self.header(material) {
            Err(Error::Missing { .. }) => Ok(false),
            header => header.map(|_| true),
        }
    }

    /// A position's scores. `material` and `flip` are as [`Material::of`] gives them for its men.
    pub fn scores(
        &self,
        position: &Position,
        material: Material,
        flip: bool,
    ) -> Result<ByMetric<Score>, Error> {
        let (number, cell) = Index::new(material).locate(position, flip);
        let key = (material, number);
        // Most rows are asked for once, so a row is decoded whole only when a second cell needs that.
        let extent = match self.rows.get(&key).map(|row| row.scores(cell)) {
            Some(Some(scores)) => return Ok(scores),
            Some(None) => Extent::Whole(Metric::Dtz),
            None => Extent::Cell(cell),
        };
        let row = self.row(material, number, extent)?;
        let scores = row.scores(cell).expect("it was decoded so far");
        self.rows.insert(key, row);
        Ok(scores)
    }

    /// A stored row. It passes the cache by, as callers who want whole rows would only empty that.
    pub fn sheet(&self, material: Material, row: u64, metric: Metric) -> Result<Sheet, Error> {
        let row = self.row(material, row, Extent::Whole(metric))?;
        Ok(dispatch!(self.level, simd => row.sheet(simd, metric)))
    }

    /// Checks every byte of the file as it is now.
    pub fn check(&self, material: Material) -> Result<(), Error> {
        self.forget(material);
        self.header(material)?.check(&*self.file(material)?)
    }

    /// The tables, with their sizes in bytes. Only names are looked at.
    pub fn list(&self) -> Result<Vec<(Material, u64)>, Error> {
        let size = |(material, path): (Material, PathBuf)| {
            Some((material, fs::metadata(path).ok()?.len()))
        };
        let mut tables: Vec<_> = self.named(TABLE)?.into_iter().filter_map(size).collect();
        sort::by_key(&mut tables, |(material, _)| material.build_order());
        Ok(tables)
    }

    /// Removes the unfinished files of killed builds, and names the work folders of tables that are there.
    pub fn clear_leftovers(&self) -> Vec<PathBuf> {
        for (_, path) in self.named(UNFINISHED).unwrap_or_default() {
            drop(WriteLock::try_take(&path));
        }
        let work = self.named(WORK).unwrap_or_default().into_iter();
        let done = work.filter(|(material, _)| self.has(*material).is_ok_and(|has| has));
        done.map(|(_, path)| path).collect()
    }

    /// The folder for a table's pages. Only the caller who has [begun](Folder::begin) the table may use it.
    pub fn work(&self, material: Material) -> PathBuf {
        self.name(material, WORK)
    }

    /// A new folder within this one, which is removed when it is dropped.
    pub fn scratch(&self) -> Result<TempDir, Error> {
        let made = fs::create_dir_all(&self.path)
            .and_then(|()| TempDir::with_prefix_in("bench-", &self.path));
        made.map_err(|cause| unwritable(&self.path, cause))
    }

    /// The bytes that a table's pages take already.
    pub fn work_size(&self, material: Material) -> u64 {
        let files = fs::read_dir(self.work(material)).into_iter().flatten();
        files
            .filter_map(|entry| Some(entry.ok()?.metadata().ok()?.len()))
            .sum()
    }

    /// Takes the right to write a table, once no other thread or process has it. `None` if one of them has written it.
    pub fn begin(
        &self,
        material: Material,
        waiting: &dyn Fn() -> Result<(), Error>,
    ) -> Result<Option<Unfinished>, Error> {
        let name = self.name(material, TABLE);
        fs::create_dir_all(&self.path).map_err(|cause| unwritable(&name, cause))?;
        let lock = WriteLock::take(&self.name(material, UNFINISHED), &name, waiting)?;
        Ok((!self.has(material)?).then_some(Unfinished { lock, name }))
    }

    fn row(&self, material: Material, row: u64, extent: Extent) -> Result<Arc<Decoded>, Error> {
        let read = || {
            self.header(material)?
                .row(&*self.file(material)?, self.level, row, extent)
        };
        // Forgetting a file that fails lets the cure, deleting it, work in a running program.
        read().inspect_err(|_| self.forget(material))
    }

    fn header(&self, material: Material) -> Result<Arc<TableFile>, Error> {
        self.headers.get_or_insert_with(&material, || {
            let (file, len) = self.open(material)?;
            let header = TableFile::open(self.name(material, TABLE), material, &*file, len)?;
            // A descriptor from before may be of a file that has since been replaced.
            self.files.insert(material, file);
            Ok(Arc::new(header))
        })
    }

    fn forget(&self, material: Material) {
        self.headers.remove(&material);
        self.files.remove(&material);
    }

    fn file(&self, material: Material) -> Result<Arc<RandomAccessFile>, Error> {
        self.files
            .get_or_insert_with(&material, || Ok(self.open(material)?.0))
    }

    /// The file, and its length.
    fn open(&self, material: Material) -> Result<(Arc<RandomAccessFile>, u64), Error> {
        let path = self.name(material, TABLE);
        let open = || {
            let file = File::open(&path)?;
            let len = file.metadata()?.len();
            Ok((Arc::new(RandomAccessFile::try_new(file)?), len))
        };
        open().map_err(|cause| {
            if is_absence(&cause) {
                Error::Missing { material }
            } else {
                Error::Read { path, cause }
            }
        })
    }

    fn name(&self, material: Material, extension: &str) -> PathBuf {
        self.path.join(format!("{material}.{extension}"))
    }

    /// The files that are named as ours are. Any other file is none of our business.
    fn named(&self, extension: &str) -> Result<Vec<(Material, PathBuf)>, Error> {
        let ours = |path: PathBuf| {
            let material = path
                .file_prefix()?
                .to_str()?
                .parse()
                .ok()
                .filter(|&material| has_file(material))?;
            (path == self.name(material, extension)).then_some((material, path))
        };
        Ok(paths_in(&self.path)?.into_iter().filter_map(ours).collect())
    }
}

impl Unfinished {
    /// Writes the table, and gives it its name. `tick` hears the share that is done, and may stop the work.
    pub fn finish(
        self,
        cpu: Cpu,
        solution: &dyn Solution,
        tick: &dyn Fn(f64) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let unwritable = |cause: io::Error| unwritable(&self.name, cause);
        let mut flush = Flush::default();
        let mut out = FlushedFile {
            file: &self.lock.file,
            flush: &mut flush,
        };
        mtb::write(&mut out, &unwritable, cpu, solution, tick)?;
        flush.wait().map_err(unwritable)?;
        self.lock.publish(&self.name).map_err(unwritable)
    }
}

pub(crate) fn is_absence(cause: &io::Error) -> bool {
    matches!(
        cause.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}

/// What a folder holds, in the order of the names. A folder that is not there holds nothing.
pub(super) fn paths_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = match fs::read_dir(folder) {
        Err(cause) if is_absence(&cause) => return Ok(Vec::new()),
        entries => entries.map_err(|cause| Error::Read {
            path: folder.into(),
            cause,
        })?,
    };
    let mut paths = Vec::from_iter(entries.filter_map(|entry| Some(entry.ok()?.path())));
    sort::by(&mut paths, Ord::cmp);
    Ok(paths)
}
