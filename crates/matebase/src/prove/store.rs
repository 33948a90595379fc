//! The subgames that are solved.

use rustc_hash::FxHashMap;

use super::proved::Proved;
use super::solver::Solver;
use super::subgame::{Men, Subgame};
use crate::chess::Position;

/// What the map, with its room to grow, and the allocator add to each subgame.
const BOOKKEEPING: u64 = 512;

#[derive(Default)]
pub(crate) struct ProofStore {
    /// Those with the same men, in the order in which they were solved.
    solved: FxHashMap<Men, Vec<Proved>>,
    bytes: u64,
}

impl ProofStore {
    /// The bytes that a subgame of so many rows takes in it.
    pub(super) fn bytes_for(rows: usize) -> u64 {
        Solver::bytes(rows).0 + BOOKKEEPING
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(super) fn get(&self, subgame: &Subgame) -> Option<&Proved> {
        let alike = self.solved.get(&subgame.men())?;
        alike.iter().rfind(|proved| proved.subgame == *subgame)
    }

    /// Those with the position's men whose claims are true in chess. No guess gets past this.
    pub(super) fn sound_for(&self, position: &Position) -> impl Iterator<Item = &Proved> {
        let alike = Men::of(position).and_then(|men| self.solved.get(&men));
        (alike.into_iter().flatten()).filter(|proved| proved.subgame.is_sound())
    }

    pub(super) fn insert(&mut self, proved: Proved) {
        self.bytes += ProofStore::bytes_for(proved.bits.len() / 2);
        let alike = self.solved.entry(proved.subgame.men()).or_default();
        alike.reserve_exact(1);
        alike.push(proved);
    }

    #[cfg(feature = "__inside")]
    pub(super) fn get_mut(&mut self, subgame: &Subgame) -> Option<&mut Proved> {
        let alike = self.solved.get_mut(&subgame.men())?;
        alike.iter_mut().find(|proved| proved.subgame == *subgame)
    }

    /// Drops subgames that may go, until it takes no more than so many bytes.
    pub(super) fn shrink_to(&mut self, bytes: u64, may_go: impl Fn(&Subgame) -> bool) {
        if self.bytes <= bytes {
            return;
        }
        self.solved.retain(|_, alike| {
            alike.retain(|proved| {
                let goes = self.bytes > bytes && may_go(&proved.subgame);
                if goes {
                    self.bytes -= ProofStore::bytes_for(proved.bits.len() / 2);
                }
                !goes
            });
            !alike.is_empty()
        });
    }
}
