//! First guesses at the proof numbers of a position. They steer the search, and prove nothing.

use crate::chess::{ByColor, Color, Position};
use crate::prove::alphabeta::{PAWN, best_capture, evaluate};
use crate::prove::claim::Claim;

/// The pawns that it usually takes to win, and the most beyond or short of that which make a difference.
const WINNING_LEAD: f32 = 2.0;
const MOST_LEAD: f32 = 8.0;
/// What each reply but the first adds to the work of a proof, in parts of that one's.
const PER_REPLY: f32 = 0.4;

/// What a search looks for first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// Gains of material, and trades that lead to cheap subgames.
    Material,
    /// Moves that leave few replies, whatever they give away.
    Forcing,
}

/// By how many doublings the work of a proof changes for each thing counted.
struct Weights {
    pawn_of_lead: f32,
    opposing_piece: f32,
    opposing_pawn: f32,
    /// A king's move counts as so many more replies.
    king_move: f32,
}

impl Style {
    fn weights(self) -> Weights {
        match self {
            Style::Material => Weights {
                pawn_of_lead: 0.6,
                opposing_piece: 1.0,
                opposing_pawn: 0.3,
                king_move: 1.0,
            },
            Style::Forcing => Weights {
                pawn_of_lead: 0.1,
                opposing_piece: 0.0,
                opposing_pawn: 0.0,
                king_move: 3.0,
            },
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Estimator {
    pub claim: Claim,
    pub style: Style,
}

impl Estimator {
    /// The first proof numbers of a position. `replies` are as [`Position::mobility`] gives them, if the prover's
    /// opponent is to move.
    pub(super) fn numbers(
        self,
        position: &Position,
        replies: Option<(usize, usize)>,
    ) -> ByColor<f32> {
        let (prover, attacker, weights) = (
            self.claim.prover,
            self.claim.attacker(),
            self.style.weights(),
        );
        let lead = lead(position, attacker) * weights.pawn_of_lead;
        let ease = if prover == attacker { lead } else { -lead };
        let opposing = position.squares_of_side(!prover);
        let (pieces, pawns) = (
            (opposing & position.pieces()).len(),
            (opposing - position.pieces()).len(),
        );
        let size = pieces as f32 * weights.opposing_piece + pawns as f32 * weights.opposing_pawn;
        let width = |(all, by_king): (usize, usize)| {
            1.0 + PER_REPLY * (all as f32 - 1.0 + weights.king_move * by_king as f32)
        };
        let mut numbers = ByColor::default();
        numbers[prover] = replies.map_or(1.0, width) * (size - ease).exp2();
        numbers[!prover] = ease.exp2();
        numbers
    }
}

/// By how many pawns a side has more than it usually takes to win.
fn lead(position: &Position, attacker: Color) -> f32 {
    let score = (evaluate(position) + best_capture(position)) as f32 / PAWN as f32;
    let own = if position.turn() == attacker {
        score
    } else {
        -score
    };
    (own - WINNING_LEAD).clamp(-MOST_LEAD, MOST_LEAD)
}
