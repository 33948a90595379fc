//! Checks a claim by playing it out. It trusts nothing of the prover.
//!
//! A [`Strategy`] only names the prover's moves. All else is found here, with shakmaty's moves: every reply, and how
//! each game ends. A win must never come back to a position, and so must end, and only in mate or in a table's win. A
//! hold must never be mated, nor come to a table's loss.
//!
//! A capture or a pawn move cannot be undone. So the walk goes through one *stage* at a time, all the positions with
//! the same men and pawns, and then forgets it: a repetition can only lie within a stage.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::claim::{Aim, Claim};
use crate::chess::position::BareMove;
use crate::chess::{Bounds, Color, Error, Material, Piece, Position, PositionKey, Role};

/// So many games are played where the walk is too large.
const GAMES: usize = 256;
/// A game that holds for so many plies with no capture or pawn move is over.
const QUIET_PLIES: usize = 40;

/// Names the prover's moves. It is only advice: a wrong move makes the check fail.
pub(crate) trait Strategy {
    /// What the strategy remembers of the moves so far.
    type State: Clone + Eq + Hash;

    /// The prover's move, if it knows one. `is_known` says which positions the check has met, to keep the walk small.
    fn choose(
        &mut self,
        position: &Position,
        state: &Self::State,
        is_known: &dyn Fn(&Position, &Self::State) -> bool,
    ) -> Result<Option<BareMove>, Error>;

    /// The state once a move of either side has led to a position.
    fn after(&mut self, position: &Position, state: &Self::State) -> Result<Self::State, Error>;
}

/// How far a check has gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ProofCheck {
    /// Every defence was followed. Otherwise there were too many, and the rest was a sample of seeded games.
    pub is_complete: bool,
    /// How many positions were played through.
    pub positions: u64,
}

pub(crate) struct Checker<'a, S: Strategy> {
    pub claim: Claim,
    pub strategy: S,
    /// What our tables or the user's Syzygy files say of a position, if they have it.
    pub tables: &'a dyn Fn(&Position) -> Result<Option<Bounds>, Error>,
    /// An ending whose table the proof has used, and which `tables` has since been found to lack.
    pub lost_table: &'a dyn Fn() -> Option<Material>,
    /// A call that may stop the work.
    pub tick: &'a dyn Fn() -> Result<(), Error>,
    /// The most positions that the walk goes through, and the most that may wait for their stage.
    pub most_positions: u64,
    pub most_waiting: usize,
}

/// A position as the play has reached it.
pub(crate) type Node<S> = (Position, <S as Strategy>::State);
type NodeKey<S> = (PositionKey, <S as Strategy>::State);

/// A position of the line that is being walked, and its quiet moves that are still to be followed.
type Branch<S> = (Option<NodeKey<S>>, Vec<Node<S>>);

/// The key of a stage. Each capture or pawn move leads to a greater key: fewer men, or pawns with fewer steps left.
type Stage = (Reverse<usize>, Reverse<u32>, [u64; 2], Material);

/// The positions that the play has entered by a capture or a pawn move, and that wait for their stage.
struct Waiting<S: Strategy> {
    stages: BTreeMap<Stage, Vec<Node<S>>>,
    keys: FxHashSet<NodeKey<S>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    /// The position stands on the line that is being played.
    Open,
    Done,
}

impl<S: Strategy> Checker<'_, S> {
    /// Plays the claim out from some positions.
    ///
    /// # Errors
    ///
    /// [`Error::Disproved`], with the position in which it fails. [`Error::Missing`] if the proof has no move and a
    /// table is lost, as the move may have come from that table. A lost table excuses no other fault.
    pub fn check(&mut self, roots: &[Node<S>]) -> Result<ProofCheck, Error> {
        let mut positions = 0;
        let is_complete = self.walk(roots, &mut positions)?;
        if !is_complete {
            self.play_games(roots, &mut positions)?;
        }
        Ok(ProofCheck {
            is_complete,
            positions,
        })
    }

    /// Follows every defence, depth first. Says whether it came to the end.
    fn walk(&mut self, roots: &[Node<S>], positions: &mut u64) -> Result<bool, Error> {
        let mut waiting = Waiting::<S> {
            stages: BTreeMap::new(),
            keys: FxHashSet::default(),
        };
        roots.iter().for_each(|root| waiting.add(root.clone()));
        while let Some(entries) = waiting.next_stage() {
            let mut visits: FxHashMap<NodeKey<S>, Visit> = FxHashMap::default();
            let mut line: Vec<Branch<S>> = vec![(None, entries)];
            while let Some((parent, rest)) = line.last_mut() {
                let Some(node) = rest.pop() else {
                    visits.extend(parent.take().map(|parent| (parent, Visit::Done)));
                    line.pop();
                    continue;
                };
                let key = key_of::<S>(&node.0, &node.1);
                match visits.get(&key) {
                    Some(Visit::Open) if self.claim.aim == Aim::Win => {
                        return Err(fault(&node.0, "the win circles"));
                    }
                    Some(_) => continue,
                    None => *positions += 1,
                }
                if *positions > self.most_positions
                    || visits.len() + waiting.keys.len() > self.most_waiting
                {
                    return Ok(false);
                }
                let is_known = |position: &Position, state: &S::State| {
                    let key = key_of::<S>(position, state);
                    visits.contains_key(&key) || waiting.keys.contains(&key)
                };
                let mut quiet = Vec::new();
                for bare in self.moves(&node, &is_known)? {
                    let next = self.after(&node, bare)?;
                    if bare.is_zeroing() {
                        waiting.add(next)
                    } else {
                        quiet.push(next)
                    }
                }
                visits.insert(key.clone(), Visit::Open);
                line.push((Some(key), quiet));
            }
        }
        Ok(true)
    }

    /// Plays seeded games, all through one stage before any goes on to the next.
    fn play_games(&mut self, roots: &[Node<S>], positions: &mut u64) -> Result<(), Error> {
        let mut games: BTreeMap<Stage, Vec<Node<S>>> = BTreeMap::new();
        for root in roots.iter().cycle().take(GAMES.max(roots.len())) {
            games
                .entry(stage_of(&root.0))
                .or_default()
                .push(root.clone());
        }
        while let Some((_, nodes)) = games.pop_first() {
            for node in nodes {
                if let Some(next) = self.play_stage(node, positions)? {
                    games.entry(stage_of(&next.0)).or_default().push(next);
                }
            }
        }
        Ok(())
    }

    /// Plays on to a capture or a pawn move, and gives the position after it, unless the game ends first.
    fn play_stage(
        &mut self,
        mut node: Node<S>,
        positions: &mut u64,
    ) -> Result<Option<Node<S>>, Error> {
        let mut seen = FxHashSet::default();
        while self.claim.aim == Aim::Win || seen.len() < QUIET_PLIES {
            if !seen.insert(key_of::<S>(&node.0, &node.1)) {
                return if self.claim.aim == Aim::Win {
                    Err(fault(&node.0, "the win circles"))
                } else {
                    Ok(None)
                };
            }
            *positions += 1;
            let moves = self.moves(&node, &|_, _| false)?;
            let Some(bare) = draw(&node.0, &moves, *positions) else {
                break;
            };
            node = self.after(&node, bare)?;
            if bare.is_zeroing() {
                return Ok(Some(node));
            }
        }
        Ok(None)
    }

    /// The moves to follow: the prover's one, or all of his opponent's. There are none where the claim has come true.
    fn moves(
        &mut self,
        (position, state): &Node<S>,
        is_known: &dyn Fn(&Position, &S::State) -> bool,
    ) -> Result<Vec<BareMove>, Error> {
        (self.tick)()?;
        let Claim { prover, aim } = self.claim;
        let legal = Vec::from_iter(position.bare_moves());
        let is_own = position.turn() == prover;
        if legal.is_empty() {
            return match (position.is_check(), is_own, aim) {
                (true, true, _) => Err(fault(position, "the prover is mated")),
                (false, _, Aim::Win) => Err(fault(position, "stalemate is no win")),
                _ => Ok(Vec::new()),
            };
        }
        if aim == Aim::Hold && position.squares_of_side(!prover).len() == 1 {
            // A bare king gives no mate.
            return Ok(Vec::new());
        }
        if let Some(bounds) = (self.tables)(position)? {
            return match self.claim.follows_from(bounds, position.turn()) {
                true => Ok(Vec::new()),
                false => Err(fault(position, "a table says otherwise")),
            };
        }
        if !is_own {
            return Ok(legal);
        }
        let chosen = self.strategy.choose(position, state, is_known)?;
        match (chosen, (self.lost_table)()) {
            (Some(chosen), _) if legal.contains(&chosen) => Ok(vec![chosen]),
            (None, Some(material)) => Err(Error::Missing { material }),
            _ => Err(fault(position, "the proof has no move")),
        }
    }

    fn after(&mut self, (position, state): &Node<S>, bare: BareMove) -> Result<Node<S>, Error> {
        let after = position.after_bare(bare);
        let state = self.strategy.after(&after, state)?;
        Ok((after, state))
    }
}

impl<S: Strategy> Waiting<S> {
    fn add(&mut self, node: Node<S>) {
        if self.keys.insert(key_of::<S>(&node.0, &node.1)) {
            self.stages.entry(stage_of(&node.0)).or_default().push(node);
        }
    }

    fn next_stage(&mut self) -> Option<Vec<Node<S>>> {
        let (_, nodes) = self.stages.pop_first()?;
        for (position, state) in &nodes {
            self.keys.remove(&key_of::<S>(position, state));
        }
        Some(nodes)
    }
}

fn key_of<S: Strategy>(position: &Position, state: &S::State) -> NodeKey<S> {
    (position.key(), state.clone())
}

fn stage_of(position: &Position) -> Stage {
    let [white, black] =
        Color::BOTH.map(|color| position.squares_of(Piece::new(color, Role::Pawn)));
    let steps = (white.into_iter().map(|pawn| 7 - pawn.rank()))
        .chain(black.into_iter().map(|pawn| pawn.rank()));
    (
        Reverse(position.men_count()),
        Reverse(steps.map(u32::from).sum()),
        [white.0, black.0],
        position.material(),
    )
}

/// One of some moves, at random. Captures, pawn moves and checks are four times as likely as others.
fn draw(position: &Position, moves: &[BareMove], seed: u64) -> Option<BareMove> {
    let is_sharp = |bare: BareMove| bare.is_zeroing() || position.after_bare(bare).is_check();
    let lots = moves
        .iter()
        .flat_map(|&bare| std::iter::repeat_n(bare, if is_sharp(bare) { 4 } else { 1 }));
    let lots = Vec::from_iter(lots);
    lots.get(xxh3_64_with_seed(&[], seed) as usize % lots.len().max(1))
        .copied()
}

fn fault(position: &Position, cause: &str) -> Error {
    Error::Disproved {
        fen: position.to_string(),
        cause: cause.into(),
    }
}
