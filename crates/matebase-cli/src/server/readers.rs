//! Threads for work that reads files or text, but solves nothing.

use std::sync::Arc;

use tokio::sync::{Semaphore, oneshot};

/// A permit for each thread. Requests wait here, where an abandoned one leaves nothing behind.
#[derive(Clone)]
pub struct Readers(Arc<Semaphore>);

impl Readers {
    pub fn new(threads: usize) -> Readers {
        Readers(Arc::new(Semaphore::new(threads)))
    }

    /// Does work in its turn. The work is given a test of whether its client still waits.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&dyn Fn() -> bool) -> T + Send + 'static,
    ) -> T {
        let permit = self.0.clone().acquire_owned().await;
        let (client, _waiting) = oneshot::channel::<()>();
        let reading = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            work(&|| !client.is_closed())
        });
        (reading.await).unwrap_or_else(|failure| std::panic::resume_unwind(failure.into_panic()))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn abandoned_work_hears_of_it_and_frees_its_thread() {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_time().build().unwrap().block_on(async {
            let readers = Readers::new(1);
            let endless = readers.run(|is_wanted| {
                while is_wanted() {
                    std::thread::yield_now();
                }
            });
            assert!(tokio::time::timeout(Duration::ZERO, endless).await.is_err());
            assert!(readers.run(|is_wanted| is_wanted()).await);
        });
    }
}
