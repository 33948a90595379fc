//! What is solved and in memory: whole tables, which stay, and a cache of single slices.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};
use quick_cache::sync::Cache;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::chess::{Color, Lineup, Material, Position};
use crate::slice::{Slice, SliceMap, SolvedSlice, Table};
use crate::sort;

/// What the cache and a running job take together, at first. The cache keeps little until it has proved useful:
/// each slice that has to be solved again raises this by its size.
const FIRST_CEILING: u64 = 840 << 20;
const LAST_CEILING: u64 = 4 << 30;
/// Slices of fewer bytes than this are dropped last, as they free little.
const WORTH_DROPPING: u64 = 1 << 20;
/// The most cached bounds on mates: enough for the positions of many games.
const MATE_BOUNDS: usize = 1 << 16;
/// What an entry takes beside its scores.
const ENTRY_BYTES: u64 = 512;

/// The rules by which a slice is scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scoring {
    Chess,
    /// Attacks pass through men.
    Xray,
    /// The DTM is that under the fifty-move rule, from clock 0.
    UnderRule,
    /// The DTZ is that of `Measure::Zeroing` with this slack.
    Slack(u16),
    /// The DTZ is that of `Measure::FULL_DTZ`.
    FullDtz,
    /// Each score is at least as good for this side as in chess.
    Favouring(Color),
}

/// The men, the side to move and the clock.
type Clocked = (Lineup, Color, u32);

#[derive(Default)]
pub(crate) struct Memory {
    contents: RwLock<Contents>,
    clock: AtomicU64,
    /// By position and clock: the least and the most plies that its mate under the fifty-move rule may take.
    mate_bounds: OnceLock<Cache<Clocked, (u32, u32)>>,
}

#[derive(Default)]
struct Contents {
    tables: FxHashMap<Material, Arc<Table>>,
    cache: FxHashMap<(Scoring, Slice), Entry>,
    cached_bytes: u64,
    dropped: FxHashSet<(Scoring, Slice)>,
    solved_again: u64,
}

struct Entry {
    solved: Arc<SolvedSlice>,
    bytes: u64,
    last_used: AtomicU64,
}

impl Memory {
    pub fn table(&self, material: Material) -> Option<Arc<Table>> {
        self.read().tables.get(&material).cloned()
    }

    pub fn put_table(&self, table: Arc<Table>) {
        self.write().tables.insert(table.material, table);
    }

    pub fn get(&self, scoring: Scoring, slice: Slice) -> Option<Arc<SolvedSlice>> {
        let contents = self.read();
        let table = contents
            .tables
            .get(&slice.material())
            .filter(|_| scoring == Scoring::Chess);
        if let Some(solved) = table.and_then(|table| table.slices.get(&slice)) {
            return Some(solved.clone());
        }
        let entry = contents.cache.get(&(scoring, slice))?;
        entry.last_used.store(self.now(), Ordering::Relaxed);
        Some(entry.solved.clone())
    }

    /// Whether any slice of a material is here.
    pub fn has_any(&self, material: Material) -> bool {
        let contents = self.read();
        contents.tables.contains_key(&material)
            || (contents.cache.keys()).any(|(_, slice)| slice.material() == material)
    }

    /// The cached slices of one material.
    pub fn cached(&self, scoring: Scoring, material: Material) -> SliceMap {
        let contents = self.read();
        let entries = (contents.cache.iter())
            .filter(|(key, _)| key.0 == scoring && key.1.material() == material);
        entries
            .map(|(key, entry)| (key.1, entry.solved.clone()))
            .collect()
    }

    pub fn put(&self, scoring: Scoring, slice: Slice, solved: Arc<SolvedSlice>) {
        let bytes = solved.bytes() + ENTRY_BYTES;
        let mut contents = self.write();
        let replaced = contents.cache.insert(
            (scoring, slice),
            Entry {
                solved,
                bytes,
                last_used: self.now().into(),
            },
        );
        contents.cached_bytes += bytes;
        contents.cached_bytes -= replaced.map_or(0, |entry| entry.bytes);
        if contents.dropped.remove(&(scoring, slice)) {
            contents.solved_again += bytes;
        }
    }

    pub fn mate_bounds(&self, position: &Position) -> Option<(u32, u32)> {
        self.mate_bounds
            .get()?
            .get(&(position.lineup(), position.turn(), position.clock()))
    }

    pub fn put_mate_bounds(&self, position: &Position, bounds: (u32, u32)) {
        let known = self.mate_bounds.get_or_init(|| Cache::new(MATE_BOUNDS));
        known.insert(
            (position.lineup(), position.turn(), position.clock()),
            bounds,
        );
    }

    pub fn cached_bytes(&self) -> u64 {
        self.read().cached_bytes
    }

    /// The bytes by which the ceiling has risen.
    pub fn growth(&self) -> u64 {
        self.read().solved_again
    }

    /// Takes back a rise of the ceiling.
    pub fn limit_growth(&self, growth: u64) {
        let mut contents = self.write();
        contents.solved_again = contents.solved_again.min(growth);
    }

    /// Takes out the slices that were used longest ago, until the cache fits beside `in_use` within `allowed`.
    pub fn make_room(&self, in_use: u64, allowed: u64) -> Vec<Arc<SolvedSlice>> {
        let mut contents = self.write();
        let room = contents.room(in_use, allowed);
        if contents.cached_bytes <= room {
            return Vec::new();
        }
        // A promotion is small, and stands for four slices that are large.
        let order = |(key, entry): (&(Scoring, Slice), &Entry)| {
            let precious = entry.bytes < WORTH_DROPPING || key.1.promoter().is_some();
            ((precious, entry.last_used.load(Ordering::Relaxed)), *key)
        };
        let mut entries: Vec<_> = contents.cache.iter().map(order).collect();
        sort::by_key(&mut entries, |(order, _)| *order);
        let mut taken = Vec::new();
        for (_, key) in entries {
            if contents.cached_bytes > room
                && let Some(entry) = contents.remove(key)
            {
                if entry.bytes >= WORTH_DROPPING {
                    contents.dropped.insert(key);
                }
                taken.push(entry.solved);
            }
        }
        taken
    }

    /// The bytes that the cache could still take beside `in_use` within `allowed`.
    pub fn unused(&self, in_use: u64, allowed: u64) -> u64 {
        let contents = self.read();
        contents
            .room(in_use, allowed)
            .saturating_sub(contents.cached_bytes)
    }

    /// Drops the cached slices that a new table holds too.
    pub fn forget(&self, material: Material) {
        let mut contents = self.write();
        let is_held = |&(scoring, slice): &(Scoring, Slice)| {
            scoring == Scoring::Chess && slice.ending == material.into()
        };
        for key in contents
            .cache
            .keys()
            .copied()
            .filter(is_held)
            .collect::<Vec<_>>()
        {
            contents.remove(key);
        }
    }

    /// Drops everything, tables too.
    pub fn clear(&self) {
        *self.write() = Contents::default();
    }

    fn now(&self) -> u64 {
        self.clock.fetch_add(1, Ordering::Relaxed)
    }

    fn read(&self) -> RwLockReadGuard<'_, Contents> {
        self.contents.read()
    }

    fn write(&self) -> RwLockWriteGuard<'_, Contents> {
        self.contents.write()
    }
}

impl Contents {
    fn room(&self, in_use: u64, allowed: u64) -> u64 {
        let ceiling = (FIRST_CEILING + self.solved_again).min(LAST_CEILING);
        ceiling.min(allowed).saturating_sub(in_use)
    }

    fn remove(&mut self, key: (Scoring, Slice)) -> Option<Entry> {
        let entry = self.cache.remove(&key)?;
        self.cached_bytes -= entry.bytes;
        Some(entry)
    }
}
