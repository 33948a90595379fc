//! The time that a whole run may take.

use std::ops::ControlFlow;
use std::time::Duration;

use web_time::Instant;

/// When work must end: at a deadline, or once somebody stops it. By default it never has to.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Budget {
    end: Option<Instant>,
    is_stopped: Option<fn() -> bool>,
}

impl Budget {
    /// A budget that ends `time` from now, or when this one does if that is sooner.
    pub fn part(self, time: Duration) -> Budget {
        let ends = [self.end, Instant::now().checked_add(time)];
        Budget {
            end: ends.into_iter().flatten().min(),
            ..self
        }
    }

    /// The first of `parts` equal shares of the time that is left.
    pub fn share(self, parts: usize) -> Budget {
        match self.end {
            Some(_) => self.part(self.left().div_f64(parts.max(1) as f64)),
            None => self,
        }
    }

    /// A budget that is also spent once `is_stopped` holds.
    pub fn stopped_by(self, is_stopped: fn() -> bool) -> Budget {
        Budget {
            is_stopped: Some(is_stopped),
            ..self
        }
    }

    /// Whether the budget has a deadline.
    pub fn is_limited(self) -> bool {
        self.end.is_some()
    }

    /// The time that is left, which is [`Duration::MAX`] with no deadline.
    pub fn left(self) -> Duration {
        match self.end {
            _ if self.is_stopped() => Duration::ZERO,
            Some(end) => end.saturating_duration_since(Instant::now()),
            None => Duration::MAX,
        }
    }

    /// Whether no time is left.
    pub fn is_spent(self) -> bool {
        self.left().is_zero()
    }

    /// Whether somebody has stopped the work, whatever the time.
    pub(crate) fn is_stopped(self) -> bool {
        self.is_stopped.is_some_and(|is_stopped| is_stopped())
    }

    /// A watcher's reply, which breaks once no time is left.
    pub fn flow(self) -> ControlFlow<()> {
        match self.is_spent() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}
