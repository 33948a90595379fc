//! Alpha-beta search, with the usual table, reductions and search of captures.

use super::evaluation::{PAWN, evaluate, worth};
use crate::chess::position::BareMove;
use crate::chess::{Color, Position, Role};
use crate::prove::claim::Aim;
use crate::prove::subgame::{Runner, SubgameStore};

const MATE: i32 = 30_000;
/// The score of a position that a subgame has won, before its evaluation is added.
const WON: i32 = 15 * PAWN;
const MOST_PLIES: usize = 64;
/// Roughly the nanoseconds that one position takes.
const COST_PER_NODE: u64 = 250;
const MOST_ENTRIES: usize = 1 << 20;
/// A search gets the work that is at stake, divided by this.
const SHARE_OF_STAKE: u64 = 32;
/// The most work for one search. Nothing can stop it, so it is kept short. The table lets the next one go deeper.
const LONGEST_THOUGHT: u64 = 100_000_000;

#[derive(Clone, Default)]
pub(crate) struct Variation {
    /// The score for the side to move, in hundredths of a pawn.
    pub score: i32,
    /// The best play that was seen.
    pub line: Vec<BareMove>,
}

/// The move that a search prefers in a position. A deeper search's preference is the greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Preference {
    depth: u8,
    code: u16,
}

impl Preference {
    pub fn is_for(self, bare: BareMove) -> bool {
        self.code == code(bare)
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    hash: u64,
    /// The score is from `least` to `most`.
    least: i16,
    most: i16,
    depth: u8,
    /// The best move, as [`code`] gives it.
    best: u16,
}

#[derive(Default)]
pub(crate) struct AlphaBeta {
    table: Vec<Entry>,
    pub spent: u64,
}

struct Thinking<'a> {
    alphabeta: &'a mut AlphaBeta,
    store: &'a SubgameStore,
    stop_at: u64,
    path: Vec<u64>,
    /// The moves of all positions on the path, each with how promising it is.
    moves: Vec<(i32, BareMove)>,
    /// How often a move has caused a cutoff, weighted by depth. It goes by colour, role and target square.
    history: Vec<i32>,
}

impl AlphaBeta {
    /// Thinks for a share of the work that is at stake, and charges the runner for it.
    pub fn think_before(
        &mut self,
        at_stake: u64,
        position: &Position,
        runner: &mut Runner,
    ) -> Variation {
        let (before, left) = (self.spent, runner.budget.saturating_sub(runner.spent));
        let variation = self.think(
            position,
            (at_stake / SHARE_OF_STAKE).min(LONGEST_THOUGHT).min(left),
            runner.store,
        );
        runner.spent += self.spent - before;
        variation
    }

    /// Searches ever deeper, until about so much work is spent. It remembers earlier searches, and believes the store.
    pub fn think(&mut self, position: &Position, work: u64, store: &SubgameStore) -> Variation {
        let entries = (((self.spent + work) / COST_PER_NODE / 2) as usize)
            .next_power_of_two()
            .min(MOST_ENTRIES);
        if entries > self.table.len() {
            let earlier = std::mem::replace(&mut self.table, vec![Entry::default(); entries]);
            earlier
                .into_iter()
                .for_each(|entry| self.table[entry.hash as usize % entries] = entry);
        }
        let mut thinking = Thinking {
            stop_at: self.spent + work,
            alphabeta: self,
            store,
            path: Vec::new(),
            moves: Vec::new(),
            history: vec![0; 2 * 6 * 64],
        };
        let mut variation = Variation {
            score: evaluate(position),
            line: Vec::new(),
        };
        for depth in 1..MOST_PLIES as i32 {
            let Some(score) = thinking.search(position, depth, -MATE, MATE) else {
                break;
            };
            variation = Variation {
                score,
                line: thinking.alphabeta.line(position, depth as usize + 8),
            };
            if score.abs() > WON - PAWN && depth > 8 {
                break;
            }
        }
        variation
    }

    /// The move that a search has found to be the best in some position, or good enough.
    pub fn preference(&self, position: &Position) -> Option<Preference> {
        let entry = self.entry(hash(position)).filter(|entry| entry.best != 0)?;
        Some(Preference {
            depth: entry.depth,
            code: entry.best,
        })
    }

    pub fn bytes(&self) -> u64 {
        2 * size_of_val(&self.table[..]) as u64
    }

    fn entry(&self, hash: u64) -> Option<Entry> {
        let place = hash as usize & self.table.len().wrapping_sub(1);
        self.table
            .get(place)
            .copied()
            .filter(|entry| entry.hash == hash)
    }

    fn line(&self, position: &Position, plies: usize) -> Vec<BareMove> {
        let mut position = position.clone();
        let next = || {
            let preference = self.preference(&position)?;
            let best = position
                .bare_moves()
                .find(|&bare| preference.is_for(bare))?;
            position = position.after_bare(best);
            Some(best)
        };
        std::iter::from_fn(next).take(plies).collect()
    }
}

impl Thinking<'_> {
    /// The position's score, or `None` once the work is spent. At depth 0 and below, only captures and promotions are
    /// tried, unless there is a check.
    fn search(
        &mut self,
        position: &Position,
        depth: i32,
        mut alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        self.alphabeta.spent += COST_PER_NODE;
        let (hash, ply) = (hash(position), self.path.len());
        if self.alphabeta.spent > self.stop_at {
            return None;
        }
        if self
            .path
            .iter()
            .rev()
            .take(position.clock() as usize)
            .any(|&earlier| earlier == hash)
        {
            return Some(0);
        }
        let is_narrow = beta - alpha == 1;
        let entry = (depth > 0).then(|| self.alphabeta.entry(hash)).flatten();
        if let Some(entry) = entry.filter(|entry| is_narrow && i32::from(entry.depth) >= depth) {
            match (i32::from(entry.least), i32::from(entry.most)) {
                (least, _) if least >= beta => return Some(least),
                (_, most) if most <= alpha => return Some(most),
                _ => {}
            }
        }
        let (is_check, standing) = (position.is_check(), evaluate(position));
        if ply > 0
            && depth > 0
            && position.clock() == 0
            && let Some(score) = self.by_subgames(position, standing, (alpha, beta))
        {
            return Some(score);
        }
        let is_quiet = depth <= 0 && !is_check;
        let is_far_ahead =
            is_narrow && !is_check && depth <= 3 && standing - 2 * PAWN * depth.max(0) >= beta;
        if ply >= MOST_PLIES || is_far_ahead || is_quiet && standing >= beta {
            return Some(standing);
        }

        let first = self.moves.len();
        self.list_moves(position, entry.map(|entry| entry.best));
        if self.moves.len() == first {
            return Some(if is_check { ply as i32 - MATE } else { 0 });
        }
        self.path.push(hash);
        let (floor, mut best, mut best_move) = (
            alpha,
            if is_quiet { standing } else { -MATE },
            entry.map_or(0, |entry| entry.best),
        );
        alpha = alpha.max(best);
        let is_forced = self.moves.len() - first <= 2 && is_check;
        for tried in 0..self.moves.len() - first {
            let bare = self.take_next(first + tried);
            let is_tactical = bare.capture().is_some() || bare.is_promotion();
            if is_quiet && !is_tactical {
                break;
            }
            let after = position.after_bare(bare);
            let is_reduced = tried >= 2
                && !is_check
                && !is_tactical
                && bare.role() != Role::Pawn
                && !after.is_check();
            if is_reduced && is_narrow && depth <= 2 && tried as i32 >= 3 + 4 * depth {
                continue;
            }
            let depth = if is_forced && depth > 0 {
                depth
            } else {
                depth - 1
            };
            let reduction = if is_reduced && depth > 1 {
                (depth.ilog2() * (tried + 1).ilog2() / 3) as i32 + i32::from(is_narrow)
            } else {
                0
            };
            let mut score = alpha + 1;
            if reduction > 0 {
                score = -self.search(&after, (depth - reduction).max(1), -alpha - 1, -alpha)?;
            }
            if score > alpha && tried > 0 && !is_narrow {
                score = -self.search(&after, depth, -alpha - 1, -alpha)?;
            }
            if score > alpha {
                score = -self.search(&after, depth, -beta, -alpha)?;
            }
            best = best.max(score);
            if score > alpha {
                (alpha, best_move) = (score, code(bare));
            }
            if score >= beta {
                self.history[history_place(position.turn(), bare)] += (depth + 1).max(0).pow(2);
                break;
            }
        }
        self.path.pop();
        self.moves.truncate(first);
        if depth > 0 {
            self.remember(Entry {
                hash,
                least: if best > floor { best } else { -MATE } as i16,
                most: if best < beta { best } else { MATE } as i16,
                depth: depth as u8,
                best: best_move,
            });
        }
        Some(best)
    }

    /// Stores an entry, unless a much deeper one has its place. If that is another position's, it loses a ply of depth.
    fn remember(&mut self, entry: Entry) {
        let place = entry.hash as usize & (self.alphabeta.table.len() - 1);
        match &mut self.alphabeta.table[place] {
            old if old.depth > entry.depth + 2 => old.depth -= u8::from(old.hash != entry.hash),
            old => *old = entry,
        }
    }

    fn by_subgames(
        &self,
        position: &Position,
        standing: i32,
        (alpha, beta): (i32, i32),
    ) -> Option<i32> {
        self.store.sound_for(position).find_map(|proved| {
            let claim = proved.subgame.rules.claim;
            let is_own = claim.prover == position.turn();
            let score = match (claim.aim, is_own) {
                (Aim::Win, true) => Some(WON + standing.max(0)),
                (Aim::Win, false) => Some(standing.min(0) - WON),
                (Aim::Hold, true) => (beta <= 0).then_some(0),
                (Aim::Hold, false) => (alpha >= 0).then_some(0),
            };
            score.filter(|_| proved.proves_position(position))
        })
    }

    fn list_moves(&mut self, position: &Position, best: Option<u16>) {
        position.for_each_move(|bare| {
            let gain = bare.capture().map_or(0, worth) + bare.promotion().map_or(0, worth);
            let promise = match gain {
                _ if best == Some(code(bare)) => i32::MAX,
                0 => self.history[history_place(position.turn(), bare)].min(1 << 28),
                _ => (1 << 29) + 16 * gain + bare.role() as i32,
            };
            self.moves.push((promise, bare));
        });
    }

    /// Brings the most promising of the moves from `place` on to that place.
    fn take_next(&mut self, place: usize) -> BareMove {
        let rest = &mut self.moves[place..];
        let best = (0..rest.len())
            .max_by_key(|&index| rest[index].0)
            .unwrap_or(0);
        rest.swap(0, best);
        rest[0].1
    }
}

fn hash(position: &Position) -> u64 {
    position.key().stable_hash()
}

/// A move in 16 bits. No move has the code 0.
fn code(bare: BareMove) -> u16 {
    let promotion = bare.promotion().map_or(0, |role| role as u16);
    promotion << 12 | u16::from(bare.from().index()) << 6 | u16::from(bare.to().index())
}

fn history_place(color: Color, bare: BareMove) -> usize {
    (2 * bare.role() as usize + color as usize) * 64 + bare.to().to_usize()
}
