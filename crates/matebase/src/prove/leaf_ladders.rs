//! Solves the subgames of a slice that a forward search keeps coming to.
//!
//! A rung is tried once the searching that it would have saved has cost a set share of it. So the search is never far
//! worse than if it had known which slices to solve.

use super::alphabeta::AlphaBeta;
use super::claim::Claim;
use super::forward::Account;
use super::hints::Hints;
use super::ladder::{Candidate, Ladder, posts};
use super::outlook::Outlook;
use super::subgame::Runner;
use crate::chess::{Bitboard, Error, Position, PositionKey};

/// A cheaper rung is tried without asking the alpha-beta search.
const WORTH_A_THOUGHT: u64 = 2_000_000;

#[derive(Default)]
pub(super) struct LeafLadders {
    ladders: Vec<Ladder>,
    outlook: Outlook,
    /// The position that the outlook is for, and the cost that was at stake.
    thought: Option<(PositionKey, u64)>,
}

impl LeafLadders {
    /// Tries the rungs that an account's credit pays for: those of the search's claim, and those of its denial.
    pub fn spend(
        &mut self,
        runner: &mut Runner,
        alphabeta: &mut AlphaBeta,
        claim: Claim,
        account: &mut Account,
    ) -> Result<(), Error> {
        let position = &account.position;
        let wanted = [
            (claim, Bitboard::EMPTY),
            (claim, posts(position, claim.prover)),
            (claim.denial(), Bitboard::EMPTY),
        ];
        let wanted = wanted.map(|(claim, posted)| self.place_of(position, claim, posted));
        loop {
            let Some((price, place, candidate)) = self.cheapest(runner, claim, wanted) else {
                account.price = f32::INFINITY;
                return Ok(());
            };
            account.price = price;
            if price > account.credit {
                return Ok(());
            }
            if self.is_worth_a_thought(position, candidate.cost) {
                self.thought = Some((position.key(), candidate.cost));
                let variation = alphabeta.think_before(candidate.cost, position, runner);
                self.outlook = Outlook::new(position, &variation, &Hints::default());
                let lines = [variation.line];
                self.ladders
                    .iter_mut()
                    .for_each(|ladder| ladder.follow(position, &lines));
                continue;
            }
            let before = runner.spent;
            if self.ladders[place].try_rung(runner, candidate, &[position], false)? {
                account.credit = 0.0;
                return Ok(());
            }
            account.credit -= (runner.spent - before) as f32;
        }
    }

    fn place_of(&mut self, position: &Position, claim: Claim, posted: Bitboard) -> usize {
        let known = self
            .ladders
            .iter()
            .position(|ladder| (ladder.claim(), ladder.posted()) == (claim, posted));
        known.unwrap_or_else(|| {
            self.ladders.push(Ladder::new(position, claim, posted));
            self.ladders.len() - 1
        })
    }

    /// The least price of a next rung among the ladders in some places, with that ladder's place and that rung.
    fn cheapest(
        &self,
        runner: &Runner,
        claim: Claim,
        places: [usize; 3],
    ) -> Option<(f32, usize, Candidate)> {
        let outlook = self.outlook.for_attacker(claim.attacker());
        let offer = |place: usize| {
            let ladder = &self.ladders[place];
            let (cost, candidate) = ladder.best(runner, runner.work_left())?;
            let odds = outlook.odds(
                ladder.claim(),
                places[1..].iter().map(|&place| &self.ladders[place]),
            );
            let by_use = match (ladder.claim() == claim, ladder.posted().any()) {
                // The denial only saves the search some time.
                (false, _) => 16.0,
                (true, true) => 1.5,
                (true, false) => 1.0,
            };
            Some((cost * odds * by_use, place, candidate))
        };
        places
            .into_iter()
            .filter_map(offer)
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn is_worth_a_thought(&self, position: &Position, cost: u64) -> bool {
        let is_outdated = |(key, at_stake): &(PositionKey, u64)| {
            cost / 3 > *at_stake || *key != position.key() && cost > at_stake / 2
        };
        cost > WORTH_A_THOUGHT && self.thought.as_ref().is_none_or(is_outdated)
    }
}
