//! Solves one ending, and writes its files.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::folder::SyzygyFolder;
use super::promotions::Promotions;
use crate::build::Spool;
use crate::chess::legality::Attacks;
use crate::chess::{ByColor, Error, Material};
use crate::cpu::Cpu;
use crate::formats::syzygy::{BATCH, Kind, Writer, stored_sides};
use crate::job::Tick;
use crate::job::{Goal, Job, Keep, Need, Schedule, Sources};
use crate::runtime::options::Options;
use crate::slice::{Layout, Measure, Scores, Slice, SliceScores};
use crate::solve::{Journal, Output, Problem, Scratch, Solver, Twins, Workspaces, spooling_bytes};
use crate::store::Store;

/// About the share of an ending's time that solving takes. Writing takes the rest.
const SOLVING_SHARE: f64 = 0.4;
/// On average, a byte of the two files holds this many cells.
const CELLS_PER_FILE_BYTE: u64 = 32;

/// What each ending of an export leaves for the later ones.
pub(super) struct Carried {
    /// A store with no folder, which keeps the small endings.
    pub store: Store,
    pub promotions: Promotions,
}

/// The export of one ending.
#[derive(Clone, Copy, Debug)]
pub(super) struct EndingExport {
    pub material: Material,
    /// The ending's scores go to the disk as they are found, and come back a side at a time. It must have no pawns.
    spooled: bool,
    /// The cells of both sides to move.
    pub cells: u64,
    /// The most bytes in use, beside the smaller endings that the export keeps.
    pub memory: u64,
}

impl EndingExport {
    pub fn new(material: Material, spooled: bool, threads: usize) -> Result<EndingExport, Error> {
        let store = Store::new(&Options::default(), fearless_simd::Level::new());
        let sources = Sources::new(&store, Goal::FullDtz);
        let layout = sources.layout(material.into());
        let side = layout.side_bytes() * Slice::all(material).len() as u64;
        let mut step = EndingExport {
            material,
            spooled,
            cells: 2 * side,
            memory: 0,
        };
        let held = step.schedule(&sources, threads)?.memory;
        let batch = side.min(BATCH as u64);
        // The symbols and the blocks, and a second byte for the scores of some blocks: those with a DTZ over 125.
        let more = side / 2;
        step.memory = if spooled {
            // Seven planes of a bit a cell take about as much as one side's scores.
            held + side + spooling_bytes(layout.blocks()).max(more + batch)
        } else {
            held + more + batch
        };
        Ok(step)
    }

    /// The bytes of the ending's files. Endings differ by far, so this is rough unless there are many.
    pub fn file_bytes(&self) -> u64 {
        self.cells / CELLS_PER_FILE_BYTE
    }

    /// The disk that it needs only while it runs.
    pub fn scratch_bytes(&self) -> u64 {
        if self.spooled { self.cells * 3 / 2 } else { 0 }
    }

    /// Solves the ending, and writes its files. `allowed` is in bytes.
    pub fn run(
        &self,
        cpu: Cpu,
        Carried { store, promotions }: &mut Carried,
        folder: &SyzygyFolder,
        allowed: u64,
        tick: &Tick,
    ) -> Result<(), Error> {
        let files = folder.begin(self.material, &|| tick(0.0))?;
        if files.is_empty() {
            return Ok(());
        }
        let mut sources = Sources::new(store, Goal::FullDtz);
        sources.given = promotions.take(cpu, &sources, self.material)?;
        let kinds: Vec<Kind> = files.iter().map(|file| file.kind).collect();
        let layout = if self.spooled {
            Arc::new(Layout::quickest(self.material.into()))
        } else {
            sources.layout(self.material.into())
        };
        let mut writer = Writer::new(cpu, &layout, &kinds);
        let solving = |share: f64| {
            tick(if self.spooled {
                0.0
            } else {
                SOLVING_SHARE * share
            })
        };
        let writing = |share: f64| tick(SOLVING_SHARE + (1.0 - SOLVING_SHARE) * share);

        let schedule = self.schedule(&sources, cpu.threads)?;
        let mut job = Job::run(cpu, &sources, schedule, Keep::Small, &solving)?;
        job.keep_all(Keep::Small);
        job.workspaces = Workspaces::default();
        if self.spooled {
            let outputs = self.spool(&job, &layout, folder, &|| solving(0.0))?;
            self.add_in_turn(&mut job, &layout, outputs, &mut writer, allowed, &writing)?;
        } else {
            writer.add(&job.slices, stored_sides(self.material), &writing)?;
            promotions.offer(cpu, &sources, self.material, &job.slices)?;
        }
        for file in files {
            let kind = file.kind;
            file.finish(|out| writer.write(kind, out))?;
        }
        Ok(())
    }

    /// A schedule that leaves the slices that the ending's moves lead to, and its own unless they are spooled.
    fn schedule(&self, sources: &Sources, threads: usize) -> Result<Schedule, Error> {
        let mut roots = Vec::new();
        for slice in Slice::all(self.material) {
            roots.extend(sources.needs(slice)?.slices);
            if !self.spooled {
                roots.push((slice, Need::EVERYTHING));
            }
        }
        Schedule::new(sources, &roots, threads)
    }

    fn spool(
        &self,
        job: &Job,
        layout: &Arc<Layout>,
        folder: &SyzygyFolder,
        pulse: &(dyn Fn() -> Result<(), Error> + Sync),
    ) -> Result<ByColor<Output>, Error> {
        let slice = Slice::all(self.material)[0];
        let scratch: Arc<dyn Scratch> = Arc::new(Spool::scratch(&folder.0, 0)?);
        let problem = Problem {
            slice,
            measure: Measure::FULL_DTZ,
            sides: ByColor::from_fn(|side| stored_sides(self.material).contains(&side)),
            cutoff: None,
            children: &|child, zeroing| job.view(child, zeroing, Measure::FULL_DTZ),
            workspaces: &Workspaces::default(),
            pulse,
        };
        Solver::new(job.cpu, layout.clone(), Attacks::Blocked)
            .solve_folded(&problem, Some(&scratch))
    }

    fn add_in_turn(
        &self,
        job: &mut Job,
        layout: &Arc<Layout>,
        outputs: ByColor<Output>,
        writer: &mut Writer,
        allowed: u64,
        tick: &Tick,
    ) -> Result<(), Error> {
        let slice = Slice::all(self.material)[0];
        let held: u64 = job.slices.values().map(|solved| solved.bytes()).sum();
        let sides = stored_sides(self.material).len() as f64;
        for (done, (turn, output)) in outputs.into_pairs().enumerate() {
            let Output::Journals(journals) = output else {
                continue;
            };
            let scores = replay(job.cpu, layout, journals, held, allowed)?;
            let scores = SliceScores::of_side(layout.clone(), Measure::FULL_DTZ, turn, scores);
            job.slices.insert(slice, Arc::new(scores.into()));
            writer.add(&job.slices, &[turn], &|share| {
                tick((done as f64 + share) / sides)
            })?;
            job.slices.remove(&slice);
        }
        Ok(())
    }
}

/// Turns journals into scores. Only now is it known how many blocks need a second byte. They must fit beside what is
/// `held`.
fn replay(
    cpu: Cpu,
    layout: &Layout,
    journals: Vec<Journal>,
    held: u64,
    allowed: u64,
) -> Result<Scores, Error> {
    let mut scores = Scores::new(layout)?;
    let in_use = AtomicU64::new(held + layout.side_bytes());
    let check = |in_use: u64| {
        let needed = held + layout.side_bytes() * 9 / 4;
        (in_use <= allowed)
            .then_some(())
            .ok_or(Error::MemoryLimit { needed, allowed })
    };
    cpu.try_map(
        scores.blocks_mut().zip(journals).collect(),
        |(mut block, journal)| {
            journal.read()?.replay(cpu.level, &mut block);
            let [_, high] = block.bytes();
            check(in_use.fetch_add(high.len() as u64, Ordering::Relaxed))
        },
    )?;
    let twins = Twins::new(layout);
    for stack in layout.stacks() {
        twins.fill_in(&mut scores, stack);
        check(held + scores.bytes())?;
    }
    Ok(scores)
}
