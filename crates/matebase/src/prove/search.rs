//! Settles a position: of all claims that are still open, it always tries the cheapest rung next.

use super::bounds::Verdict;
use super::exits::for_each_child;
use super::ladder::{Candidate, Ladder, Rung};
use super::lookup::{Lookup, Tables, claimed};
use super::proof::{MoveVerdict, Proof};
use super::rules::{Aim, Claim};
use super::subgame::{Men, Subgame};
use super::workshop::Workshop;
use crate::chess::{Color, Error, Outcome, Position};

/// What costs less than this is solved without comparing.
const TRIFLE: u64 = 1_000_000;
/// An attempt's costs count so many times while another is more likely to settle things.
const UNLIKELY: u64 = 6;

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Position,
    /// The position after the move with this index.
    After(usize),
}

/// One claim about the targets that share a slice.
struct Attempt {
    ladder: Ladder,
    targets: Vec<Target>,
}

pub(crate) struct Search<'a> {
    workshop: Workshop<'a>,
    tables: &'a Tables<'a>,
    report: &'a (dyn Fn(Proof) + Sync),
    position: &'a Position,
    own: Verdict,
    moves: Vec<MoveVerdict>,
}

impl<'a> Search<'a> {
    /// `report` hears of each new bound.
    pub fn new(
        workshop: Workshop<'a>,
        tables: &'a Tables<'a>,
        report: &'a (dyn Fn(Proof) + Sync),
        position: &'a Position,
    ) -> Result<Search<'a>, Error> {
        let mut search = Search {
            workshop,
            tables,
            report,
            position,
            own: Verdict::UNKNOWN,
            moves: MoveVerdict::unknown(position),
        };
        search.refresh()?;
        Ok(search)
    }

    pub fn proof(&self) -> Proof {
        let mut proof = Proof::new(self.position, self.own, &self.moves);
        proof.checked = self.workshop.checked.unwrap_or(0);
        proof
    }

    pub fn settle_position(&mut self) -> Result<(), Error> {
        let mut attempts = self.attempts([Target::Position]);
        // A capture leads to much less work than the position itself, and may be all that the mover needs.
        let mut after_captures = self.attempts(
            (0..self.moves.len())
                .filter(|&index| self.moves[index].legal.capture().is_some())
                .map(Target::After),
        );
        after_captures.retain(|attempt| attempt.ladder.claim.prover == self.position.turn());
        attempts.append(&mut after_captures);
        self.settle(attempts, |search, claim| {
            search.is_open(Target::Position, claim)
        })?;
        match self.find_progress() {
            Err(Error::MemoryLimit { .. }) => Ok(()),
            found => found,
        }
    }

    pub fn settle_moves(&mut self) -> Result<(), Error> {
        let attempts = self.attempts((0..self.moves.len()).map(Target::After));
        self.settle(attempts, |_, _| true)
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

    /// It ends when no claim that is wanted is open, or has a rung left that fits in memory.
    fn settle(
        &mut self,
        mut attempts: Vec<Attempt>,
        is_wanted: impl Fn(&Search, Claim) -> bool,
    ) -> Result<(), Error> {
        loop {
            attempts.retain_mut(|Attempt { ladder, targets }| {
                targets.retain(|&target| self.is_open(target, ladder.claim));
                !targets.is_empty() && is_wanted(self, ladder.claim)
            });
            let Some((index, candidate)) = cheapest(&attempts) else {
                return Ok(());
            };
            let attempt = &mut attempts[index];
            match self.try_rung(attempt, candidate) {
                Err(Error::MemoryLimit { .. }) => attempt.ladder.give_up(candidate.rung),
                tried => tried?,
            }
        }
    }

    fn try_rung(&mut self, attempt: &mut Attempt, candidate: Candidate) -> Result<(), Error> {
        let rung = candidate.rung;
        let roots = self.roots(attempt, rung);
        let most_cost = candidate.cost.max(TRIFLE).saturating_mul(2);
        let Some(plan) = self.workshop.plan(&roots, most_cost)? else {
            attempt.ladder.postpone(rung, most_cost);
            return Ok(());
        };
        self.workshop.run(&plan)?;
        let succeeded = attempt.targets.iter().any(|&target| {
            let position = self.position_of(target);
            let root = attempt.ladder.subgame(position, rung);
            self.workshop.solved(&root).proving_cell(position).is_some()
        });
        let cuts = roots
            .iter()
            .filter_map(|root| self.workshop.solved(root).cut_at);
        attempt.ladder.climb(rung, plan.cost, succeeded, cuts.min());
        self.refresh()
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
            for step in position.steps().filter(|step| step.is_en_passant()) {
                roots.push(attempt.ladder.subgame(&position.after_step(step), rung));
            }
        }
        roots
    }

    /// Adds what the store now says. The store may forget, but a bound stays.
    fn refresh(&mut self) -> Result<(), Error> {
        let lookup = Lookup {
            store: self.workshop.store,
            tables: self.tables,
        };
        let mut is_news = false;
        let mut learn = |known: &mut Verdict, verdict: Verdict| {
            is_news |= known.and(verdict) != *known;
            *known = known.and(verdict);
        };
        for known in &mut self.moves {
            let verdict = lookup.step(self.position, known.legal.step())?;
            learn(&mut known.verdict, verdict);
        }
        let by_moves = self.moves.iter().map(|known| known.verdict);
        let own = lookup.position(self.position)?;
        let own = match by_moves.reduce(Verdict::best_of) {
            // A lower bound waits for a move that achieves it.
            Some(best) if best.bounds.at_least() < own.bounds.at_least() => {
                best.and(own.or_worse())
            }
            Some(best) => best.and(own),
            None => own,
        };
        learn(&mut self.own, own);
        // No move is better than the position.
        for known in &mut self.moves {
            learn(&mut known.verdict, self.own.or_worse());
            if known.verdict.bounds.at_least() > known.verdict.bounds.at_most() {
                return Err(Error::Disproved {
                    fen: self.position.to_string(),
                    cause: format!("the bounds of {} cross", known.legal.san()),
                });
            }
        }
        if is_news {
            (self.report)(self.proof());
        }
        Ok(())
    }

    /// Cells say only who wins. Solving their subgame until the position is won tells how soon, and by which moves.
    fn find_progress(&mut self) -> Result<(), Error> {
        let position = self.position;
        let is_wanted = match self.own.bounds.result() {
            Some(Outcome::Win) => self.own.plies > 1,
            Some(Outcome::Loss) => {
                !self.own.is_in_time(position.clock()) && !position.may_take_en_passant()
            }
            _ => false,
        };
        // Always the same one, or a quicker, so that a game of such moves ends.
        let quickest = (self.workshop.store.sound_for(position))
            .filter(|proved| is_wanted && proved.subgame.rules.claim.aim == Aim::Win)
            .filter_map(|proved| Some((proved, proved.proving_cell(position)?)))
            .min_by_key(|(proved, _)| claimed(proved, position).plies);
        let Some((proved, cell)) = quickest else {
            return Ok(());
        };
        let so_far = self.workshop.solve_until(proved.subgame, cell)?;
        let verdict = claimed(&so_far, position);
        self.own = self.own.and(verdict);
        for known in &mut self.moves {
            if !known.legal.is_zeroing() && so_far.proving_cell(known.legal.after()).is_some() {
                known.makes_progress = true;
                known.verdict = known.verdict.and(verdict);
            }
        }
        self.refresh()
    }

    fn position_of(&self, target: Target) -> &Position {
        match target {
            Target::Position => self.position,
            Target::After(index) => self.moves[index].legal.after(),
        }
    }

    fn is_open(&self, target: Target, claim: Claim) -> bool {
        let verdict = match target {
            Target::Position => self.own,
            Target::After(index) => self.moves[index].verdict,
        };
        let mover: Color = self.position.turn();
        verdict.bounds.leaves_open(claim, mover)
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
