//! Settles a position: of all claims that are still open, it always tries the cheapest rung next.

use super::exits::for_each_child;
use super::findings::Findings;
use super::ladder::{Candidate, Ladder, Rung};
use super::lookup::{Lookup, Tables};
use super::proof::Proof;
use super::rules::{Aim, Claim};
use super::runner::Runner;
use super::subgame::{Men, Subgame};
use crate::chess::{Error, Position};

/// What costs less than this is solved without comparing.
const TRIFLE: u64 = 1_000_000;
/// An attempt's costs count so many times while another is more likely to settle things.
const UNLIKELY: u64 = 6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Position,
    /// The position after the move with this index.
    After(usize),
}

/// One claim about the targets that share a slice.
pub(super) struct Attempt {
    pub ladder: Ladder,
    pub targets: Vec<Target>,
}

pub(crate) struct ProofSearch<'a> {
    pub runner: Runner<'a>,
    pub findings: Findings<'a>,
    pub tables: &'a Tables<'a>,
    /// Hears the proof whenever more may be known.
    pub report: &'a (dyn Fn(Proof) + Sync),
}

impl<'a> ProofSearch<'a> {
    /// It ends without an error also when what is left to try does not fit in the memory, or in the work allowed.
    pub fn settle(&mut self, every_move: bool) -> Result<(), Error> {
        let settled = (self.resume())
            .and_then(|()| self.settle_position())
            .and_then(|()| self.find_strategy());
        self.allow_sacrifices()?;
        settled?;
        if every_move {
            let attempts = self.attempts((0..self.findings.moves.len()).map(Target::After));
            self.try_rungs(attempts, |_, _| true)?;
        }
        Ok(())
    }

    fn settle_position(&mut self) -> Result<(), Error> {
        let mut attempts = self.attempts([Target::Position]);
        // A capture leads to much less work than the position itself, and may be all that the mover needs.
        let moves = self.findings.moves.iter().enumerate();
        let captures = moves.filter(|(_, known)| known.legal.capture().is_some());
        let mut after_captures = self.attempts(captures.map(|(index, _)| Target::After(index)));
        let mover = self.findings.position.turn();
        after_captures.retain(|attempt| attempt.ladder.claim.prover == mover);
        attempts.append(&mut after_captures);
        self.try_rungs(attempts, Findings::is_open)
    }

    /// Solves the candidate's rung, or puts it off if it costs more than was thought, or gives it up.
    pub(super) fn try_rung(
        &mut self,
        attempt: &mut Attempt,
        candidate: Candidate,
    ) -> Result<(), Error> {
        let rung = candidate.rung;
        if !self.runner.can_afford(candidate.cost) {
            attempt.ladder.give_up(rung);
            return Ok(());
        }
        let roots = self.roots(attempt, rung);
        let most_cost = candidate.cost.max(TRIFLE).saturating_mul(2);
        let cost = match self.runner.solve_within(&roots, most_cost) {
            Ok(Ok(cost)) => cost,
            Ok(Err(least_cost)) => {
                attempt.ladder.postpone(rung, least_cost);
                return Ok(());
            }
            Err(error) => {
                attempt.ladder.give_up(rung);
                return self.runner.bear(error);
            }
        };
        let succeeded = attempt.targets.iter().any(|&target| {
            let position = self.position_of(target);
            let root = attempt.ladder.subgame(position, rung);
            self.runner.solved(&root).proves_position(position)
        });
        let cuts = roots
            .iter()
            .filter_map(|root| self.runner.solved(root).cut_at);
        attempt.ladder.climb(rung, cost, succeeded, cuts.min());
        self.refresh()
    }

    pub(super) fn refresh(&mut self) -> Result<(), Error> {
        self.findings.refresh(Lookup {
            store: self.runner.store,
            tables: self.tables,
        })?;
        self.findings.note();
        (self.report)(self.findings.proof());
        Ok(())
    }

    fn attempts(&self, targets: impl IntoIterator<Item = Target>) -> Vec<Attempt> {
        let mut groups: Vec<(Men, Vec<Target>)> = Vec::new();
        for target in targets {
            let Some(men) = Men::of(self.position_of(target)) else {
                continue;
            };
            match groups.iter_mut().find(|group| group.0 == men) {
                Some(group) => group.1.push(target),
                None => groups.push((men, vec![target])),
            }
        }
        let of_group = |(_, targets): (Men, Vec<Target>)| {
            Claim::all().map(move |claim| Attempt {
                ladder: Ladder::new(self.position_of(targets[0]), claim),
                targets: targets.clone(),
            })
        };
        groups.into_iter().flat_map(of_group).collect()
    }

    /// It ends when no claim that is wanted is open, or has a rung left to try.
    fn try_rungs(
        &mut self,
        mut attempts: Vec<Attempt>,
        is_wanted: impl Fn(&Findings<'a>, Claim) -> bool,
    ) -> Result<(), Error> {
        loop {
            attempts.retain_mut(|Attempt { ladder, targets }| {
                targets.retain(|&target| self.is_open(target, ladder.claim));
                !targets.is_empty() && is_wanted(&self.findings, ladder.claim)
            });
            let Some((index, candidate)) = cheapest(&attempts) else {
                return Ok(());
            };
            self.try_rung(&mut attempts[index], candidate)?;
        }
    }

    /// The subgames that the targets start in, and those that they can enter by taking en passant.
    ///
    /// The mover's own claim also needs those behind his moves, which the store may have forgotten.
    fn roots(&self, attempt: &Attempt, rung: Rung) -> Vec<Subgame> {
        let mut roots = Vec::new();
        for &target in &attempt.targets {
            let position = self.position_of(target);
            let root = attempt.ladder.subgame(position, rung);
            roots.push(root);
            if target == Target::Position && attempt.ladder.claim.prover == position.turn() {
                for_each_child(&root, |child| roots.push(child));
            }
            for bare in position.bare_moves().filter(|bare| bare.is_en_passant()) {
                roots.push(attempt.ladder.subgame(&position.after_bare(bare), rung));
            }
        }
        roots
    }

    fn position_of(&self, target: Target) -> &Position {
        match target {
            Target::Position => self.findings.position,
            Target::After(index) => self.findings.moves[index].legal.after(),
        }
    }

    fn is_open(&self, target: Target, claim: Claim) -> bool {
        let Findings {
            position, moves, ..
        } = &self.findings;
        match target {
            Target::Position => self.findings.is_open(claim),
            Target::After(index) => claim.is_open_in(moves[index].bounds, position.turn()),
        }
    }
}

/// Which attempt goes next, and with which rung.
fn cheapest(attempts: &[Attempt]) -> Option<(usize, Candidate)> {
    let weighed = |(index, attempt): (usize, &Attempt)| {
        let (cost, candidate) = attempt.ladder.best()?;
        let weight = if is_unlikely(attempt, attempts) {
            UNLIKELY
        } else {
            1
        };
        Some((cost.saturating_mul(weight), index, candidate))
    };
    let best = attempts.iter().enumerate().filter_map(weighed);
    best.min_by_key(|best| best.0)
        .map(|(_, index, candidate)| (index, candidate))
}

/// Whether the guesses, or the order of the attempts, say that another is more likely to settle things.
fn is_unlikely(attempt: &Attempt, attempts: &[Attempt]) -> bool {
    let claim = attempt.ladder.claim;
    let looks_true = |claim: Claim| {
        let mut alike = attempts
            .iter()
            .filter(|other| other.targets == attempt.targets);
        let open = alike.find(|other| other.ladder.claim == claim);
        open.map(|open| open.ladder.looks_true())
    };
    let can_wait = match claim.aim {
        // A win would prove it too.
        Aim::Hold => {
            looks_true(Claim {
                aim: Aim::Win,
                ..claim
            }) == Some(true)
        }
        // Who cannot be seen to hold will not be seen to win.
        Aim::Win => {
            looks_true(Claim {
                aim: Aim::Hold,
                ..claim
            }) == Some(false)
        }
    };
    can_wait || looks_true(claim.denial()) == Some(true) || attempt.targets != attempts[0].targets
}
