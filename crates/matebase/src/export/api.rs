//! The public face of an export.

use std::path::PathBuf;

use super::folder::SyzygyFolder;
use super::one_ending::{Carried, EndingExport};
use super::promotions::Promotions;
use crate::chess::materials::with_descendants;
use crate::chess::{Error, Material};
use crate::formats::syzygy::check_material;
use crate::job::OVERHEAD;
use crate::runtime::disk::free_disk;
use crate::runtime::lanes::Lane;
use crate::runtime::options::Options;
use crate::slice::{Layout, Slice};
use crate::store::{ON_THE_SPOT, SMALL, Store};
use crate::tablebase::Tablebase;

/// The writing of Syzygy's `.rtbw` and `.rtbz` files for some endings, and for all that they can lead to.
///
/// It takes its threads, memory and progress from a [`Tablebase`], but reads and stores none of its tables.
///
/// ```
/// use matebase::{SyzygyExport, Tablebase};
///
/// # let scratch = tempfile::tempdir().unwrap();
/// # let folder = scratch.path();
/// let export = SyzygyExport::plan(&Tablebase::default(), folder, &["KRvK".parse()?])?;
/// export.run()?;
/// assert!(folder.join("KRvK.rtbz").exists());
/// # Ok::<(), matebase::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SyzygyExport {
    tablebase: Tablebase,
    folder: SyzygyFolder,
    steps: Vec<EndingExport>,
    /// The bytes that stay in use from step to step.
    held: u64,
}

impl SyzygyExport {
    /// Whether an ending can be exported: it has two kings, and three to five men, or six without pawns.
    ///
    /// # Errors
    ///
    /// [`Error::Material`], with its name and the reason.
    pub fn supports(material: Material) -> Result<(), Error> {
        check_material(material)
    }

    /// Finds which files the folder lacks. Those that it has are read and checked; nothing is solved or written yet.
    ///
    /// # Errors
    ///
    /// As for [`SyzygyExport::supports`], and [`Error::Damaged`] if a file that is there fails its checksum, or
    /// holds another ending.
    pub fn plan(
        tablebase: &Tablebase,
        folder: impl Into<PathBuf>,
        endings: &[Material],
    ) -> Result<SyzygyExport, Error> {
        endings.iter().copied().try_for_each(check_material)?;
        let context = &tablebase.0;
        let folder = SyzygyFolder(folder.into());
        let mut missing = Vec::new();
        for material in with_descendants(endings) {
            if material.men() > 2 && !folder.missing(material)?.is_empty() {
                missing.push(material);
            }
        }
        let small = with_descendants(&missing)
            .into_iter()
            .filter(|material| material.men() <= SMALL);
        let promotions =
            (missing.iter()).map(|&material| Promotions::bytes(material, table_bytes(material)));
        let held = OVERHEAD + small.map(table_bytes).chain(promotions).sum::<u64>();
        let step = |material: Material| {
            let step = |spooled: bool| EndingExport::new(material, spooled, context.threads());
            let quickest = step(material.men() > ON_THE_SPOT)?;
            let needed = held + quickest.memory;
            let may_spool = material.men() == ON_THE_SPOT && material.pawns() == 0;
            if may_spool && needed > context.allowed(needed) {
                step(true)
            } else {
                Ok(quickest)
            }
        };
        Ok(SyzygyExport {
            tablebase: tablebase.clone(),
            steps: missing
                .into_iter()
                .map(step)
                .collect::<Result<_, Error>>()?,
            folder,
            held,
        })
    }

    /// The endings that lack a file, each after all that it needs.
    pub fn missing(&self) -> Vec<Material> {
        self.steps.iter().map(|step| step.material).collect()
    }

    /// An estimate of the most memory in use at once, in bytes.
    pub fn memory(&self) -> u64 {
        self.held + self.steps.iter().map(|step| step.memory).max().unwrap_or(0)
    }

    /// The new files, and the most scratch beside them, in bytes. This is rough unless there are many.
    pub fn disk(&self) -> u64 {
        let files: u64 = self.steps.iter().map(EndingExport::file_bytes).sum();
        files
            + self
                .steps
                .iter()
                .map(EndingExport::scratch_bytes)
                .max()
                .unwrap_or(0)
    }

    /// Writes the files that are missing. Each gets its name only when it is whole, and none is ever replaced.
    ///
    /// If several threads or programs want one file, one writes it.
    ///
    /// # Errors
    ///
    /// A job that cannot fit is refused before it starts, with [`Error::MemoryLimit`] or [`Error::DiskSpace`].
    /// After any error, the finished files are kept.
    pub fn run(&self) -> Result<(), Error> {
        let Some(last) = self.steps.last() else {
            return Ok(());
        };
        self.check_disk()?;
        let context = &self.tablebase.0;
        let waiting = || context.report(last.material, 0.0);
        let turn = context.lanes.enter(Lane::LargeBuilds, &waiting)?;
        let allowed = turn.reserve(self.memory(), &|| context.allowed(self.memory()), &waiting)?;
        context.store.make_room(allowed - self.memory());

        let store = Store::new(&Options::default(), context.level);
        let promotions = Promotions::of(&store, &self.missing())?;
        let mut carried = Carried { store, promotions };
        let total: u64 = self.steps.iter().map(|step| step.cells).sum();
        context.on_pool(|cpu| {
            let mut done = 0.0;
            for step in &self.steps {
                let tick = |share: f64| {
                    context.report(
                        step.material,
                        (done + share * step.cells as f64) / total as f64,
                    )
                };
                step.run(cpu, &mut carried, &self.folder, allowed, &tick)?;
                tick(1.0)?;
                done += step.cells as f64;
            }
            Ok(())
        })
    }

    fn check_disk(&self) -> Result<(), Error> {
        let SyzygyFolder(path) = &self.folder;
        match free_disk(path) {
            Some(free) if self.disk() > free => Err(Error::DiskSpace {
                path: path.clone(),
                needed: self.disk(),
                free,
            }),
            _ => Ok(()),
        }
    }
}

fn table_bytes(material: Material) -> u64 {
    2 * Layout::new(material.into()).side_bytes() * Slice::all(material).len() as u64
}
