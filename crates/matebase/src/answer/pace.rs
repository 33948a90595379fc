//! Turns the prover's costs, which are nanoseconds on one core of some machine, into time on this one.

use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;

use crate::cpu::Cpu;
use crate::prove::RungProgress;

/// The least work whose time says much of the machine.
const TELLING_WORK: u64 = 100_000_000;
/// The least cost of a rung whose progress is shown. A cheaper one is over before that could be read.
const WORTH_SHOWING: u64 = 1_000_000_000;

pub(super) struct Pace {
    start: Instant,
    threads: usize,
    /// When the rung in hand was first heard of, and how much of it was done then.
    rung_start: Mutex<Option<(Instant, u64)>>,
}

impl Pace {
    pub fn new(cpu: Cpu) -> Pace {
        Pace {
            start: Instant::now(),
            threads: cpu.threads,
            rung_start: Mutex::default(),
        }
    }

    /// The time that work of this cost will take. `spent` is all that the proof has cost so far.
    pub fn time_for(&self, cost: u64, spent: u64) -> Duration {
        seconds(cost as f64 * self.seconds_per_cost(self.start, spent))
    }

    pub fn work_in(&self, time: Duration, spent: u64) -> u64 {
        (time.as_secs_f64() / self.seconds_per_cost(self.start, spent)) as u64
    }

    /// How far the rung in hand has come. `None` once it is done, and for a small one.
    pub fn rung(&self, done: u64, whole: u64) -> Option<RungProgress> {
        let mut rung_start = self.rung_start.lock();
        if done >= whole || whole < WORTH_SHOWING {
            *rung_start = None;
            return None;
        }
        let (start, first) = *rung_start.get_or_insert_with(|| (Instant::now(), done));
        Some(RungProgress {
            fraction: done as f64 / whole as f64,
            time_left: seconds(
                (whole - done) as f64 * self.seconds_per_cost(start, done.saturating_sub(first)),
            ),
        })
    }

    fn seconds_per_cost(&self, start: Instant, spent: u64) -> f64 {
        match spent {
            ..TELLING_WORK => 1e-9 / self.threads as f64,
            _ => start.elapsed().as_secs_f64() / spent as f64,
        }
    }
}

fn seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}
