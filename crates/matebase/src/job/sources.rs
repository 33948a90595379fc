//! Where the children of a job's slices come from.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::bias::Bias;
use super::goal::{DtzNeed, Goal, Need};
use crate::chess::{Error, Role};
use crate::slice::{Ending, Layout, Metric, Slice, SliceMap, SolvedSlice};
use crate::solve::{Child, edges};
use crate::sort;
use crate::store::{Folder, Scoring, Store};

/// The sources of a job's children. The store is asked once about each ending, so that the job's schedule and its work
/// agree.
pub(crate) struct Sources<'a> {
    pub store: &'a Store,
    pub goal: Goal,
    /// Slices that the caller has solved already, and that the store does not have.
    pub given: SliceMap,
    layouts: Mutex<FxHashMap<Ending, Arc<Layout>>>,
    is_read: Mutex<FxHashMap<Ending, bool>>,
}

/// The children of one slice.
#[derive(Default)]
pub(crate) struct Needs {
    /// The children that must be in memory.
    pub slices: Vec<(Slice, Need)>,
    /// How many exits lead into a file.
    pub read: usize,
}

impl<'a> Sources<'a> {
    pub fn new(store: &'a Store, goal: Goal) -> Sources<'a> {
        Sources {
            store,
            goal,
            given: SliceMap::default(),
            layouts: Mutex::default(),
            is_read: Mutex::default(),
        }
    }

    pub fn layout(&self, ending: Ending) -> Arc<Layout> {
        self.layouts
            .lock()
            .entry(ending)
            .or_insert_with(|| Arc::new(Layout::new(ending)))
            .clone()
    }

    pub fn needs(&self, slice: Slice) -> Result<Needs, Error> {
        let mut needs = Needs::default();
        if slice.promoter().is_some() {
            for choice in self.choices(slice) {
                let location = choice.location();
                if self.file(location.slice.ending)?.is_none() {
                    needs
                        .slices
                        .push((location.slice, Need::side(location.turn, DtzNeed::IfChosen)));
                }
            }
            return Ok(needs);
        }
        for edge in edges(&self.layout(slice.ending), slice) {
            let location = edge.child.location();
            // Beside promoting, the one way into a file is to give up the last castling right.
            if !edge.zeroing && self.file(location.slice.ending)?.is_some() {
                needs.read += 1;
            } else {
                let dtz = if edge.zeroing {
                    DtzNeed::IfDeep
                } else {
                    DtzNeed::WithParent
                };
                needs
                    .slices
                    .push((location.slice, Need::side(location.turn, dtz)));
            }
        }
        Ok(needs)
    }

    /// A slice and those that it leads to with the clock running, each after all that it needs.
    pub fn phase(&self, slice: Slice) -> Vec<Slice> {
        let mut slices = vec![slice];
        let mut next = 0;
        while let Some(&parent) = slices.get(next).filter(|_| slice.ending.castling.any()) {
            for edge in edges(&self.layout(parent.ending), parent) {
                let child = edge.child.location().slice;
                if !edge.zeroing && !slices.contains(&child) {
                    slices.push(child);
                }
            }
            next += 1;
        }
        sort::by_key(&mut slices, |slice| slice.height());
        slices
    }

    /// The choices of a promotion that the goal allows.
    pub fn choices(&self, promotion: Slice) -> Vec<Child> {
        let layout = self.layout(promotion.ending);
        let promoter = promotion.promoter().expect("a pawn is on its last rank");
        let is_free = (self.goal.bias()).is_none_or(|bias| bias.allows_under_promotion(promotion));
        let roles = Role::PROMOTIONS
            .into_iter()
            .filter(|&role| is_free || role == Role::Queen);
        let choice = |role: Role| Child {
            lineup: layout.lineup(promotion).promoted(role, layout.mobile),
            turn: !promoter,
        };
        roles.map(choice).collect()
    }

    /// What is solved of a slice. A biased game gains by exact scores, as they are the tightest of bounds.
    pub(super) fn known(&self, slice: Slice) -> Option<Arc<SolvedSlice>> {
        let (memory, material) = (&self.store.memory, slice.material());
        let takes_exact = self.goal.bias().is_some() && Bias::takes_exact(material);
        let exact = takes_exact
            .then(|| memory.get(Scoring::Chess, slice))
            .flatten();
        let exact = exact.filter(|solved| solved.get(Metric::Dtm).is_some());
        let at_hand = self.given.get(&slice).cloned().or(exact);
        at_hand.or_else(|| memory.get(self.goal.scoring(material), slice))
    }

    /// The folder, if the positions that an exit leads to in this ending are read from there.
    pub(super) fn file(&self, ending: Ending) -> Result<Option<&'a Folder>, Error> {
        if !matches!(self.goal, Goal::Both | Goal::Only(_) | Goal::Biased(_)) {
            return Ok(None);
        }
        let is_read = match self.is_read.lock().entry(ending) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(unknown) => *unknown.insert(self.store.reads_exits_from_file(ending)?),
        };
        Ok(self.store.folder().filter(|_| is_read))
    }
}
