//! How likely a proof of a position is to show a mistake. These are guesses, and only order the work.
//!
//! A move is a blunder just if the least that its mover had, and the least that his opponent has after it, do not fit
//! together: a win and a draw, or two wins. So each needs two lower bounds.

use matebase::{Outcome, Role};

use super::GameProofs;

/// The odds of a move that nothing speaks against, if the position on its other side is settled.
const NEXT_TO_A_RESULT: f32 = 0.02;
/// The factors on those odds for a move far from any settled position, and for a trade.
const FAR_FROM_A_RESULT: f32 = 0.1;
const TRADE: f32 = 4.0;
/// The weight of a glance's suspicion, where an engine's has 1.
const GLANCE: f32 = 0.25;
/// The weight of one bound while the other is lacking: first the bound after the move, which is the easier, and then
/// the bound before it.
const FIRST_BOUND: [f32; 2] = [0.5, 0.2];
/// Nearly every position with up to this many pawns is proved, with a piece counted as two. Each further pawn
/// multiplies the odds by `EACH_FURTHER`.
const WITHIN_REACH: i32 = 6;
const EACH_FURTHER: f32 = 0.6;
/// The odds of a position that can show no mistake. It is still tried, last of all, for the verdicts on its moves.
const LEAST: f32 = 0.0002;

/// What is seen of a position and its move without a proof.
pub(super) struct PlyFeatures {
    /// A legal move follows, by a side whose moves count.
    is_judged: bool,
    /// A piece is taken by that move, or by the reply.
    is_trade: bool,
    /// The odds that a proof succeeds.
    reach: f32,
    /// A guess in place of [`Opinion::expectation`](crate::Opinion::expectation), where no engine has an opinion.
    pub glance: Option<f32>,
}

impl PlyFeatures {
    pub fn of(game: &GameProofs, ply: usize) -> PlyFeatures {
        let positions = &game.positions()[ply..];
        let count = |later: usize, is_counted: fn(Role) -> bool| {
            let men = positions[later.min(positions.len() - 1)].men();
            men.filter(|man| is_counted(man.role())).count() as i32
        };
        let pieces = |later| count(later, |role| ![Role::King, Role::Pawn].contains(&role));
        let size = count(0, |role| role == Role::Pawn) + 2 * pieces(0);
        PlyFeatures {
            is_judged: game.sides().contains(&positions[0].turn())
                && (positions.get(1)).is_some_and(|after| positions[0].has_move_to(after)),
            is_trade: pieces(2) < pieces(0),
            reach: EACH_FURTHER.powi((size - WITHIN_REACH).max(0)),
            glance: None,
        }
    }
}

pub(super) struct Odds<'a> {
    pub game: &'a GameProofs,
    pub features: &'a [PlyFeatures],
}

/// A move that may yet be proved a blunder. Its arrays are for the positions before it and after it.
struct Doubt {
    /// The odds that the move is a blunder, by the expectations.
    suspicion: f32,
    /// The lower bounds that would show the blunder.
    needs: [Outcome; 2],
    has: [bool; 2],
}

impl Odds<'_> {
    /// Whether the move from `ply` counts, and is proved to be a blunder.
    pub fn is_blunder(&self, ply: usize) -> bool {
        let [before, after] = [ply, ply + 1].map(|ply| self.game.bounds(ply));
        self.features[ply].is_judged && !after.at_least() < before.at_least()
    }

    /// The odds of an open position, by the moves to it and from it.
    pub fn of_position(&self, ply: usize) -> f32 {
        let by_move = |(from, end): (usize, usize)| {
            let (doubt, features) = (self.doubt(from)?, &self.features[from]);
            let is_far = self.game.is_open(from + 1 - end);
            let unseen = NEXT_TO_A_RESULT
                * if is_far { FAR_FROM_A_RESULT } else { 1.0 }
                * if features.is_trade { TRADE } else { 1.0 };
            let seen = match doubt.has {
                has if has[end] => 0.0,
                has if has[1 - end] => doubt.suspicion,
                _ => doubt.suspicion * FIRST_BOUND[1 - end],
            };
            Some((unseen + seen) * features.reach)
        };
        let least = LEAST * self.features[ply].reach;
        moves_at(ply).filter_map(by_move).fold(least, f32::max)
    }

    /// Whether the moves at an open position are suspected, and all that they need of it is that it is not lost.
    pub fn needs_only_a_draw(&self, ply: usize) -> bool {
        let needs = moves_at(ply).filter_map(|(from, end)| {
            let doubt = self.doubt(from)?;
            (doubt.suspicion > NEXT_TO_A_RESULT && !doubt.has[end]).then_some(doubt.needs[end])
        });
        needs.max() == Some(Outcome::Draw)
    }

    fn doubt(&self, ply: usize) -> Option<Doubt> {
        let plies = [ply, ply + 1];
        let [before, after] = plies.map(|ply| self.game.bounds(ply));
        let may_be = !after.at_most() < before.at_most();
        if !self.features[ply].is_judged || !may_be || self.is_blunder(ply) {
            return None;
        }
        let expected = plies.map(|ply| self.expectation(ply));
        let drop = expected[0]
            .zip(expected[1])
            .map_or(0.0, |(own, other)| own + other);
        let is_advised = plies
            .iter()
            .all(|&ply| self.game.expectation(ply).is_some());
        let was_won = before.at_most() == Outcome::Win
            && (expected[0] >= expected[1] || after.at_most() < Outcome::Win);
        let needs = match was_won {
            true => [Outcome::Win, Outcome::Draw],
            false => [Outcome::Draw, Outcome::Win],
        };
        Some(Doubt {
            suspicion: drop.clamp(0.0, 1.0).powi(2) * if is_advised { 1.0 } else { GLANCE },
            has: [before.at_least() >= needs[0], after.at_least() >= needs[1]],
            needs,
        })
    }

    fn expectation(&self, ply: usize) -> Option<f32> {
        let glance = || {
            Some(
                self.game
                    .within_bounds(ply, self.features.get(ply)?.glance?),
            )
        };
        self.game.expectation(ply).or_else(glance)
    }
}

/// The move from a position and the move to it, each as the ply that it is made from, and as 0 if the position stands
/// before it, or else 1.
fn moves_at(ply: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..=ply.min(1)).map(move |end| (ply - end, end))
}
