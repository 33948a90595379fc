//! The one way in which work on an answer is heard and is stopped, whichever source does it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;

use super::effort::Effort;
use crate::chess::{Error, Material};
use crate::job::Context;
use crate::prove::{Proof, RungProgress};

const REPORT_EVERY: Duration = Duration::from_millis(100);

/// Tells the effort's watcher and the tablebase's. Either may stop the work.
pub(super) struct Watch {
    context: Context,
    material: Material,
    effort: Effort,
    start: Instant,
    so_far: Mutex<Proof>,
    /// How many periods of [`REPORT_EVERY`] had passed at the last report.
    periods: AtomicU64,
    is_stopped: AtomicBool,
    /// The tablebase's watcher has heard of a proof, and not yet of its end.
    is_shown: AtomicBool,
}

impl Watch {
    pub fn new(
        context: &Context,
        material: Material,
        effort: &Effort,
        so_far: Proof,
    ) -> Arc<Watch> {
        Arc::new(Watch {
            context: context.clone(),
            material,
            effort: effort.clone(),
            start: Instant::now(),
            so_far: Mutex::new(so_far),
            periods: AtomicU64::new(0),
            is_stopped: AtomicBool::new(false),
            is_shown: AtomicBool::new(false),
        })
    }

    pub fn so_far(&self) -> Proof {
        self.so_far.lock().clone()
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }

    pub fn time_left(&self, time: Duration) -> Duration {
        time.saturating_sub(self.start.elapsed())
    }

    /// Reports on a proof if that is due, and cancels it once it has taken `time` in all.
    pub fn tick(&self, time: Duration) -> Result<(), Error> {
        let elapsed = self.start.elapsed();
        if self.is_report_due(elapsed) {
            self.tell(&self.so_far.lock());
            self.is_shown.store(true, Relaxed);
            self.pass_on(elapsed.div_duration_f64(time).min(0.99));
        }
        match elapsed >= time || self.is_stopped() {
            true => Err(Error::Cancelled),
            false => Ok(()),
        }
    }

    /// A handle for solving slices, which may take `time` in all.
    pub fn for_solving(self: &Arc<Watch>, context: &Context, time: Duration) -> Context {
        let (watch, own) = (self.clone(), context.options.watcher.clone());
        let watcher = move |progress| {
            let elapsed = watch.start.elapsed();
            if watch.is_report_due(elapsed) {
                watch.tell(&watch.so_far.lock());
            }
            if own.as_ref().is_some_and(|own| own(progress).is_break()) {
                watch.is_stopped.store(true, Relaxed);
            }
            match elapsed >= time || watch.is_stopped() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        };
        Context {
            options: context.options.clone().on_progress(watcher),
            ..context.clone()
        }
    }

    /// Takes the proof so far, and tells the watcher at once if it has a new bound.
    pub fn report(&self, proof: Proof) {
        let mut so_far = self.so_far.lock();
        let is_news = !so_far.says_the_same_as(&proof);
        *so_far = proof;
        if is_news {
            self.tell(&so_far);
        }
    }

    /// Notes how far the rung is, for the next report.
    pub fn set_rung(&self, rung: Option<RungProgress>) {
        self.so_far.lock().rung = rung;
    }

    /// Tells what was known at the start, if anything was.
    pub fn report_start(&self) {
        let so_far = self.so_far.lock();
        if so_far.bounds() != Default::default() {
            self.tell(&so_far);
        }
    }

    pub fn end_proof(&self) {
        if self.is_shown.swap(false, Relaxed) {
            self.pass_on(1.0);
        }
    }

    fn is_report_due(&self, elapsed: Duration) -> bool {
        let periods = (elapsed.as_millis() / REPORT_EVERY.as_millis()) as u64;
        periods > self.periods.load(Relaxed) && periods > self.periods.swap(periods, Relaxed)
    }

    fn tell(&self, proof: &Proof) {
        if (self.effort.watcher.as_ref()).is_some_and(|watcher| watcher(proof).is_break()) {
            self.is_stopped.store(true, Relaxed);
        }
    }

    fn pass_on(&self, fraction: f64) {
        if self.context.report(self.material, fraction).is_err() {
            self.is_stopped.store(true, Relaxed);
        }
    }
}
