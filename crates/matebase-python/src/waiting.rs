//! Long work runs on a thread of its own. The caller's thread waits without the GIL, hears Ctrl-C, and reports progress.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::errors::panicked;

const LOOK_EVERY: Duration = Duration::from_millis(50);

/// Where the work leaves its latest news for the caller, and learns that it is to stop.
pub struct Mailbox<News> {
    latest: Mutex<Option<News>>,
    is_stopped: AtomicBool,
}

impl<News> Mailbox<News> {
    /// Replaces what the caller has not yet heard, and says whether to go on.
    pub fn tell(&self, news: News) -> ControlFlow<()> {
        self.replace(Some(news));
        self.flow()
    }

    /// Whether to go on.
    pub fn flow(&self) -> ControlFlow<()> {
        if self.is_stopped.load(Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn replace(&self, news: Option<News>) -> Option<News> {
        let mut latest = self.latest.lock();
        std::mem::replace(&mut latest, news)
    }
}

/// An exception from a signal's handler, or from `report`, stops the work, and is raised once that has ended.
pub fn wait_for<News: Send, T: Send>(
    py: Python<'_>,
    report: impl Fn(News) -> PyResult<()>,
    work: impl FnOnce(Arc<Mailbox<News>>) -> T + Send,
) -> PyResult<T> {
    let mailbox = Arc::new(Mailbox {
        latest: Mutex::new(None),
        is_stopped: AtomicBool::new(false),
    });
    let (running, mut ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let worker = thread::Builder::new().spawn_scoped(scope, || {
            let _running = running;
            work(mailbox.clone())
        })?;
        let mut heard = Ok(());
        loop {
            let ended = &mut ended;
            let waited = py.detach(move || ended.recv_timeout(LOOK_EVERY));
            heard = heard
                .and_then(|()| py.check_signals())
                .and_then(|()| mailbox.replace(None).map_or(Ok(()), &report));
            mailbox.is_stopped.store(heard.is_err(), Relaxed);
            if waited != Err(RecvTimeoutError::Timeout) {
                return heard.and(worker.join().map_err(panicked));
            }
        }
    })
}
