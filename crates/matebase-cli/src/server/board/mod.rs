//! The web board: its files, and the routes that only it uses. These may change with the page.

mod drill;
mod position;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use axum::{Json, Router};
use matebase::{Color, Material};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;

use super::origin::Trust;
use super::{Server, blocking};
use crate::oracle::{ON_THE_SPOT, Unbuilt};

macro_rules! embed {
    ($($name:literal),*) => { [$((concat!("/board/", $name), include_str!(concat!("../../../web/", $name)))),*] };
}

const FILES: [(&str, &str); 17] = embed!(
    "api.js",
    "board.js",
    "builds.js",
    "contest.js",
    "dom.js",
    "drill.js",
    "editor.js",
    "explore.js",
    "fen.js",
    "histogram.js",
    "icon.svg",
    "main.js",
    "pieces.svg",
    "records.js",
    "rules.js",
    "sparring.js",
    "style.css"
);
/// Nothing but our own files may run, and no other site may frame the page and so borrow its buttons.
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/// The work that reads whole tables.
pub struct Scans {
    /// Few at a time, so that they leave room for probes.
    turns: Arc<Semaphore>,
    /// By side to move.
    counts: Mutex<HashMap<Material, [Counts; 2]>>,
}

impl Default for Scans {
    fn default() -> Scans {
        Scans { turns: Arc::new(Semaphore::new(2)), counts: Mutex::default() }
    }
}

#[derive(Clone, Serialize)]
struct Counts {
    wins: u64,
    draws: u64,
    losses: u64,
    /// By plies to mate.
    depths: Vec<u64>,
}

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
            Some(Unbuilt { material, .. }) if material.men() <= ON_THE_SPOT => Some(material.to_string()),
            _ => None,
        };
        Refusal { error: format!("{error:#}"), missing }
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
    let files = FILES.into_iter().chain([("/", include_str!("../../../web/index.html"))]);
    files
        .fold(Router::new(), |router, (path, text)| router.route(path, file(path, text)))
        .route("/board/check", ask(Reads::Rows, position::check))
        .route("/board/position", ask(Reads::Rows, position::describe))
        .route("/board/defence", ask(Reads::Rows, drill::defend))
        .route("/board/pick", ask(Reads::Tables, drill::pick))
        .route(
            "/board/counts",
            ask(Reads::Tables, |server, _, ending: Ending| server.counts(ending.material.parse()?)),
        )
        .route(
            "/board/builds",
            get(async |State(server): State<Arc<Server>>| Json(server.builds.to_json())).post(build),
        )
}

fn file(path: &str, text: &'static str) -> MethodRouter<Arc<Server>> {
    let kind = match path.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    get((
        [
            (CONTENT_TYPE, kind),
            (CONTENT_SECURITY_POLICY, POLICY),
            (X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (CACHE_CONTROL, "no-cache"),
        ],
        text,
    ))
}

fn ask<Q, A>(reads: Reads, answer: fn(&Server, Trust, Q) -> Result<A, Refusal>) -> MethodRouter<Arc<Server>>
where
    Q: DeserializeOwned + Send + 'static,
    A: Serialize + Send + 'static,
{
    get(move |State(server): State<Arc<Server>>, trust: Trust, Query(question): Query<Q>| async move {
        let turn =
            if reads == Reads::Tables { server.scans.turns.clone().acquire_owned().await.ok() } else { None };
        blocking(move || (answer(&server, trust, question).map(Json), turn).0).await
    })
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
        if trust == Trust::Own { StatusCode::OK } else { StatusCode::FORBIDDEN },
        Json(server.builds.to_json()),
    )
        .into_response())
}

impl Server {
    fn counts(&self, material: Material) -> Result<[Counts; 2], Refusal> {
        let known = || self.scans.counts.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(counts) = known().get(&material) {
            return Ok(counts.clone());
        }
        let count = |turn: Color| {
            let stats = self.oracle.answer(|tablebase| tablebase.stats(material, turn))?;
            Ok::<_, Refusal>(Counts {
                wins: stats.wins(),
                draws: stats.draws(),
                losses: stats.losses(),
                depths: stats.depths().into(),
            })
        };
        let counts = [count(Color::White)?, count(Color::Black)?];
        known().insert(material, counts.clone());
        Ok(counts)
    }
}
