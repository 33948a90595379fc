//! Lists the subgames that a proof still needs, and what they will cost.

use rustc_hash::FxHashMap;

use super::exits::for_each_child;
use super::key::Subgame;
use super::rows::Rows;
use super::shelf::Shelf;
use super::solver::{Tick, Workspace};
use super::store::{BOOKKEEPING, ProofStore};
use crate::chess::{Error, RowBits};
use crate::sort;

/// What a plan takes for each subgame, with its room to grow.
const BYTES_PER_VISIT: u64 = 320;
/// With both sides to move, in the subgames that pack best.
const LEAST_BYTES_PER_ROW: u64 = 160;
/// What listing one subgame costs, as [`cost`] counts.
const COST_PER_VISIT: u64 = 2_000;

/// Roughly the nanoseconds that a subgame takes on one core.
pub(super) fn cost(subgame: &Subgame, rows: usize) -> u64 {
    if subgame.is_harmless() {
        return 500;
    }
    if subgame.must_capture() {
        return 3_000 + rows as u64 * 400;
    }
    let plies = subgame.rules.horizon.last_ply(rows).min(40) * subgame.rules.ranks.count_ones() / 8;
    5_000 + rows as u64 * (1000 + 50 * u64::from(plies))
}

/// The most that a subgame is likely to take in the store. Its rows seldom pack worse than two to one.
pub(super) fn bytes_to_keep(subgame: &Subgame, rows: usize) -> u64 {
    BOOKKEEPING
        + if subgame.is_harmless() {
            0
        } else {
            (rows * size_of::<RowBits>()) as u64
        }
}

/// What one thread takes to solve a subgame.
pub(super) fn bytes_to_solve(subgame: &Subgame, rows: usize) -> u64 {
    Workspace::bytes(if subgame.is_harmless() { 0 } else { rows })
}

/// The subgames of one tier need only those of lower ones. Those at tier 0 are solved already.
pub(super) type Tier = u16;

#[derive(Clone, Copy)]
struct Visit {
    tier: Tier,
    last_read: Tier,
    rows: u32,
}

#[derive(Default)]
pub(super) struct SubgamePlan {
    /// Places in `visits`.
    places: FxHashMap<Subgame, u32>,
    visits: Vec<Visit>,
    /// Of all that is not solved yet.
    pub cost: u64,
    /// Some subgame that it takes for solved is only on the shelf.
    pub reads_shelf: bool,
}

/// What a plan is made within.
pub(super) struct Planner<'a> {
    pub store: &'a ProofStore,
    pub shelf: &'a dyn Shelf,
    pub most_cost: u64,
    /// The bytes for the plan and the store together.
    pub memory: u64,
    pub tick: &'a Tick<'a>,
}

/// How far a plan got.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Planned {
    Whole,
    TooCostly,
    /// The store leaves it no room.
    Crowded,
}

impl Planner<'_> {
    pub fn plan(&self, plan: &mut SubgamePlan, roots: &[Subgame]) -> Result<Planned, Error> {
        for root in roots {
            match self.visit(plan, root)? {
                Some(place) => plan.visits[place].last_read = Tier::MAX,
                None if plan.cost > self.most_cost => return Ok(Planned::TooCostly),
                None => return Ok(Planned::Crowded),
            }
        }
        Ok(Planned::Whole)
    }

    /// Gives the subgame's place. It recurses no deeper than the men have captures and pawn moves left.
    fn visit(&self, plan: &mut SubgamePlan, subgame: &Subgame) -> Result<Option<usize>, Error> {
        if let Some(&place) = plan.places.get(subgame) {
            return Ok(Some(place as usize));
        }
        let (mut tier, mut rows) = (0, 0);
        let is_stored = self.store.get(subgame).is_some();
        let is_shelved = !is_stored && self.shelf.has(subgame);
        plan.reads_shelf |= is_shelved;
        if !is_stored && !is_shelved {
            rows = if subgame.is_harmless() {
                0
            } else {
                Rows::count(subgame)
            };
            fits(
                2 * plan.bytes() + bytes_to_solve(subgame, rows) + 2 * bytes_to_keep(subgame, rows),
                self.memory,
            )?;
            (self.tick)()?;
            plan.cost += cost(subgame, rows);
            if plan.cost > self.most_cost || plan.bytes() + self.store.bytes() > self.memory {
                return Ok(None);
            }
            let mut children = Vec::with_capacity(16);
            for_each_child(subgame, |child| children.push(child));
            let places = children.iter().map(|child| self.visit(plan, child));
            let Some(places) = places.collect::<Result<Option<Vec<usize>>, Error>>()? else {
                return Ok(None);
            };
            let tiers = places.iter().map(|&place| plan.visits[place].tier);
            tier = tiers.max().unwrap_or(0) + 1;
            for place in places {
                plan.visits[place].last_read = plan.visits[place].last_read.max(tier);
            }
        }
        let place = plan.visits.len();
        plan.places.insert(*subgame, place as u32);
        plan.visits.push(Visit {
            tier,
            last_read: 0,
            rows: rows as u32,
        });
        Ok(Some(place))
    }
}

impl SubgamePlan {
    /// The subgames to solve, tier by tier. Within one, those that share children stay together.
    pub fn unsolved(&self) -> Vec<(Tier, &Subgame)> {
        let mut unsolved: Vec<(Tier, u32, &Subgame)> = (self.places.iter())
            .map(|(subgame, &place)| (self.visits[place as usize].tier, place, subgame))
            .filter(|&(tier, ..)| tier > 0)
            .collect();
        sort::by_key(&mut unsolved, |&(tier, place, _)| (tier, place));
        let without_place = |(tier, _, subgame)| (tier, subgame);
        unsolved.into_iter().map(without_place).collect()
    }

    /// The highest tier that needs a subgame, if any does.
    pub fn last_read(&self, subgame: &Subgame) -> Option<Tier> {
        Some(self.visits[*self.places.get(subgame)? as usize].last_read)
    }

    /// The bytes of the subgames that must be held at once, if they pack very well. No time is spent unless they fit.
    pub fn least_peak(&self) -> u64 {
        let tiers = self
            .visits
            .iter()
            .map(|visit| usize::from(visit.tier))
            .max()
            .unwrap_or(0);
        let mut changes = vec![0i64; tiers + 2];
        for visit in &self.visits {
            changes[usize::from(visit.tier)] += i64::from(visit.rows);
            changes[usize::from(visit.last_read).min(tiers) + 1] -= i64::from(visit.rows);
        }
        let held = changes.into_iter().scan(0, |rows, change| {
            *rows += change;
            Some(*rows)
        });
        held.max().unwrap_or(0) as u64 * LEAST_BYTES_PER_ROW
    }

    pub fn cost_of_planning(&self) -> u64 {
        self.visits.len() as u64 * COST_PER_VISIT
    }

    pub fn bytes(&self) -> u64 {
        self.visits.len() as u64 * BYTES_PER_VISIT
    }
}

pub(super) fn fits(needed: u64, allowed: u64) -> Result<(), Error> {
    match needed <= allowed {
        true => Ok(()),
        false => Err(Error::MemoryLimit { needed, allowed }),
    }
}

/// Roughly what one subgame with so many free pieces costs, without those after it.
pub(crate) fn cost_of_one(pieces: usize) -> u64 {
    5_000 + 3_000 * 56u64.pow(pieces as u32)
}
