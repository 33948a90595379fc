//! Takes connections, within limits that `axum::serve` does not set.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

/// The most connections at once. Further ones wait.
const MOST_CONNECTIONS: u64 = 512;
/// The descriptors that connections leave to the rest: 16 open tables, and the files of three jobs.
#[cfg(unix)]
const SPARE_DESCRIPTORS: u64 = 96;
/// The most bytes of the request line and the headers together.
const LARGEST_HEAD: usize = 32 << 10;
/// The time for a request's head to arrive, and so also between requests.
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
/// After this time a connection is asked to close. After as long again it is closed, even if its client reads nothing.
const LIFETIME: Duration = Duration::from_secs(300);

/// How many connections the limit on descriptors allows. The limit is raised first, since macOS allows only 256
/// unasked.
#[cfg(unix)]
fn most_connections() -> u64 {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let wanted = MOST_CONNECTIONS + SPARE_DESCRIPTORS;
    let up_to_wanted = |limit: Option<u64>| limit.unwrap_or(wanted).min(wanted);
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    if up_to_wanted(current) < wanted {
        let current = Some(up_to_wanted(maximum));
        // If that is refused, the limit stays as it was.
        let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
    }
    let descriptors = up_to_wanted(getrlimit(Resource::Nofile).current);
    (descriptors.saturating_sub(SPARE_DESCRIPTORS)).max(descriptors / 4)
}

#[cfg(not(unix))]
fn most_connections() -> u64 {
    MOST_CONNECTIONS
}

pub async fn serve(listener: TcpListener, routes: Router) -> anyhow::Result<()> {
    let places = Arc::new(Semaphore::new(most_connections() as usize));
    loop {
        let place = places.clone().acquire_owned().await?;
        let Ok((stream, _)) = listener.accept().await else {
            // The client gave up, or descriptors ran out for now.
            sleep(Duration::from_millis(50)).await;
            continue;
        };
        let service = TowerToHyperService::new(routes.clone());
        tokio::spawn(async move {
            let _ = stream.set_nodelay(true);
            let mut limits = http1::Builder::new();
            limits
                .timer(TokioTimer::new())
                .header_read_timeout(HEAD_TIMEOUT)
                .max_header_size(LARGEST_HEAD)
                .max_buf_size(LARGEST_HEAD);
            let mut connection = pin!(limits.serve_connection(TokioIo::new(stream), service));
            if timeout(LIFETIME, connection.as_mut()).await.is_err() {
                connection.as_mut().graceful_shutdown();
                let _ = timeout(LIFETIME, connection).await;
            }
            drop(place);
        });
    }
}
