//! What the solved subgames, and the tables, say of one position. The moves are shakmaty's.

use super::bounds::{UNTIMED, Verdict};
use super::proved::Proved;
use super::rules::Patience;
use super::store::ProofStore;
use crate::chess::position::Step;
use crate::chess::{Error, Position, Value};

/// The value of a position without en passant, if a table has it.
pub(crate) type Tables<'a> = dyn Fn(&Position) -> Result<Option<Value>, Error> + Sync + 'a;

#[derive(Clone, Copy)]
pub(super) struct Lookup<'a> {
    pub store: &'a ProofStore,
    pub tables: &'a Tables<'a>,
}

impl Lookup<'_> {
    pub fn position(self, position: &Position) -> Result<Verdict, Error> {
        if position.may_take_en_passant() {
            return self.with_en_passant(position);
        }
        if position.steps().next().is_none() {
            return Ok(at_the_end(position));
        }
        match (self.tables)(position)? {
            Some(value) => Ok(Verdict::exact(value)),
            None => Ok(self.cells(position)),
        }
    }

    /// For the mover.
    pub fn step(self, position: &Position, step: Step) -> Result<Verdict, Error> {
        let after = position.after_step(step);
        let mut verdict = self.position(&after)?;
        // A promotion that was not followed is known only by the captures that answer it.
        if step.is_promotion() {
            for reply in after.steps().filter(|reply| reply.is_capture()) {
                let taken = self.position(&after.after_step(reply))?;
                verdict = verdict.and(taken.for_mover(true).or_better());
            }
        }
        Ok(verdict.for_mover(step.is_zeroing()))
    }

    /// What the position's moves say of it.
    pub fn by_moves(self, position: &Position) -> Result<Verdict, Error> {
        let mut best: Option<Verdict> = None;
        for step in position.steps() {
            let verdict = self.step(position, step)?;
            best = Some(best.map_or(verdict, |best| best.best_of(verdict)));
        }
        Ok(best.unwrap_or_else(|| at_the_end(position)))
    }

    /// Cells know nothing of en passant, which may even be the only move.
    fn with_en_passant(self, position: &Position) -> Result<Verdict, Error> {
        let mut best = match position.steps().all(Step::is_en_passant) {
            true => Verdict::WORST,
            false => self.position(&position.without_en_passant()?)?,
        };
        for step in position.steps().filter(|step| step.is_en_passant()) {
            best = best.best_of(self.step(position, step)?);
        }
        Ok(best)
    }

    fn cells(self, position: &Position) -> Verdict {
        (self.store.sound_for(position))
            .filter(|proved| proved.proving_cell(position).is_some())
            .map(|proved| claimed(proved, position))
            .fold(Verdict::UNKNOWN, Verdict::and)
    }
}

/// What a subgame says of a position for which it proves its claim.
pub(super) fn claimed(proved: &Proved, position: &Position) -> Verdict {
    let rules = &proved.subgame.rules;
    let plies = match rules.patience {
        Patience::Endless => UNTIMED,
        Patience::Quick | Patience::Timely => proved.plies,
    };
    Verdict::claimed(rules.claim, position.turn(), plies)
}

fn at_the_end(position: &Position) -> Verdict {
    Verdict::exact(Value::at_the_end(position.is_check(), 0))
}
