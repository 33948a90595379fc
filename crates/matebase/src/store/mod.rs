//! The one place that knows where a slice lives: in a file, in memory, or nowhere yet.

mod claim;
mod extract;
mod folder;
mod memory;

use std::path::PathBuf;
use std::sync::Arc;

use fearless_simd::Level;

pub(crate) use self::claim::{Claim, create_anew, sync, unwritable};
pub(crate) use self::extract::{Reading, RowCache, RowSet, StoredRows};
pub(crate) use self::folder::{Folder, is_absence};
pub(crate) use self::memory::{Game, Memory};
use crate::chess::{Error, Material, Position};
use crate::cpu::dispatch;
use crate::formats::mtb::{Index, has_file, stored_sheet};
use crate::slice::{ByMetric, Ending, Location, Metric, Score, Sheet, SolvedSlice, Spares};

/// Up to so many men, an ending is solved in milliseconds, which is quicker than reading it.
pub(crate) const SMALL: usize = 4;
/// Up to so many, in seconds.
pub(crate) const QUICK: usize = 5;

pub(crate) struct Store {
    level: Level,
    folder: Option<Arc<Folder>>,
    pub memory: Memory,
    pub spares: Spares,
    /// The solver reads files even where that is slower, which lets small endings test the reading.
    pub always_reads: bool,
}

/// A position's scores, as far as they are known.
pub(crate) type Known = ByMetric<Option<Score>>;

impl Store {
    /// `cache` is the bytes for the folder's decoded rows.
    pub fn new(folder: Option<PathBuf>, level: Level, cache: u64) -> Store {
        let folder = folder.map(|path| Arc::new(Folder::new(path, level, cache)));
        Store {
            level,
            folder,
            memory: Memory::default(),
            spares: Spares::default(),
            always_reads: false,
        }
    }

    /// With the same folder, but a memory of its own, which is freed with it.
    pub fn private(&self) -> Store {
        Store {
            folder: self.folder.clone(),
            memory: Memory::default(),
            spares: Spares::default(),
            ..*self
        }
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
        let is_quicker = material.men() > QUICK || material.men() > SMALL && few_rows;
        let folder = self
            .folder_of(ending)
            .filter(|_| is_quicker || self.always_reads);
        folder.map_or(Ok(false), |folder| folder.has(material))
    }

    /// En passant is ignored. There must be no more men than a table has.
    pub fn scores(&self, position: &Position) -> Result<Known, Error> {
        let list = position.piece_list();
        let (material, flip) = list.material();
        if let Some(folder) = self
            .folder_of(material.into())
            .filter(|_| !position.may_castle())
        {
            match folder.scores(material, &list, flip, position.turn()) {
                Err(Error::Missing { .. }) => {}
                scores => {
                    return scores.map(|scores| ByMetric::from_fn(|metric| Some(scores[metric])));
                }
            }
        }
        let location = Location::of(&position.lineup(), position.turn());
        let solved = self.memory.get(Game::Chess, location.slice);
        Ok(solved.map_or(Known::default(), |solved| scores_in(&solved, position)))
    }

    /// The DTM of one of a file's rows, wherever the table is kept.
    pub fn sheet(&self, material: Material, row: u64) -> Result<Sheet, Error> {
        if let Some(folder) = self.folder_of(material.into()) {
            return folder.sheet(material, row, Metric::Dtm);
        }
        let table = self
            .memory
            .table(material)
            .ok_or(Error::Missing { material })?;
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
