//! Lists the subgames that a proof still needs.
//!
//! A pawn ending has millions, so their children are found on all threads. Only new subgames are added on one.

use std::ops::Range;

use super::exits::for_each_child;
use super::key::Subgame;
use super::plan::{SubgamePlan, Tier, Visit, bytes_to_keep, bytes_to_solve, cost, fits};
use super::rows::Rows;
use super::shelf::Shelf;
use super::solver::Tick;
use super::store::SubgameStore;
use crate::chess::Error;
use crate::cpu::Cpu;

/// So many subgames are looked at side by side. It is fixed, so that a plan is the same on every machine.
const BATCH: usize = 1024;
/// So many subgames are one thread's work at a time.
const SHARE: usize = 32;

/// What a plan is made within.
pub(super) struct Planner<'a> {
    pub cpu: Cpu,
    pub store: &'a SubgameStore,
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
    /// The store leaves the plan no room.
    Crowded,
}

/// What one thread has found out about some subgames.
#[derive(Default)]
struct Listing {
    unsolved: Vec<Unsolved>,
    /// The children of each unsolved subgame in turn: a child's place in the plan, or `None` for the next of `new`.
    children: Vec<Option<u32>>,
    new: Vec<Subgame>,
    reads_shelf: bool,
}

struct Unsolved {
    place: u32,
    rows: u32,
    children: usize,
    cost: u64,
    /// The bytes that solving and keeping the subgame takes.
    bytes: u64,
}

/// The subgames that are met so far, by their places in the plan.
#[derive(Default)]
struct Graph {
    unlisted: Vec<(u32, Subgame)>,
    /// Where each subgame's children lie in `children`. `None` for a subgame that is solved, or has its tier.
    unranked: Vec<Option<Range<u32>>>,
    children: Vec<u32>,
    /// How many subgames have their tier.
    ranked: u32,
}

impl Planner<'_> {
    pub fn plan(&self, plan: &mut SubgamePlan, roots: &[Subgame]) -> Result<Planned, Error> {
        let mut graph = Graph::default();
        let roots = Vec::from_iter(roots.iter().map(|&root| graph.meet(plan, root)));
        while !graph.unlisted.is_empty() {
            (self.tick)()?;
            // The latest come first, as most of their children are then in the plan already.
            let batch = (graph.unlisted).split_off(graph.unlisted.len().saturating_sub(BATCH));
            let list = |subgames: &[(u32, Subgame)]| self.list(plan, subgames);
            for listing in self.cpu.map(batch.chunks(SHARE).collect(), list) {
                let Some(largest) = graph.add(plan, listing) else {
                    continue;
                };
                fits(2 * plan.bytes() + largest, self.memory)?;
                if plan.cost > self.most_cost {
                    return Ok(Planned::TooCostly);
                }
                if plan.bytes() + self.store.bytes() > self.memory {
                    return Ok(Planned::Crowded);
                }
            }
        }
        for root in roots {
            graph.rank(&mut plan.visits, root as usize);
            plan.visits[root as usize].last_read = Tier::MAX;
        }
        Ok(Planned::Whole)
    }

    fn list(&self, plan: &SubgamePlan, subgames: &[(u32, Subgame)]) -> Listing {
        let mut listing = Listing::default();
        for &(place, ref subgame) in subgames {
            if self.store.get(subgame).is_some() {
                continue;
            }
            if self.shelf.has(subgame) {
                listing.reads_shelf = true;
                continue;
            }
            let before = listing.children.len();
            for_each_child(subgame, |child| {
                let place = plan.places.get(&child).copied();
                listing.children.push(place);
                listing.new.extend(place.is_none().then_some(child));
            });
            let rows = if subgame.is_harmless() {
                0
            } else {
                Rows::count(subgame)
            };
            listing.unsolved.push(Unsolved {
                place,
                rows: rows as u32,
                children: listing.children.len() - before,
                cost: cost(subgame, rows),
                bytes: bytes_to_solve(subgame, rows) + 2 * bytes_to_keep(subgame, rows),
            });
        }
        listing
    }
}

impl Graph {
    /// Gives a subgame's place, which is new if the plan lacks it.
    fn meet(&mut self, plan: &mut SubgamePlan, subgame: Subgame) -> u32 {
        *plan.places.entry(subgame).or_insert_with(|| {
            let place = plan.visits.len() as u32;
            plan.visits.push(Visit::default());
            self.unlisted.push((place, subgame));
            self.unranked.push(None);
            place
        })
    }

    /// Takes a listing in. Gives the most bytes that one of its subgames takes, unless all are solved.
    fn add(&mut self, plan: &mut SubgamePlan, listing: Listing) -> Option<u64> {
        plan.reads_shelf |= listing.reads_shelf;
        let mut start = self.children.len() as u32;
        let mut new = listing.new.into_iter();
        for child in listing.children {
            let place = child.or_else(|| Some(self.meet(plan, new.next()?)));
            self.children.extend(place);
        }
        for unsolved in &listing.unsolved {
            let end = start + unsolved.children as u32;
            self.unranked[unsolved.place as usize] = Some(start..end);
            plan.visits[unsolved.place as usize].rows = unsolved.rows;
            plan.cost += unsolved.cost;
            start = end;
        }
        listing.unsolved.iter().map(|unsolved| unsolved.bytes).max()
    }

    /// Gives a subgame its tier. It recurses no deeper than the men have captures and pawn moves left.
    fn rank(&mut self, visits: &mut [Visit], place: usize) -> Tier {
        if let Some(edges) = self.unranked[place].take() {
            let mut tier = 1;
            for edge in edges.clone() {
                tier = tier.max(self.rank(visits, self.children[edge as usize] as usize) + 1);
            }
            for edge in edges {
                let child = &mut visits[self.children[edge as usize] as usize];
                child.last_read = child.last_read.max(tier);
            }
            (visits[place].tier, visits[place].order) = (tier, self.ranked);
            self.ranked += 1;
        }
        visits[place].tier
    }
}
