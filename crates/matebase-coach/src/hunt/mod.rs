//! Looks for the mistakes of many games beyond the tables, within one budget.
//!
//! Each game's [`GameProofs`] keep what is proved of it. A [`Hunt`] decides which position is tried next, and for how long.

mod game_proofs;
mod glance;
mod lesson;
mod odds;
mod schedule;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

use matebase::Error;

pub use self::game_proofs::GameProofs;
pub use self::lesson::Aim;
pub(crate) use self::lesson::Lesson;
use self::schedule::GameSchedule;
use crate::Judge;
use crate::sizes::SMALL;

/// An advisor's first look at all positions is meant to take the budget divided by this.
const FIRST_LOOK: u32 = 10;
/// The least and the most time of that look at one position. The whole look ends after the budget divided by
/// `LATEST_FIRST_LOOK`.
const LOOK_AT_ONE: (Duration, Duration) = (Duration::from_millis(2), Duration::from_millis(50));
const LATEST_FIRST_LOOK: usize = 4;

/// Spends a judge's [budget](Judge::within) where a proof is likeliest to show a mistake.
///
/// Each position gets tries of growing length, up to the time of [`Judge::proving_for`]. The next try is always the one
/// with the best odds for its time, in whichever game.
pub struct Hunt<'a> {
    /// The judge whose budget is spent. The hunt also proves five men that no table holds, as that is far quicker than
    /// solving them.
    pub judge: &'a Judge,
    /// What is worked out for each mistake, while its proof is at hand.
    pub aim: Aim,
    /// Hears how the work stands, after each step.
    pub watcher: &'a dyn Fn(Tally),
}

/// How a [`Hunt`] stands.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Tally {
    /// The positions beyond the tables.
    pub positions: usize,
    /// How many of those positions are settled.
    pub settled: usize,
    /// The moves from those positions that are proved to be blunders.
    pub blunders: usize,
}

impl Tally {
    fn replace(&mut self, old: Tally, new: Tally) {
        self.positions = self.positions + new.positions - old.positions;
        self.settled = self.settled + new.settled - old.settled;
        self.blunders = self.blunders + new.blunders - old.blunders;
    }
}

impl Hunt<'_> {
    /// Works until the budget is spent, or nothing is left to try. An error ends the work on its own game, which gives it
    /// when it is judged.
    pub fn run<'g>(&self, games: impl IntoIterator<Item = &'g mut GameProofs>) {
        let judge = &self.judge.clone().proving_up_from(SMALL);
        let mut schedules = Vec::from_iter(games.into_iter().map(GameSchedule::new));
        let mut tally = Tally::default();
        let mut step =
            |schedule: &mut GameSchedule, work: &dyn Fn(&mut GameSchedule) -> Result<(), Error>| {
                let old = schedule.tally();
                match work(schedule) {
                    Err(Error::Cancelled) if judge.budget().is_spent() => {}
                    Err(error) => schedule.give_up(error),
                    Ok(()) => {}
                }
                tally.replace(old, schedule.tally());
                (self.watcher)(tally);
            };
        let has_time = || !judge.budget().is_spent();
        for schedule in schedules.iter_mut().take_while(|_| has_time()) {
            step(schedule, &|schedule| schedule.start(judge));
        }
        let positions: usize = schedules
            .iter()
            .map(|schedule| schedule.tally().positions)
            .sum();
        let time = (judge.budget().left() / FIRST_LOOK).div_f64(positions.max(1) as f64);
        let time = time.clamp(LOOK_AT_ONE.0, LOOK_AT_ONE.1);
        let looker = (judge.clone()).within(judge.budget().share(LATEST_FIRST_LOOK));
        for schedule in &mut schedules {
            step(schedule, &|schedule| {
                schedule.look(&looker, time);
                Ok(())
            });
        }
        let turn =
            |(place, schedule): (usize, &GameSchedule)| Some(Reverse((schedule.next()?, place)));
        let mut queue = BinaryHeap::from_iter(schedules.iter().enumerate().filter_map(turn));
        while let Some(Reverse((task, place))) = queue.pop().filter(|_| has_time()) {
            step(&mut schedules[place], &|schedule| {
                schedule.work(task, judge, self.aim)
            });
            queue.extend(turn((place, &schedules[place])));
        }
    }
}
