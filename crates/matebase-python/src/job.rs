//! Long work runs on a thread of its own, and `_sharing.py` waits for it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use pyo3::prelude::*;
use serde::Serialize;

use crate::errors::{InternalError, thread_refused, without_panic};

const LOOK_EVERY: Duration = Duration::from_millis(50);

/// Data that becomes a Python object on the caller's thread, so that the work never needs the GIL.
pub type Message = Box<dyn for<'py> FnOnce(Python<'py>) -> PyResult<Bound<'py, PyAny>> + Send>;

/// A message of dictionaries, lists and tuples.
pub fn message(data: impl Serialize + Send + 'static) -> Message {
    Box::new(move |py| Ok(pythonize::pythonize(py, &data)?))
}

#[derive(Default)]
struct Signals {
    news: Mutex<Option<Message>>,
    is_stopped: AtomicBool,
}

/// The work's side of a job.
#[derive(Clone)]
pub struct Caller {
    signals: Arc<Signals>,
    replies: SyncSender<PyResult<Message>>,
}

impl Caller {
    /// Replaces the news that the caller has not yet heard, and says whether to go on.
    pub fn tell(&self, news: Message) -> ControlFlow<()> {
        *self.signals.news.lock() = Some(news);
        self.flow()
    }

    /// Hands on a part of the answer, once the caller has taken the part before, and says whether to go on.
    pub fn reply(&self, reply: PyResult<Message>) -> ControlFlow<()> {
        match self.replies.send(reply) {
            Ok(()) => self.flow(),
            Err(_) => ControlFlow::Break(()),
        }
    }

    /// Whether the work is to go on.
    pub fn flow(&self) -> ControlFlow<()> {
        match self.signals.is_stopped.load(Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

/// The caller's side of a job.
#[pyclass(module = "matebase._native", frozen)]
pub struct Job {
    signals: Arc<Signals>,
    replies: Mutex<Receiver<PyResult<Message>>>,
}

impl Job {
    /// Starts a job. What `work` gives is the last reply, and by then it has dropped all that it held.
    pub fn start(
        work: impl FnOnce(&Caller) -> PyResult<Message> + Send + 'static,
    ) -> PyResult<Job> {
        let (sender, receiver) = mpsc::sync_channel(1);
        let signals = Arc::<Signals>::default();
        let caller = Caller {
            signals: signals.clone(),
            replies: sender,
        };
        thread::Builder::new()
            .spawn(move || caller.reply(without_panic(|| work(&caller)).flatten()))
            .map_err(thread_refused)?;
        Ok(Job {
            signals,
            replies: Mutex::new(receiver),
        })
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.signals.is_stopped.store(true, Relaxed);
    }
}

#[pymethods]
impl Job {
    /// The next reply, or `None` if a twentieth of a second brings none.
    fn reply<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        match py.detach(|| self.replies.lock().recv_timeout(LOOK_EVERY)) {
            Ok(reply) => reply?(py).map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(InternalError::new_err("the job has ended")),
        }
    }

    /// The latest news, if it has not been heard yet.
    fn news<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let news = self.signals.news.lock().take();
        news.map(|news| without_panic(|| news(py))?).transpose()
    }

    /// Stops the work, and waits until it has ended.
    fn stop(&self, py: Python<'_>) {
        self.signals.is_stopped.store(true, Relaxed);
        py.detach(|| self.replies.lock().iter().for_each(drop));
    }
}
