//! The web board: its files, and the routes that only it uses. These may change with the page.

mod builds;
mod files;
mod proofs;
mod reply;

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{self, Query, RawQuery, State};
use axum::http::header::CONTENT_TYPE;
use axum::middleware::map_request;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use matebase::Material;
use matebase_coach::page::{self, Reply, Request, lack_of};
use matebase_coach::sizes::{ON_THE_SPOT, SMALL};
use serde::Deserialize;

use self::reply::{Refusal, respond};
use super::Server;
use super::origin::{Trust, has_foreign_host};
use super::queue::Purpose;
use super::readers::Readers;

/// The most bytes of pasted text: room for any one game with its comments, percent-encoded.
const LONGEST_PASTE: usize = 256 << 10;
/// The most bytes of a file of PGN: some thousands of games.
const LARGEST_PGN: usize = 8 << 20;

#[derive(Deserialize)]
struct SolveLimit {
    /// The most men that the client will wait to have solved. The default is the small endings.
    solve: Option<usize>,
}

pub fn routes(on_loopback: bool) -> Router<Arc<Server>> {
    let mut routes = files::routes()
        .route("/board/builds", builds::route())
        .route("/board/games", post(read_games));
    let lookups = ["check", "position", "defence", "pick", "counts", "textbook"];
    let proofs = ["prove", "map", "corresponding", "reason"];
    for name in lookups.into_iter().chain(proofs) {
        let ask = move |State(server): State<Arc<Server>>,
                        trust: Trust,
                        Query(limit): Query<SolveLimit>,
                        RawQuery(fields): RawQuery| {
            let asker = Asker::new(&server, trust, &limit, &server.lookups);
            asker.ask(name, fields.unwrap_or_default())
        };
        // A link must not start a proof.
        let route = if proofs.contains(&name) {
            post(ask)
        } else {
            get(ask)
        };
        routes = routes.route(&format!("/board/{name}"), route);
    }
    // The fields of these requests may be too long for an address.
    for name in ["game", "exercises"] {
        let ask = move |State(server): State<Arc<Server>>,
                        trust: Trust,
                        Query(limit): Query<SolveLimit>,
                        body: Body| async move {
            let held = server.bodies.receive(body, LONGEST_PASTE).await?;
            let fields = String::from_utf8_lossy(&held).into();
            let asker = Asker::new(&server, trust, &limit, &server.pastes);
            asker.ask(name, fields).await
        };
        routes = routes.route(&format!("/board/{name}"), post(ask));
    }
    routes.route_layer(map_request(move |request: extract::Request| async move {
        match has_foreign_host(request.headers(), on_loopback) {
            true => Err(Refusal::ForeignHost),
            false => Ok(request),
        }
    }))
}

async fn read_games(
    State(server): State<Arc<Server>>,
    trust: Trust,
    RawQuery(fields): RawQuery,
    body: Body,
) -> Result<Response, Refusal> {
    let limit = match trust {
        Trust::Own => LARGEST_PGN,
        Trust::Foreign => LONGEST_PASTE,
    };
    let pgn = server.bodies.receive(body, limit).await?;
    let reading = server.files.run(move |is_wanted| {
        let games = page::read_games(&fields.unwrap_or_default(), &pgn, is_wanted);
        games.map(|games| serde_json::to_vec(&games).unwrap_or_default())
    });
    let json = server.bodies.hold(reading.await?)?;
    Ok(([(CONTENT_TYPE, "application/json")], json).into_response())
}

/// One client of the page's requests.
struct Asker {
    server: Arc<Server>,
    trust: Trust,
    /// The most men that the client waits to have solved.
    men: usize,
    /// The threads on which this sort of request is read.
    readers: Readers,
}

impl Asker {
    fn new(server: &Arc<Server>, trust: Trust, limit: &SolveLimit, readers: &Readers) -> Asker {
        Asker {
            server: server.clone(),
            trust,
            men: limit.solve.unwrap_or(SMALL).min(ON_THE_SPOT),
            readers: readers.clone(),
        }
    }

    async fn ask(self, name: &'static str, fields: String) -> Result<Response, Refusal> {
        let request = self.readers.run(move |_| Request::parse(name, &fields));
        Ok(respond(&self.answer(Arc::new(request.await?)).await?))
    }

    /// Answers from what is known; or else solves what the client waits for, and has the table stored afterwards.
    async fn answer(&self, request: Arc<Request>) -> Result<Reply, Refusal> {
        let server = &self.server;
        if let Some(material) = server.page.ending_to_scan(&request) {
            return scan(server, material, request).await;
        }
        if let Some(material) = request.ending_to_prove() {
            return match self.trust {
                Trust::Own => proofs::prove(server, material, self.men, request).await,
                Trust::Foreign => Err(Refusal::Foreign),
            };
        }
        let (reader, asked) = (server.clone(), request.clone());
        let from_known = self
            .readers
            .run(move |_| reader.page.answer(&reader.store.known(), &asked));
        let mut answer = from_known.await;
        // A job solves all that its track may, so only a larger track is worth another.
        let mut solved = 0;
        while let Some(material) =
            lack_of(&answer).filter(|lack| (solved + 1..=self.men).contains(&lack.men()))
        {
            if self.trust == Trust::Foreign && material.men() > SMALL {
                return Err(Refusal::Foreign);
            }
            let asked = request.clone();
            let solving = server.solve(Purpose::Answer, material, move |server, supervisor| {
                (server.page).answer(&supervisor.over(&server.store.tablebase), &asked)
            });
            answer = solving.await?;
            solved = material.men().max(SMALL);
            // If the queue is full, the page offers the build.
            let _ = server.build_later(material);
        }
        Ok(answer?)
    }
}

/// Answers a request that reads a whole ending. A small ending is built on the spot.
async fn scan(
    server: &Arc<Server>,
    material: Material,
    request: Arc<Request>,
) -> Result<Reply, Refusal> {
    if material.men() > SMALL && server.store.lacks(material) {
        return Err(Refusal::Unbuilt(material));
    }
    let scanning = server.solve(Purpose::Scan, material, move |server, supervisor| {
        (server.page).answer(&server.store.whole(supervisor, material)?, &request)
    });
    Ok(scanning.await??)
}
