//! Progress bars: for work that turns out to take over a second, and for a budget.

use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressState, ProgressStyle};
use matebase::{Options, Progress};
use matebase_coach::Budget;
use parking_lot::Mutex;

use crate::interrupt;
use crate::status::note;

const SHOW_AFTER: Duration = Duration::from_secs(1);
const STEPS: u64 = 10_000;
/// The most notes that a budget gets, where no bar can be drawn.
const NOTES: u64 = 10;

/// The bar of the job that is running, if any. indicatif draws only on a terminal.
#[derive(Clone, Default)]
pub struct Bar(Arc<Mutex<Option<ProgressBar>>>);

impl Bar {
    /// The options, with this bar as their watcher. The work also ends once a Ctrl-C that was caught has stopped it.
    pub fn watch(&self, options: Options) -> Options {
        let bar = self.clone();
        options.on_progress(move |progress| {
            bar.show(progress);
            interrupt::flow()
        })
    }

    /// Removes the bar. A job that ends in an error never reports its end, so its caller must do this.
    pub fn clear(&self) {
        if let Some(bar) = self.0.lock().take() {
            bar.finish_and_clear();
        }
    }

    fn show(&self, progress: Progress) {
        if progress.fraction() >= 1.0 {
            return self.clear();
        }
        let mut current = self.0.lock();
        let bar = current.get_or_insert_with(start);
        bar.set_message(progress.material().to_string());
        bar.set_position((progress.fraction() * STEPS as f64) as u64);
    }
}

fn start() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:8} {wide_bar} {percent:>3}%, {eta} left");
    let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::hidden())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let later = bar.downgrade();
    std::thread::spawn(move || {
        std::thread::sleep(SHOW_AFTER);
        if let Some(bar) = later.upgrade().filter(|bar| !bar.is_finished()) {
            bar.set_draw_target(ProgressDrawTarget::stderr());
            bar.tick();
        }
    });
    bar
}

/// How far a budget is spent, and what that has brought: as a bar on a terminal, and else as a note for each tenth.
pub struct BudgetProgress {
    budget: Budget,
    whole: Duration,
    bar: Option<ProgressBar>,
    notes: Cell<u64>,
}

impl BudgetProgress {
    pub fn new(budget: Budget) -> BudgetProgress {
        let whole = budget.left();
        let bar = io::stderr().is_terminal().then(|| {
            let spent = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
                let left = whole.saturating_sub(state.elapsed());
                let _ = write!(out, "{} left", in_seconds(left));
            };
            let style = ProgressStyle::with_template("{wide_bar} {left}; {msg}");
            let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::new(STEPS).with_style(style.with_key("left", spent));
            bar.enable_steady_tick(SHOW_AFTER);
            bar.with_finish(ProgressFinish::AndClear)
        });
        BudgetProgress {
            budget,
            whole,
            bar,
            notes: Cell::new(0),
        }
    }

    pub fn show(&self, gains: impl FnOnce() -> String) {
        let left = self.budget.left();
        let steps = ((1.0 - left.div_duration_f64(self.whole)) * STEPS as f64) as u64;
        let notes = steps * NOTES / STEPS;
        if let Some(bar) = &self.bar {
            bar.set_position(steps);
            bar.set_message(gains());
        } else if self.notes.replace(notes) < notes && !left.is_zero() {
            note(format_args!("{} left; {}", in_seconds(left), gains()));
        }
    }
}

fn in_seconds(time: Duration) -> humantime::FormattedDuration {
    humantime::format_duration(Duration::from_secs(time.as_secs_f64().ceil() as u64))
}
