//! Solves a table that does not fit in memory: a few slices at a time, from pages and into pages.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::estimate::Paging;
use super::page_out::PageOut;
use super::pages::{Page, Pages};
use crate::chess::legality::Attacks;
use crate::chess::{ByColor, Color, Error, Material};
use crate::cpu::Cpu;
use crate::job::Tick;
use crate::job::{Goal, Job, Keep, Need, Schedule, Sources};
use crate::slice::{BlockMut, Layout, Metric, Scores, Slice, SliceScores, SolvedSlice};
use crate::solve::{Problem, Scratch, Solver, Twins, Workspaces};
use crate::sort;
use crate::store::Store;

type Needs = FxHashMap<Slice, Need>;

pub(super) struct PagedTable {
    pub cpu: Cpu,
    pub layout: Arc<Layout>,
    /// The slices in ascending order. Pages know a slice by its place here.
    pub slices: Vec<Slice>,
    pub pages: Pages,
}

impl PagedTable {
    /// Takes up whatever work the folder holds.
    pub fn open(cpu: Cpu, folder: &Path, material: Material) -> Result<PagedTable, Error> {
        let layout = Arc::new(Layout::new(material.into()));
        let pages = Pages::open(folder, &layout)?;
        Ok(PagedTable {
            cpu,
            layout,
            slices: Slice::all(material),
            pages,
        })
    }

    /// Solves the slices in one metric, passing over those that the pages have already.
    pub fn solve(
        &self,
        store: &Store,
        metric: Metric,
        paging: Paging,
        tick: &Tick,
    ) -> Result<(), Error> {
        let mut unsolved = self.slices.clone();
        unsolved.retain(|&slice| {
            !self.pages.has(Page::Slice {
                metric,
                slice: self.number(slice),
            })
        });
        if unsolved.is_empty() {
            return Ok(());
        }
        sort::by_key(&mut unsolved, |slice| slice.height());
        let share = |left: usize| 1.0 - left as f64 / self.slices.len() as f64;
        let mut left = unsolved.len();

        let sources = Sources::new(store, Goal::Only(metric));
        let schedule = Schedule::new(
            &sources,
            &self.other_materials(&sources, &unsolved)?,
            self.cpu.threads,
        )?;
        let preparing = |_: f64| tick(share(unsolved.len()));
        let mut job = Job::run(self.cpu, &sources, schedule, Keep::Small, &preparing)?;
        let quickest = Arc::new(Layout::quickest(self.layout.ending));
        let solver = Solver::new(self.cpu, quickest, Attacks::Blocked);
        let waves = unsolved.chunk_by(|a, b| a.height() == b.height());
        for batch in waves.flat_map(|wave| wave.chunks(paging.slices)) {
            let pulse = || tick(share(left));
            pulse()?;
            self.fetch(&mut job, batch, metric)?;
            let scratch =
                (paging.spool.map(|seed_room| self.pages.scratch(seed_room))).transpose()?;
            self.cpu.try_map(batch.to_vec(), |slice| {
                self.solve_slice(&job, &solver, slice, scratch.as_ref(), &pulse)
            })?;
            self.pages.checkpoint_if_due()?;
            left -= batch.len();
        }
        self.pages.checkpoint()
    }

    /// Some blocks of some sides of a slice.
    pub fn load(
        &self,
        slice: Slice,
        metric: Metric,
        sides: ByColor<bool>,
        blocks: &[usize],
    ) -> Result<SliceScores, Error> {
        let slice = self.number(slice);
        let side = |turn: Color| {
            let mut scores = Scores::of_blocks(&self.layout, blocks)?;
            self.cpu.try_map(
                scores.blocks_mut().zip(blocks).collect(),
                |(mut place, &block)| {
                    self.pages.get_block(
                        Page::Block {
                            metric,
                            slice,
                            turn,
                            block,
                        },
                        &mut place,
                    )
                },
            )?;
            Ok(scores)
        };
        Ok(SliceScores {
            layout: self.layout.clone(),
            measure: metric.into(),
            sides: ByColor::try_from_fn(|turn| sides[turn].then(|| side(turn)).transpose())?,
            in_time: metric == Metric::Dtz,
        })
    }

    fn number(&self, slice: Slice) -> usize {
        self.slices.partition_point(|&other| other < slice)
    }

    fn is_own(&self, slice: Slice) -> bool {
        slice.ending == self.layout.ending
    }

    /// What these slices lead to in other materials, which stays in memory throughout.
    fn other_materials(
        &self,
        sources: &Sources,
        slices: &[Slice],
    ) -> Result<Vec<(Slice, Need)>, Error> {
        let mut needs = Needs::default();
        for &slice in slices {
            for (child, need) in sources.needs(slice)?.slices {
                if !self.is_own(child) {
                    add(&mut needs, [(child, need)]);
                } else if child.promoter().is_some() {
                    add(&mut needs, sources.needs(child)?.slices);
                }
            }
        }
        Ok(needs.into_iter().collect())
    }

    /// Drops what was fetched last, and fetches what a pawn's step leads to from these slices.
    fn fetch(&self, job: &mut Job, batch: &[Slice], metric: Metric) -> Result<(), Error> {
        let mut needs = Needs::default();
        for &slice in batch {
            add(
                &mut needs,
                job.sources
                    .needs(slice)?
                    .slices
                    .into_iter()
                    .filter(|&(child, _)| self.is_own(child)),
            );
        }
        let is_needed = |slice: &Slice, solved: &SolvedSlice| {
            needs.get(slice).is_some_and(|need| need.has_sides(solved))
        };
        job.slices
            .retain(|slice, solved| !self.is_own(*slice) || is_needed(slice, solved));
        needs.retain(|slice, _| !job.slices.contains_key(slice));

        let blocks = Vec::from_iter(0..self.layout.blocks());
        let fetched = self
            .cpu
            .try_map(needs.into_iter().collect(), |(slice, need)| {
                let solved = SolvedSlice::new(need.sides);
                if slice.promoter().is_some() {
                    job.promote(slice, &solved)?;
                } else {
                    solved.set(self.load(slice, metric, need.sides, &blocks)?);
                }
                Ok::<_, Error>((slice, Arc::new(solved)))
            })?;
        job.slices.extend(fetched);
        Ok(())
    }

    fn solve_slice(
        &self,
        job: &Job,
        solver: &Solver,
        slice: Slice,
        scratch: Option<&Arc<dyn Scratch>>,
        pulse: &(dyn Fn() -> Result<(), Error> + Sync),
    ) -> Result<(), Error> {
        let metric = job.sources.goal.metric();
        let workspaces = Workspaces::default();
        let problem = Problem {
            slice,
            measure: metric.into(),
            sides: ByColor::new(true, true),
            cutoff: None,
            children: &|child, zeroing| job.view(child, zeroing, metric.into()),
            workspaces: scratch.map_or(&job.workspaces, |_| &workspaces),
            pulse,
        };
        let outputs = solver.solve_folded(&problem, scratch)?;
        // Replaying the journals takes the place of the planes.
        drop(workspaces);
        let twins = Twins::new(solver.layout());
        let lineup = self.layout.lineup(slice);
        let slice = self.number(slice);
        for (turn, output) in outputs.into_pairs() {
            let put = |block: usize, scores: &BlockMut| {
                let page = Page::Block {
                    metric,
                    slice,
                    turn,
                    block,
                };
                self.pages.put_block(page, scores)
            };
            let page_out = PageOut {
                cpu: self.cpu,
                solved: solver.layout(),
                twins: &twins,
                layout: &self.layout,
                lineup,
                put: &put,
            };
            page_out.run(output)?;
        }
        self.pages.put(Page::Slice { metric, slice }, &[])
    }
}

fn add(needs: &mut Needs, more: impl IntoIterator<Item = (Slice, Need)>) {
    for (slice, need) in more {
        needs
            .entry(slice)
            .and_modify(|known| *known = known.and(need))
            .or_insert(need);
    }
}
