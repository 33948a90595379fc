//! Remembers which subgames have proved an answer's bounds.
//!
//! The store may drop the subgames of one claim while the next is tried. The bounds would stay, but nothing would say
//! how to play them, to check them or to keep them.

use super::claim::Claim;
use super::lookup::{Lookup, subgames_proving};
use super::notebook::{Note, Notebook};
use super::subgame::SubgameStore;
use crate::chess::{Error, Position};

/// The positions of [`near`], each with a subgame for each claim that one has proved.
pub(crate) struct Witnesses(Vec<(Position, Note)>);

impl Witnesses {
    pub fn new(root: &Position, store: &SubgameStore) -> Result<Witnesses, Error> {
        let with_note = |position| (position, Note::default());
        let mut witnesses = Witnesses(near(root).into_iter().map(with_note).collect());
        witnesses.add(store)?;
        Ok(witnesses)
    }

    /// Adds what the store proves now. For each claim, its quickest subgame takes the place of an earlier one.
    pub(super) fn add(&mut self, store: &SubgameStore) -> Result<(), Error> {
        let lookup = Lookup {
            store,
            tables: &|_| Ok(None),
        };
        for (position, note) in &mut self.0 {
            let bounds = lookup.position(position)?;
            for claim in Claim::all().filter(|claim| claim.follows_from(bounds, position.turn())) {
                if let Some(quickest) = subgames_proving(store, position, claim).next() {
                    let news = Note {
                        bounds,
                        subgames: vec![quickest],
                        ..Note::default()
                    };
                    *note = news.and(std::mem::take(note));
                }
            }
        }
        Ok(())
    }

    /// Adds the witnesses to the notebook. A subgame that it already names for a claim stays.
    pub fn note(self, notebook: &Notebook) {
        for (position, note) in self.0 {
            notebook.add(&position, note);
        }
    }
}

/// The positions whose cells an answer rests on: the root, those after its moves, and those after the captures that the
/// subgame of such a move may not know. These are en passant, and any capture in reply to a promotion.
pub(super) fn near(root: &Position) -> Vec<Position> {
    let mut afters = Vec::new();
    let mut taken = Vec::new();
    for bare in root.bare_moves() {
        let after = root.after_bare(bare);
        if bare.is_promotion() || after.may_take_en_passant() {
            let replies = after.bare_moves().filter(|reply| {
                reply.is_en_passant() || bare.is_promotion() && reply.capture().is_some()
            });
            taken.extend(replies.map(|reply| after.after_bare(reply)));
        }
        afters.push(after);
    }
    [vec![root.clone()], afters, taken].concat()
}
