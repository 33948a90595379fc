//! The winner needs no move of a pawn: his pieces force mate, or in a pawn ending his king forces a capture that wins.
//!
//! It is proved by a small search of its own, through every defence, in which his pawns stand still.

use std::collections::HashMap;

use matebase::{Bounds, Color, FIFTY_MOVES, Move, Outcome, Position, PositionKey, Role};

use super::lookup::{MoveToExplain, ResultRange, is_pawn_ending, positions_after};

/// The most positions that the search looks up.
const MOST_LOOKUPS: usize = 4_000;
/// The longest mate that is followed, in plies. The search could not follow a longer one through every defence.
const LONGEST_MATE: u32 = 12;

pub(super) fn reason(case: &MoveToExplain) -> Option<String> {
    let after = case.played.after();
    let winner = match case.is_mistake {
        true => !case.mover(),
        false if case.goal == Outcome::Win && !case.played.is_zeroing() => case.mover(),
        false => return None,
    };
    let has_pawn = (after.men()).any(|man| (man.color(), man.role()) == (winner, Role::Pawn));
    let mut search = StillPawnSearch {
        case,
        winner,
        is_for_mate: !is_pawn_ending(after),
        nodes: Vec::new(),
        places: HashMap::new(),
        lookups: 0,
    };
    let deed = match search.is_for_mate {
        true => "forces mate",
        false => "captures one by force, and wins",
    };
    (has_pawn && search.wins(after)).then(|| format!("Without moving a pawn, {winner} {deed}."))
}

struct StillPawnSearch<'a> {
    case: &'a MoveToExplain<'a>,
    winner: Color,
    is_for_mate: bool,
    /// The nodes in the order in which they are met, the root first.
    nodes: Vec<Node>,
    places: HashMap<PositionKey, usize>,
    lookups: usize,
}

struct Node {
    position: Position,
    /// The places of the node's children. None are listed until the node is expanded.
    children: Vec<usize>,
    is_won: bool,
}

impl StillPawnSearch<'_> {
    /// Whether the winner reaches his goal from `root`. A win by the very next move does not count, as it needs no
    /// words about pawns.
    fn wins(&mut self, root: &Position) -> bool {
        self.place_of(root);
        let mut next = 0;
        while next < self.nodes.len() && self.lookups < MOST_LOOKUPS {
            self.expand(next);
            next += 1;
        }
        !self.nodes[0].is_won && self.back_up()
    }

    fn expand(&mut self, place: usize) {
        let position = &self.nodes[place].position;
        let mut moves = position.moves();
        if position.turn() == self.winner {
            moves.retain(|legal| legal.role() != Role::Pawn);
            moves = self.winning(moves);
            let achieves = |legal: &Move| match self.is_for_mate {
                true => legal.after().is_checkmate(),
                false => legal.capture() == Some(Role::Pawn),
            };
            if moves.iter().any(achieves) {
                self.nodes[place].is_won = true;
                return;
            }
        }
        let children = moves
            .iter()
            .map(|legal| self.place_of(legal.after()))
            .collect();
        self.nodes[place].children = children;
    }

    /// The moves that are known to win. A mate proves itself, so on the way to one any check is tried that may win; if
    /// the mate is counted, only the quickest moves are.
    fn winning(&mut self, moves: Vec<Move>) -> Vec<Move> {
        self.lookups += moves.len().max(1);
        let bounds = self.case.lookup.known(&positions_after(&moves));
        let wins = |(legal, after): &(Move, Bounds)| {
            let ResultRange { at_least, at_most } = ResultRange::from(*after);
            let is_try = self.is_for_mate && legal.after().is_check();
            at_most == Outcome::Loss || is_try && at_least == Outcome::Loss
        };
        let mut winning = Vec::from_iter(moves.into_iter().zip(bounds).filter(wins));
        let quickest = winning.iter().filter_map(|(_, after)| after.dtm()).min();
        if let Some(plies) = quickest.filter(|_| self.is_for_mate) {
            winning.retain(|(_, after)| after.dtm() == quickest && plies <= LONGEST_MATE);
        }
        winning.into_iter().map(|(legal, _)| legal).collect()
    }

    fn place_of(&mut self, position: &Position) -> usize {
        *self.places.entry(position.key()).or_insert_with(|| {
            self.nodes.push(Node {
                position: position.clone(),
                children: Vec::new(),
                is_won: false,
            });
            self.nodes.len() - 1
        })
    }

    /// Passes the wins on towards the root, and says whether it is won. Each round goes one ply further from the goal,
    /// so the clock limits the rounds.
    fn back_up(&mut self) -> bool {
        for _ in self.nodes[0].position.clock() + 1..FIFTY_MOVES {
            let is_won = |&child: &usize| self.nodes[child].is_won;
            let follows = |node: &Node| match node.position.turn() == self.winner {
                true => node.children.iter().any(is_won),
                false => !node.children.is_empty() && node.children.iter().all(is_won),
            };
            let places = 0..self.nodes.len();
            let won = Vec::from_iter(
                places.filter(|place| !is_won(place) && follows(&self.nodes[*place])),
            );
            match won.first() {
                None => break,
                Some(0) => return true,
                Some(_) => won
                    .into_iter()
                    .for_each(|place| self.nodes[place].is_won = true),
            }
        }
        false
    }
}
