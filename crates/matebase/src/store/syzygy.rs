//! The user's own Syzygy files, read by shakmaty-syzygy.

use std::fs::{self, File};
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use positioned_io::ReadAt;
use quick_cache::sync::Cache;
use shakmaty::{Chess, Position as _};
use shakmaty_syzygy::filesystem::{self, Filesystem, ReadHint};
use shakmaty_syzygy::{MaybeRounded, Metric, SyzygyError, Tablebase, Wdl};

use super::folder::paths_in;
use super::notes::Notes;
use crate::chess::value::UNCOUNTED;
use crate::chess::{Bounds, Error, FIFTY_MOVES, Material, Outcome, Position, Value};
use crate::formats::syzygy::{Kind, find_damage};
use crate::runtime::disk::RandomAccessFile;

/// The most open files. shakmaty-syzygy closes none, and a set of six men has a thousand.
const OPEN_FILES: usize = 32;
/// The most files whose check is remembered: more than the sets of up to seven men have.
const MOST_FILES: usize = 4096;
/// A file is read whole for its checksum when it is first used, unless it has more bytes than this. All files of five
/// men are smaller.
const LARGEST_CHECKED: u64 = 64 << 20;

pub(crate) struct SyzygyFiles {
    folders: Arc<[PathBuf]>,
    /// The folders are listed when they are first needed.
    listed: OnceLock<Listed>,
}

struct Listed {
    tablebase: Tablebase<Chess>,
    paths: Vec<PathBuf>,
}

impl SyzygyFiles {
    pub fn new(folders: Arc<[PathBuf]>) -> SyzygyFiles {
        SyzygyFiles {
            folders,
            listed: OnceLock::new(),
        }
    }

    /// What the files say of a position. A file that is missing or damaged is named in the notes.
    pub fn bounds(&self, position: &Position, notes: &Notes) -> Option<Bounds> {
        let chess = position
            .chess()
            .filter(|_| !self.folders.is_empty() && !position.may_castle())?;
        let listed = self
            .listed
            .get_or_init(|| Listed::new(&self.folders, notes));
        if position.men_count() > listed.tablebase.max_pieces() {
            return None;
        }
        let note = |error: SyzygyError| notes.add(listed.describe(&error));
        let wdl = listed
            .tablebase
            .probe_wdl_after_zeroing(chess)
            .map_err(note)
            .ok()?;
        let (outcome, dtz) = match wdl {
            Wdl::Loss => (Outcome::Loss, 1..=FIFTY_MOVES),
            Wdl::BlessedLoss => (Outcome::Loss, FIFTY_MOVES + 1..=UNCOUNTED),
            Wdl::Draw => (Outcome::Draw, 1..=UNCOUNTED),
            Wdl::CursedWin => (Outcome::Win, FIFTY_MOVES + 1..=UNCOUNTED),
            Wdl::Win => (Outcome::Win, 1..=FIFTY_MOVES),
        };
        if position.is_checkmate() {
            return Some(Value::at_the_end(true, position.clock()).into());
        }
        let bounds = Bounds::between(outcome, outcome, position.clock()).with_dtz(dtz);
        if outcome == Outcome::Draw {
            return Some(bounds);
        }
        let dtz = listed.dtz(chess).map_err(note);
        Some(dtz.map_or(bounds, |dtz| bounds.with_dtz(dtz)))
    }

    /// Tests each file whole, as the iterator comes to it. A folder that has no files is an error.
    pub fn verify(&self) -> impl Iterator<Item = Result<PathBuf, Error>> {
        let found = self
            .folders
            .iter()
            .flat_map(|folder| match files_in(folder) {
                Ok(paths) => Vec::from_iter(paths.into_iter().map(Ok)),
                Err(error) => vec![Err(error)],
            });
        found.map(|path| {
            let path = path?;
            let cause = match damage_of(&path, u64::MAX) {
                Ok(None) => return Ok(path),
                Ok(Some(damage)) => io::Error::new(io::ErrorKind::InvalidData, damage),
                Err(cause) => cause,
            };
            Err(Error::Read { path, cause })
        })
    }
}

impl Listed {
    /// The files are added singly, as `add_directory` stops at the first one of a wrong size.
    fn new(folders: &[PathBuf], notes: &Notes) -> Listed {
        let disk = Arc::new(Disk {
            open: Arc::new(Cache::new(OPEN_FILES)),
            damage: Cache::new(MOST_FILES),
        });
        let mut tablebase = Tablebase::with_filesystem(disk.clone());
        let mut paths = Vec::new();
        for folder in folders {
            let found = disk.read_dir(folder).unwrap_or_else(|cause| {
                notes.add(format!(
                    "cannot read the Syzygy folder {}: {cause}",
                    folder.display()
                ));
                Vec::new()
            });
            for path in found {
                match tablebase.add_file(&path) {
                    Ok(()) => paths.push(path),
                    // The file is not named as a table is.
                    Err(cause) if cause.kind() == io::ErrorKind::InvalidInput => {}
                    Err(cause) => notes.add(not_used(&path, &cause)),
                }
            }
        }
        if paths.is_empty() {
            let folders = Vec::from_iter(folders.iter().map(|folder| folder.display().to_string()));
            notes.add(format!(
                "there are no Syzygy files in {}",
                folders.join(", ")
            ));
        }
        Listed { tablebase, paths }
    }

    /// The plies that a win's or a loss's DTZ may be.
    fn dtz(&self, chess: &Chess) -> Result<RangeInclusive<u32>, SyzygyError> {
        let dtz = self.tablebase.probe_dtz(chess)?;
        let plies = dtz.ignore_rounding().0.unsigned_abs();
        let mut is_rounded = matches!(dtz, MaybeRounded::Rounded(_)) || plies > FIFTY_MOVES + 1;
        // A loser's DTZ may be the longest of his moves'. If an exact 1 ties with a rounded one, it is called precise.
        if !is_rounded && dtz.ignore_rounding().0 == -2 {
            for quiet in chess
                .legal_moves()
                .into_iter()
                .filter(|legal| !legal.is_zeroing())
            {
                let mut after = chess.clone();
                after.play_unchecked(quiet);
                is_rounded |= matches!(self.tablebase.probe_dtz(&after)?, MaybeRounded::Rounded(_));
            }
        }
        Ok(plies..=plies + u32::from(is_rounded))
    }

    fn describe(&self, error: &SyzygyError) -> String {
        let name = |material, metric: &Metric| match metric {
            Metric::Wdl => format!("{material}.rtbw"),
            Metric::Dtz => format!("{material}.rtbz"),
        };
        match error {
            SyzygyError::MissingTable { metric, material } => {
                format!("the Syzygy file {} is missing", name(material, metric))
            }
            SyzygyError::ProbeFailed {
                metric,
                material,
                error,
            } => {
                let name = PathBuf::from(name(material, metric));
                // Of two files with one name, the later is used.
                not_used(
                    self.paths
                        .iter()
                        .rfind(|path| path.ends_with(&name))
                        .unwrap_or(&name),
                    error,
                )
            }
            other => format!("the Syzygy files are not used: {other}"),
        }
    }
}

fn not_used(path: &Path, cause: &dyn std::fmt::Display) -> String {
    format!(
        "the Syzygy file {} is damaged, and is not used: {cause}",
        path.display()
    )
}

type OpenFiles = Arc<Cache<PathBuf, Arc<RandomAccessFile>>>;

/// The file system, with only so many files open at a time, and with their checksums tested.
struct Disk {
    open: OpenFiles,
    /// What is wrong with each file that was checked. It is remembered, as shakmaty-syzygy tries a failed file again at
    /// each probe.
    damage: Cache<PathBuf, Option<&'static str>>,
}

struct SyzygyFile {
    path: PathBuf,
    open: OpenFiles,
}

impl Filesystem for Disk {
    fn regular_file_size(&self, path: &Path) -> io::Result<u64> {
        Ok(fs::metadata(path)?.len())
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn filesystem::RandomAccessFile>> {
        let damage = self
            .damage
            .get_or_insert_with(path, || damage_of(path, LARGEST_CHECKED))?;
        if let Some(cause) = damage {
            return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
        }
        Ok(Box::new(SyzygyFile {
            path: path.into(),
            open: self.open.clone(),
        }))
    }
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut paths = paths_in(folder)?;
    paths.retain(|path| named_table(path).is_some());
    if paths.is_empty() {
        return Err(Error::Read {
            path: folder.into(),
            cause: io::Error::new(io::ErrorKind::NotFound, "there are no Syzygy files there"),
        });
    }
    Ok(paths)
}

/// The table that a file's name promises.
fn named_table(path: &Path) -> Option<(Kind, Material)> {
    let kind = Kind::BOTH
        .into_iter()
        .find(|kind| path.extension() == Some(kind.extension().as_ref()));
    let material = path
        .file_stem()
        .and_then(|name| name.to_str()?.parse().ok());
    kind.zip(material)
}

/// What is wrong with a file, unless it has more than `most_bytes`. shakmaty-syzygy itself tests no checksum.
fn damage_of(path: &Path, most_bytes: u64) -> io::Result<Option<&'static str>> {
    let mut file = File::open(path)?;
    let len = file.metadata()?.len();
    match named_table(path).filter(|_| len <= most_bytes) {
        Some((kind, material)) => find_damage(&mut file, len, kind, material),
        None => Ok(None),
    }
}

impl filesystem::RandomAccessFile for SyzygyFile {
    fn read_at(&self, bytes: &mut [u8], offset: u64, _: ReadHint) -> io::Result<usize> {
        let open = || RandomAccessFile::try_new(File::open(&self.path)?).map(Arc::new);
        self.open
            .get_or_insert_with(&self.path, open)?
            .read_at(offset, bytes)
    }
}
