//! Which jobs may run at once.
//!
//! One job already uses every core, so like jobs take turns. But an answer never waits for a build, nor a small
//! job for a large one, unless there is no memory for both.

use std::time::Duration;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::chess::Error;

/// How often a job that waits looks again, and can be cancelled.
const LOOK_EVERY: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Lane {
    SmallAnswers,
    LargeAnswers,
    SmallBuilds,
    LargeBuilds,
    /// Proofs wait for nobody, so each has a lane to itself.
    Proof(u64),
}

/// The bytes that are set aside for each lane that has a job.
#[derive(Default)]
pub(crate) struct Lanes(Mutex<FxHashMap<Lane, u64>>);

/// The right to run in one lane.
pub(crate) struct Turn<'a> {
    lanes: &'a Lanes,
    lane: Lane,
}

/// Called while a job waits. It may give up.
type Waiting<'a> = dyn Fn() -> Result<(), Error> + 'a;

impl Lanes {
    pub fn enter(&self, lane: Lane, waiting: &Waiting) -> Result<Turn<'_>, Error> {
        while !self.try_enter(lane) {
            waiting()?;
            std::thread::sleep(LOOK_EVERY);
        }
        Ok(Turn { lanes: self, lane })
    }

    pub fn enter_for_proof(&self) -> Turn<'_> {
        let mut number = 0;
        while !self.try_enter(Lane::Proof(number)) {
            number += 1;
        }
        Turn {
            lanes: self,
            lane: Lane::Proof(number),
        }
    }

    fn try_enter(&self, lane: Lane) -> bool {
        let mut jobs = self.0.lock();
        !jobs.contains_key(&lane) && jobs.insert(lane, 0).is_none()
    }
}

impl Turn<'_> {
    /// Sets bytes aside, once they fit beside those of other jobs. Gives all that those jobs leave of what is `allowed`.
    pub fn reserve(
        &self,
        needed: u64,
        allowed: &dyn Fn() -> u64,
        waiting: &Waiting,
    ) -> Result<u64, Error> {
        loop {
            let mut jobs = self.lanes.0.lock();
            let others = self.of_others(&jobs);
            let allowed = allowed();
            if needed + others <= allowed {
                jobs.insert(self.lane, needed);
                return Ok(allowed - others);
            }
            if others == 0 {
                return Err(Error::MemoryLimit { needed, allowed });
            }
            drop(jobs);
            waiting()?;
            std::thread::sleep(10 * LOOK_EVERY);
        }
    }

    /// Sets aside as many of the wanted bytes as fit now. Gives all that other jobs leave of what is `allowed`.
    pub fn reserve_at_once(&self, wanted: u64, allowed: u64) -> u64 {
        let mut jobs = self.lanes.0.lock();
        let left = allowed.saturating_sub(self.of_others(&jobs));
        jobs.insert(self.lane, wanted.min(left));
        left
    }

    fn of_others(&self, jobs: &FxHashMap<Lane, u64>) -> u64 {
        let others = jobs.iter().filter(|(lane, _)| **lane != self.lane);
        others.map(|(_, bytes)| bytes).sum()
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.lanes.0.lock().remove(&self.lane);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn give_up() -> Result<(), Error> {
        Err(Error::Cancelled)
    }

    #[test]
    fn a_job_waits_only_for_its_own_lane_or_for_memory() {
        let lanes = Lanes::default();
        let build = lanes.enter(Lane::LargeBuilds, &give_up).unwrap();
        assert_eq!(build.reserve(70, &|| 100, &give_up).unwrap(), 100);
        assert!(matches!(
            lanes.enter(Lane::LargeBuilds, &give_up),
            Err(Error::Cancelled)
        ));

        let answer = lanes.enter(Lane::LargeAnswers, &give_up).unwrap();
        assert_eq!(answer.reserve(30, &|| 100, &give_up).unwrap(), 30);
        assert!(matches!(
            answer.reserve(31, &|| 100, &give_up),
            Err(Error::Cancelled)
        ));
        drop(build);
        assert!(matches!(
            answer.reserve(101, &|| 100, &give_up),
            Err(Error::MemoryLimit {
                needed: 101,
                allowed: 100
            })
        ));
    }
}
