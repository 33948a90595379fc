//! The part that kept proofs have in one answer: what they already say, and the keeping of a new one.

use crate::chess::{Error, Position};
use crate::cpu::Cpu;
use crate::prove::{Findings, Keeping, Keepsake, Runner, Scheduler, Subgame, SubgameStore};
use crate::store::{Shelves, Store};

pub(super) struct Keeper<'a> {
    store: &'a Store,
    position: &'a Position,
    pub shelves: Shelves<'a>,
    task: Task,
}

enum Task {
    /// Nothing is to be kept.
    Read,
    /// The proof is to be kept. These are the roots that an earlier process was solving when it ended.
    Keep(Vec<Subgame>),
    /// All that was asked for is kept already.
    Done,
}

impl<'a> Keeper<'a> {
    /// Opens the kept proofs that may hold the position.
    pub fn new(store: &'a Store, position: &'a Position) -> Keeper<'a> {
        let shelves = Shelves::new(
            store.kept.as_ref(),
            position,
            &store.proofs.notebook,
            &store.notes,
        );
        Keeper {
            store,
            position,
            shelves,
            task: Task::Read,
        }
    }

    /// Notes the answer that was kept for this very position, and says whether there is one.
    pub fn recall_answer(store: &Store, position: &Position) -> bool {
        let kept = store.kept.as_ref();
        kept.is_some_and(|kept| kept.recall_answer(position, &store.proofs.notebook, &store.notes))
    }

    /// Reads the kept subgames of the position and of its moves.
    pub fn recall_subgames(&self, cpu: Cpu, into: &mut SubgameStore) -> Result<(), Error> {
        let afters = self
            .position
            .children()
            .flat_map(|(after, _)| self.shelves.holding(&after));
        into.load(
            cpu,
            afters.chain(self.shelves.holding(self.position)),
            &self.shelves,
        )
        .map(drop)
    }

    /// Waits until no other process works on the position. `is_complete` says whether all that is asked for is known.
    pub fn begin(
        &mut self,
        waiting: &dyn Fn() -> Result<(), Error>,
        is_complete: impl Fn() -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let goal = self
            .shelves
            .begin(self.position, &self.store.proofs.notebook, waiting)?;
        let is_kept = Keeper::recall_answer(self.store, self.position) && is_complete()?;
        self.task = if is_kept {
            Task::Done
        } else {
            Task::Keep(goal)
        };
        Ok(())
    }

    /// Runs the scheduler, after taking up the unfinished work if there is any.
    pub fn settle(&self, scheduler: &mut Scheduler, every_move: bool) -> Result<(), Error> {
        match &self.task {
            Task::Read => scheduler.settle(every_move),
            Task::Keep(goal) => scheduler
                .take_up(goal)
                .and_then(|()| scheduler.settle(every_move)),
            Task::Done => Ok(()),
        }
    }

    /// Keeps a finished proof, or else saves the work. `None` if nothing was to be kept, or if there is no work to save.
    pub fn finish(
        &self,
        findings: &Findings,
        runner: &mut Runner,
        is_finished: bool,
    ) -> Option<Keeping> {
        let keeping = match self.task {
            Task::Read => return None,
            Task::Done => Ok(Keeping::Kept),
            Task::Keep(_) if is_finished => {
                let keepsake = Keepsake::new(findings);
                self.shelves
                    .finish(&keepsake, runner.store)
                    .map(|()| Keeping::Kept)
            }
            Task::Keep(_) => {
                runner.save();
                match self.shelves.take_failure() {
                    Some(error) => Err(error),
                    None if self.shelves.has_saved_work() => Ok(Keeping::Saved),
                    None => return None,
                }
            }
        };
        let noted = keeping.map_err(|error| self.store.notes.add(error.to_string()));
        Some(noted.unwrap_or(Keeping::Failed))
    }
}
