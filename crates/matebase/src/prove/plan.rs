//! Lists the subgames that a proof still needs, and solves them, the last in the game first.

use rustc_hash::FxHashMap;

use super::check::check;
use super::exits::for_each_child;
use super::proved::{Cell, Proved, Rows};
use super::solver::{Solver, Tick};
use super::store::ProofStore;
use super::subgame::Subgame;
use crate::chess::Error;
use crate::cpu::Cpu;

/// What a plan takes for each subgame, with its map's room to grow.
const BYTES_PER_VISIT: u64 = 256;
/// The most subgames that are solved side by side.
const BATCH: usize = 4096;

/// Roughly the nanoseconds that a subgame takes on one core.
fn cost(subgame: &Subgame, rows: usize) -> u64 {
    let plies = subgame.rules.patience.horizon(rows).min(40);
    let per_row = match subgame.is_harmless() {
        true => 200,
        false => 600 + 50 * u64::from(plies),
    };
    3000 + rows as u64 * per_row
}

#[derive(Clone, Copy)]
struct Visit {
    /// 0 if it is solved, and else more than that of any child.
    level: u16,
    /// The highest level that reads it.
    last_read: u16,
}

#[derive(Default)]
pub(super) struct Plan {
    visits: FxHashMap<Subgame, Visit>,
    /// Of all that is not solved yet.
    pub cost: u64,
}

/// Why there is no plan.
pub(super) enum Unplanned {
    TooCostly,
    Failed(Error),
}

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
    pub(super) fn plan(&self, roots: &[Subgame], most_cost: u64) -> Result<Plan, Unplanned> {
        let mut plan = Plan::default();
        for root in roots {
            self.visit(&mut plan, root, most_cost)?;
        }
        for root in roots {
            plan.note_read(root, u16::MAX);
        }
        Ok(plan)
    }

    /// Gives the subgame's level. It recurses no deeper than the men have captures and pawn moves left.
    fn visit(&self, plan: &mut Plan, subgame: &Subgame, most_cost: u64) -> Result<u16, Unplanned> {
        if let Some(visit) = plan.visits.get(subgame) {
            return Ok(visit.level);
        }
        let mut level = 0;
        if self.store.get(subgame).is_none() {
            let rows = Rows::new(subgame).len;
            plan.cost += cost(subgame, rows);
            if plan.cost > most_cost {
                return Err(Unplanned::TooCostly);
            }
            (self.tick)()
                .and_then(|()| self.fits(2 * plan.bytes() + bytes_to_solve(rows)))
                .map_err(Unplanned::Failed)?;
            let mut children = Vec::new();
            for_each_child(subgame, |child| children.push(child));
            for child in &children {
                level = level.max(self.visit(plan, child, most_cost)?);
            }
            level += 1;
            for child in &children {
                plan.note_read(child, level);
            }
        }
        let last_read = 0;
        plan.visits.insert(*subgame, Visit { level, last_read });
        Ok(level)
    }

    pub(super) fn run(&mut self, plan: &Plan) -> Result<(), Error> {
        let mut unsolved: Vec<(u16, &Subgame)> = (plan.visits.iter())
            .map(|(subgame, visit)| (visit.level, subgame))
            .filter(|&(level, _)| level > 0)
            .collect();
        unsolved.sort_by_key(|&(level, _)| level);
        for alike in unsolved.chunk_by(|a, b| a.0 == b.0) {
            let mut rest = alike.iter().map(|&(_, subgame)| subgame).peekable();
            while rest.peek().is_some() {
                let mut batch = Vec::new();
                let mut bytes = 0;
                while bytes < self.memory / 32
                    && batch.len() < BATCH
                    && let Some(subgame) = rest.next()
                {
                    bytes += bytes_to_solve(Rows::new(subgame).len);
                    batch.push(subgame);
                }
                self.make_room(plan, alike[0].0, bytes)?;
                self.solve_side_by_side(batch)?;
            }
        }
        Ok(())
    }

    /// Solves a subgame once more, but only until the attacker has won this cell.
    pub(super) fn solve_until(&mut self, subgame: Subgame, cell: Cell) -> Result<Proved, Error> {
        let mut children = Vec::new();
        for_each_child(&subgame, |child| children.push(child));
        let plan = match self.plan(&children, u64::MAX) {
            Ok(plan) => plan,
            Err(Unplanned::Failed(error)) => return Err(error),
            Err(Unplanned::TooCostly) => return Err(Error::Cancelled),
        };
        self.run(&plan)?;
        self.make_room(&plan, u16::MAX, bytes_to_solve(Rows::new(&subgame).len))?;
        self.solve(self.cpu, subgame, Some(cell))
    }

    fn solve_side_by_side(&mut self, batch: Vec<&Subgame>) -> Result<(), Error> {
        // With enough to go round, each stays in one core's cache.
        let within = match batch.len() > 4 * self.cpu.threads {
            true => Cpu::calling_thread(self.cpu.level),
            false => self.cpu,
        };
        let solve = |subgame: &Subgame| self.solve(within, *subgame, None);
        for proved in self.cpu.try_map(batch.clone(), solve)? {
            self.store.insert(proved);
        }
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
    fn make_room(&mut self, plan: &Plan, level: u16, bytes: u64) -> Result<(), Error> {
        let wanted = plan.bytes() + bytes;
        if self.fits(self.store.bytes() + wanted).is_err() {
            // An eighth more, as each round looks at the whole store.
            let goal = self.memory.saturating_sub(wanted + self.memory / 8);
            let last_read = |subgame: &Subgame| plan.visits.get(subgame).map(|v| v.last_read);
            self.store
                .shrink_to(goal, |subgame| last_read(subgame).is_none());
            self.store
                .shrink_to(goal, |subgame| last_read(subgame) < Some(level));
        }
        self.fits(self.store.bytes() + wanted)
    }

    fn fits(&self, needed: u64) -> Result<(), Error> {
        let allowed = self.memory;
        match needed <= allowed {
            true => Ok(()),
            false => Err(Error::MemoryLimit { needed, allowed }),
        }
    }
}

impl Plan {
    fn note_read(&mut self, subgame: &Subgame, level: u16) {
        if let Some(visit) = self.visits.get_mut(subgame) {
            visit.last_read = visit.last_read.max(level);
        }
    }

    fn bytes(&self) -> u64 {
        self.visits.len() as u64 * BYTES_PER_VISIT
    }
}

fn bytes_to_solve(rows: usize) -> u64 {
    ProofStore::bytes_for(rows) + Solver::bytes(rows).1
}
