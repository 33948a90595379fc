//! Walks a search's likely proof again, and believes only moves and leaves.
//!
//! The search may have counted on a repetition of a position that it then failed to hold, or on a subgame that is gone.
//! Here no result depends on a path: a hold is a set of positions that the opponent cannot leave but for a leaf, and a
//! win is such a set in which each move lowers the height.

use rustc_hash::FxHashMap;

use super::leaves::Leaves;
use super::search::ForwardSearch;
use super::table::{Limit, NodeKey};
use crate::chess::{Bounds, Error, Position, PositionKey};
use crate::prove::claim::{Aim, Claim};
use crate::prove::lookup::by_the_rules;
use crate::prove::notebook::Note;
use crate::sort;

const COST_PER_MEMBER: u64 = 3_000;

/// A position of the proof.
struct Member {
    position: Position,
    limit: Limit,
    height: u16,
    /// The member from which this one was first reached.
    parent: usize,
    /// The members after the prover's move or after each of his opponent's, and whether that move is zeroing.
    next: Vec<(usize, bool)>,
    /// The note on the position. Only a leaf has one from the start.
    note: Option<Note>,
}

struct Walk<'a> {
    search: &'a ForwardSearch,
    leaves: Leaves<'a>,
    members: Vec<Member>,
    places: FxHashMap<NodeKey, usize>,
}

/// The notes on all positions of the proof. A proof with gaps gives none, and the search forgets what led to the gaps.
pub(crate) fn certify(
    search: &mut ForwardSearch,
    root: &Position,
    limit: Limit,
    leaves: Leaves,
) -> Result<Vec<(PositionKey, Note)>, Error> {
    let mut walk = Walk {
        search,
        leaves,
        members: Vec::new(),
        places: FxHashMap::default(),
    };
    walk.place_of(root.clone(), limit, 0)?;
    let mut gaps = Vec::new();
    let mut place = 0;
    while place < walk.members.len() {
        if walk.members[place].note.is_none() && !walk.follow(place)? {
            gaps.push(place);
        }
        place += 1;
    }
    let members = walk.members;
    search.spent += COST_PER_MEMBER * members.len() as u64;
    for &gap in &gaps {
        let to_root = std::iter::successors(Some(gap), |&place| {
            (place > 0).then(|| members[place].parent)
        });
        for Member {
            position, limit, ..
        } in to_root.map(|place| &members[place])
        {
            search.table.remove(&(position.key(), *limit));
        }
    }
    Ok(if gaps.is_empty() {
        notes(members, search.claim())
    } else {
        Vec::new()
    })
}

impl Walk<'_> {
    /// Adds the members that the one at `place` leads to. Says whether the search has all that it needs.
    fn follow(&mut self, place: usize) -> Result<bool, Error> {
        let Member {
            position,
            limit,
            height,
            ..
        } = &self.members[place];
        let (position, limit, height) = (position.clone(), *limit, *height);
        let claim = self.search.claim();
        if limit.is_reached() {
            return Ok(false);
        }
        let rated = |bare| {
            let (after, limit) = (position.after_bare(bare), limit.after(bare));
            let lower = self
                .height(&after, limit)
                .filter(|&next| claim.aim == Aim::Hold || next < height);
            Some((lower?, after, limit, bare.is_zeroing()))
        };
        let moves = position.bare_moves().map(rated);
        let chosen: Option<Vec<_>> = match position.turn() == claim.prover {
            true => moves
                .flatten()
                .min_by_key(|next| next.0)
                .map(|best| vec![best]),
            false => moves.collect(),
        };
        let Some(chosen) = chosen.filter(|chosen| !chosen.is_empty()) else {
            return Ok(false);
        };
        for (_, after, limit, is_zeroing) in chosen {
            let next = self.place_of(after, limit, place)?;
            self.members[place].next.push((next, is_zeroing));
        }
        Ok(true)
    }

    /// The position's height, if the search takes it for proved. The search keeps no record of a game that is over.
    fn height(&self, position: &Position, limit: Limit) -> Option<u16> {
        let claim = self.search.claim();
        match self.search.table.get(&(position.key(), limit)) {
            Some(node) => node.is_achieved_by(claim.prover).then_some(node.height),
            None => claim
                .follows_from(by_the_rules(position), position.turn())
                .then_some(0),
        }
    }

    fn place_of(
        &mut self,
        position: Position,
        limit: Limit,
        parent: usize,
    ) -> Result<usize, Error> {
        let key = (position.key(), limit);
        if let Some(&place) = self.places.get(&key) {
            return Ok(place);
        }
        let height = self.height(&position, limit).unwrap_or(0);
        let note = match height {
            0 => self.leaves.note(&position, self.search.claim(), limit)?,
            _ => None,
        };
        self.places.insert(key, self.members.len());
        self.members.push(Member {
            position,
            limit,
            height,
            parent,
            next: Vec::new(),
            note,
        });
        Ok(self.members.len() - 1)
    }
}

/// Makes the notes from the leaves up, so that a win's depths are known when they are needed.
fn notes(mut members: Vec<Member>, claim: Claim) -> Vec<(PositionKey, Note)> {
    let mut order =
        Vec::from_iter((0..members.len()).filter(|&place| members[place].note.is_none()));
    sort::by_key(&mut order, |&place| members[place].height);
    for place in order {
        let member = &members[place];
        let bounds = claim.bounds(member.position.turn(), 0);
        let next = (member.next.iter())
            .filter_map(|&(next, is_zeroing)| Some((members[next].note.as_ref()?, is_zeroing)));
        let note = match claim.aim {
            Aim::Hold => Note::of(bounds),
            Aim::Win => won(bounds, next),
        };
        members[place].note = Some(note);
    }
    let keyed = |member: Member| Some((member.position.key(), member.note?));
    members.into_iter().filter_map(keyed).collect()
}

/// The note on a position of a win. The winner has one next position, and the loser takes the furthest.
fn won<'a>(bounds: Bounds, next: impl Iterator<Item = (&'a Note, bool)>) -> Note {
    let (mut depth, mut mate) = (0, Some(0));
    for (note, is_zeroing) in next {
        depth = note.bounds.for_mover(is_zeroing, 0).most_dtz().max(depth);
        mate = mate
            .zip(note.mate)
            .map(|(furthest, plies): (u32, u32)| furthest.max(plies + 1));
    }
    Note {
        mate,
        ..Note::of(bounds.with_dtz(0..=depth))
    }
}
