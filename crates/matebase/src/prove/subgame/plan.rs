//! The subgames that a proof still needs, and what they will cost.

use rustc_hash::FxHashMap;

use super::key::Subgame;
use super::solver::Workspace;
use super::store::BOOKKEEPING;
use crate::chess::{Error, RowBits};
use crate::sort;

/// The bytes that a plan takes for each subgame, with its room to grow.
const BYTES_PER_VISIT: u64 = 320;
/// The bytes of a row with both sides to move, in the subgames that pack best.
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

/// The most bytes that a subgame is likely to take in the store. Its rows seldom pack worse than two to one.
pub(super) fn bytes_to_keep(subgame: &Subgame, rows: usize) -> u64 {
    BOOKKEEPING
        + if subgame.is_harmless() {
            0
        } else {
            (rows * size_of::<RowBits>()) as u64
        }
}

/// The bytes that one thread takes to solve a subgame.
pub(super) fn bytes_to_solve(subgame: &Subgame, rows: usize) -> u64 {
    Workspace::bytes(if subgame.is_harmless() { 0 } else { rows })
}

/// The subgames of one tier need only those of lower ones. A subgame at tier 0 is solved already.
pub(super) type Tier = u16;

#[derive(Clone, Copy, Default)]
pub(super) struct Visit {
    pub tier: Tier,
    pub last_read: Tier,
    pub rows: u32,
    /// The subgame's number in a walk that goes depth first, so that those which share children are neighbours.
    pub order: u32,
}

#[derive(Default)]
pub(super) struct SubgamePlan {
    /// Each subgame's place in `visits`.
    pub places: FxHashMap<Subgame, u32>,
    pub visits: Vec<Visit>,
    /// The cost of all that is not solved yet.
    pub cost: u64,
    /// Some subgame that the plan takes for solved is only on the shelf.
    pub reads_shelf: bool,
}

impl SubgamePlan {
    /// The subgames to solve, tier by tier. Within one, those that share children stay together.
    pub fn unsolved(&self) -> Vec<(Tier, &Subgame)> {
        let mut unsolved: Vec<(Visit, &Subgame)> = (self.places.iter())
            .map(|(subgame, &place)| (self.visits[place as usize], subgame))
            .filter(|(visit, _)| visit.tier > 0)
            .collect();
        sort::by_key(&mut unsolved, |(visit, _)| (visit.tier, visit.order));
        let with_tier = |(visit, subgame): (Visit, _)| (visit.tier, subgame);
        unsolved.into_iter().map(with_tier).collect()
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
