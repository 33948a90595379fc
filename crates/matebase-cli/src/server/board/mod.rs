//! The web board: its files, and the routes that only it uses. These may change with the page.

mod builds;
mod files;
mod proofs;

use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::extract::{DefaultBodyLimit, Query, RawQuery, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use matebase::Material;
use matebase_coach::page::{PageError, Reply, Request, lack_of};
use matebase_coach::sizes::{ON_THE_SPOT, SMALL};
use serde::Deserialize;
use serde_json::json;

use super::Server;
use super::origin::Trust;
use super::queue::{Kind, Refused};

/// In bytes: room for any one game with its comments, percent-encoded.
const LONGEST_PASTE: usize = 256 << 10;
/// In bytes: some thousands of games.
const LARGEST_PGN: usize = 8 << 20;

#[derive(Deserialize)]
struct Patience {
    /// The most men that the client will wait to have solved. The default is the small endings.
    solve: Option<usize>,
}

enum Refusal {
    Page(PageError),
    /// The request needs this table whole.
    Unbuilt(Material),
    Foreign,
    TooLarge,
    Queue(Refused),
}

pub fn routes() -> Router<Arc<Server>> {
    let mut routes = files::routes()
        .route("/board/builds", builds::route())
        .route("/board/prove", post(proofs::prove))
        .route("/board/games", post(read_games));
    for name in [
        "check", "position", "defence", "opening", "pick", "counts", "textbook",
    ] {
        let ask = move |State(server): State<Arc<Server>>,
                        trust: Trust,
                        Query(patience): Query<Patience>,
                        RawQuery(fields): RawQuery| {
            ask(server, trust, patience, name, fields.unwrap_or_default())
        };
        routes = routes.route(&format!("/board/{name}"), get(ask));
    }
    // The fields of these may be too long for an address.
    for name in ["game", "exercises"] {
        let ask =
            move |State(server): State<Arc<Server>>,
                  trust: Trust,
                  Query(patience): Query<Patience>,
                  fields: String| ask(server, trust, patience, name, fields);
        let route = post(ask).layer(DefaultBodyLimit::max(LONGEST_PASTE));
        routes = routes.route(&format!("/board/{name}"), route);
    }
    routes
}

async fn ask(
    server: Arc<Server>,
    trust: Trust,
    patience: Patience,
    name: &'static str,
    fields: String,
) -> Result<Json<Reply>, Refusal> {
    let men = patience.solve.unwrap_or(SMALL).min(ON_THE_SPOT);
    let request = server.read(move |_| Request::parse(name, &fields)).await?;
    answer(&server, trust, Arc::new(request), men)
        .await
        .map(Json)
}

async fn read_games(
    State(server): State<Arc<Server>>,
    trust: Trust,
    RawQuery(fields): RawQuery,
    body: Body,
) -> Result<Json<Reply>, Refusal> {
    let limit = match trust {
        Trust::Own => LARGEST_PGN,
        Trust::Foreign => LONGEST_PASTE,
    };
    let pgn = to_bytes(body, limit).await.map_err(|_| Refusal::TooLarge)?;
    let reading = server.read(move |server| {
        let request = Request::games(&fields.unwrap_or_default(), &pgn)?;
        server.page.answer(&server.store.known(), &request)
    });
    Ok(Json(reading.await?))
}

/// Answers from what is known; or else solves up to so many men, and has the table stored afterwards.
async fn answer(
    server: &Arc<Server>,
    trust: Trust,
    request: Arc<Request>,
    men: usize,
) -> Result<Reply, Refusal> {
    if let Some(material) = server.page.ending_to_scan(&request) {
        return scan(server, material, request).await;
    }
    let asked = request.clone();
    let from_known = move |server: &Arc<Server>| server.page.answer(&server.store.known(), &asked);
    let mut answer = server.read(from_known).await;
    // A job solves all that its lane may, so only a larger lane is worth another.
    let mut solved = 0;
    while let Some(material) =
        lack_of(&answer).filter(|lack| (solved + 1..=men).contains(&lack.men()))
    {
        if trust == Trust::Foreign && material.men() > SMALL {
            return Err(Refusal::Foreign);
        }
        let asked = request.clone();
        let solving = server.solve(Kind::Answer, material, move |server, watch| {
            (server.page).answer(&watch.over(&server.store.tablebase), &asked)
        });
        answer = solving.await?;
        solved = material.men().max(SMALL);
        // If the queue is full, the page offers the build.
        let _ = server.build_later(material);
    }
    Ok(answer?)
}

/// Answers a request that reads a whole ending. A small one is built on the spot.
async fn scan(
    server: &Arc<Server>,
    material: Material,
    request: Arc<Request>,
) -> Result<Reply, Refusal> {
    if material.men() > SMALL && server.store.lacks(material) {
        return Err(Refusal::Unbuilt(material));
    }
    let scanning = server.solve(Kind::Scan, material, move |server, watch| {
        (server.page).answer(&server.store.whole(watch, material)?, &request)
    });
    Ok(scanning.await??)
}

impl From<PageError> for Refusal {
    fn from(error: PageError) -> Refusal {
        Refusal::Page(error)
    }
}

impl From<Refused> for Refusal {
    fn from(refused: Refused) -> Refusal {
        Refusal::Queue(refused)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let cause = match self {
            Refusal::Page(error) => json!(error),
            Refusal::Unbuilt(material) => json!({
                "error": format!("the table {material} is missing; `matebase build {material}` makes it"),
                "missing": (material.men() <= ON_THE_SPOT).then(|| material.to_string()),
            }),
            Refusal::Foreign => {
                let cause = "five or more men are only solved for a page opened by the server's address, or as localhost";
                return (StatusCode::FORBIDDEN, cause).into_response();
            }
            Refusal::TooLarge => return StatusCode::PAYLOAD_TOO_LARGE.into_response(),
            Refusal::Queue(refused) => return refused.into_response(),
        };
        (StatusCode::UNPROCESSABLE_ENTITY, Json(cause)).into_response()
    }
}
