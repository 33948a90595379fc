//! `serve`: the web board and the Lichess tablebase API, on one server.

mod board;
mod builds;
mod connections;
mod lichess;
mod origin;

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::Context;
use matebase::{Error, Position, Value};
use tokio::net::TcpListener;

use self::builds::Builds;
use self::origin::Trust;
use crate::oracle::Oracle;
use crate::tables::Tables;

/// Endings of up to so many men take less time to solve than a client waits.
const WHILE_YOU_WAIT: usize = 4;

/// Serve a board to explore and drill endings, and the Lichess tablebase API
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase serve
  matebase serve --listen 127.0.0.1:8080 --build")]
pub struct Args {
    /// The address and port; port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:9000")]
    listen: String,
    /// Let API requests queue the five-man endings that are missing
    #[arg(long)]
    build: bool,
    #[command(flatten)]
    tables: Tables,
}

struct Server {
    oracle: Oracle,
    builds: Arc<Builds>,
    api_builds: bool,
    on_loopback: bool,
    scans: board::Scans,
}

impl Server {
    /// Five men with a castling right are solved on top of their table, which another site may not ask for.
    fn may_solve(position: &Position, trust: Trust) -> bool {
        trust == Trust::Own || !position.may_castle() || position.material().men() <= WHILE_YOU_WAIT
    }

    /// `None` if the tables do not cover the position.
    fn value(&self, position: &Position, trust: Trust) -> Result<Option<Value>, Error> {
        if !Server::may_solve(position, trust) {
            return Ok(None);
        }
        match self.oracle.ask(|tablebase| tablebase.value(position)) {
            Err(Error::Missing { material, .. }) => {
                if self.api_builds && trust == Trust::Own {
                    self.builds.request(material);
                }
                Ok(None)
            }
            Err(Error::TooManyMen { .. } | Error::Castling { .. }) => Ok(None),
            value => value.map(Some),
        }
    }
}

/// Runs work that reads files or solves, off the threads that serve connections.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|failure| std::panic::resume_unwind(failure.into_panic()))
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .max_blocking_threads(connections::MOST)
        .enable_all()
        .build()?;
    runtime.block_on(async {
        let listener = TcpListener::bind(&args.listen)
            .await
            .with_context(|| format!("cannot listen on {}", args.listen))?;
        let address = listener.local_addr()?;
        let server = Server {
            oracle: Oracle::new(&args.tables, WHILE_YOU_WAIT)?,
            builds: Builds::start(args.tables.options()?),
            api_builds: args.build,
            on_loopback: address.ip().is_loopback(),
            scans: board::Scans::default(),
        };
        writeln!(io::stdout(), "Serving on http://{address}/")?;
        connections::serve(
            listener,
            lichess::routes()
                .merge(board::routes())
                .with_state(Arc::new(server)),
        )
        .await
    })
}
