//! Depth-first proof-number search, which can stop and go on.

use rustc_hash::FxHashSet;

use super::children::{Child, Children, LARGEST};
use super::credit::{Credit, interest};
use super::estimate::{Estimator, Style};
use super::leaves::Leaves;
use super::table::{Limit, Node, NodeKey, Table};
use crate::chess::position::BareMove;
use crate::chess::{ByColor, Color, Error, Material, Move, Position, PositionKey, Role};
use crate::prove::alphabeta::{AlphaBeta, PAWN, best_capture, worth};
use crate::prove::claim::{Aim, Claim};

/// Roughly the nanoseconds that looking at one child takes.
const COST_PER_CHILD: u64 = 300;
const COST_PER_PROBE: u64 = 20_000;
/// No line is followed further, which bounds the stack.
const MOST_PLIES: usize = 120;
const LONGEST_THOUGHT: u64 = 20_000_000;
/// The factor by which a suggested move looks easier.
const SUGGESTED: f32 = 32.0;
/// The alpha-beta search is asked about a position once that has had this work, and whenever that has grown fourfold.
const FIRST_THOUGHT: f32 = 1e6;

pub(crate) struct ForwardSearch {
    pub estimator: Estimator,
    pub credit: Credit,
    pub spent: u64,
    pub(super) table: Table,
    /// A second opinion, for the positions that take much work.
    alphabeta: AlphaBeta,
    /// The positions along suggested lines.
    suggested: FxHashSet<PositionKey>,
    /// The materials that no table has.
    without_table: FxHashSet<Material>,
}

/// One run of a search, from its root until its work is spent.
struct Descent<'a> {
    search: &'a mut ForwardSearch,
    leaves: Leaves<'a>,
    claim: Claim,
    path: Vec<PositionKey>,
    stop_at: u64,
    /// The work so far, of which that behind the capture of a piece counts less.
    earned: f32,
}

impl ForwardSearch {
    pub fn new(estimator: Estimator, suggested: &[Vec<Move>]) -> ForwardSearch {
        ForwardSearch {
            estimator,
            credit: Credit::default(),
            spent: 0,
            table: Table::default(),
            alphabeta: AlphaBeta::default(),
            suggested: suggested
                .iter()
                .flatten()
                .map(|legal| legal.after().key())
                .collect(),
            without_table: FxHashSet::default(),
        }
    }

    pub fn claim(&self) -> Claim {
        self.estimator.claim
    }

    /// Searches until the root is decided, or about so much work is spent.
    pub fn run(
        &mut self,
        root: &Position,
        limit: Limit,
        work: u64,
        leaves: Leaves,
    ) -> Result<(), Error> {
        let mut descent = Descent {
            claim: self.claim(),
            stop_at: self.spent + work,
            search: self,
            leaves,
            path: Vec::new(),
            earned: 0.0,
        };
        descent.visit(root, limit, ByColor::new(f32::INFINITY, f32::INFINITY))?;
        Ok(())
    }

    /// The proof number and the disproof number of a root.
    pub fn numbers(&self, root: &Position, limit: Limit) -> (f32, f32) {
        let known = self.table.get(&(root.key(), limit));
        let numbers = known.map_or_else(|| self.estimator.numbers(root, None), |node| node.numbers);
        let prover = self.claim().prover;
        (numbers[prover], numbers[!prover])
    }

    /// The bytes that the search takes, with the room that its table needs to grow.
    pub fn bytes(&self) -> u64 {
        (3 * self.table.capacity() * size_of::<(NodeKey, Node)>()) as u64
            + 2 * self.credit.bytes()
            + self.alphabeta.bytes()
    }
}

impl Descent<'_> {
    /// Expands the most promising positions below this one, until one of its numbers reaches its threshold.
    fn visit(
        &mut self,
        position: &Position,
        limit: Limit,
        thresholds: ByColor<f32>,
    ) -> Result<Node, Error> {
        let (key, mover) = (position.key(), position.turn());
        self.path.push(key.clone());
        let key = (key, limit);
        let (earlier, start) = (
            self.search.table.get(&key).map_or(0.0, |node| node.work),
            self.search.spent,
        );
        let mut children = self.children(position, limit, thresholds);
        let node = loop {
            let node = children
                .combined()
                .unwrap_or_else(|| self.at_the_end(position));
            let is_over = |side: Color| node.numbers[side] >= thresholds[side];
            if is_over(mover) || is_over(!mover) || self.search.spent >= self.stop_at {
                break node;
            }
            let Some((best, narrowed)) = children.choose(node, thresholds) else {
                break node;
            };
            best.node = self.enter(position, best.bare, limit, narrowed)?;
        };
        self.path.pop();
        let work = earlier + (self.search.spent - start) as f32;
        if !node.is_decided() && limit == Limit::None {
            self.think_if_due(position, earlier, work);
        }
        self.search.table.insert(key, Node { work, ..node });
        Ok(node)
    }

    /// Runs the alpha-beta search if that is due. The position has had `work` in all, and `earlier` before this visit.
    fn think_if_due(&mut self, position: &Position, earlier: f32, work: f32) {
        let is_wanted =
            self.search.estimator.style == Style::Material && position.turn() == self.claim.prover;
        let stage = |work: f32| (work / FIRST_THOUGHT).log(4.0).floor();
        if is_wanted && work >= FIRST_THOUGHT && stage(work) > stage(earlier) {
            let before = self.search.alphabeta.spent;
            self.search.alphabeta.think(
                position,
                (work as u64 / 10).min(LONGEST_THOUGHT),
                self.leaves.store,
            );
            self.charge(self.search.alphabeta.spent - before);
        }
    }

    /// Lists the children, up to the first by which the opponent refutes the prover. The prover's own moves are all
    /// listed, as the quickest that proves him right is wanted.
    fn children(
        &mut self,
        position: &Position,
        limit: Limit,
        thresholds: ByColor<f32>,
    ) -> Children {
        let (mover, prover) = (position.turn(), self.claim.prover);
        let mut children = Children::new(mover, prover);
        let mut is_refuted = false;
        position.for_each_move(|bare| {
            if !is_refuted {
                let child = self.child(position, bare, limit, thresholds);
                is_refuted = child.node.is_achieved_by(mover) && mover != prover;
                children.push(child);
            }
        });
        self.charge(COST_PER_CHILD * (2 + children.len() as u64));
        let searches = [self.leaves.alphabeta, &self.search.alphabeta];
        if let Some(best) = searches
            .into_iter()
            .filter_map(|search| search.preference(position))
            .max()
        {
            let discount = match self.search.estimator.style {
                Style::Forcing => 3.0,
                Style::Material if mover == prover => 16.0,
                Style::Material => 2.0,
            };
            children.favour(|bare| best.is_for(bare), discount);
        }
        children
    }

    fn at_the_end(&self, position: &Position) -> Node {
        Node::achieved_by(match position.is_check() {
            true => !position.turn(),
            false => !self.claim.attacker(),
        })
    }

    /// What is known or guessed of the position after a move.
    fn child(
        &mut self,
        position: &Position,
        bare: BareMove,
        limit: Limit,
        thresholds: ByColor<f32>,
    ) -> Child {
        let is_hurried = matches!(limit, Limit::Zeroing(_)) && bare.is_zeroing();
        let (after, limit) = (position.after_bare(bare), limit.after(bare));
        let child = |node, is_barred| Child::new(bare, node, is_barred);
        let Claim { prover, aim } = self.claim;
        if is_hurried && position.turn() == prover && is_unnatural(bare, &after) {
            return child(Node::achieved_by(!prover), false);
        }
        if limit.is_reached() {
            let is_mate = after.turn() != prover && after.is_checkmate();
            return child(Node::achieved_by(prover.flipped_if(!is_mate)), false);
        }
        let key = after.key();
        let since_zeroing = self.path.iter().rev().take(after.clock() as usize);
        let repeats = limit == Limit::None
            && since_zeroing
                .skip(3)
                .step_by(2)
                .any(|earlier| *earlier == key);
        if repeats && aim == Aim::Hold {
            return child(Node::achieved_by(prover), true);
        }
        let key = (key, limit);
        let known = self.search.table.get(&key).copied();
        if let Some(node) = known.filter(|node| node.is_decided()) {
            return child(node, false);
        }
        if repeats || self.path.len() >= MOST_PLIES {
            // A repetition or a deep path says nothing of other paths, so it only sends the search elsewhere for now.
            let mut numbers = ByColor::new(1e-6, 1e-6);
            numbers[prover] = thresholds[prover].min(LARGEST);
            return child(Node::new(numbers), true);
        }
        let by_subgames =
            (limit == Limit::None).then(|| self.leaves.by_subgames(&after, self.claim));
        let attacker = self.claim.attacker();
        if let Some(side) = by_subgames
            .flatten()
            .or(after.cannot_mate(attacker).then_some(!attacker))
        {
            self.search.table.insert(key, Node::achieved_by(side));
            return child(Node::achieved_by(side), false);
        }
        child(
            known.unwrap_or_else(|| self.estimate(&after, &key.0)),
            false,
        )
    }

    fn estimate(&self, position: &Position, key: &PositionKey) -> Node {
        let replies = (position.turn() != self.claim.prover).then(|| position.mobility());
        if matches!(replies, Some((0, _))) {
            return self.at_the_end(position);
        }
        let mut numbers = self.search.estimator.numbers(position, replies);
        if self.search.suggested.contains(key) {
            numbers[!position.turn()] /= SUGGESTED;
        }
        Node::new(numbers)
    }

    /// Visits a child, unless a table or an earlier search has it. If it starts a slice, that earns the work.
    fn enter(
        &mut self,
        position: &Position,
        bare: BareMove,
        limit: Limit,
        thresholds: ByColor<f32>,
    ) -> Result<Node, Error> {
        let (after, limit) = (position.after_bare(bare), limit.after(bare));
        if limit != Limit::None {
            return self.visit(&after, limit, thresholds);
        }
        if let Some(side) = self.by_tree_or_tables(&after, bare)? {
            self.search
                .table
                .insert((after.key(), limit), Node::achieved_by(side));
            return Ok(Node::achieved_by(side));
        }
        let before = self.earned;
        let node = self.visit(&after, limit, thresholds)?;
        let work = self.earned - before;
        if !node.is_decided() && (bare.is_zeroing() || position.may_castle()) {
            self.search
                .credit
                .add(&after, self.claim.prover, work * interest(position, &after));
        }
        if bare.capture().is_some_and(|role| role != Role::Pawn) {
            // Smaller subgames can do that work.
            self.earned = before + work / 4.0;
        }
        Ok(node)
    }

    fn by_tree_or_tables(
        &mut self,
        position: &Position,
        bare: BareMove,
    ) -> Result<Option<Color>, Error> {
        let by_tree = self.leaves.by_tree(position, self.claim);
        if by_tree.is_some()
            || bare.capture().is_none() && !bare.is_promotion()
            || position.men_count() > 7
        {
            return Ok(by_tree);
        }
        let material = position.material();
        if self.search.without_table.contains(&material) {
            return Ok(None);
        }
        self.charge(COST_PER_PROBE);
        let bounds = (self.leaves.tables)(position)?;
        if bounds.is_none() && !position.may_castle() {
            self.search.without_table.insert(material);
        }
        Ok(bounds.and_then(|bounds| self.claim.achiever(bounds, position.turn())))
    }

    fn charge(&mut self, cost: u64) {
        self.search.spent += cost;
        self.earned += cost as f32;
    }
}

/// Whether a zeroing move is one that no person would play, as the quickest often is.
fn is_unnatural(bare: BareMove, after: &Position) -> bool {
    bare.is_under_promotion() || best_capture(after) >= bare.capture().map_or(0, worth) + 2 * PAWN
}
