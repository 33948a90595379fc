//! Follows a plan: solves its subgames, the last in the game first, within a limit of memory.

use super::check::check;
use super::exits::for_each_child;
use super::plan::{Plan, Planner, Tier, bytes_to_solve, fits};
use super::proved::{Cell, Proved};
use super::rows::Rows;
use super::solver::{Solver, Tick};
use super::store::ProofStore;
use super::subgame::Subgame;
use crate::chess::Error;
use crate::cpu::Cpu;

/// The most subgames that are solved side by side.
const BATCH: usize = 4096;

/// Where subgames are solved, and within which limits.
pub(crate) struct Workshop<'a> {
    pub cpu: Cpu,
    pub store: &'a mut ProofStore,
    /// For the store, the plan, and the work in hand.
    pub memory: u64,
    pub tick: &'a Tick<'a>,
    /// The cells that have been checked, if that is wanted.
    pub checked: Option<u64>,
}

impl Workshop<'_> {
    /// `None` if it would cost more.
    pub(super) fn plan(&self, roots: &[Subgame], most_cost: u64) -> Result<Option<Plan>, Error> {
        let planner = Planner {
            store: self.store,
            most_cost,
            memory: self.memory,
            tick: self.tick,
        };
        planner.plan(roots)
    }

    pub(super) fn run(&mut self, plan: &Plan) -> Result<(), Error> {
        let mut unsolved = plan.unsolved().into_iter().peekable();
        while let Some(&(tier, _)) = unsolved.peek() {
            let mut batch = Vec::new();
            let mut bytes = 0;
            while bytes <= self.memory / 64
                && batch.len() < BATCH
                && let Some((_, subgame)) = unsolved.next_if(|next| next.0 == tier)
            {
                bytes += bytes_to_solve(Rows::count(subgame));
                batch.push(subgame);
            }
            self.make_room(plan, tier, bytes)?;
            self.solve_side_by_side(batch)?;
        }
        Ok(())
    }

    /// Solves a subgame once more, but only until the attacker has won this cell.
    pub(super) fn solve_until(&mut self, subgame: Subgame, cell: Cell) -> Result<Proved, Error> {
        let mut children = Vec::new();
        for_each_child(&subgame, |child| children.push(child));
        let plan = self.plan(&children, u64::MAX)?.unwrap_or_default();
        self.run(&plan)?;
        self.make_room(&plan, Tier::MAX, bytes_to_solve(Rows::count(&subgame)))?;
        self.solve(self.cpu, subgame, Some(cell))
    }

    fn solve_side_by_side(&mut self, batch: Vec<&Subgame>) -> Result<(), Error> {
        // With enough to go round, each stays in one core's cache.
        let within = match batch.len() > 4 * self.cpu.threads {
            true => Cpu::calling_thread(self.cpu.level),
            false => self.cpu,
        };
        let solve = |subgame: &Subgame| self.solve(within, *subgame, None);
        let solved = self.cpu.try_map(batch.clone(), solve)?;
        self.store.insert(solved)?;
        if let Some(checked) = self.checked {
            let check_one = |subgame| check(self.store, self.solved(subgame), self.tick);
            let counts = self.cpu.try_map(batch, check_one)?;
            self.checked = Some(checked + counts.iter().sum::<u64>());
        }
        Ok(())
    }

    fn solve(&self, cpu: Cpu, subgame: Subgame, until: Option<Cell>) -> Result<Proved, Error> {
        let solver = Solver {
            cpu,
            tick: self.tick,
            subgame,
            until,
        };
        solver.solve(|child| self.solved(child))
    }

    pub(super) fn solved(&self, subgame: &Subgame) -> &Proved {
        let proved = self.store.get(subgame);
        proved.expect("a plan solves a subgame first, and keeps it until it is last read")
    }

    /// Drops first what the plan never reads, and then what it has read for the last time.
    fn make_room(&mut self, plan: &Plan, tier: Tier, bytes: u64) -> Result<(), Error> {
        let wanted = plan.bytes() + bytes;
        if self.store.bytes() + wanted > self.memory {
            // An eighth more, as each round looks at the whole store.
            let goal = self.memory.saturating_sub(wanted + self.memory / 8);
            (self.store).shrink_to(goal, |subgame| plan.last_read(subgame).is_none());
            (self.store).shrink_to(goal, |subgame| plan.last_read(subgame) < Some(tier));
        }
        fits(self.store.bytes() + wanted, self.memory)
    }
}
