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

/// Further connections wait. With the table files, this stays under the usual limit of 1,024 descriptors.
const MOST: usize = 512;
/// The request line and the headers together.
const LARGEST_HEAD: usize = 32 << 10;
/// For a request's head to arrive, and so also between requests.
const PATIENCE: Duration = Duration::from_secs(10);
/// A connection is then asked to close, and after as long again is closed, even if its client reads nothing.
const LIFETIME: Duration = Duration::from_secs(300);

pub async fn serve(listener: TcpListener, routes: Router) -> anyhow::Result<()> {
    let places = Arc::new(Semaphore::new(MOST));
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
                .header_read_timeout(PATIENCE)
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
