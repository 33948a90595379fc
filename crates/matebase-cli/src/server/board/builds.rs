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
use crate::server::queue::Kind;

#[derive(Deserialize)]
struct Ending {
    material: String,
}

#[derive(Serialize)]
struct QueueJson {
    jobs: Vec<JobJson>,
    /// By ending, why it was not stored.
    failures: BTreeMap<String, String>,
    /// The same in short: the tables to be stored, how far the first has come, and the latest failure.
    queue: Vec<String>,
    fraction: f64,
    failed: Option<(String, String)>,
}

#[derive(Serialize)]
struct JobJson {
    material: String,
    kind: Kind,
    /// `None` while it waits.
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
    Query(ending): Query<Ending>,
) -> Result<Json<QueueJson>, Refusal> {
    let material = ending.to_build(trust)?;
    server.store.forgive(material);
    server.build_later(material)?;
    Ok(queue_of(&server))
}

async fn stop(
    State(server): State<Arc<Server>>,
    trust: Trust,
    Query(ending): Query<Ending>,
) -> Result<Json<QueueJson>, Refusal> {
    let material = ending.to_build(trust)?;
    server.store.fail(material, "its build was stopped".into());
    server.queue.stop_storing(material);
    Ok(queue_of(&server))
}

impl Ending {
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
    let jobs: Vec<JobJson> = (server.queue.jobs().iter())
        .map(|job| JobJson {
            material: job.material.to_string(),
            kind: job.kind,
            fraction: job.progress,
        })
        .collect();
    let causes = server.store.causes();
    let storing = || jobs.iter().filter(|job| job.kind == Kind::Store);
    Json(QueueJson {
        queue: storing().map(|job| job.material.clone()).collect(),
        fraction: storing().next().and_then(|job| job.fraction).unwrap_or(0.0),
        failed: causes.last().cloned(),
        failures: causes.into_iter().collect(),
        jobs,
    })
}
