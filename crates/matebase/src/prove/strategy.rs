//! Turns a result into play that gets there.
//!
//! A subgame's cells say only who wins, and moves that merely keep a win may circle. So the winner must lower a *depth*:
//! the plies to mate or to a zeroing move, in one subgame. The notebook hands that subgame and the depth on to the
//! positions that can follow, so the play goes on under the same rules, even if the subgame has to be solved again.

use super::exits::for_each_child;
use super::handover::Handover;
use super::ladder::Ladder;
use super::notebook::Note;
use super::rules::{Aim, Claim};
use super::search::{Attempt, ProofSearch, Target};
use super::subgame::{Men, Subgame, pieces_of};
use crate::chess::{Error, Outcome, Position};

/// A win that is too slow for the clock may be the quickest that there is. So the search for a quicker one only gets
/// so many times the work that went before it, and at least a few seconds' worth.
const HASTE_OVER_PROOF: u64 = 8;
const LEAST_HASTE: u64 = 3_000_000_000;
/// The most that a more natural line may cost.
const MOST_FOR_STYLE: u64 = 100_000_000;

impl ProofSearch<'_> {
    /// Solves again what an earlier answer relied on for this position, as far as that is gone.
    pub(super) fn resume(&mut self) -> Result<(), Error> {
        for subgame in self.findings.notebook.get(self.findings.position).subgames {
            let mut roots = vec![subgame];
            if Some(subgame.men()) == Men::of(self.findings.position) {
                for_each_child(&subgame, |child| roots.push(child));
            }
            if let Err(error) = self.runner.solve_within(&roots, u64::MAX) {
                self.runner.bear(error)?;
            }
            self.refresh()?;
        }
        Ok(())
    }

    /// In a win or a loss, finds the depths of the moves, by a strategy that beats the clock if one can be found.
    pub(super) fn find_strategy(&mut self) -> Result<(), Error> {
        let position = self.findings.position;
        let prover = match self.findings.bounds.result() {
            Some(Outcome::Win) => position.turn(),
            Some(Outcome::Loss) => !position.turn(),
            _ => return Ok(()),
        };
        let claim = Claim {
            prover,
            aim: Aim::Win,
        };
        let mut measured = Vec::new();
        if Men::of(position).is_none() {
            return Ok(());
        }
        self.measure_without_pawn_moves(claim, &mut measured)?;
        self.measure_each(claim, &mut measured)?;
        self.allow_sacrifices()?;
        let mut attempt = Attempt {
            ladder: Ladder::new(position, claim),
            targets: vec![Target::Position],
        };
        let most_work = LEAST_HASTE.max(HASTE_OVER_PROOF * self.runner.spent);
        while !self.findings.has_timely_strategy()
            && let Some((_, candidate)) = attempt.ladder.best()
        {
            if self.findings.has_strategy() && self.runner.spent + 2 * candidate.cost > most_work {
                attempt.ladder.give_up(candidate.rung);
            } else {
                self.try_rung(&mut attempt, candidate)?;
                self.measure_each(claim, &mut measured)?;
            }
        }
        Ok(())
    }

    /// If nothing else wins in time, the winner may give a piece away.
    pub(super) fn allow_sacrifices(&mut self) -> Result<(), Error> {
        if self.findings.may_sacrifice || self.findings.has_timely_strategy() {
            return Ok(());
        }
        self.findings.may_sacrifice = true;
        self.refresh()
    }

    /// Where pawns may move, the quickest way to a zeroing move is often to give a piece away, which no person would.
    /// So after each zeroing move, a prover with a piece first tries the narrowest rung, in which his pawns stand still.
    fn measure_without_pawn_moves(
        &mut self,
        claim: Claim,
        measured: &mut Vec<Subgame>,
    ) -> Result<(), Error> {
        let position = self.findings.position;
        let has_piece = pieces_of(position).any(|man| man.color() == claim.prover);
        if !has_piece || self.findings.depth.is_some() {
            return Ok(());
        }
        let subgame = Ladder::narrowest(position, claim);
        match self.runner.solve_within(&[subgame], MOST_FOR_STYLE) {
            Ok(Ok(_)) if self.runner.solved(&subgame).proves_position(position) => {
                measured.push(subgame);
                self.measure(subgame)
                    .or_else(|error| self.runner.bear(error))
            }
            Ok(_) => Ok(()),
            Err(error) => self.runner.bear(error),
        }
    }

    /// Measures the noted subgame, and then the store's from the quickest on, until one is quick enough.
    fn measure_each(&mut self, claim: Claim, measured: &mut Vec<Subgame>) -> Result<(), Error> {
        let handover = Handover {
            notebook: self.findings.notebook,
            store: self.runner.store,
        };
        for subgame in handover.subgames_for(self.findings.position, claim) {
            if !self.findings.has_timely_strategy() && !measured.contains(&subgame) {
                measured.push(subgame);
                self.measure(subgame)
                    .or_else(|error| self.runner.bear(error))?;
            }
        }
        Ok(())
    }

    /// Solves a subgame once more, only until the position is won, to see how soon each quiet move is.
    fn measure(&mut self, subgame: Subgame) -> Result<(), Error> {
        let findings = &mut self.findings;
        let position = findings.position;
        let quiet = findings
            .moves
            .iter()
            .filter(|known| !known.legal.is_zeroing());
        let afters: Vec<&Position> = quiet.map(|known| known.legal.after()).collect();
        let plies = self.runner.plies_to_win(subgame, position, &afters)?;
        let quiet = (findings.moves.iter_mut()).filter(|known| !known.legal.is_zeroing());
        for (known, plies) in quiet.zip(plies) {
            let Some(plies) = plies else { continue };
            let depth = subgame.rules.horizon.depth(plies);
            let won = subgame
                .rules
                .claim
                .bounds(position.turn(), position.clock());
            known.bounds = known.bounds.and(won.with_dtz(0..=depth + 1));
            known.lower_depth(depth + 1);
            let note = Note {
                depth: Some(depth),
                subgames: vec![subgame],
                ..known.note()
            };
            findings.notebook.add(known.legal.after(), note);
        }
        self.refresh()
    }
}
