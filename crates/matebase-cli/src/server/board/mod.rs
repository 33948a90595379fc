//! The web board: its files, and the routes that only it uses. These may change with the page.

mod drill;
mod files;
mod position;
mod scans;

use std::sync::Arc;

use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::scans::Scans;
use super::origin::Trust;
use super::{Server, blocking};
use crate::oracle::{ON_THE_SPOT, Unbuilt};

#[derive(Deserialize)]
struct Ending {
    material: String,
}

/// Why there is no answer, and the table that the page may offer to build.
#[derive(Serialize)]
struct Refusal {
    error: String,
    missing: Option<String>,
}

impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Refusal {
        let error = error.into();
        let missing = match error.downcast_ref() {
            Some(Unbuilt { material, .. }) if material.men() <= ON_THE_SPOT => {
                Some(material.to_string())
            }
            _ => None,
        };
        Refusal {
            error: format!("{error:#}"),
            missing,
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (StatusCode::UNPROCESSABLE_ENTITY, Json(self)).into_response()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Reads {
    Rows,
    Tables,
}

pub fn routes() -> Router<Arc<Server>> {
    files::routes()
        .route("/board/check", ask(Reads::Rows, position::check))
        .route("/board/position", ask(Reads::Rows, position::describe))
        .route("/board/defence", ask(Reads::Rows, drill::defend))
        .route("/board/pick", ask(Reads::Tables, drill::pick))
        .route(
            "/board/counts",
            ask(Reads::Tables, |server, _, ending: Ending| {
                server.counts(ending.material.parse()?)
            }),
        )
        .route(
            "/board/builds",
            get(async |State(server): State<Arc<Server>>| Json(server.builds.to_json()))
                .post(build),
        )
}

fn ask<Q, A>(
    reads: Reads,
    answer: fn(&Server, Trust, Q) -> Result<A, Refusal>,
) -> MethodRouter<Arc<Server>>
where
    Q: DeserializeOwned + Send + 'static,
    A: Serialize + Send + 'static,
{
    get(
        move |State(server): State<Arc<Server>>, trust: Trust, Query(question): Query<Q>| async move {
            let turn = if reads == Reads::Tables {
                server.scans.turns.clone().acquire_owned().await.ok()
            } else {
                None
            };
            blocking(move || (answer(&server, trust, question).map(Json), turn).0).await
        },
    )
}

async fn build(
    State(server): State<Arc<Server>>,
    trust: Trust,
    Query(ending): Query<Ending>,
) -> Result<Response, Refusal> {
    let material = ending.material.parse()?;
    if trust == Trust::Own && !server.builds.request(material) {
        return Err(anyhow::anyhow!("only `matebase build {material}` builds so many men").into());
    }
    Ok((
        if trust == Trust::Own {
            StatusCode::OK
        } else {
            StatusCode::FORBIDDEN
        },
        Json(server.builds.to_json()),
    )
        .into_response())
}
