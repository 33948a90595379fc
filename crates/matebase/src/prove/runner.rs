//! Plans and solves subgames, the last in the game first, within limits of memory and work.

use super::check::check;
use super::exits::for_each_child;
use super::plan::{Planned, Planner, SubgamePlan, Tier, bytes_to_solve, cost, fits};
use super::proved::{Cell, Proved, cells_of};
use super::rows::Rows;
use super::solver::{SubgameSolver, Tick};
use super::store::ProofStore;
use super::subgame::Subgame;
use crate::chess::{Error, Position};
use crate::cpu::Cpu;

/// The most subgames that are solved side by side.
const BATCH: usize = 4096;

/// Sets so many bytes aside if it can, and gives the most that the proof may take now.
pub(crate) type Reserve<'a> = dyn Fn(u64) -> u64 + Sync + 'a;

/// All costs are those of [`cost`]: roughly the nanoseconds of one core, but the same on every machine.
pub(crate) struct Runner<'a> {
    pub cpu: Cpu,
    pub store: &'a mut ProofStore,
    /// For the store, the plan, and the work in hand.
    pub reserve: &'a Reserve<'a>,
    pub tick: &'a Tick<'a>,
    /// The cells that have been checked, if that is wanted.
    pub checked: Option<u64>,
    /// The most that all work may cost.
    pub budget: u64,
    pub spent: u64,
    /// The least that is left of a try which was cut short, or which the budget did not allow.
    pub unfinished: Option<u64>,
    /// Why a try was given up for lack of memory, if one was.
    pub refusal: Option<Error>,
}

impl Runner<'_> {
    /// Whether the budget allows work that costs more than this.
    pub(super) fn can_afford(&mut self, cost: u64) -> bool {
        let can_afford = cost < self.budget.saturating_sub(self.spent);
        if !can_afford {
            self.unfinished = Some(self.unfinished.map_or(cost, |least| least.min(cost)));
        }
        can_afford
    }

    /// Solves the roots, and gives what that cost; or else, if it would cost too much, the least that it would.
    pub(super) fn solve_within(
        &mut self,
        roots: &[Subgame],
        most_cost: u64,
    ) -> Result<Result<u64, u64>, Error> {
        let most_cost = most_cost.min(self.budget.saturating_sub(self.spent));
        let mut plan = SubgamePlan::default();
        let solved = match self.plan(&mut plan, roots, most_cost) {
            Ok(Planned::Whole) => self.run(&mut plan).map(Ok),
            planned => planned.map(|_| Err(most_cost)),
        };
        if matches!(solved, Err(Error::Cancelled)) {
            self.unfinished = self.unfinished.into_iter().chain([plan.cost]).min();
        }
        solved
    }

    /// For each of `afters`, the ply of a subgame at which the attacker wins it, if that is before he wins `position`.
    pub(super) fn plies_to_win(
        &mut self,
        subgame: Subgame,
        position: &Position,
        afters: &[&Position],
    ) -> Result<Vec<Option<u32>>, Error> {
        let rows = Rows::count(&subgame);
        let mut children = Vec::new();
        for_each_child(&subgame, |child| children.push(child));
        if self.solve_within(&children, u64::MAX)?.is_err()
            || !self.can_afford(cost(&subgame, rows) / 2)
        {
            return Ok(Vec::new());
        }
        let mut plan = SubgamePlan::default();
        self.plan(&mut plan, &children, u64::MAX)?;
        self.make_room(&plan, Tier::MAX, bytes_to_solve(rows))?;
        self.spent += cost(&subgame, rows) / 2;

        let cells = |position| Vec::from_iter(cells_of(&subgame, position));
        let goal = cells(position);
        let watched: Vec<Vec<Cell>> = afters.iter().map(|after| cells(after)).collect();
        let mut plies = vec![None; afters.len()];
        let mut watch = |ply: u32, is_won: &dyn Fn(Cell) -> bool| {
            for (cells, plies) in watched.iter().zip(&mut plies) {
                if cells.iter().any(|&cell| is_won(cell)) {
                    plies.get_or_insert(ply);
                }
            }
            goal.iter().any(|&cell| is_won(cell))
        };
        self.solver(self.cpu, subgame)
            .solve(&|child| self.solved(child), &mut watch)?;
        Ok(plies)
    }

    /// Goes on after an error if that only says that one try is too large for the memory.
    pub(super) fn bear(&mut self, error: Error) -> Result<(), Error> {
        match error {
            Error::MemoryLimit { .. } | Error::System { .. } => {
                self.refusal = Some(error);
                Ok(())
            }
            error => Err(error),
        }
    }

    pub(super) fn solved(&self, subgame: &Subgame) -> &Proved {
        let proved = self.store.get(subgame);
        proved.expect("a plan solves a subgame first, and keeps it until it is last read")
    }

    /// It starts again with a smaller store for as long as the plan is crowded.
    fn plan(
        &mut self,
        plan: &mut SubgamePlan,
        roots: &[Subgame],
        most_cost: u64,
    ) -> Result<Planned, Error> {
        loop {
            let memory = (self.reserve)(self.store.bytes());
            let planner = Planner {
                store: self.store,
                most_cost,
                memory,
                tick: self.tick,
            };
            let planned = planner.plan(plan, roots)?;
            self.spent += plan.cost_of_planning();
            if planned != Planned::Crowded {
                return Ok(planned);
            }
            let goal = memory.saturating_sub(2 * plan.bytes() + memory / 8);
            self.store
                .shrink_to(goal, |subgame| plan.last_read(subgame).is_none());
            self.store.shrink_to(goal, |_| true);
            *plan = SubgamePlan::default();
        }
    }

    /// Gives what it cost. If it fails, the plan's cost is that of the rest.
    fn run(&mut self, plan: &mut SubgamePlan) -> Result<u64, Error> {
        let (whole, before) = (plan.cost, self.spent);
        let ran = self.run_tiers(plan);
        plan.cost = whole.saturating_sub(self.spent - before);
        ran.map(|()| whole)
    }

    fn run_tiers(&mut self, plan: &SubgamePlan) -> Result<(), Error> {
        let most_bytes = (self.reserve)(self.store.bytes()) / 64;
        let mut unsolved = plan.unsolved().into_iter().peekable();
        while let Some(&(tier, _)) = unsolved.peek() {
            let mut batch = Vec::new();
            let (mut bytes, mut work) = (0, 0);
            while bytes <= most_bytes
                && batch.len() < BATCH
                && let Some((_, subgame)) = unsolved.next_if(|next| next.0 == tier)
            {
                let rows = Rows::count(subgame);
                bytes += bytes_to_solve(rows);
                work += cost(subgame, rows);
                batch.push(subgame);
            }
            self.make_room(plan, tier, bytes)?;
            self.solve_side_by_side(batch)?;
            self.spent += work;
        }
        Ok(())
    }

    fn solve_side_by_side(&mut self, batch: Vec<&Subgame>) -> Result<(), Error> {
        // With enough to go round, each stays in one core's cache.
        let within = match batch.len() > 4 * self.cpu.threads {
            true => Cpu::calling_thread(self.cpu.level),
            false => self.cpu,
        };
        let solve = |subgame: &Subgame| {
            let solver = self.solver(within, *subgame);
            solver.solve(&|child| self.solved(child), &mut |_, _| false)
        };
        let solved = self.cpu.try_map(batch.clone(), solve)?;
        self.store.insert(solved)?;
        if let Some(checked) = self.checked {
            let check_one = |subgame| check(self.store, self.solved(subgame), self.tick);
            let counts = self.cpu.try_map(batch, check_one)?;
            self.checked = Some(checked + counts.iter().sum::<u64>());
        }
        Ok(())
    }

    fn solver(&self, cpu: Cpu, subgame: Subgame) -> SubgameSolver<'_> {
        SubgameSolver {
            cpu,
            tick: self.tick,
            subgame,
        }
    }

    /// Drops first what the plan never reads, and then what it has read for the last time.
    fn make_room(&mut self, plan: &SubgamePlan, tier: Tier, bytes: u64) -> Result<(), Error> {
        let wanted = plan.bytes() + bytes;
        let memory = (self.reserve)(self.store.bytes() + wanted);
        if self.store.bytes() + wanted > memory {
            // An eighth more, as each round looks at the whole store.
            let goal = memory.saturating_sub(wanted + memory / 8);
            (self.store).shrink_to(goal, |subgame| plan.last_read(subgame).is_none());
            (self.store).shrink_to(goal, |subgame| plan.last_read(subgame) < Some(tier));
        }
        fits(self.store.bytes() + wanted, memory)
    }
}
