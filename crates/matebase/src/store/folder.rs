//! The table folder, and the caches in front of it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use fearless_simd::Level;
use quick_cache::sync::Cache;

use super::claim::Claim;
use super::codec::Decoded;
use super::file::TableFile;
use super::index::Index;
use super::write::{Solved, write};
use crate::material::MAX_MEN;
use crate::table::{Lineup, Metric, Pages, Score, Sheet, Symmetry};
use crate::{Color, Error, Material};

const TABLE: &str = "mtb";
const UNFINISHED: &str = "mtb.part";
/// A folder with the pages of a table that is being built.
const WORK: &str = "work";
/// Far below any system's limit. Opening a file again takes microseconds.
const OPEN_FILES: usize = 16;
/// A head takes up to 200 kB, and a millisecond to read; with six men, 4 MB and five.
const HEADS: usize = 256;
const WAIT_FOR_OTHER_BUILDER: Duration = Duration::from_millis(20);

pub(crate) struct Folder {
    path: PathBuf,
    level: Level,
    heads: Cache<Material, Arc<TableFile>>,
    files: Cache<Material, Arc<File>>,
    rows: Cache<(Material, u64), Arc<Decoded>>,
}

impl Folder {
    /// Touches nothing yet. `cache` is in bytes.
    pub fn new(path: PathBuf, level: Level, cache: u64) -> Folder {
        let rows = usize::try_from(cache / size_of::<Decoded>() as u64)
            .unwrap_or(usize::MAX)
            .clamp(1, 1 << 24);
        Folder {
            path,
            level,
            heads: Cache::new(HEADS),
            files: Cache::new(OPEN_FILES),
            rows: Cache::new(rows),
        }
    }

    /// Fewer than three men are solved in less time than a file takes to open.
    pub fn keeps(material: Material) -> bool {
        (3..=MAX_MEN).contains(&material.men())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the table is there. One with a bad head is an error, so that it is never overwritten.
    pub fn has(&self, material: Material) -> Result<bool, Error> {
        match self.head(material) {
            Err(Error::Missing { .. }) => Ok(false),
            head => head.map(|_| true),
        }
    }

    /// DTM and DTZ. The lineup must be of this material, with `flip` as [`Lineup::ending`] gives it.
    pub fn scores(
        &self,
        material: Material,
        lineup: &Lineup,
        flip: bool,
        turn: Color,
    ) -> Result<[Score; 2], Error> {
        let place = Index::new(material).place(lineup, flip, turn);
        let decode = || self.row(material, &*self.head(material)?, place.row, Metric::Dtz);
        let (row, cell) = (
            self.rows
                .get_or_insert_with(&(material, place.row), decode)?,
            place.cell(&lineup.squares),
        );
        Ok([row.score(Metric::Dtm, cell), row.score(Metric::Dtz, cell)])
    }

    /// The DTM of a stored row. It passes the cache by, as a scan would only empty it.
    pub fn sheet(&self, material: Material, row: u64) -> Result<Sheet, Error> {
        let mut sheet = Score::BLANK;
        self.row(material, &*self.head(material)?, row, Metric::Dtm)?
            .copy_to(Metric::Dtm, Symmetry::IDENTITY, &mut sheet);
        Ok(sheet)
    }

    /// Checks every byte of the file as it is now.
    pub fn check(&self, material: Material) -> Result<(), Error> {
        self.forget(material);
        self.head(material)?.check(&*self.file(material)?)
    }

    /// The tables, with their sizes in bytes. Only names are looked at.
    pub fn list(&self) -> Result<Vec<(Material, u64)>, Error> {
        let size = |(material, path): (Material, PathBuf)| {
            Some((material, fs::metadata(path).ok()?.len()))
        };
        let mut tables: Vec<_> = self.named(TABLE)?.into_iter().filter_map(size).collect();
        tables.sort_by_key(|(material, _)| material.build_order());
        Ok(tables)
    }

    /// Removes what killed builds left behind, but for pages that can still be taken up.
    /// What a running one is writing stays.
    pub fn clear_leftovers(&self) {
        for (_, path) in self.named(UNFINISHED).unwrap_or_default() {
            drop(Claim::try_take(&path));
        }
        for (material, _) in self.named(WORK).unwrap_or_default() {
            if self.has(material).is_ok_and(|has| has) {
                Pages::remove(&self.work(material));
            }
        }
    }

    /// Where the pages of an ending go. Only the holder of its claim may use them.
    pub fn work(&self, material: Material) -> PathBuf {
        self.name(material, WORK)
    }

    /// The bytes that its pages take already.
    pub fn work_size(&self, material: Material) -> u64 {
        let files = fs::read_dir(self.work(material)).into_iter().flatten();
        files
            .filter_map(|entry| Some(entry.ok()?.metadata().ok()?.len()))
            .sum()
    }

    /// Solves and stores a table, unless another thread or process does so first.
    ///
    /// `tick` hears the share of the writing that is done, and may stop the work.
    pub fn store(
        &self,
        material: Material,
        solve: impl FnOnce() -> Result<Solved, Error>,
        tick: &dyn Fn(Option<f64>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let name = self.name(material, TABLE);
        let unwritable = |cause: io::Error| Error::Write {
            path: name.clone(),
            cause,
        };
        fs::create_dir_all(&self.path).map_err(unwritable)?;
        let mut claim = loop {
            match Claim::try_take(&self.name(material, UNFINISHED)).map_err(unwritable)? {
                Some(claim) => break claim,
                None => tick(None).map(|()| std::thread::sleep(WAIT_FOR_OTHER_BUILDER))?,
            }
        };
        if self.has(material)? {
            return Ok(());
        }
        let solved = solve()?;
        write(
            &mut claim.file,
            &unwritable,
            self.level,
            &solved,
            &|share| tick(Some(share)),
        )?;
        drop(solved);
        claim.publish(&name).map_err(unwritable)?;
        Pages::remove(&self.work(material));
        Ok(())
    }

    pub(super) fn head(&self, material: Material) -> Result<Arc<TableFile>, Error> {
        self.heads.get_or_insert_with(&material, || {
            // A descriptor from before may be of a file that has since been replaced.
            self.files.remove(&material);
            let (path, file) = (self.name(material, TABLE), self.file(material)?);
            let len = file
                .metadata()
                .map_err(|cause| Error::Read {
                    path: path.clone(),
                    cause,
                })?
                .len();
            TableFile::open(path, material, &*file, len).map(Arc::new)
        })
    }

    pub(super) fn row(
        &self,
        material: Material,
        head: &TableFile,
        row: u64,
        last: Metric,
    ) -> Result<Arc<Decoded>, Error> {
        // Forgetting a file that fails lets the cure, deleting it, work in a running program.
        self.file(material)
            .and_then(|file| head.row(&*file, self.level, row, last))
            .inspect_err(|_| self.forget(material))
    }

    fn forget(&self, material: Material) {
        self.heads.remove(&material);
    }

    fn file(&self, material: Material) -> Result<Arc<File>, Error> {
        self.files.get_or_insert_with(&material, || {
            let path = self.name(material, TABLE);
            File::open(&path)
                .map(Arc::new)
                .map_err(|cause| match is_absence(&cause) {
                    true => Error::Missing { material },
                    false => Error::Read { path, cause },
                })
        })
    }

    fn name(&self, material: Material, extension: &str) -> PathBuf {
        self.path.join(format!("{material}.{extension}"))
    }

    /// The files that are named as ours are. Any other file is none of our business.
    fn named(&self, extension: &str) -> Result<Vec<(Material, PathBuf)>, Error> {
        let entries = match fs::read_dir(&self.path) {
            Err(cause) if is_absence(&cause) => return Ok(Vec::new()),
            entries => entries.map_err(|cause| Error::Read {
                path: self.path.clone(),
                cause,
            })?,
        };
        let ours = |entry: io::Result<fs::DirEntry>| {
            let path = entry.ok()?.path();
            let material = path
                .file_prefix()?
                .to_str()?
                .parse()
                .ok()
                .filter(|&material| Folder::keeps(material))?;
            (path == self.name(material, extension)).then_some((material, path))
        };
        Ok(entries.filter_map(ours).collect())
    }
}

fn is_absence(cause: &io::Error) -> bool {
    matches!(
        cause.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}
