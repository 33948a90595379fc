//! `/board/builds`: shows the queue, and starts and stops the storing of tables.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, State};
use axum::routing::{MethodRouter, get};
use matebase::Material;
use matebase_coach::page::PageError;
use matebase_coach::sizes::ON_THE_SPOT;
use serde::{Deserialize, Serialize};

use super::reply::Refusal;
use crate::server::Server;
use crate::server::origin::Trust;
use crate::server::queue::Purpose;

#[derive(Deserialize)]
struct NamedEnding {
    material: String,
}

#[derive(Serialize)]
struct QueueJson {
    jobs: Vec<JobJson>,
    /// By ending, why it was not stored.
    failures: BTreeMap<String, String>,
}

#[derive(Serialize)]
struct JobJson {
    material: String,
    kind: Purpose,
    /// The share that is done, or `None` while the job waits.
    fraction: Option<f64>,
}

pub fn route() -> MethodRouter<Arc<Server>> {
    get(async |State(server): State<Arc<Server>>| queue_of(&server))
        .post(start)
        .delete(stop)
}

async fn start(
    State(server): State<Arc<Server>>,
    trust: Trust,
    Query(ending): Query<NamedEnding>,
) -> Result<Json<QueueJson>, Refusal> {
    let material = ending.to_build(trust)?;
    if server.store.lacks(material) {
        server.queue_build(material)?;
    }
    Ok(queue_of(&server))
}

async fn stop(
    State(server): State<Arc<Server>>,
    trust: Trust,
    Query(ending): Query<NamedEnding>,
) -> Result<Json<QueueJson>, Refusal> {
    let material = ending.to_build(trust)?;
    let cause = "its build was stopped".into();
    server.store.tablebase.put_off_storing(material, cause);
    server.queue.stop_storing(material);
    Ok(queue_of(&server))
}

impl NamedEnding {
    fn to_build(&self, trust: Trust) -> Result<Material, Refusal> {
        let material: Material = self.material.parse().map_err(PageError::Tables)?;
        match trust {
            Trust::Foreign => Err(Refusal::Foreign),
            Trust::Own if material.men() > ON_THE_SPOT => Err(Refusal::Unbuilt(material)),
            Trust::Own => Ok(material),
        }
    }
}

fn queue_of(server: &Server) -> Json<QueueJson> {
    // A build notes its failure before it leaves the queue, so in this order none is missed.
    let statuses = server.queue.jobs();
    let jobs: Vec<JobJson> = (statuses.iter())
        .map(|job| JobJson {
            material: job.material.to_string(),
            kind: job.purpose,
            fraction: job.progress,
        })
        .collect();
    let mut causes = server.store.causes();
    // A table that is queued again has not failed yet.
    causes.retain(|&(material, _)| !statuses.iter().any(|job| job.stores(material)));
    let named = |(material, cause): (Material, String)| (material.to_string(), cause);
    Json(QueueJson {
        failures: causes.into_iter().map(named).collect(),
        jobs,
    })
}
