//! `serve`: the web board and the Lichess tablebase API, on one server.
//!
//! One thread serves the connections, a few read stored tables and uploads, and the queue's do all that takes longer.

mod board;
mod bodies;
mod connections;
mod lichess;
mod origin;
mod privacy;
mod queue;
mod readers;
mod store;

use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use anyhow::Context;
use axum::extract::State;
use axum::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, RETRY_AFTER};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{map_response, map_response_with_state};
use axum::response::{IntoResponse, Response};
use matebase::Material;
use matebase_coach::page::Page;
use matebase_coach::sizes::ON_THE_SPOT;
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio::task::AbortHandle;

use self::bodies::BodyBudget;
use self::queue::{Purpose, Queue, Refused, Supervisor};
use self::readers::Readers;
use self::store::ServedTables;
use crate::status::note;
use crate::tables::Sources;

/// The threads for stored positions. With fewer, two cores would idle between requests. Each further one would cost
/// address space, of which a small machine may have little.
const LOOKUPS: usize = 4;

/// Serve a board to explore and drill endings, and the Lichess tablebase API
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase serve --open
  matebase serve --listen 127.0.0.1:8080 --build
  matebase serve --syzygy /data/syzygy")]
pub struct Args {
    /// The address and port; port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:9000")]
    listen: String,
    /// Also open the board in the browser
    #[arg(long)]
    open: bool,
    /// Let API requests queue the five-man endings that are missing
    #[arg(long)]
    build: bool,
    #[command(flatten)]
    sources: Sources,
}

struct Server {
    store: ServedTables,
    queue: Queue,
    page: Page,
    /// Stored positions, pasted text and files of games each have their own threads, so none waits for a slower sort.
    lookups: Readers,
    pastes: Readers,
    files: Readers,
    bodies: BodyBudget,
    /// The timer that forgets what is proved.
    proof_expiry: Mutex<Option<AbortHandle>>,
    api_builds: bool,
    on_loopback: bool,
}

impl Server {
    /// Does what reads files, but solves nothing.
    async fn read<T: Send + 'static>(
        self: &Arc<Server>,
        work: impl FnOnce(&Arc<Server>) -> T + Send + 'static,
    ) -> T {
        let server = self.clone();
        self.lookups.run(move |_| work(&server)).await
    }

    /// Does work on an ending in the queue, for as long as the client waits.
    async fn solve<T: Send + 'static>(
        self: &Arc<Server>,
        purpose: Purpose,
        material: Material,
        work: impl FnOnce(&Arc<Server>, &Supervisor) -> T + Send + 'static,
    ) -> Result<T, Refused> {
        let server = self.clone();
        let job = move |supervisor: &Supervisor| work(&server, supervisor);
        self.queue.run(purpose, material, job).await
    }

    /// Has a table built in the background, if it is missing and may be built.
    fn build_later(self: &Arc<Server>, material: Material) -> Result<(), Refused> {
        if material.men() > ON_THE_SPOT || !self.store.should_build(material) {
            return Ok(());
        }
        self.queue_build(material)
    }

    /// Has a table built in the background, even if that has failed lately.
    fn queue_build(self: &Arc<Server>, material: Material) -> Result<(), Refused> {
        let server = self.clone();
        // A failure is kept by the tablebase, and a stop needs no answer.
        let build = move |supervisor: &Supervisor| drop(server.store.build(supervisor, material));
        self.queue.store(material, build)
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        let cause = self.to_string();
        match self {
            Refused::Full => {
                (StatusCode::SERVICE_UNAVAILABLE, [(RETRY_AFTER, "5")], cause).into_response()
            }
            Refused::Panicked => (StatusCode::INTERNAL_SERVER_ERROR, cause).into_response(),
        }
    }
}

/// The router's own refusals, too, are for any site to read.
async fn share_refusals(mut response: Response) -> Response {
    if [StatusCode::NOT_FOUND, StatusCode::METHOD_NOT_ALLOWED].contains(&response.status()) {
        let headers = response.headers_mut();
        headers.insert(ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    }
    response
}

async fn log_notes(State(server): State<Arc<Server>>, response: Response) -> Response {
    server.store.log_notes();
    response
}

/// Opens the board in a browser. That takes a thread, as the program that opens an address may last as long as the
/// browser does.
fn open_board(mut address: SocketAddr) {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    let board = format!("http://{address}/");
    std::thread::spawn(move || {
        if let Err(error) = open::that(&board) {
            note(format_args!(
                "no browser could be opened ({error}); open {board} yourself"
            ));
        }
    });
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        // One more thread reads pasted text, and one files.
        .max_blocking_threads(LOOKUPS + 2)
        .enable_all()
        .build()?;
    runtime.block_on(async {
        let listener = TcpListener::bind(&args.listen)
            .await
            .with_context(|| format!("cannot listen on {}", args.listen))?;
        let address = listener.local_addr()?;
        let server = Arc::new(Server {
            store: ServedTables::new(&args.sources)?,
            queue: Queue::default(),
            page: Page::default(),
            lookups: Readers::new(LOOKUPS),
            pastes: Readers::new(1),
            files: Readers::new(1),
            bodies: BodyBudget::default(),
            proof_expiry: Mutex::default(),
            api_builds: args.build,
            on_loopback: address.ip().is_loopback(),
        });
        let routes = lichess::routes()
            .merge(board::routes(server.on_loopback))
            .layer(map_response(share_refusals))
            .layer(map_response_with_state(server.clone(), log_notes))
            .with_state(server);
        writeln!(io::stdout(), "Serving on http://{address}/")?;
        if args.open {
            open_board(address);
        }
        connections::serve(listener, routes).await
    })
}
