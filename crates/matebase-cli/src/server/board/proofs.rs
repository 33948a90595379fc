//! Answers a request that may run a proof: in the queue, for as long as the client waits.

use std::sync::Arc;
use std::time::Duration;

use matebase::{Material, Prover};
use matebase_coach::page::{Reply, Request};

use super::reply::Refusal;
use crate::server::Server;
use crate::server::queue::Purpose;

/// How long after the last proof its memory is given back.
const KEPT_FOR: Duration = Duration::from_secs(30 * 60);

/// Answers a request in the queue. `men` is the most that may be solved on the way.
pub async fn prove(
    server: &Arc<Server>,
    material: Material,
    men: usize,
    request: Arc<Request>,
) -> Result<Reply, Refusal> {
    let expiry = tokio::spawn(forget_later(server.clone())).abort_handle();
    if let Some(earlier) = server.proof_expiry.lock().replace(expiry) {
        earlier.abort();
    }
    let proving = server.solve(Purpose::Proof, material, move |server, supervisor| {
        let tablebase = supervisor.over(&server.store.tablebase).solving_up_to(men);
        (
            server.page.answer(&tablebase, &request),
            tablebase.unstored(),
        )
    });
    let (answer, unstored) = proving.await?;
    for material in unstored {
        // If the queue is full, the page offers the build.
        let _ = server.build_later(material);
    }
    Ok(answer?)
}

async fn forget_later(server: Arc<Server>) {
    tokio::time::sleep(KEPT_FOR).await;
    server
        .read(|server| Prover::new(&server.store.tablebase).forget())
        .await;
}
