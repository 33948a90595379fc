//! Plans and solves subgames, the last in the game first, within limits of memory and work.

use rustc_hash::FxHashSet;

use super::key::Subgame;
use super::plan::{SubgamePlan, Tier, bytes_to_keep, fits};
use super::planner::{Planned, Planner};
use super::proved::Proved;
use super::rows::Rows;
use super::shelf::Shelf;
use super::solver::Tick;
use super::store::SubgameStore;
use crate::chess::Error;
use crate::cpu::Cpu;

/// Sets so many bytes aside if it can, and gives the most that the proof may take now.
pub(crate) type Reserve<'a> = dyn Fn(u64) -> u64 + Sync + 'a;

/// The ways of proving that may be used. Only tests do without one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "__inside"), allow(dead_code))]
pub(crate) enum Methods {
    #[default]
    Both,
    Subgames,
    Search,
}

/// Solves subgames for one proof. All costs are those of [`cost`](super::plan::cost): roughly the nanoseconds of one
/// core, but the same on every machine.
pub(crate) struct Runner<'a> {
    pub cpu: Cpu,
    pub store: &'a mut SubgameStore,
    pub shelf: &'a dyn Shelf,
    /// Reserves the memory for the store, the plan, and the work in hand.
    pub reserve: &'a Reserve<'a>,
    pub tick: &'a Tick<'a>,
    /// Estimates from the work so far how much more the time allows.
    pub work_in_time: &'a (dyn Fn(u64) -> u64 + Sync),
    /// Hears how much of a plan's cost is done, and the whole.
    pub progress: &'a (dyn Fn(u64, u64) + Sync),
    pub methods: Methods,
    /// The bytes that the proof takes outside its subgames.
    pub other_bytes: u64,
    /// The most that all work may cost.
    pub budget: u64,
    pub spent: u64,
    /// The least that is left of a try which was cut short, or which the budget did not allow.
    pub unfinished: Option<u64>,
    /// Why a try was given up for lack of memory, if one was.
    pub refusal: Option<Error>,
    /// The roots that are being solved, or whose solving was cut short.
    pub goal: Vec<Subgame>,
    /// Subgames have gone to the shelf, so the store may have dropped some that a plan still reads.
    pub is_shelving: bool,
}

impl Runner<'_> {
    /// Sets so many bytes aside for subgames if it can, and gives the most that they may take now.
    pub fn memory(&self, bytes: u64) -> u64 {
        let others = self.other_bytes + self.shelf.bytes();
        (self.reserve)(bytes + others).saturating_sub(others)
    }

    /// About the work that the budget and the time still allow.
    pub fn work_left(&self) -> u64 {
        (self.work_in_time)(self.spent).min(self.budget.saturating_sub(self.spent))
    }

    /// Whether the budget allows work that costs more than this.
    pub fn can_afford(&mut self, cost: u64) -> bool {
        let can_afford = cost < self.budget.saturating_sub(self.spent);
        if !can_afford {
            self.unfinished = Some(self.unfinished.map_or(cost, |least| least.min(cost)));
        }
        can_afford
    }

    /// Solves the roots, and gives what that cost; or else, if it would cost too much, the least that it would.
    pub fn solve_within(
        &mut self,
        roots: &[Subgame],
        most_cost: u64,
    ) -> Result<Result<u64, u64>, Error> {
        let most_cost = most_cost.min(self.budget.saturating_sub(self.spent));
        self.goal = roots.into();
        let mut plan = SubgamePlan::default();
        let solved = self.plan_and_run(&mut plan, roots, most_cost);
        match solved {
            Err(Error::Cancelled) => {
                self.unfinished = self.unfinished.into_iter().chain([plan.cost]).min()
            }
            _ => self.goal.clear(),
        }
        solved
    }

    /// Whether a subgame is solved, here or on the shelf.
    pub fn has(&self, subgame: &Subgame) -> bool {
        self.store.get(subgame).is_some() || self.shelf.has(subgame)
    }

    /// Solves a subgame that the store has dropped.
    pub fn solve_anew(&mut self, subgame: Subgame) -> Result<&Proved, Error> {
        if self.solve_within(&[subgame], u64::MAX)?.is_err() {
            return Err(Error::Cancelled);
        }
        Ok(self.solved(&subgame))
    }

    /// Goes on after an error if that only says that one try is too large for the memory.
    pub fn tolerate_refusal(&mut self, error: Error) -> Result<(), Error> {
        match error {
            Error::MemoryLimit { .. } | Error::System { .. } => {
                self.refusal = Some(error);
                Ok(())
            }
            error => Err(error),
        }
    }

    pub fn solved(&self, subgame: &Subgame) -> &Proved {
        let proved = self.store.get(subgame);
        proved.expect("a plan solves a subgame first, and keeps it until it is last read")
    }

    /// Plans the roots, and again with a smaller store for as long as the plan is crowded.
    pub(super) fn plan(
        &mut self,
        plan: &mut SubgamePlan,
        roots: &[Subgame],
        most_cost: u64,
    ) -> Result<Planned, Error> {
        loop {
            let memory = self.memory(self.store.bytes());
            let planner = Planner {
                cpu: self.cpu,
                store: self.store,
                shelf: self.shelf,
                most_cost,
                memory,
                tick: self.tick,
            };
            let planned = planner.plan(plan, roots)?;
            self.spent += plan.cost_of_planning();
            if planned != Planned::Crowded {
                return Ok(planned);
            }
            self.save();
            let goal = memory.saturating_sub(2 * plan.bytes() + memory / 8);
            self.store
                .shrink_to(goal, |subgame| plan.last_read(subgame).is_none());
            self.store.shrink_to(goal, |_| true);
            *plan = SubgamePlan::default();
        }
    }

    /// Plans and solves the roots, and again if the shelf has lost what it was thought to have. After an error, the
    /// plan's cost is the cost of the rest.
    fn plan_and_run(
        &mut self,
        plan: &mut SubgamePlan,
        roots: &[Subgame],
        most_cost: u64,
    ) -> Result<Result<u64, u64>, Error> {
        loop {
            *plan = SubgamePlan::default();
            if self.plan(plan, roots, most_cost)? != Planned::Whole {
                return Ok(Err(most_cost));
            }
            let (whole, before) = (plan.cost, self.spent);
            if !self.shelf.is_open() {
                fits(
                    plan.bytes() + plan.least_peak(),
                    self.memory(self.store.bytes()),
                )?;
            }
            let ran = self.run_tiers(plan);
            (self.progress)(whole, whole);
            plan.cost = whole.saturating_sub(self.spent - before);
            if ran?
                && (!self.uses_shelf(plan)
                    || self.make_room(plan, Tier::MAX, 0, || roots.iter().copied().collect())?)
            {
                return Ok(Ok(whole));
            }
        }
    }

    /// Brings some subgames into the store, and makes room for some more bytes. Says whether the shelf still had them.
    ///
    /// The store drops first what the plan never reads, then what the plan has read for the last time, and then what
    /// is on the shelf.
    pub(super) fn make_room(
        &mut self,
        plan: &SubgamePlan,
        tier: Tier,
        bytes: u64,
        needed: impl FnOnce() -> FxHashSet<Subgame>,
    ) -> Result<bool, Error> {
        // Listing what is needed takes a tenth of a pawn ending's time, and nothing is lacking before a shelf is used.
        let in_all = self.store.bytes() + plan.bytes() + bytes;
        if !self.uses_shelf(plan) && in_all <= self.memory(in_all) {
            return Ok(true);
        }
        let needed = needed();
        let to_load = |subgame: &Subgame| 2 * bytes_to_keep(subgame, Rows::count(subgame));
        let wanted_beside = |store: &SubgameStore| {
            let lacking = needed.iter().filter(|subgame| store.get(subgame).is_none());
            plan.bytes() + bytes + lacking.map(to_load).sum::<u64>()
        };
        let wanted = wanted_beside(self.store);
        let memory = self.memory(self.store.bytes() + wanted);
        if self.store.bytes() + wanted > memory {
            self.save();
            // An eighth more, as each round looks at the whole store.
            let goal = memory.saturating_sub(wanted + memory / 8);
            self.store
                .shrink_to(goal, |subgame| plan.last_read(subgame).is_none());
            self.store
                .shrink_to(goal, |subgame| plan.last_read(subgame) < Some(tier));
            if self.uses_shelf(plan) {
                self.store.shrink_to(goal, |subgame| {
                    !needed.contains(subgame) && self.shelf.has(subgame)
                });
            }
            if self.store.bytes() + wanted > memory && self.uses_shelf(plan) {
                // A few that are needed may hold on to whole slabs.
                self.store.shrink_to(0, |subgame| self.shelf.has(subgame));
            }
        }
        fits(self.store.bytes() + wanted_beside(self.store), memory)?;
        self.store.load(self.cpu, needed, self.shelf)
    }

    fn uses_shelf(&self, plan: &SubgamePlan) -> bool {
        plan.reads_shelf || self.is_shelving
    }

    /// Puts all that is solved on the shelf, if that is open.
    pub fn save(&mut self) {
        if self.shelf.is_open() && self.store.bytes() > 0 {
            let unsaved = self
                .store
                .all()
                .filter(|proved| !self.shelf.has(&proved.subgame));
            self.shelf
                .save(&Vec::from_iter(unsaved.map(Proved::shelved)), &self.goal);
            self.is_shelving = true;
        }
    }
}
