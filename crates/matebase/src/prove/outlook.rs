//! How likely each result is thought to be, and so which claims deserve the work.

use super::alphabeta::{PAWN, Variation};
use super::claim::{Aim, Claim};
use super::hints::Hints;
use super::ladder::Ladder;
use crate::chess::{ByColor, Color, Outcome, Position, Role};

/// No result is thought less likely than this.
const LEAST_CHANCE: f32 = 0.02;
const TACTICAL_PLIES: usize = 5;
/// With such a score, a piece will fall even if the best line does not show it yet.
const ROUT: i32 = 8 * PAWN;
/// How much each pawn of the score adds to the logarithm of a win's odds.
const STEEPNESS: f32 = 1.5;
/// What is left of the chance of a result once a guess has gone against it.
const AFTER_A_GUESS: f32 = 0.1;
/// What is left of the chance of a result for each rung that has failed to prove it.
const AFTER_A_SETBACK: f32 = 0.6;

#[derive(Clone, Copy)]
pub(super) struct Outlook {
    wins: ByColor<f32>,
    draw: f32,
    /// A piece is about to fall, by the best line or by its score, so the position's own subgames are larger than need be.
    pub is_tactical: bool,
}

impl Default for Outlook {
    fn default() -> Outlook {
        Outlook {
            wins: ByColor::new(0.3, 0.3),
            draw: 0.4,
            is_tactical: false,
        }
    }
}

impl Outlook {
    pub fn new(position: &Position, variation: &Variation, hints: &Hints) -> Outlook {
        let mover = position.turn();
        // Without pieces a small lead is enough.
        let needed = if position.pieces().is_empty() {
            1.4
        } else {
            1.9
        };
        let chance = |color: Color| {
            let pawns =
                variation.score as f32 / PAWN as f32 * if color == mover { 1.0 } else { -1.0 };
            1.0 / (1.0 + ((needed - pawns) * STEEPNESS).exp())
        };
        let wins = ByColor::from_fn(chance);
        let takes_a_piece = variation
            .line
            .iter()
            .take(TACTICAL_PLIES)
            .any(|bare| bare.capture().is_some_and(|role| role != Role::Pawn));
        let is_rout = position.pieces().len() >= 2 && variation.score.abs() >= ROUT;
        let mut outlook = Outlook {
            wins,
            draw: 1.0 - wins[mover] - wins[!mover],
            is_tactical: takes_a_piece || is_rout,
        };
        match hints.expected {
            Some(Outcome::Win) => outlook.wins[mover] += 4.0,
            Some(Outcome::Loss) => outlook.wins[!mover] += 4.0,
            Some(Outcome::Draw) => outlook.draw += 4.0,
            None => {}
        }
        outlook
    }

    /// The outlook where it only matters whether `attacker` wins, so that his loss counts as a draw.
    pub fn for_attacker(mut self, attacker: Color) -> Outlook {
        self.draw += std::mem::take(&mut self.wins[!attacker]);
        self
    }

    /// How many times the work on a claim counts. `ladders` are those of the claims that are still open, with their guesses.
    pub fn odds<'a>(mut self, claim: Claim, ladders: impl Iterator<Item = &'a Ladder>) -> f32 {
        self.wins = self.wins.map(|chance| chance.max(LEAST_CHANCE));
        self.draw = self.draw.max(LEAST_CHANCE);
        for ladder in ladders {
            let (denied, factor) = match ladder.looks_true() {
                true => (ladder.claim().denial(), AFTER_A_GUESS),
                false => (ladder.claim(), AFTER_A_SETBACK.powf(ladder.setbacks())),
            };
            self.wins[denied.prover] *= factor;
            if denied.aim == Aim::Hold {
                self.draw *= factor;
            }
        }
        let likeliest = self
            .wins
            .iter()
            .fold(self.draw, |most, &chance| most.max(chance));
        let chance = match claim.aim {
            Aim::Win => self.wins[claim.prover],
            // Who is likely to win holds easily, but that only settles a draw.
            Aim::Hold => self.draw,
        };
        likeliest / chance
    }
}
