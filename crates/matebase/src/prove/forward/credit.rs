//! Counts the searching that each slice's subgames would have saved.

use rustc_hash::FxHashMap;

use crate::chess::{Color, Position};
use crate::prove::ladder::posts;
use crate::prove::subgame::{Men, cost_of_one};

/// No subgames are solved for less credit than this.
const LEAST_PRICE: f32 = 200_000.0;

/// A slice that the search keeps coming to.
pub(crate) struct Account {
    /// The position at which the search last entered the slice.
    pub position: Position,
    /// The work that was done from there, less what its subgames have cost.
    pub credit: f32,
    /// The credit at which the slice's next rung is worth trying.
    pub price: f32,
}

#[derive(Default)]
pub(crate) struct Credit {
    accounts: FxHashMap<Men, Account>,
    due: Vec<Men>,
}

impl Credit {
    pub(super) fn add(&mut self, position: &Position, prover: Color, work: f32) {
        let Some(men) = Men::of(position) else {
            return;
        };
        let price = cost_of_one(position.pieces().len() - posts(position, prover).len()) as f32;
        // Most slices are entered once, and are not worth their bytes.
        if work < price.min(2e7) / 256.0 + 20_000.0 {
            if let Some(account) = self.accounts.get_mut(&men) {
                account.credit += work;
            }
            return;
        }
        let account = self.accounts.entry(men).or_insert_with(|| Account {
            position: position.clone(),
            credit: 0.0,
            price: price.max(LEAST_PRICE),
        });
        account.position.clone_from(position);
        account.credit += work;
        if account.credit >= account.price && !self.due.contains(&men) {
            self.due.push(men);
        }
    }

    /// The next account that has reached its price. A slice comes before those that lead to it.
    pub fn next_due(&mut self) -> Option<(Men, &mut Account)> {
        let men = (!self.due.is_empty()).then(|| self.due.remove(0))?;
        Some((men, self.accounts.get_mut(&men)?))
    }

    pub(super) fn bytes(&self) -> u64 {
        (self.accounts.capacity() * size_of::<(Men, Account)>()) as u64
    }
}

/// The credit that a slice gets for each unit of searching, by the move that enters it. Subgames do far more for their
/// time than a search. But a pawn's step saves few of the subgames, which had better be solved from before that step.
pub(super) fn interest(before: &Position, after: &Position) -> f32 {
    if after.pieces().len() != before.pieces().len() {
        16.0
    } else if after.men_count() != before.men_count() {
        6.0
    } else {
        2.0
    }
}
