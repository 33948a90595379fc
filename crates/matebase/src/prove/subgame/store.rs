//! The subgames that are solved.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::key::{Men, Subgame};
use super::packed::Slab;
use super::proved::Proved;
use super::shelf::Shelf;
use crate::chess::{Error, Position};
use crate::cpu::Cpu;

/// The bytes that the lists and maps, with their room to grow, add to each subgame.
pub(super) const BOOKKEEPING: u64 = 512;

#[derive(Default)]
pub(crate) struct SubgameStore {
    /// The subgames, each with the place of the last sound one before it that has the same men.
    solved: Vec<(Proved, Option<u32>)>,
    places: FxHashMap<Subgame, u32>,
    /// The place of the last subgame whose claims are true in chess. No guess gets in.
    last_sound: FxHashMap<Men, u32>,
    bytes: u64,
}

impl SubgameStore {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn get(&self, subgame: &Subgame) -> Option<&Proved> {
        Some(&self.solved[*self.places.get(subgame)? as usize].0)
    }

    /// The subgames that prove their claims for a position. En passant is ignored.
    pub fn proving(&self, position: &Position) -> impl Iterator<Item = &Proved> {
        (self.sound_for(position)).filter(|proved| proved.proves_position(position))
    }

    /// The subgames with a position's men whose claims are true in chess, the latest first.
    pub fn sound_for(&self, position: &Position) -> impl Iterator<Item = &Proved> {
        let last = Men::of(position).and_then(|men| self.last_sound.get(&men).copied());
        let places = std::iter::successors(last, |&place| self.solved[place as usize].1);
        places.map(|place| &self.solved[place as usize].0)
    }

    #[cfg(feature = "__inside")]
    pub fn forget_all_but(&mut self, position: &Position) {
        self.shrink_to(0, |subgame| Some(subgame.men()) != Men::of(position));
    }

    #[cfg(feature = "__inside")]
    pub fn zero_rows(&mut self, position: &Position) {
        let holding = self
            .solved
            .iter_mut()
            .filter(|(proved, _)| Some(proved.subgame.men()) == Men::of(position));
        for (proved, _) in holding.filter(|(proved, _)| proved.place.is_some()) {
            let zeros = super::rows::Rows::count(&proved.subgame);
            proved.place = Slab::filled(zeros, |_| {})
                .ok()
                .map(|slab| (slab, 0..zeros));
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Proved> {
        self.solved.iter().map(|(proved, _)| proved)
    }

    /// Reads some subgames from a shelf, as far as the store lacks them. Says whether the store then has them all.
    pub fn load(
        &mut self,
        cpu: Cpu,
        subgames: impl IntoIterator<Item = Subgame>,
        shelf: &dyn Shelf,
    ) -> Result<bool, Error> {
        let lacking = subgames
            .into_iter()
            .filter(|subgame| self.get(subgame).is_none());
        let lacking = Vec::from_iter(FxHashSet::from_iter(lacking));
        let parts = lacking.chunks(lacking.len().div_ceil(cpu.threads).max(1));
        for loaded in cpu.try_map(parts.collect(), |part| read_slab(part, shelf))? {
            self.insert(loaded);
        }
        Ok(lacking.iter().all(|subgame| self.get(subgame).is_some()))
    }

    /// Adds some subgames, whose rows must all lie in one slab.
    pub(super) fn insert(&mut self, batch: Vec<Proved>) {
        let slab = batch.iter().find_map(|proved| proved.place.as_ref());
        self.bytes += slab.map_or(0, |(slab, _)| slab.bytes()) + BOOKKEEPING * batch.len() as u64;
        for proved in batch {
            self.solved.push((proved, None));
            self.index(self.solved.len() - 1);
        }
    }

    /// Enters the subgame at this place in the maps, after all before it.
    fn index(&mut self, place: usize) {
        let (Proved { subgame, .. }, earlier) = &mut self.solved[place];
        let last = || self.last_sound.insert(subgame.men(), place as u32);
        *earlier = subgame.is_sound().then(last).flatten();
        self.places.insert(*subgame, place as u32);
    }

    /// Drops subgames that may go, the oldest first, until the store takes no more than so many bytes.
    pub(super) fn shrink_to(&mut self, bytes: u64, may_go: impl Fn(&Subgame) -> bool) {
        if self.bytes <= bytes {
            return;
        }
        // The list shrinks in place and `places` is made at its size, as the allocator would keep each outgrown copy.
        (self.places, self.last_sound) = Default::default();
        self.solved.retain_mut(|(proved, _)| {
            let goes = self.bytes > bytes && may_go(&proved.subgame);
            if goes {
                let slab = (proved.place.take()).and_then(|(slab, _)| Arc::into_inner(slab));
                self.bytes -= slab.map_or(0, |slab| slab.bytes()) + BOOKKEEPING;
            }
            !goes
        });
        self.solved.shrink_to_fit();
        self.places.reserve(self.solved.len());
        (0..self.solved.len()).for_each(|place| self.index(place));
    }
}

/// Reads as many of some subgames as the shelf has into one slab.
fn read_slab(subgames: &[Subgame], shelf: &dyn Shelf) -> Result<Vec<Proved>, Error> {
    let lengths = subgames.iter().filter_map(|subgame| shelf.len_of(subgame));
    let (mut loaded, mut end) = (Vec::new(), 0);
    let slab = Slab::filled(lengths.sum(), |words| {
        for shelved in subgames.iter().filter_map(|subgame| shelf.load(subgame)) {
            let place = end..end + shelved.words.len();
            // A damaged copy gives way to that of another file, whose length was not counted.
            let Some(room) = words.get_mut(place.clone()) else {
                break;
            };
            room.copy_from_slice(&shelved.words);
            end = place.end;
            let proved = Proved {
                subgame: shelved.subgame,
                plies: shelved.plies,
                cut_at: shelved.cut_at,
                place: None,
            };
            loaded.push((proved, place));
        }
    })?;
    let placed = |(proved, words): (Proved, _)| proved.placed(&slab, words);
    Ok(loaded.into_iter().map(placed).collect())
}
