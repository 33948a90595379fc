//! The tries that one game has had, and the next that is worth making.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::time::Duration;

use matebase::{Error, Outcome, Proof, Shortfall};

use super::glance::glance;
use super::odds::{Odds, PlyFeatures};
use super::{Aim, GameProofs, Tally};
use crate::Judge;

/// The length of a position's first try. A later one is mostly four to sixteen times as long as the one before.
const FIRST_TRY: Duration = Duration::from_millis(25);
const GROWTH: u32 = 4;
/// From a try of this length on, the advisor thinks again first, and may withdraw his suspicion.
const ADVISED_TRY: Duration = Duration::from_millis(400);
/// The first time for each part of a lesson, which comes before any other work.
const FIRST_LESSON: Duration = Duration::from_millis(1500);
/// The worth of completing a lesson, where finding a new mistake has 1.
const WORTH_OF_A_WHOLE_LESSON: f32 = 0.2;

pub(super) struct GameSchedule<'a> {
    game: &'a mut GameProofs,
    /// The features of each position beyond the tables. There are none once the game is given up.
    features: Vec<PlyFeatures>,
    tries: Vec<Tries>,
}

/// The lengths of a position's next tries. A length is `None` once the longest try has been made.
#[derive(Clone, Copy)]
struct Tries {
    proof: Option<Duration>,
    /// The longest try that the advisor was asked for.
    advised: Duration,
    lesson: Option<Duration>,
}

/// One try at a proof or a lesson. The least task is done first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Task {
    /// The time that the try may take, over its odds of showing a mistake.
    cost: Duration,
    /// The later position comes first, as it is the simpler.
    ply: Reverse<usize>,
    is_lesson: bool,
    time: Duration,
}

impl<'a> GameSchedule<'a> {
    pub fn new(game: &'a mut GameProofs) -> GameSchedule<'a> {
        game.is_hunted = true;
        GameSchedule {
            game,
            features: Vec::new(),
            tries: Vec::new(),
        }
    }

    pub fn start(&mut self, judge: &Judge) -> Result<(), Error> {
        self.game.find_the_tables(judge)?;
        let first = Tries {
            proof: Some(FIRST_TRY),
            advised: Duration::ZERO,
            lesson: Some(FIRST_LESSON),
        };
        self.features =
            Vec::from_iter((0..self.game.beyond).map(|ply| PlyFeatures::of(self.game, ply)));
        self.tries = vec![first; self.game.beyond];
        Ok(())
    }

    /// Gets the advisor's opinion of each open position, or else takes a glance at it.
    pub fn look(&mut self, judge: &Judge, time: Duration) {
        for ply in (0..self.features.len()).rev() {
            if self.game.is_open(ply) && !judge.proof_time().is_zero() {
                let entry = &mut self.game.entries[ply];
                entry.opinion = judge.opinion(&entry.position, time, 1);
                if entry.opinion.is_none() {
                    self.features[ply].glance = Some(glance(&entry.position));
                }
            }
        }
    }

    pub fn give_up(&mut self, error: Error) {
        self.game.failure = Some(error);
        self.features.clear();
    }

    pub fn tally(&self) -> Tally {
        let plies = 0..self.features.len();
        Tally {
            positions: plies.len(),
            settled: (plies.clone().filter(|&ply| !self.game.is_open(ply))).count(),
            blunders: plies.filter(|&ply| self.odds().is_blunder(ply)).count(),
        }
    }

    pub fn next(&self) -> Option<Task> {
        let task = |ply, is_lesson, time: Duration, odds: f32| Task {
            cost: Duration::try_from_secs_f32(time.as_secs_f32() / odds).unwrap_or(Duration::MAX),
            ply: Reverse(ply),
            is_lesson,
            time,
        };
        let tasks = (0..self.features.len()).flat_map(|ply| {
            let tries = self.tries[ply];
            let proof = tries.proof.filter(|_| self.game.is_open(ply));
            let proof = proof.map(|time| task(ply, false, time, self.odds().of_position(ply)));
            let lesson = match self.game.lesson(ply) {
                _ if !self.odds().is_blunder(ply) => None,
                None => Some(task(ply, true, FIRST_LESSON, f32::INFINITY)),
                Some(_) => {
                    (tries.lesson).map(|time| task(ply, true, time, WORTH_OF_A_WHOLE_LESSON))
                }
            };
            proof.into_iter().chain(lesson)
        });
        tasks.min()
    }

    pub fn work(&mut self, task: Task, judge: &Judge, aim: Aim) -> Result<(), Error> {
        let (ply, time) = (task.ply.0, task.time.min(judge.proof_time()));
        let longer =
            |longer: Duration| (time < judge.proof_time()).then(|| longer.min(judge.proof_time()));
        if task.is_lesson {
            let is_whole = self.game.prepare_lesson(ply, judge, time, aim)?;
            self.tries[ply].lesson = longer(time * GROWTH).filter(|_| !is_whole);
            return Ok(());
        }
        let hurried = judge.clone().proving_for(time);
        if judge.is_advised() && time >= ADVISED_TRY && self.tries[ply].advised < time {
            self.tries[ply].advised = time;
            let entry = &mut self.game.entries[ply];
            entry.opinion = (hurried.opinion_for_proof(&entry.position)).or(entry.opinion.take());
            return Ok(());
        }
        let (known, own) = (self.game.bounds(ply), judge.budget().part(time));
        let is_draw_enough = self.odds().needs_only_a_draw(ply);
        let proof = self.prove(ply, &hurried, is_draw_enough)?;
        self.tries[ply].proof = match proof.shortfall() {
            _ if is_draw_enough && holds(&proof) => Some(time),
            Some(Shortfall::Memory { .. }) => None,
            // The prover has seen that the position is far out of reach, or was stopped.
            _ if time >= ADVISED_TRY && own.left() > time / 2 => longer(Duration::MAX),
            Some(Shortfall::Time { next_try, .. }) => {
                longer((next_try.saturating_mul(2)).clamp(time * GROWTH, time * GROWTH * GROWTH))
            }
            _ => longer(time * GROWTH),
        };
        self.game.record(ply, proof);
        if self.game.bounds(ply) != known {
            self.spread(ply, judge)?;
        }
        Ok(())
    }

    fn prove(&self, ply: usize, judge: &Judge, is_draw_enough: bool) -> Result<Proof, Error> {
        let entry = &self.game.entries[ply];
        let mut effort = judge.effort_for(&entry.position);
        if let Some(opinion) = &entry.opinion {
            effort = opinion.suggest(effort);
        }
        if is_draw_enough {
            effort = effort.on_progress(|so_far| match holds(so_far) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            });
        }
        judge.prove(&entry.position, &effort)
    }

    /// Looks up the positions around `from` again, and lets their tries start short: a new proof's subgames may answer
    /// them.
    fn spread(&mut self, from: usize, judge: &Judge) -> Result<(), Error> {
        let (earlier, later) = ((0..from).rev(), from + 1..self.features.len());
        for plies in [Vec::from_iter(earlier), Vec::from_iter(later)] {
            for ply in plies {
                let known = self.game.bounds(ply);
                if !self.game.is_open(ply) {
                    continue;
                }
                self.game.recall(judge, ply)?;
                self.tries[ply].proof = self.tries[ply].proof.and(Some(FIRST_TRY));
                if self.game.bounds(ply) == known {
                    break;
                }
            }
        }
        Ok(())
    }

    fn odds(&self) -> Odds<'_> {
        Odds {
            game: self.game,
            features: &self.features,
        }
    }
}

/// Whether a move is proved not to lose.
fn holds(proof: &Proof) -> bool {
    proof.bounds().at_least() >= Outcome::Draw && proof.best().is_some()
}
