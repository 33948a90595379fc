//! Puts what the solver has found of one side of a slice into pages.

use std::ops::Range;
use std::sync::mpsc;
use std::thread;

use parking_lot::Mutex;
use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::chess::{Error, Lineup, Symmetry};
use crate::cpu::Cpu;
use crate::slice::{BlockMut, Layout, Scores, View};
use crate::solve::{Entries, Journal, Output, Twins};
use crate::store::ON_THE_SPOT;

/// A journal lies in small pieces all over the scratch file, and a disk is only quick if asked for many at once.
const JOURNAL_READERS: usize = 16;

pub(super) struct PageOut<'a> {
    pub cpu: Cpu,
    /// The solver's layout, and its twins.
    pub solved: &'a Layout,
    pub twins: &'a Twins,
    /// The layout of the pages, and the slice's men in it.
    pub layout: &'a Layout,
    pub lineup: Lineup,
    /// Takes each block, in no set order.
    pub put: &'a (dyn Fn(usize, &BlockMut) -> Result<(), Error> + Sync),
}

impl PageOut<'_> {
    pub fn run(&self, output: Output) -> Result<(), Error> {
        match output {
            Output::Scores(scores) => self.put_stacks(self.cpu, scores, 0..self.layout.blocks()),
            Output::Journals(journals) => self.replay(&journals),
            Output::Unwanted { .. } => Ok(()),
        }
    }

    /// Replays the journals a stack at a time, as a stack's blocks hold the same positions in either layout.
    fn replay(&self, journals: &[Journal]) -> Result<(), Error> {
        let replay = |(stack, entries): (Range<usize>, Result<Vec<Entries>, Error>)| {
            let mut scores = Scores::of_blocks(self.solved, &Vec::from_iter(stack.clone()))?;
            for (entries, mut block) in entries?.into_iter().zip(scores.blocks_mut()) {
                entries.replay(self.cpu.level, &mut block);
            }
            self.put_stacks(Cpu::calling_thread(self.cpu.level), scores, stack)
        };
        let unread = Mutex::new(self.layout.stacks().into_iter());
        let read = || {
            std::iter::from_fn(|| unread.lock().next()).map(|stack| {
                let entries = journals[stack.clone()].iter().map(Journal::read);
                (stack, entries.collect())
            })
        };
        // Five men take seconds, and are spooled only where memory is too short for more threads.
        if self.cpu.threads == 1 || self.layout.ending.material.men() <= ON_THE_SPOT {
            return read().try_for_each(replay);
        }
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::sync_channel(0);
            for sender in vec![sender; JOURNAL_READERS] {
                let reader = move || read().try_for_each(|entries| sender.send(entries).ok());
                thread::Builder::new()
                    .spawn_scoped(scope, reader)
                    .map_err(|cause| Error::System { cause })?;
            }
            receiver.into_iter().par_bridge().try_for_each(replay)
        })
    }

    /// Puts some blocks into pages. `scores` has just these blocks.
    fn put_stacks(&self, cpu: Cpu, mut scores: Scores, blocks: Range<usize>) -> Result<(), Error> {
        self.twins.fill_in(&mut scores, blocks.clone());
        if self.solved.men() == self.layout.men() {
            let blocks = blocks.zip(scores.blocks_mut()).collect();
            cpu.try_map(blocks, |(block, scores)| (self.put)(block, &scores))?;
            return Ok(());
        }
        let view = View::new(self.solved, &scores, &self.lineup, Symmetry::IDENTITY);
        cpu.try_map(blocks.collect(), |block| {
            let mut one = Scores::of_blocks(self.layout, &[0])?;
            let men = self.layout.outer_men(self.lineup, block);
            view.lower_some(cpu.level, self.layout, &mut [(men, one.block_mut(0))]);
            (self.put)(block, &one.block_mut(0))
        })?;
        Ok(())
    }
}
