//! Settles a position, by sharing the work between the forward searches and the cheapest rung of any open claim.

use super::claim::Claim;
use super::findings::{Findings, Target};
use super::hints::Hints;
use super::ladder::{Candidate, Ladder};
use super::lookup::{Lookup, Tables};
use super::outlook::Outlook;
use super::proof::Proof;
use super::reach::is_within_reach;
use super::searches::{LEAST_TURN, Searches};
use super::subgame::{Men, Runner};
use super::witnesses::Witnesses;
use crate::chess::{Bitboard, Error};

/// The alpha-beta search is first asked when this much work is at stake, and again whenever that has doubled.
const FIRST_THOUGHT: u64 = 2_000_000;
/// All the work that a position gets if it is out of reach, unless a search is closing in.
const GLANCE: u64 = 250_000_000;
/// With more positions waiting than a board has squares, those that a subgame can hold are not searched one by one.
const MOST_OTHERS_WAITING: usize = 64;
/// The searches' work, as a share of the rungs'. They get more if a piece is about to fall.
const QUIET_SHARE: f32 = 0.1;
const TACTICAL_SHARE: f32 = 2.0;

/// One claim about the targets that share a slice.
pub(super) struct Attempt {
    pub ladder: Ladder,
    pub targets: Vec<Target>,
}

/// The attempt that goes next, with its rung, and with that rung's cost as the odds against it weigh it.
#[derive(Clone, Copy)]
struct Choice {
    attempt: usize,
    candidate: Candidate,
    weighed: f32,
}

pub(crate) struct Scheduler<'a> {
    pub runner: Runner<'a>,
    pub findings: Findings<'a>,
    pub witnesses: Witnesses,
    pub tables: &'a Tables<'a>,
    pub hints: &'a Hints,
    /// Hears the proof whenever more may be known.
    pub report: &'a (dyn Fn(Proof) + Sync),
    /// The position was given up, as no time would be enough.
    pub is_out_of_reach: bool,
}

impl Scheduler<'_> {
    /// Settles the position, finds its strategy, and with `every_move` settles each move. It ends without an error also
    /// when what is left to try does not fit in the memory, or in the work allowed.
    pub fn settle(&mut self, every_move: bool) -> Result<(), Error> {
        let mut searches = Searches::new(self.findings.notebook, self.tables, self.hints);
        let settled = (self.resume())
            .and_then(|()| self.work_on(&[Target::Position], &mut searches))
            .and_then(|()| self.find_strategy(&mut searches));
        self.allow_sacrifices()?;
        settled?;
        if every_move {
            let targets = Vec::from_iter((0..self.findings.moves.len()).map(Target::After));
            self.work_on(&targets, &mut searches)?;
        }
        Ok(())
    }

    /// Works until no claim is open for a target, or nothing is left to try.
    fn work_on(&mut self, targets: &[Target], searches: &mut Searches) -> Result<(), Error> {
        let mut attempts = self.attempts(targets);
        let worked = self.take_turns(targets, &mut attempts, searches);
        if matches!(worked, Err(Error::Cancelled)) && self.runner.unfinished.is_none() {
            let next = self.cheapest(&attempts, &Outlook::default(), u64::MAX);
            self.runner.unfinished = next.map(|choice| choice.candidate.cost);
        }
        worked
    }

    fn take_turns(
        &mut self,
        targets: &[Target],
        attempts: &mut Vec<Attempt>,
        searches: &mut Searches,
    ) -> Result<(), Error> {
        let position = self.findings.position;
        let (mut outlook, mut next_thought) = (Outlook::default(), FIRST_THOUGHT);
        let glance = (!is_within_reach(position)).then_some(self.runner.spent + GLANCE);
        while Claim::all().any(|claim| {
            targets
                .iter()
                .any(|&target| self.findings.is_open(target, claim))
        }) {
            if glance.is_some_and(|end| self.runner.spent > end)
                && !searches.is_closing_in(position)
            {
                self.is_out_of_reach = true;
                break;
            }
            attempts.retain_mut(|Attempt { ladder, targets }| {
                targets.retain(|&target| {
                    self.findings.is_open(target, ladder.claim()) && glance.is_none()
                });
                !targets.is_empty()
            });
            let choice = self.cheapest(attempts, &outlook, self.runner.work_left());
            // What the rungs have cost, and will have after the next one.
            let on_rungs = (self.runner.spent - searches.spent) as f32
                + choice.map_or(0.0, |choice| choice.weighed);
            let share = if outlook.is_tactical {
                TACTICAL_SHARE
            } else {
                QUIET_SHARE
            };
            let is_searching = match choice {
                Some(_) => {
                    ((searches.spent + 2 * LEAST_TURN) * (1 + self.hints.others_waiting as u64))
                        as f32
                        <= on_rungs * share
                }
                None => {
                    self.hints.others_waiting < MOST_OTHERS_WAITING || Men::of(position).is_none()
                }
            };
            let next_cost = choice
                .filter(|_| !is_searching)
                .map_or(0, |choice| choice.candidate.cost);
            if targets == [Target::Position] && self.runner.spent + next_cost > next_thought {
                next_thought = 2 * (self.runner.spent + next_cost);
                outlook = self.think(searches, attempts, next_thought / 2);
            } else if !(is_searching && self.search(targets, searches, &outlook)?) {
                let Some(choice) = choice.or_else(|| self.cheapest(attempts, &outlook, u64::MAX))
                else {
                    break;
                };
                self.try_rung(&mut attempts[choice.attempt], choice.candidate)?;
            }
        }
        Ok(())
    }

    /// Asks the alpha-beta search, and lets the ladders follow its line and those that were suggested.
    fn think(
        &mut self,
        searches: &mut Searches,
        attempts: &mut [Attempt],
        at_stake: u64,
    ) -> Outlook {
        let (position, before) = (self.findings.position, self.runner.spent);
        let variation = searches
            .alphabeta
            .think_before(at_stake, position, &mut self.runner);
        searches.spent += self.runner.spent - before;
        let outlook = Outlook::new(position, &variation, self.hints);
        let suggested = self
            .hints
            .lines
            .iter()
            .map(|line| line.iter().map(|legal| legal.bare()).collect());
        let lines = Vec::from_iter(suggested.chain([variation.line]));
        attempts
            .iter_mut()
            .for_each(|attempt| attempt.ladder.follow(position, &lines));
        outlook
    }

    /// Gives the searches a turn, if one of them can go on.
    fn search(
        &mut self,
        targets: &[Target],
        searches: &mut Searches,
        outlook: &Outlook,
    ) -> Result<bool, Error> {
        let findings = &self.findings;
        let tasks = searches.next(outlook, |claim| {
            let open = targets
                .iter()
                .filter(|&&target| findings.is_open(target, claim));
            open.map(|&target| findings.position_of(target)).collect()
        });
        let goes_on = !tasks.is_empty() && searches.may_go_on(&mut self.runner);
        if goes_on && searches.take_turns(&mut self.runner, &tasks)? {
            self.refresh()?;
        }
        Ok(goes_on)
    }

    pub(super) fn try_rung(
        &mut self,
        attempt: &mut Attempt,
        candidate: Candidate,
    ) -> Result<(), Error> {
        let findings = &self.findings;
        let positions = Vec::from_iter(
            attempt
                .targets
                .iter()
                .map(|&target| findings.position_of(target)),
        );
        // The mover's own claim is only made good by a move.
        let with_moves = attempt.targets == [Target::Position]
            && attempt.ladder.claim().prover == findings.position.turn();
        attempt
            .ladder
            .try_rung(&mut self.runner, candidate, &positions, with_moves)?;
        self.refresh()
    }

    pub(super) fn refresh(&mut self) -> Result<(), Error> {
        let before = self.findings.all_bounds();
        self.findings.refresh(Lookup {
            store: self.runner.store,
            tables: self.tables,
        })?;
        let mut changes = self.findings.all_bounds().into_iter().zip(before);
        if changes.any(|(now, before)| now.improve_on(before)) {
            self.witnesses.add(self.runner.store)?;
        }
        self.findings.note();
        (self.report)(self.findings.proof());
        Ok(())
    }

    fn attempts(&self, targets: &[Target]) -> Vec<Attempt> {
        let mut groups: Vec<(Men, Vec<Target>)> = Vec::new();
        for &target in targets {
            let Some(men) = Men::of(self.findings.position_of(target)) else {
                continue;
            };
            match groups.iter_mut().find(|group| group.0 == men) {
                Some(group) => group.1.push(target),
                None => groups.push((men, vec![target])),
            }
        }
        let of_group = |(_, targets): (Men, Vec<Target>)| {
            Claim::all().map(move |claim| Attempt {
                ladder: Ladder::new(
                    self.findings.position_of(targets[0]),
                    claim,
                    Bitboard::EMPTY,
                ),
                targets: targets.clone(),
            })
        };
        groups.into_iter().flat_map(of_group).collect()
    }

    /// The next rung to try, which is to cost no more than `most`. The outlook is only believed of the position itself.
    fn cheapest(&self, attempts: &[Attempt], outlook: &Outlook, most: u64) -> Option<Choice> {
        let choice = |(index, attempt): (usize, &Attempt)| {
            let (cost, candidate) = attempt.ladder.best(&self.runner, most)?;
            let alike = attempts
                .iter()
                .filter(|other| other.targets == attempt.targets);
            let outlook = if attempt.targets == [Target::Position] {
                *outlook
            } else {
                Outlook::default()
            };
            let odds = outlook.odds(attempt.ladder.claim(), alike.map(|other| &other.ladder));
            Some(Choice {
                attempt: index,
                candidate,
                weighed: cost * odds,
            })
        };
        attempts
            .iter()
            .enumerate()
            .filter_map(choice)
            .min_by(|a, b| a.weighed.total_cmp(&b.weighed))
    }
}
