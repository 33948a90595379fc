//! What has been said of single positions, and how it is made good. It outlasts the subgames, which are large.

use std::sync::OnceLock;

use quick_cache::sync::Cache;

use super::subgame::Subgame;
use crate::chess::{Bounds, Position, PositionKey};

/// An answer notes its position, and those one and two plies on. So this holds hundreds of answers, in a few megabytes.
const POSITIONS: usize = 1 << 15;

#[derive(Default)]
pub(crate) struct Notebook(OnceLock<Cache<PositionKey, Note>>);

#[derive(Clone, Default)]
pub(super) struct Note {
    pub bounds: Bounds,
    /// In a win or a loss: the winner is never further than this from mate or a zeroing move, if he plays his strategy.
    /// It counts plies, and 100 more unless the win behind that move is in time. It only ever falls.
    pub depth: Option<u32>,
    /// The depth is this position's own. Otherwise all replies to a move have the same, which tells no loser how to resist.
    pub is_measured: bool,
    /// The subgames that bear out the bounds and the depth. They can be solved again if they are gone.
    pub subgames: Vec<Subgame>,
}

impl Notebook {
    #[cfg(feature = "__inside")]
    pub fn clear(&self) {
        self.0.get().inspect(|notes| notes.clear());
    }

    pub fn has_subgames(&self, position: &Position) -> bool {
        !self.get(position).subgames.is_empty()
    }

    pub fn bounds(&self, position: &Position) -> Bounds {
        self.get(position).bounds
    }

    pub(super) fn get(&self, position: &Position) -> Note {
        let note = self.0.get().and_then(|notes| notes.get(&position.key()));
        let note = note.unwrap_or_default();
        Note {
            bounds: note.bounds.with_clock(position.clock()),
            ..note
        }
    }

    /// Adds to what is noted. Of two subgames for one claim it keeps that of the lesser depth, or else the older.
    pub(super) fn add(&self, position: &Position, news: Note) {
        if news.bounds == Bounds::default() {
            return;
        }
        let known = self.get(position);
        let bounds = known.bounds.and(news.bounds);
        let is_measured = known.is_measured || news.is_measured;
        let is_nearer = news.depth.unwrap_or(u32::MAX) < known.depth.unwrap_or(u32::MAX);
        let (first, second) = if is_nearer {
            (news, known)
        } else {
            (known, news)
        };
        let mut subgames = first.subgames;
        let has_claim = |subgames: &[Subgame], other: &Subgame| {
            (subgames.iter()).any(|subgame| subgame.rules.claim == other.rules.claim)
        };
        let others = (second.subgames.into_iter()).filter(|other| !has_claim(&subgames, other));
        subgames.append(&mut others.collect());
        let note = Note {
            bounds,
            depth: first.depth,
            is_measured,
            subgames,
        };
        let notes = self.0.get_or_init(|| Cache::new(POSITIONS));
        notes.insert(position.key(), note);
    }
}
