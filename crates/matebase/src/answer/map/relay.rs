//! Makes the many jobs of a survey one for the tablebase's watcher, which so stops them all.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::chess::Material;
use crate::job::Context;
use crate::runtime::options::Progress;

pub(super) struct Relay {
    context: Context,
    is_stopped: AtomicBool,
    is_shown: AtomicBool,
}

impl Relay {
    pub fn new(context: &Context) -> Arc<Relay> {
        Arc::new(Relay {
            context: context.clone(),
            is_stopped: false.into(),
            is_shown: false.into(),
        })
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }

    /// A handle for one job. `share` turns the job's progress into the survey's.
    pub fn handle(
        self: &Arc<Relay>,
        share: impl Fn(f64) -> f64 + Send + Sync + 'static,
    ) -> Context {
        let relay = self.clone();
        let watcher = move |now: Progress| relay.tell(now.material(), share(now.fraction()));
        Context {
            options: self.context.options.clone().on_progress(watcher),
            ..self.context.clone()
        }
    }

    pub fn tell(&self, material: Material, share: f64) -> ControlFlow<()> {
        self.is_shown.store(true, Relaxed);
        self.stop_if(self.context.report(material, share.min(0.99)).is_err())
    }

    pub fn stop_if(&self, is_asked: bool) -> ControlFlow<()> {
        match self.is_stopped.fetch_or(is_asked, Relaxed) || is_asked {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }

    pub fn end(&self, material: Material) {
        if self.is_shown.load(Relaxed) {
            // There is nothing left for the watcher to stop.
            let _ = self.context.report(material, 1.0);
        }
    }
}
