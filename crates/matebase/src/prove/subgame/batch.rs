//! Solves the subgames of a plan, a batch of one tier at a time, on all threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rustc_hash::FxHashSet;

use super::exits::for_each_child;
use super::key::Subgame;
use super::packed::Slab;
use super::plan::{SubgamePlan, bytes_to_keep, bytes_to_solve, cost};
use super::proved::Proved;
use super::rows::Rows;
use super::runner::Runner;
use super::solver::{SubgameSolver, Workspace};
use crate::chess::Error;
use crate::cpu::Cpu;

/// The most subgames that are solved side by side.
const BATCH: usize = 4096;
/// The most bytes that each thread adds to the store in one batch.
const BATCH_BYTES: u64 = 32 << 20;
/// A subgame that takes more bytes than this may be solved by all threads together.
const SHARED_BYTES: u64 = 3 << 20;
/// A batch that costs less than this stays on one thread.
const SHARED_WORK: u64 = 100_000;

/// What one thread solves subgames with.
#[derive(Default)]
struct Worker {
    workspace: Workspace,
    /// The packed subgames of the batch in hand.
    slab: Vec<u64>,
}

impl Runner<'_> {
    /// Says whether the shelf had all that the plan counted on.
    pub(super) fn run_tiers(&mut self, plan: &SubgamePlan) -> Result<bool, Error> {
        let before = self.spent;
        let most_bytes =
            (self.memory(self.store.bytes()) / 64).min(BATCH_BYTES * self.cpu.threads as u64);
        let mut workers = Vec::from_iter((0..self.cpu.threads).map(|_| Worker::default()));
        let mut held = vec![0; workers.len()];
        let mut unsolved = plan.unsolved().into_iter().peekable();
        while let Some(&(tier, _)) = unsolved.peek() {
            let mut batch = Vec::new();
            let (mut bytes, mut work, mut largest) = (0, 0, 0);
            while bytes <= most_bytes
                && batch.len() < BATCH
                && let Some((_, subgame)) = unsolved.next_if(|next| next.0 == tier)
            {
                let rows = Rows::count(subgame);
                bytes += bytes_to_keep(subgame, rows);
                largest = largest.max(bytes_to_solve(subgame, rows));
                work += cost(subgame, rows);
                batch.push(subgame);
            }
            // With enough to go round, each subgame stays in one core's cache.
            let is_shared = largest > SHARED_BYTES && batch.len() < 4 * self.cpu.threads
                || largest > most_bytes;
            let busy = if is_shared || work < SHARED_WORK {
                1
            } else {
                self.cpu.threads.min(batch.len())
            };
            held[..busy]
                .iter_mut()
                .for_each(|held| *held = largest.max(*held));
            let bytes = 2 * bytes.max(most_bytes.min(work)) + held.iter().sum::<u64>();
            if !self.make_room(plan, tier, bytes, || children_of(&batch))? {
                return Ok(false);
            }
            self.solve_batch(&batch, &mut workers[..busy], is_shared)?;
            self.spent += work;
            (self.progress)(self.spent - before, plan.cost);
            if self.shelf.is_due() {
                self.save();
            }
        }
        Ok(true)
    }

    /// Each worker takes subgames until none is left, and puts them in a slab of its own.
    fn solve_batch(
        &mut self,
        batch: &[&Subgame],
        workers: &mut [Worker],
        is_shared: bool,
    ) -> Result<(), Error> {
        let next = AtomicUsize::new(0);
        let work = |worker: &mut Worker| {
            let mut solved = Vec::new();
            worker.slab.clear();
            while let Some(&&subgame) = batch.get(next.fetch_add(1, Relaxed)) {
                let cpu = self.cpu_for(if is_shared { Rows::count(&subgame) } else { 0 });
                let proved = self.solver(cpu, subgame).solve(
                    &mut worker.workspace,
                    &|child| self.solved(child),
                    None,
                )?;
                let start = worker.slab.len();
                worker.workspace.packer.move_into(&mut worker.slab);
                solved.push((proved, start..worker.slab.len()));
            }
            let slab = Slab::new(self.cpu, &worker.slab)?;
            let placed = |(proved, words): (Proved, _)| proved.placed(&slab, words);
            Ok::<_, Error>(solved.into_iter().map(placed).collect())
        };
        for solved in self.cpu.try_map(workers.iter_mut().collect(), work)? {
            self.store.insert(solved);
        }
        Ok(())
    }

    /// The threads for one subgame. A small one is not worth sharing out.
    pub(super) fn cpu_for(&self, rows: usize) -> Cpu {
        match Workspace::bytes(rows) > SHARED_BYTES {
            true => self.cpu,
            false => Cpu::calling_thread(self.cpu.level),
        }
    }

    pub(super) fn solver(&self, cpu: Cpu, subgame: Subgame) -> SubgameSolver<'_> {
        SubgameSolver {
            cpu,
            tick: self.tick,
            subgame,
        }
    }
}

fn children_of(batch: &[&Subgame]) -> FxHashSet<Subgame> {
    let mut children = FxHashSet::default();
    for subgame in batch {
        for_each_child(subgame, |child| children.extend([child]));
    }
    children
}
