//! What has been said of single positions, and how it is made good. It outlasts the subgames, which are large.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::{RwLock, RwLockReadGuard};
use quick_cache::sync::Cache;
use rustc_hash::{FxHashMap, FxHashSet};

use super::subgame::Subgame;
use crate::chess::value::UNCOUNTED;
use crate::chess::{Bounds, Material, Position, PositionKey};

/// How many recent notes are remembered. An answer notes its position, and those one and two plies on. So that is
/// hundreds of answers, in a few megabytes.
const POSITIONS: usize = 1 << 15;

/// All positions of the proofs that forward searches have found. Each is borne out by others, so none goes alone.
pub(super) type Tree = FxHashMap<PositionKey, Note>;

#[derive(Default)]
pub(crate) struct Notebook {
    recent: OnceLock<Cache<PositionKey, Note>>,
    tree: RwLock<Tree>,
    /// The endings whose tables the notes may rest on. A note outlasts a table, and cannot be checked without it.
    tables: RwLock<FxHashSet<Material>>,
    age: AtomicU64,
}

#[derive(Clone, Default)]
pub(crate) struct Note {
    pub bounds: Bounds,
    /// In a win or a loss: the winner is never further than this from mate or a zeroing move, if he plays his strategy.
    /// The depth counts plies, and 100 more unless the win behind that move is in time. It only ever falls.
    pub depth: Option<u32>,
    /// The depth is this position's own. Otherwise all replies to a move have the same, which tells no loser how to resist.
    pub is_measured: bool,
    /// The winner mates within so many plies, by the moves of the tree.
    pub mate: Option<u32>,
    /// No mate is quicker than `mate`.
    pub is_shortest: bool,
    /// The subgames that bear out the bounds and the depth. They can be solved again if they are gone.
    pub subgames: Vec<Subgame>,
}

impl Note {
    /// A note with these bounds, and with the distances that they have.
    pub fn of(bounds: Bounds) -> Note {
        let depth = Some(bounds.most_dtz()).filter(|&depth| depth != UNCOUNTED);
        Note {
            bounds,
            depth,
            is_measured: depth.is_some(),
            mate: bounds.dtm().filter(|_| bounds.is_decisive()),
            ..Note::default()
        }
    }

    /// Joins two notes. Where both name a subgame for a claim, the note of lesser depth wins, or else the older note.
    pub(super) fn and(self, news: Note) -> Note {
        let is_nearer = news.depth.unwrap_or(u32::MAX) < self.depth.unwrap_or(u32::MAX);
        let (first, second) = if is_nearer {
            (news, self)
        } else {
            (self, news)
        };
        let mut subgames = first.subgames;
        let has_claim = |subgames: &[Subgame], other: &Subgame| {
            (subgames.iter()).any(|subgame| subgame.rules.claim == other.rules.claim)
        };
        let others = (second.subgames.into_iter()).filter(|other| !has_claim(&subgames, other));
        subgames.append(&mut others.collect());
        Note {
            bounds: first.bounds.and(second.bounds),
            depth: first.depth,
            is_measured: first.is_measured || second.is_measured,
            mate: first.mate.into_iter().chain(second.mate).min(),
            is_shortest: first.is_shortest || second.is_shortest,
            subgames,
        }
    }
}

impl Notebook {
    /// How often the notebook has been cleared.
    pub fn age(&self) -> u64 {
        self.age.load(Relaxed)
    }

    pub fn clear(&self) {
        self.age.fetch_add(1, Relaxed);
        *self.tree.write() = Tree::default();
        self.tables.write().clear();
        self.recent.get().inspect(|notes| notes.clear());
    }

    /// The bytes of the tree, with its room to grow.
    pub fn bytes(&self) -> u64 {
        (2 * self.tree().capacity() * size_of::<(PositionKey, Note)>()) as u64
    }

    pub(super) fn tree(&self) -> RwLockReadGuard<'_, Tree> {
        self.tree.read()
    }

    /// Notes that a proof has taken a result from an ending's table, or from its Syzygy files.
    pub fn add_table(&self, material: Material) {
        if !self.rests_on(material) {
            self.tables.write().insert(material);
        }
    }

    pub fn rests_on(&self, material: Material) -> bool {
        self.tables.read().contains(&material)
    }

    pub(super) fn tables(&self) -> FxHashSet<Material> {
        self.tables.read().clone()
    }

    pub fn has_subgames(&self, position: &Position) -> bool {
        !self.get(position).subgames.is_empty()
    }

    pub fn bounds(&self, position: &Position) -> Bounds {
        self.get(position).bounds
    }

    pub(super) fn get(&self, position: &Position) -> Note {
        let note = self.get_by_key(&position.key());
        Note {
            bounds: note.bounds.with_clock(position.clock()),
            ..note
        }
    }

    fn get_by_key(&self, key: &PositionKey) -> Note {
        let recent = self.recent.get().and_then(|notes| notes.get(key));
        let in_tree = self.tree().get(key).cloned();
        in_tree
            .into_iter()
            .fold(recent.unwrap_or_default(), Note::and)
    }

    /// Adds to what is noted.
    pub(super) fn add(&self, position: &Position, news: Note) {
        self.add_by_key(position.key(), news);
    }

    pub(super) fn add_by_key(&self, key: PositionKey, news: Note) {
        if news.bounds != Bounds::default() {
            let note = self.get_by_key(&key).and(news);
            self.recent
                .get_or_init(|| Cache::new(POSITIONS))
                .insert(key, note);
        }
    }

    /// Adds all positions of one proof.
    pub(super) fn add_to_tree(&self, proof: Vec<(PositionKey, Note)>) {
        let mut tree = self.tree.write();
        for (key, news) in proof {
            let note = tree.entry(key).or_default();
            *note = std::mem::take(note).and(news);
        }
    }
}
