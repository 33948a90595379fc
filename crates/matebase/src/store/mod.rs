//! All that is solved or proved, and where it lives: in our files, in the user's Syzygy files, or in memory.

mod extract;
mod folder;
mod kept;
mod memory;
mod notes;
mod proofs;
#[cfg_attr(target_family = "wasm", path = "no_syzygy.rs")]
mod syzygy;
mod unstored;
mod write_lock;

use std::sync::Arc;

use fearless_simd::Level;

pub(crate) use self::extract::{Reading, RowCache, RowSet, StoredRows};
pub(crate) use self::folder::{Folder, is_absence};
pub use self::kept::KeptProof;
pub(crate) use self::kept::{Kept, Shelves};
pub(crate) use self::memory::{Memory, Scoring};
use self::notes::Notes;
use self::proofs::Proofs;
use self::syzygy::SyzygyFiles;
use self::unstored::Unstored;
pub(crate) use self::write_lock::{WriteLock, create_anew, unwritable};
use crate::chess::{Color, Error, Material, Position};
use crate::cpu::dispatch;
use crate::formats::mtb::{Index, has_file, stored_sheet};
use crate::runtime::options::Options;
use crate::slice::{ByMetric, Ending, Location, Metric, Score, Sheet, SolvedSlice, Spares};

/// The most men of an ending that is solved in milliseconds, which is quicker than reading it.
pub const SMALL: usize = 4;
/// The most men of an ending that is solved in seconds, and so whenever it is asked for.
pub const ON_THE_SPOT: usize = 5;

/// The bytes for decoded rows, unless the options say otherwise.
const ROW_CACHE: u64 = 64 << 20;

pub(crate) struct Store {
    level: Level,
    folder: Option<Arc<Folder>>,
    pub memory: Memory,
    pub spares: Spares,
    pub proofs: Proofs,
    pub kept: Option<Kept>,
    pub syzygy: SyzygyFiles,
    pub unstored: Unstored,
    pub notes: Notes,
    /// The solver reads files even where that is slower, which lets small endings test the reading.
    #[cfg(feature = "__inside")]
    pub always_reads: bool,
}

/// A position's scores, as far as they are known.
pub(crate) type Known = ByMetric<Option<Score>>;

impl Store {
    pub fn new(options: &Options, level: Level) -> Store {
        let memory = options.memory.unwrap_or(u64::MAX);
        let cache = options.cache.unwrap_or(ROW_CACHE.min(memory / 8));
        let folder = options.folder.as_deref();
        Store {
            level,
            folder: folder.map(|path| Arc::new(Folder::new(path.into(), level, cache, memory / 8))),
            memory: Memory::default(),
            spares: Spares::default(),
            proofs: Proofs::default(),
            kept: folder.map(Kept::new),
            syzygy: SyzygyFiles::new(options.syzygy.clone()),
            unstored: Unstored::default(),
            notes: Notes::default(),
            #[cfg(feature = "__inside")]
            always_reads: false,
        }
    }

    /// A store with the same folder, but a memory of its own, which is freed with it.
    pub fn private(&self) -> Store {
        Store {
            folder: self.folder.clone(),
            #[cfg(feature = "__inside")]
            always_reads: self.always_reads,
            ..Store::new(&Options::default(), self.level)
        }
    }

    /// The bytes of the caches that give way to a job.
    pub fn cached_bytes(&self) -> u64 {
        self.memory.cached_bytes() + self.proofs.resting_bytes()
    }

    /// Makes the caches fit in the bytes that a job leaves. Gives what is left for the cached slices alone.
    pub fn make_room(&self, spare: u64) -> u64 {
        let rows = self
            .folder()
            .map_or(0, |folder| folder.keep_rows_within(spare));
        let spare = spare - rows - self.proofs.keep_within(spare - rows);
        self.memory.make_room(0, spare);
        spare
    }

    pub fn folder(&self) -> Option<&Folder> {
        self.folder.as_deref()
    }

    /// The folder, if that is where a table of this ending belongs.
    pub fn folder_of(&self, ending: Ending) -> Option<&Folder> {
        self.folder()
            .filter(|_| ending.castling.is_empty() && has_file(ending.material))
    }

    pub fn has_table(&self, material: Material) -> Result<bool, Error> {
        match self.folder_of(material.into()) {
            Some(folder) => folder.has(material),
            None => Ok(self.memory.table(material).is_some()),
        }
    }

    /// Whether the solver should read from a file the few positions of `ending` that one exit leads to.
    pub fn reads_exits_from_file(&self, ending: Ending) -> Result<bool, Error> {
        let material = ending.material;
        // Without a second king, the man who has just moved may vary within each row, and then all rows are needed.
        let few_rows = !material.is_kingless() || material.pawns() > 0;
        let is_quicker = material.men() > ON_THE_SPOT || material.men() > SMALL && few_rows;
        #[cfg(feature = "__inside")]
        let is_quicker = is_quicker || self.always_reads;
        let folder = self.folder_of(ending).filter(|_| is_quicker);
        folder.map_or(Ok(false), |folder| folder.has(material))
    }

    /// A position's scores, as far as they are known. En passant is ignored. There must be no more men than a table
    /// has.
    pub fn scores(&self, position: &Position) -> Result<Known, Error> {
        let (material, flip) = Material::of(position.men().map(|man| man.piece));
        if let Some(folder) = self
            .folder_of(material.into())
            .filter(|_| !position.may_castle())
        {
            match folder.scores(position, material, flip) {
                Err(Error::Missing { .. }) => {}
                scores => {
                    return scores.map(|scores| ByMetric::from_fn(|metric| Some(scores[metric])));
                }
            }
        }
        let slice = Location::from(position).slice;
        let by = |scoring: Scoring| {
            let solved = self.memory.get(scoring, slice);
            solved.map_or(Known::default(), |solved| scores_in(&solved, position))
        };
        let exact = by(Scoring::Chess);
        if exact.dtz.is_some() && exact.dtm.is_some() {
            return Ok(exact);
        }
        // A score that is the same whichever side is favoured is the true one.
        let [white, black] = Color::BOTH.map(|color| by(Scoring::Favouring(color)));
        let agreed = |metric: Metric| white[metric].filter(|_| white[metric] == black[metric]);
        Ok(ByMetric::from_fn(|metric| exact[metric].or(agreed(metric))))
    }

    /// The DTM of one of a file's rows, wherever the table is kept.
    pub fn sheet(&self, material: Material, row: u64) -> Result<Sheet, Error> {
        let Some(table) = self.memory.table(material) else {
            let folder = self
                .folder_of(material.into())
                .ok_or(Error::Missing { material })?;
            return folder.sheet(material, row, Metric::Dtm);
        };
        let index = Index::new(material);
        Ok(
            dispatch!(self.level, simd => stored_sheet(simd, &table, Metric::Dtm, index.men(row), index.turn(row))),
        )
    }
}

/// A position's scores in its own slice.
pub(crate) fn scores_in(solved: &SolvedSlice, position: &Position) -> Known {
    let lineup = position.lineup();
    let location = Location::of(&lineup, position.turn());
    ByMetric::from_fn(|metric| {
        Some(
            solved
                .get(metric)?
                .view(&lineup, &location)?
                .score(&lineup.pieces.squares),
        )
    })
}
