//! Ctrl-C, for the commands that then print what they know so far.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use matebase_coach::Budget;

/// What a shell reports for a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

static IS_WORKING: AtomicBool = AtomicBool::new(false);
static IS_STOPPED: AtomicBool = AtomicBool::new(false);

/// From now on, the first Ctrl-C during [`stoppable`] work stops that work. Any other ends the program.
pub fn catch() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(|| {
        if !IS_WORKING.load(SeqCst) || IS_STOPPED.swap(true, SeqCst) {
            std::process::exit(INTERRUPTED);
        }
    })
}

/// Runs work whose watcher heeds [`flow`].
pub fn stoppable<T>(work: impl FnOnce() -> T) -> T {
    IS_WORKING.store(true, SeqCst);
    let done = work();
    IS_WORKING.store(false, SeqCst);
    done
}

/// Makes all work from now on [`stoppable`], or none of it.
pub fn set_stoppable(is_stoppable: bool) {
    IS_WORKING.store(is_stoppable, SeqCst);
}

/// Whether Ctrl-C has stopped any work, after which no more is to be started.
pub fn is_stopped() -> bool {
    IS_STOPPED.load(SeqCst)
}

/// Breaks once the work is stopped.
pub fn flow() -> ControlFlow<()> {
    match is_stopped() {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    }
}

/// A budget of this time from now, if any, which is also spent once the work is stopped.
pub fn budget(time: Option<Duration>) -> Budget {
    let stoppable = Budget::default().stopped_by(is_stopped);
    time.into_iter().fold(stoppable, Budget::part)
}
