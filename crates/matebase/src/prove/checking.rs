//! Runs the checker on every claim that an answer makes.

use parking_lot::Mutex;

use super::check::{Checker, ProofCheck, Strategy};
use super::claim::Claim;
use super::findings::Findings;
use super::lookup::Tables;
use super::player::{Player, State};
use super::subgame::Runner;
use crate::chess::{Bounds, Error, Position};

/// The most positions of one walk. More would take longer than most proofs.
const MOST_POSITIONS: u64 = 4_000_000;
/// The bytes that the checker takes for each position that it holds.
const BYTES_PER_POSITION: u64 = 512;

/// Checks the position's bounds, with the move that the answer names; and with `every_move`, those of each move too.
pub(crate) fn check(
    findings: &Findings,
    runner: &mut Runner,
    tables: &Tables,
    every_move: bool,
) -> Result<ProofCheck, Error> {
    let (proof, mover) = (findings.proof(), findings.position.turn());
    let mut all = ProofCheck {
        is_complete: true,
        positions: 0,
    };
    let lost_table = Mutex::new(None);
    let tables = &|position: &Position| {
        let bounds = tables(position)?;
        if bounds.is_none() && findings.notebook.rests_on(position.material()) {
            *lost_table.lock() = Some(position.material());
        }
        Ok(bounds)
    };
    let memory = runner.memory(runner.store.bytes()) / 8;
    runner.other_bytes += memory;
    for claim in Claim::all() {
        let says = |bounds: Bounds| {
            let own = if claim.prover == mover {
                bounds
            } else {
                !bounds
            };
            Claim::strongest(claim.prover, own.at_least()) == Some(claim)
        };
        let own = proof
            .best()
            .filter(|_| claim.prover == mover)
            .map_or(findings.position, |best| best.after());
        let moves = proof
            .moves()
            .iter()
            .filter(|(_, bounds)| every_move && says(*bounds));
        let positions = says(proof.bounds())
            .then_some(own)
            .into_iter()
            .chain(moves.map(|(legal, _)| legal.after()));
        let tick = runner.tick;
        let mut player = Player::new(claim, runner, findings.notebook, tables);
        let start = |position: &Position| {
            Ok((position.clone(), player.after(position, &State::default())?))
        };
        let roots: Vec<_> = positions.map(start).collect::<Result<_, Error>>()?;
        let mut checker = Checker {
            claim,
            strategy: player,
            tables,
            lost_table: &|| *lost_table.lock(),
            tick,
            most_positions: MOST_POSITIONS,
            most_waiting: (memory / BYTES_PER_POSITION) as usize,
        };
        let checked = checker.check(&roots)?;
        all.is_complete &= checked.is_complete;
        all.positions += checked.positions;
    }
    Ok(all)
}

/// Checks a strategy that has no state, for the side to move.
#[cfg(feature = "__inside")]
pub(crate) fn check_moves(
    position: &Position,
    at_least: crate::chess::Outcome,
    most_positions: u64,
    lost_table: Option<crate::chess::Material>,
    choose: impl FnMut(&Position) -> Option<crate::chess::Move>,
) -> Result<ProofCheck, Error> {
    use crate::chess::Move;
    use crate::chess::position::BareMove;

    struct Moves<F>(F);
    impl<F: FnMut(&Position) -> Option<Move>> Strategy for Moves<F> {
        type State = ();
        fn choose(
            &mut self,
            position: &Position,
            _: &(),
            _: &dyn Fn(&Position, &()) -> bool,
        ) -> Result<Option<BareMove>, Error> {
            Ok((self.0)(position).map(|legal| legal.bare()))
        }
        fn after(&mut self, _: &Position, _: &()) -> Result<(), Error> {
            Ok(())
        }
    }
    let mut checker = Checker {
        claim: Claim::strongest(position.turn(), at_least).expect("a loss needs no claim"),
        strategy: Moves(choose),
        tables: &|_| Ok(None),
        lost_table: &|| lost_table,
        tick: &|| Ok(()),
        most_positions,
        most_waiting: usize::MAX,
    };
    checker.check(&[(position.clone(), ())])
}
