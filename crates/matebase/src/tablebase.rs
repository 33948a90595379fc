//! The public face of a tablebase.

use std::fmt;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use fearless_simd::Level;

use crate::build::{self, Limits, Plan};
use crate::chess::analysis::Analysis;
use crate::chess::{Bounds, Color, Error, Material, Move, Position, Value};
use crate::exact::{dtm50, line, probe, returns, xray, zugzwang};
use crate::job::Context;
use crate::runtime::options::{Options, Progress};
use crate::scan::{self, Check, Found, Query, Stats};
use crate::slice::Metric;
use crate::store::{Kept, KeptProof};

/// Answers positions of up to six men exactly. With up to five, it solves what it lacks.
///
/// It is `Send` and `Sync`, and a clone is another handle on the same tables. With a folder, its memory between
/// builds and its open files are bounded. Without one, every table that is built stays in memory until the last
/// handle is dropped.
#[derive(Clone)]
pub struct Tablebase(pub(crate) Context);

impl Tablebase {
    /// A tablebase with these options. Nothing is read, written or solved yet.
    pub fn new(options: Options) -> Tablebase {
        Tablebase(Context::new(options, Level::new()))
    }

    /// A handle on the same tables, whose work reports to `watcher` instead, as for [`Options::on_progress`].
    #[must_use]
    pub fn watched(
        &self,
        watcher: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Tablebase {
        Tablebase(Context {
            options: self.0.options.clone().on_progress(watcher),
            ..self.0.clone()
        })
    }

    /// A handle on the same tables, whose probes neither start nor wait for work on more than `men` men.
    ///
    /// They fail at once with [`Error::Missing`] instead. What is stored or already solved is answered.
    #[must_use]
    pub fn solving_up_to(&self, men: usize) -> Tablebase {
        Tablebase(self.0.solving_up_to(men))
    }

    /// A handle on the same tables for many positions of one ending, as in a line or a game. Its values are the same.
    ///
    /// With several pawns, a first answer usually leaves out most promotions. This handle solves them at once, which
    /// makes that answer later, but saves work if a pawn goes on to promote.
    #[must_use]
    pub fn solving_in_full(&self) -> Tablebase {
        Tablebase(self.0.solving_in_full())
    }

    /// The position's value for the side to move. This is the call for a search.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyMen`], [`Error::Castling`], or why its table could be neither read nor built.
    pub fn value(&self, position: &Position) -> Result<Value, Error> {
        probe::value(&self.0, position)
    }

    /// The values of the position and of every legal move.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::value`].
    pub fn probe(&self, position: &Position) -> Result<Analysis, Error> {
        probe::analyse(&self.0, position)
    }

    /// What the user's [Syzygy files](Options::syzygy) say of a position, if they have it. No move is looked at.
    pub fn syzygy_bounds(&self, position: &Position) -> Option<Bounds> {
        self.0.store.syzygy.bounds(position, &self.0.store.notes)
    }

    /// One line of best moves, by both sides, that ends in mate and beats the fifty-move rule. It is empty in a draw,
    /// also in one by that rule.
    ///
    /// It is as long as the [`dtm50`](Tablebase::dtm50). Where that is out of reach, it follows [`Analysis::best`].
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::value`].
    pub fn line(&self, position: &Position) -> Result<Vec<Move>, Error> {
        line::line(&self.0.solving_in_full(), position)
    }

    /// As [`Value::dtz`], but a DTZ over 100 is worked out, by solving all that the position can reach once more.
    ///
    /// While the cache keeps that, [`value`](Tablebase::value) and [`probe`](Tablebase::probe) have those numbers too.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::dtm50`], and [`Error::TooManyMen`] for a DTZ over 100 with more than five men.
    pub fn dtz(&self, position: &Position) -> Result<Option<u32>, Error> {
        probe::dtz(&self.0, position)
    }

    /// The plies to mate when both sides also play for the fifty-move rule, from the position's own clock.
    ///
    /// It is `None` unless the category is a win or a loss, and 0 when mated. It costs nothing if the clock and the
    /// DTM add up to at most 100. Otherwise the position's slice is solved a few times over, in memory.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::value`], and [`Error::MemoryLimit`] if that solving does not fit.
    pub fn dtm50(&self, position: &Position) -> Result<Option<u32>, Error> {
        Ok(self.dtm50_each(&[position])?[0])
    }

    /// The [`dtm50`](Tablebase::dtm50) of several positions. Those after one position's moves share their work.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::dtm50`].
    pub fn dtm50_each(&self, positions: &[&Position]) -> Result<Vec<Option<u32>>, Error> {
        dtm50::each(&self.0, positions)
    }

    /// Whether the [`dtm50`](Tablebase::dtm50) is at most `plies`. That is cheaper, and all that it takes to follow a
    /// line.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::dtm50`].
    pub fn mates_within(&self, position: &Position, plies: u32) -> Result<bool, Error> {
        dtm50::mates_within(&self.0, position, plies)
    }

    /// Whether each side would have a better outcome if the other had to move. The clock is ignored.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::value`].
    pub fn is_mutual_zugzwang(&self, position: &Position) -> Result<bool, Error> {
        zugzwang::is_mutual(&self.0, position)
    }

    /// Where the loser can force the play into `line`, from each of some positions that `winner` wins.
    ///
    /// That is the least `i` such that the win would be gone if `line[..=i]` were drawn, or `None` if it needs no
    /// position of the line. A mirror image is another position, and the clock is ignored. A position of the line
    /// with an en passant right is only met through the one before it.
    ///
    /// Each slice between the positions and the line is solved once more. Five men without pawns take 1.5 GB.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::dtm50`]; [`Error::TooManyMen`] if one of `positions` has more than five; and
    /// [`Error::Illegal`] if the line has more than 4,000.
    pub fn forced_returns(
        &self,
        winner: Color,
        line: &[Position],
        positions: &[&Position],
    ) -> Result<Vec<Option<usize>>, Error> {
        returns::forced_returns(&self.0, winner, line, positions)
    }

    /// The tables in the folder, smallest ending first, each with its size in bytes. No file is opened.
    pub fn stored(&self) -> Result<Vec<(Material, u64)>, Error> {
        self.0
            .store
            .folder()
            .map_or(Ok(Vec::new()), |folder| folder.list())
    }

    /// The proofs that are kept in the folder, and then those whose work is unfinished. A file that cannot be used is an error
    /// of its own. Only a few words of each are read.
    pub fn kept_proofs(&self) -> Result<Vec<Result<KeptProof, Error>>, Error> {
        self.0
            .store
            .kept
            .as_ref()
            .map_or(Ok(Vec::new()), Kept::list)
    }

    /// Tests every byte of a finished proof against its checksums. [`Effort::check`](crate::Effort::check) plays it out.
    ///
    /// # Errors
    ///
    /// [`Error::KeptProof`] if it is damaged.
    pub fn verify_proof(&self, proof: &KeptProof) -> Result<(), Error> {
        Kept::check(&proof.path).map(drop)
    }

    /// The endings that were solved on the spot and have no table in the folder, in the order in which they were met.
    ///
    /// [`Tablebase::store`] them when there is time. One whose storing has failed lately is left out.
    pub fn unstored(&self) -> Vec<Material> {
        self.lacking(self.0.store.unstored.list(false))
    }

    /// The [unstored](Tablebase::unstored) endings whose answers have taken as long as storing would. A batch gains
    /// by storing them at once.
    pub fn worth_storing(&self) -> Vec<Material> {
        self.lacking(self.0.store.unstored.list(true))
    }

    /// Whether the ending should have a table in the folder, and has none now.
    pub fn lacks(&self, material: Material) -> bool {
        let folder = self.0.store.folder_of(material.into());
        folder.is_some_and(|folder| folder.has(material).is_ok_and(|has| !has))
    }

    /// As [`Tablebase::build`], for a table that nobody asked for: it leaves up to 2 GiB free on the disk.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::build`]. The ending is then among the [`store_failures`](Tablebase::store_failures).
    pub fn store(&self, material: Material) -> Result<(), Error> {
        build::store(&self.0, material)
    }

    /// The endings whose storing has failed in the last ten minutes, each with the cause, the latest last.
    pub fn store_failures(&self) -> Vec<(Material, String)> {
        self.0.store.unstored.failures()
    }

    /// Counts an ending among the [`store_failures`](Tablebase::store_failures), as when a user has stopped its storing.
    pub fn put_off_storing(&self, material: Material, cause: String) {
        self.0.store.unstored.fail(material, cause);
    }

    /// What went wrong since the last call without stopping an answer, such as a damaged Syzygy file. Each is said once.
    pub fn take_notes(&self) -> Vec<String> {
        self.0.store.notes.take()
    }

    fn lacking(&self, mut endings: Vec<Material>) -> Vec<Material> {
        endings.retain(|&material| self.lacks(material));
        endings
    }

    /// What [`Tablebase::build`] would do.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyMen`], or what is wrong with a table that is already there.
    pub fn plan(&self, endings: &[Material]) -> Result<Plan, Error> {
        build::plan(&self.0, endings, &Limits::stated(&self.0))
    }

    /// Whether a plan fits in the memory that the options allow, and on the folder's disk.
    ///
    /// # Errors
    ///
    /// [`Error::MemoryLimit`] or [`Error::DiskSpace`], as [`Tablebase::build`] would give before it starts.
    pub fn check(&self, plan: &Plan) -> Result<(), Error> {
        plan.check(self.0.store.folder())
    }

    /// Solves these endings and all that they can lead to, in both metrics, unless they are there already.
    ///
    /// What does not fit in memory passes through the folder, and six men resume there after a crash.
    /// Probes of other endings go on meanwhile. If several threads or programs want one table, one builds it.
    ///
    /// # Errors
    ///
    /// A job that cannot fit is refused before it starts. After any error, the finished tables are kept.
    pub fn build(&self, endings: &[Material]) -> Result<(), Error> {
        build::build(&self.0, endings)
    }

    /// Solves an ending from nothing, in one metric, and times it and each that it needs.
    ///
    /// No table is read or kept. All is in memory, except that with a folder, six men without pawns may
    /// pass through scratch files there.
    pub fn bench(
        &self,
        material: Material,
        metric: Metric,
    ) -> Result<Vec<(Material, Duration)>, Error> {
        build::bench(&self.0, material, metric)
    }

    /// Counts an ending's positions with `turn` to move. White is the side that `material` names first.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::value`], and [`Error::Material`] for fewer than three men.
    pub fn stats(&self, material: Material, turn: Color) -> Result<Stats, Error> {
        scan::stats(&self.0, material, turn)
    }

    /// Counts the positions that match, and gives up to `limit` of them.
    ///
    /// Positions that are each other's image, on a turned or mirrored board or with the colours swapped, count as one,
    /// unless the query names a square.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::stats`].
    pub fn find(&self, material: Material, query: Query, limit: usize) -> Result<Found, Error> {
        let mut positions = Vec::new();
        let total = self.find_each(material, query, limit as u64, |position| {
            positions.push(position);
            ControlFlow::Continue(())
        })?;
        Ok(Found { positions, total })
    }

    /// As [`Tablebase::find`], but it hands each position on as it is found, and gives only the count.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::stats`], and [`Error::Cancelled`] if `take` breaks.
    pub fn find_each(
        &self,
        material: Material,
        query: Query,
        limit: u64,
        mut take: impl FnMut(Position) -> ControlFlow<()> + Send,
    ) -> Result<u64, Error> {
        scan::find_each(&self.0, material, query, limit, &mut take)
    }

    /// As [`Tablebase::find_each`], but it draws evenly from all matches, none twice, and gives each with its value.
    ///
    /// It draws from the whole board, so each image of a position is a match of its own, also in the count.
    /// The same seed gives the same positions in the same order, whatever the limit.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::find_each`].
    pub fn sample_each(
        &self,
        material: Material,
        query: Query,
        seed: u64,
        limit: u64,
        mut take: impl FnMut(Position, Value) -> ControlFlow<()>,
    ) -> Result<u64, Error> {
        scan::sample_each(&self.0, material, query, seed, limit, &mut take)
    }

    /// A random position that matches, if any does. The same seed picks the same one.
    ///
    /// It is [`Tablebase::sample_each`] on a small, random part of the table: far quicker, but only roughly even.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::stats`].
    pub fn pick(
        &self,
        material: Material,
        query: Query,
        seed: u64,
    ) -> Result<Option<Position>, Error> {
        scan::pick(&self.0, material, query, seed)
    }

    /// Checks a table, and returns how many positions were checked against their moves. It builds no table.
    ///
    /// # Errors
    ///
    /// [`Error::Damaged`] or [`Error::Inconsistent`] if the check fails; [`Error::Missing`] if the table,
    /// or one that its moves lead to, is not there.
    pub fn verify(&self, material: Material, check: Check) -> Result<u64, Error> {
        scan::verify(&self.0, material, check)
    }

    /// Tests every byte of the user's [Syzygy files](Options::syzygy), and gives the path of each sound one. A file is
    /// read when the iterator comes to it.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] for each file that is damaged or holds another ending, and for each folder that has no files.
    pub fn verify_syzygy(&self) -> impl Iterator<Item = Result<PathBuf, Error>> {
        self.0.store.syzygy.verify()
    }

    /// The plies until a lone king is mated, if attacks, though not moves, pass through the other men.
    ///
    /// This is not chess, but one reading of the "Frankenstein's Monster" problem. `None` is a draw.
    ///
    /// # Errors
    ///
    /// [`Error::Illegal`] unless it is a lone king against one or two men, without pawns or castling
    /// rights, and the side not to move is out of check under this rule too.
    pub fn xray_dtm(&self, position: &Position) -> Result<Option<u32>, Error> {
        xray::dtm(&self.0, position)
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
        f.debug_tuple("Tablebase").field(&self.0.options).finish()
    }
}
