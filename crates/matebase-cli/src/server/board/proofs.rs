//! `/board/prove`: proves a position in the queue, for as long as the client waits.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::{RawQuery, State};
use axum::response::Response;
use matebase::Prover;
use matebase_coach::page::{ProofRequest, Reply};

use super::reply::{Refusal, respond};
use crate::server::Server;
use crate::server::origin::Trust;
use crate::server::queue::Kind;

/// So long after the last proof, its memory is given back.
const KEPT_FOR: Duration = Duration::from_secs(30 * 60);

pub async fn prove(
    State(server): State<Arc<Server>>,
    trust: Trust,
    RawQuery(fields): RawQuery,
) -> Result<Response, Refusal> {
    if trust == Trust::Foreign {
        return Err(Refusal::Foreign);
    }
    let request = ProofRequest::parse(&fields.unwrap_or_default())?;
    let expiry = tokio::spawn(forget_later(server.clone())).abort_handle();
    if let Some(earlier) = server.proof_expiry.lock().replace(expiry) {
        earlier.abort();
    }
    let proving = server.solve(Kind::Proof, request.material(), move |server, watch| {
        let watch = watch.clone();
        let start = Instant::now();
        let time = request.time();
        // Nobody can tell how much of a proof is left, so its progress is the share of its time.
        let watcher =
            move |_: &Reply| watch.report(start.elapsed().div_duration_f64(time).min(1.0));
        server
            .page
            .prove(&server.store.tablebase, &request, watcher)
    });
    Ok(respond(&proving.await??))
}

async fn forget_later(server: Arc<Server>) {
    tokio::time::sleep(KEPT_FOR).await;
    server
        .read(|server| Prover::new(&server.store.tablebase).forget())
        .await;
}
