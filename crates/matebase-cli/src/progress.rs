//! A progress bar for work that turns out to take over a second.

use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use matebase::{Options, Progress};
use parking_lot::Mutex;

use crate::interrupt;

const SHOW_AFTER: Duration = Duration::from_secs(1);
const STEPS: u64 = 10_000;

/// The bar of the job that is running, if any. indicatif draws only on a terminal.
#[derive(Clone, Default)]
pub struct Bar(Arc<Mutex<Option<ProgressBar>>>);

impl Bar {
    /// The work also ends once a Ctrl-C that was caught has stopped it.
    pub fn watch(&self, options: Options) -> Options {
        let bar = self.clone();
        options.on_progress(move |progress| {
            bar.show(progress);
            interrupt::flow()
        })
    }

    /// For a job that ended in an error, and so never reported its end.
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
