//! What is proved of a study's own positions, with the author's lines as suggestions to the prover.
//!
//! The clock is ignored, so lines that transpose share one proof. A game's proofs, in `hunt`, are kept by ply instead.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::time::Duration;

use matebase::{Bounds, Color, Effort, Error, Move, Outcome, Position, PositionKey, Proof, Source};

use crate::pgn::{Ply, Tree};
use crate::sizes::SMALL;
use crate::{Judge, Opinion};

/// The most of the author's lines from a position that are suggested, each for up to `SUGGESTED_PLIES`.
const SUGGESTED_LINES: usize = 8;
const SUGGESTED_PLIES: usize = 40;
/// The most men of a position that gets any time. A book may give whole games.
const MOST_MEN: usize = 16;
/// A proof of five men that takes longer than this gives way to solving them.
const BEFORE_SOLVING: Duration = Duration::from_secs(1);

/// The proofs of a study's positions. They outlast what the tablebase remembers, so the studies of a collection can
/// take turns.
pub(super) struct StudyProofs {
    /// Each position once. The ends of the lines come first, as they are the simplest and settle what leads to them.
    order: Vec<Position>,
    entries: HashMap<PositionKey, StudyPosition>,
}

#[derive(Default)]
struct StudyPosition {
    /// Where the author's moves from the position stand: a line of the tree, and a place in it.
    sequels: Vec<(usize, usize)>,
    /// The result that the author claims, for the side to move.
    claimed: Option<Outcome>,
    proof: Option<Proof>,
    /// The tables answer the position, so its proof is not kept.
    is_exact: bool,
    opinion: Option<Opinion>,
    /// The position has had its time.
    is_tried: bool,
}

impl StudyProofs {
    /// A study of which nothing is proved yet. `claim` is what the main line is to show, for White.
    pub fn new(tree: &Tree, claim: Option<Outcome>) -> StudyProofs {
        let mut entries: HashMap<PositionKey, StudyPosition> = HashMap::new();
        let mut depths = vec![(0, &tree.start)];
        for (index, line) in tree.lines.iter().enumerate() {
            for (place, ply) in line.plies.iter().enumerate() {
                let entry = entries.entry(ply.before.key()).or_default();
                entry.sequels.push((index, place));
                depths.push((line.depth + place + 1, &ply.after));
            }
            // A verdict at a line's end holds back to its last move that is marked as a mistake.
            let verdict = line.plies.last().and_then(Ply::claimed_result);
            let Some(for_white) = verdict.or(claim.filter(|_| index == 0)) else {
                continue;
            };
            let sound = line.plies.iter().rev().take_while(|ply| !ply.is_queried());
            let last = line.plies.last().map(|last| &last.after);
            for position in sound.map(|ply| &ply.before).chain(last) {
                let claimed = match position.turn() {
                    Color::White => for_white,
                    Color::Black => !for_white,
                };
                (entries.entry(position.key()).or_default().claimed).get_or_insert(claimed);
            }
        }
        depths.sort_by_key(|&(depth, _)| Reverse(depth));
        let mut seen = HashSet::new();
        depths.retain(|(_, position)| seen.insert(position.key()));
        for key in seen {
            entries.entry(key).or_default();
        }
        StudyProofs {
            order: Vec::from_iter(depths.into_iter().map(|(_, position)| position.clone())),
            entries,
        }
    }

    /// Gives each position that is open the judge's effort once.
    pub fn prove_open(&mut self, tree: &Tree, judge: &Judge) -> Result<(), Error> {
        let budget = judge.budget();
        for place in (0..self.order.len()).take_while(|_| !budget.is_spent()) {
            let position = self.order[place].clone();
            match self.settle(tree, judge, &position) {
                Err(Error::Cancelled) if budget.is_spent() => {}
                tried => tried?,
            }
        }
        self.link(tree);
        Ok(())
    }

    /// How many of the positions that are worth a proof are not settled.
    pub fn open(&self) -> usize {
        let is_open =
            |position: &&Position| is_worth_a_proof(position) && !self.is_settled(position);
        self.order.iter().filter(is_open).count()
    }

    /// Gives one position the judge's effort, unless it is settled. Five men get a short proof before they are solved,
    /// as a book needs no distances. Under a budget with a deadline they are not solved.
    fn settle(&mut self, tree: &Tree, judge: &Judge, position: &Position) -> Result<(), Error> {
        let (is_small, is_limited) = (!judge.proves(position), judge.budget().is_limited());
        let mut prover = judge.clone().proving_up_from(SMALL);
        if is_small && !is_limited {
            prover = prover.proving_for(judge.proof_time().min(BEFORE_SOLVING));
        }
        let is_open =
            |proofs: &StudyProofs| is_worth_a_proof(position) && !proofs.is_settled(position);
        if is_open(self) {
            self.record(position, prover.recall(position)?);
        }
        if is_open(self) {
            self.prove(tree, &prover, position, prover.effort_for(position))?;
        }
        if is_open(self) && is_small && !is_limited {
            self.record(position, judge.recall(position)?);
        }
        Ok(())
    }

    /// Proves any position with this effort, and with all that there is to suggest.
    pub fn prove(
        &mut self,
        tree: &Tree,
        judge: &Judge,
        position: &Position,
        effort: Effort,
    ) -> Result<Proof, Error> {
        let (mut effort, opinion) = judge.advise(position, effort)?;
        if let Some(entry) = self.entries.get_mut(&position.key()) {
            entry.is_tried = true;
            // An engine errs less often than a book.
            let claimed = entry.claimed.filter(|_| opinion.is_none());
            effort = claimed.into_iter().fold(effort, Effort::expecting);
            for &(line, place) in entry.sequels.iter().take(SUGGESTED_LINES) {
                effort = effort.suggesting(&moves(&tree.lines[line].plies[place..]));
            }
            entry.opinion = opinion.or(entry.opinion.take());
        }
        let proof = judge.prove(position, &effort)?;
        Ok(self.record(position, proof))
    }

    /// All that is known of a position, with no work.
    pub fn recall(&mut self, judge: &Judge, position: &Position) -> Result<Proof, Error> {
        let idle = judge.clone().proving_for(Duration::ZERO).proving_beyond(0);
        Ok(self.record(position, idle.recall(position)?))
    }

    pub fn is_tried(&self, position: &Position) -> bool {
        (self.entries.get(&position.key())).is_some_and(|entry| entry.is_tried)
    }

    /// The engine's opinion of a position that is not settled, as a sentence.
    pub fn opinion(&self, position: &Position) -> Option<String> {
        let opinion = self.entries.get(&position.key())?.opinion.as_ref()?;
        (!self.is_settled(position)).then(|| opinion.in_words(position.turn()))
    }

    /// Passes each proof on along the author's moves, until nothing more follows.
    pub fn link(&mut self, tree: &Tree) {
        let plies = Vec::from_iter(tree.lines.iter().flat_map(|line| &line.plies));
        loop {
            let both_ways = plies.iter().rev().chain(&plies);
            if both_ways.filter(|ply| self.link_move(ply)).count() == 0 {
                return;
            }
        }
    }

    fn link_move(&mut self, ply: &Ply) -> bool {
        let keys = [ply.before.key(), ply.after.key()];
        let [Some(before), Some(after)] = self.entries.get_disjoint_mut(keys.each_ref()) else {
            return false;
        };
        let is_known = |entry: &StudyPosition| {
            (entry.proof.as_ref()).is_some_and(|proof| proof.bounds() != Bounds::default())
        };
        if !is_known(before) && !is_known(after) {
            return false;
        }
        let earlier = before.proof.get_or_insert_with(|| Proof::open(&ply.before));
        let later = after.proof.get_or_insert_with(|| Proof::open(&ply.after));
        earlier.link(&ply.after, later)
    }

    fn is_settled(&self, position: &Position) -> bool {
        let entry = self.entries.get(&position.key());
        let has_result = |proof: &Proof| proof.bounds().result().is_some();
        entry.is_some_and(|entry| entry.is_exact || entry.proof.as_ref().is_some_and(has_result))
    }

    /// Adds a proof to what was known of its position, and gives both together.
    fn record(&mut self, position: &Position, proof: Proof) -> Proof {
        let Some(entry) = self.entries.get_mut(&position.key()) else {
            return proof;
        };
        if proof.source() == Source::Table {
            entry.is_exact = true;
            return proof;
        }
        let both = match entry.proof.take() {
            Some(known) => known.and(proof),
            None => proof,
        };
        entry.proof.insert(both).clone()
    }
}

/// Whether a position is worth a proof.
pub(super) fn is_worth_a_proof(position: &Position) -> bool {
    position.material().men() <= MOST_MEN
}

/// The legal moves of a line's first plies, up to the first null move.
fn moves(plies: &[Ply]) -> Vec<Move> {
    let legal = |ply: &Ply| {
        let mut moves = ply.before.moves().into_iter();
        moves.find(|legal| legal.after().repeats(&ply.after))
    };
    plies
        .iter()
        .take(SUGGESTED_PLIES)
        .map_while(legal)
        .collect()
}
