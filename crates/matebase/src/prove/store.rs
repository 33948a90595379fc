//! The subgames that are solved.

use rustc_hash::FxHashMap;

use super::proved::Proved;
use super::slab::SlabRows;
use super::solver::SubgameSolver;
use super::subgame::{Men, Subgame};
use crate::chess::{Error, Position};

/// What the maps, with their room to grow, add to each subgame.
const BOOKKEEPING: u64 = 768;

#[derive(Default)]
pub(crate) struct ProofStore {
    solved: FxHashMap<Subgame, Proved>,
    /// The subgames whose claims are true in chess, in the order in which they were solved. No guess gets in.
    sound: FxHashMap<Men, Vec<Subgame>>,
    bytes: u64,
}

impl ProofStore {
    /// The bytes that a subgame of so many rows takes in it.
    pub(super) fn bytes_for(rows: usize) -> u64 {
        SubgameSolver::bytes(rows).0 + BOOKKEEPING
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(super) fn get(&self, subgame: &Subgame) -> Option<&Proved> {
        self.solved.get(subgame)
    }

    #[cfg(feature = "__inside")]
    pub(super) fn get_mut(&mut self, subgame: &Subgame) -> Option<&mut Proved> {
        self.solved.get_mut(subgame)
    }

    /// The subgames that prove their claims for a position. En passant is ignored.
    pub(super) fn proving(&self, position: &Position) -> impl Iterator<Item = &Proved> {
        (self.sound_for(position)).filter(|proved| proved.proves_position(position))
    }

    /// The subgames with the position's men whose claims are true in chess. They know nothing of castling.
    pub(super) fn sound_for(&self, position: &Position) -> impl Iterator<Item = &Proved> {
        let alike = Men::of(position).filter(|_| !position.may_castle());
        let alike = alike.and_then(|men| self.sound.get(&men));
        (alike.into_iter().flatten()).filter_map(|subgame| self.get(subgame))
    }

    #[cfg(feature = "__inside")]
    pub fn forget_all_but(&mut self, position: &Position) {
        self.shrink_to(0, |subgame| Some(subgame.men()) != Men::of(position));
    }

    pub(super) fn insert(&mut self, mut batch: Vec<Proved>) -> Result<(), Error> {
        self.bytes += SlabRows::pack(batch.iter_mut().map(|proved| &mut proved.bits))?;
        self.bytes += BOOKKEEPING * batch.len() as u64;
        for proved in batch {
            let subgame = proved.subgame;
            self.solved.insert(subgame, proved);
            if subgame.is_sound() {
                let alike = self.sound.entry(subgame.men()).or_default();
                alike.reserve_exact(1);
                alike.push(subgame);
            }
        }
        Ok(())
    }

    /// Drops subgames that may go, until it takes no more than so many bytes.
    pub(super) fn shrink_to(&mut self, bytes: u64, may_go: impl Fn(&Subgame) -> bool) {
        if self.bytes <= bytes {
            return;
        }
        self.solved.retain(|subgame, proved| {
            let goes = self.bytes > bytes && may_go(subgame);
            if goes {
                self.bytes -= proved.bits.bytes_freed() + BOOKKEEPING;
            }
            !goes
        });
        self.sound.retain(|_, alike| {
            alike.retain(|subgame| self.solved.contains_key(subgame));
            !alike.is_empty()
        });
        self.solved.shrink_to_fit();
        self.sound.shrink_to_fit();
    }
}
