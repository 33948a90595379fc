//! The front door: values, moves and lines.

mod build;
mod dtm50;
mod options;
mod pool;
mod scan;
mod shelf;
#[cfg(test)]
mod tests;
mod xray;

use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use fearless_simd::Level;

pub use self::build::Plan;
use self::build::QUICK;
pub use self::options::{Options, Progress};
pub use self::scan::{Check, Found, Query, Stats};
use self::shelf::Shelf;
use crate::store::Folder;
use crate::table::{Ending, Lineup, Metric, Score};
use crate::{Analysis, Color, Error, Material, Move, Position, Value};

/// Answers positions of up to six men exactly. With up to five, it solves what it lacks.
///
/// It is `Send` and `Sync`: share one between threads. With a folder, its memory between builds and its
/// open files are bounded. Without one, every solved ending stays in memory until it is dropped.
#[derive(Clone)]
pub struct Tablebase {
    options: Options,
    level: Level,
    folder: Option<Arc<Folder>>,
    shelf: Arc<Shelf>,
    xray_shelf: Arc<Shelf>,
    most_men: usize,
    /// Held while solving: one job already uses every core.
    job: Arc<Mutex<()>>,
}

impl Tablebase {
    /// A tablebase with these options. Nothing is read, written or solved yet.
    pub fn new(options: Options) -> Tablebase {
        Tablebase::at_level(options, Level::new())
    }

    /// A handle on the same tables, whose work reports to `watcher` instead, as for [`Options::on_progress`].
    #[must_use]
    pub fn watched(
        &self,
        watcher: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Tablebase {
        Tablebase {
            options: self.options.clone().on_progress(watcher),
            ..self.clone()
        }
    }

    /// A handle on the same tables, whose probes neither start nor wait for work on more than so many men.
    ///
    /// They fail at once with [`Error::Unsolved`] instead. What is stored or already solved is answered.
    #[must_use]
    pub fn solving_up_to(&self, men: usize) -> Tablebase {
        Tablebase {
            most_men: men.max(2),
            ..self.clone()
        }
    }

    /// The position's value for the side to move. This is the call for a search.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyMen`], [`Error::Castling`], or why its table could be neither read nor built.
    pub fn value(&self, position: &Position) -> Result<Value, Error> {
        let lineup = position.lineup()?;
        if lineup.castlers != 0 && position.material().men() > QUICK {
            return Err(Error::Castling { limit: QUICK });
        }
        // Tables know nothing of en passant, which may even be the only move.
        if position.may_take_en_passant() {
            return self.search(position);
        }
        let (ending, flip) = lineup.ending();
        loop {
            match self.scores(ending, &lineup, flip, position.turn())? {
                Some([Score::ILLEGAL, _] | [_, Score::ILLEGAL]) => {
                    let cause = "it holds no value for this legal position".into();
                    return Err(Error::Inconsistent {
                        material: ending.material,
                        fen: position.to_string(),
                        cause,
                    });
                }
                Some(scores) => return Ok(Value::from_scores(scores, position.clock())),
                None => self.supply(ending)?,
            }
        }
    }

    /// The values of the position and of every legal move.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::value`].
    pub fn probe(&self, position: &Position) -> Result<Analysis, Error> {
        let value = self.value(position)?;
        let judge = |legal: Move| {
            let value = self
                .value(legal.after())?
                .for_mover(legal.is_zeroing(), position.clock());
            Ok((legal, value))
        };
        Ok(Analysis::new(
            value,
            position
                .moves()
                .into_iter()
                .map(judge)
                .collect::<Result<_, Error>>()?,
        ))
    }

    /// One line of best moves, by both sides, that ends in mate. It is empty in a draw. The clock is ignored.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::value`].
    pub fn line(&self, position: &Position) -> Result<Vec<Move>, Error> {
        let mut line: Vec<Move> = Vec::new();
        for _ in 0..self.value(position)?.dtm().unwrap_or(0) {
            let analysis = self.probe(line.last().map_or(position, Move::after))?;
            line.extend(analysis.moves().first().map(|(best, _)| best.clone()));
        }
        Ok(line)
    }

    /// The tables in the folder, smallest ending first, each with its size in bytes. No file is opened.
    pub fn stored(&self) -> Result<Vec<(Material, u64)>, Error> {
        self.folder
            .as_ref()
            .map_or(Ok(Vec::new()), |folder| folder.list())
    }

    fn at_level(options: Options, level: Level) -> Tablebase {
        let folder = options
            .folder
            .clone()
            .map(|path| Arc::new(Folder::new(path, level, options.cache)));
        let (shelf, xray_shelf) = (
            Shelf::new(level, false, folder.clone()),
            Shelf::new(level, true, None),
        );
        Tablebase {
            options,
            level,
            folder,
            shelf: Arc::new(shelf),
            xray_shelf: Arc::new(xray_shelf),
            most_men: usize::MAX,
            job: Arc::default(),
        }
    }

    fn report(&self, material: Material, fraction: f64) -> Result<(), Error> {
        match &self.options.watcher {
            Some(watcher) if watcher(Progress { material, fraction }).is_break() => {
                Err(Error::Cancelled)
            }
            _ => Ok(()),
        }
    }

    fn threads(&self) -> usize {
        match self.options.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        }
    }

    /// The value that the position's moves give it.
    fn search(&self, position: &Position) -> Result<Value, Error> {
        let mut best: Option<Value> = None;
        for (child, zeroing) in position.children() {
            let value = self.value(&child)?.for_mover(zeroing, position.clock());
            best = Some(best.map_or(value, |best| best.best_of(value)));
        }
        Ok(best.unwrap_or_else(|| Value::at_the_end(position.is_check(), position.clock())))
    }

    /// DTM and DTZ, or `None` if the ending is not solved yet.
    fn scores(
        &self,
        ending: Ending,
        lineup: &Lineup,
        flip: bool,
        turn: Color,
    ) -> Result<Option<[Score; 2]>, Error> {
        let Some(folder) = self.folder_of(ending) else {
            let [dtm, dtz] =
                Metric::BOTH.map(|metric| self.shelf.score(ending, metric, lineup, turn));
            return Ok(dtm.zip(dtz).map(Into::into));
        };
        match folder.scores(ending.material, lineup, flip, turn) {
            Err(Error::Missing { .. }) => Ok(None),
            scores => scores.map(Some),
        }
    }

    fn has(&self, ending: Ending) -> Result<bool, Error> {
        match self.folder_of(ending) {
            Some(folder) => folder.has(ending.material),
            None => Ok(Metric::BOTH
                .into_iter()
                .all(|metric| self.shelf.get(ending, metric).is_some())),
        }
    }

    /// The folder, unless this ending lives in memory.
    fn folder_of(&self, ending: Ending) -> Option<&Folder> {
        self.folder
            .as_deref()
            .filter(|_| ending.castling == 0 && Folder::keeps(ending.material))
    }
}

/// Solves in memory, and touches no file.
impl Default for Tablebase {
    fn default() -> Tablebase {
        Tablebase::new(Options::default())
    }
}

impl fmt::Debug for Tablebase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tablebase").field(&self.options).finish()
    }
}
