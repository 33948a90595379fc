//! What the solved subgames, and the tables, say of one position. The moves are shakmaty's.

use super::claim::Claim;
use super::subgame::{Proved, Subgame, SubgameStore};
use crate::chess::position::BareMove;
use crate::chess::value::UNCOUNTED;
use crate::chess::{Bounds, Error, Outcome, Position, Value};
use crate::sort;

/// What our tables or the user's Syzygy files say of a position, if they have it.
pub(crate) type Tables<'a> = dyn Fn(&Position) -> Result<Option<Bounds>, Error> + Sync + 'a;

#[derive(Clone, Copy)]
pub(crate) struct Lookup<'a> {
    pub store: &'a SubgameStore,
    pub tables: &'a Tables<'a>,
}

impl Lookup<'_> {
    pub fn position(self, position: &Position) -> Result<Bounds, Error> {
        let by_rules = by_the_rules(position);
        if by_rules.result().is_some() {
            return Ok(by_rules);
        }
        let by_subgames = match position.may_take_en_passant() {
            true => self.with_en_passant(position)?,
            false => self.cells(position),
        };
        let by_tables = (self.tables)(position)?;
        Ok(by_tables
            .into_iter()
            .fold(by_subgames.and(by_rules), Bounds::and))
    }

    /// A move's bounds for its mover.
    pub(super) fn after_move(self, position: &Position, bare: BareMove) -> Result<Bounds, Error> {
        let after = position.after_bare(bare);
        let mut bounds = self.position(&after)?;
        // A promotion that was not followed is known only by the captures that answer it.
        if bare.is_promotion() {
            for reply in after.bare_moves().filter(|reply| reply.capture().is_some()) {
                let taken = self.position(&after.after_bare(reply))?;
                bounds = bounds.and(taken.for_mover(true, 0).or_better());
            }
        }
        Ok(bounds.for_mover(bare.is_zeroing(), position.clock()))
    }

    /// The bounds of a position with an en passant capture. Cells know nothing of that, and it may be the only move.
    fn with_en_passant(self, position: &Position) -> Result<Bounds, Error> {
        let mut choices = Vec::new();
        if !position.bare_moves().all(BareMove::is_en_passant) {
            choices.push(self.position(&position.without_en_passant()?)?);
        }
        for bare in position.bare_moves().filter(|bare| bare.is_en_passant()) {
            choices.push(self.after_move(position, bare)?);
        }
        Ok(Bounds::best_of(choices.into_iter()).unwrap_or_default())
    }

    /// The bounds that the position's cells give. It must have a move, so its DTZ is at least 1.
    fn cells(self, position: &Position) -> Bounds {
        let unknown = Bounds::between(Outcome::Loss, Outcome::Win, position.clock());
        let mut bounds = unknown.with_dtz(1..=UNCOUNTED);
        // A slice has many rungs, and reading a cell costs more than seeing that it could add nothing.
        for proved in self.store.sound_for(position) {
            let denial = proved.subgame.rules.claim.denial();
            if denial.follows_from(bounds, position.turn()) {
                continue;
            }
            let sharper = bounds.and(claimed(proved, position));
            if sharper.improve_on(bounds) && proved.proves_position(position) {
                bounds = sharper;
            }
        }
        bounds
    }
}

/// The subgames that prove a claim for a position, the quickest first. A cell is only read when its turn comes.
pub(super) fn subgames_proving<'a>(
    store: &'a SubgameStore,
    position: &'a Position,
    claim: Claim,
) -> impl Iterator<Item = Subgame> + 'a {
    let alike = store.sound_for(position);
    let mut alike = Vec::from_iter(alike.filter(|proved| proved.subgame.rules.claim == claim));
    sort::by_key(&mut alike, |proved| claimed(proved, position).most_dtz());
    (alike.into_iter())
        .filter(|proved| proved.proves_position(position))
        .map(|proved| proved.subgame)
}

/// What a subgame says of a position for which it proves its claim.
pub(super) fn claimed(proved: &Proved, position: &Position) -> Bounds {
    let rules = &proved.subgame.rules;
    let bounds = rules.claim.bounds(position.turn(), position.clock());
    bounds.with_dtz(0..=rules.horizon.depth(proved.plies))
}

/// What the rules alone say: the game is over, or a side has too few men to mate.
pub(super) fn by_the_rules(position: &Position) -> Bounds {
    if position.mobility().0 == 0 {
        return Value::at_the_end(position.is_check(), position.clock()).into();
    }
    let best_for = |side| {
        if position.cannot_mate(side) {
            Outcome::Draw
        } else {
            Outcome::Win
        }
    };
    let mover = position.turn();
    Bounds::between(!best_for(!mover), best_for(mover), position.clock())
}
