//! Gets the values that an answer needs, within what the API may start.

use std::sync::Arc;

use matebase::{Error, Position, Tablebase, Value};
use matebase_coach::sizes::{ON_THE_SPOT, SMALL};

use crate::server::Server;
use crate::server::origin::Trust;
use crate::server::queue::{Kind, Refused};

/// `None` for a position that the tables do not cover.
pub type Lookup<'a> = dyn Fn(&Position) -> Result<Option<Value>, Error> + 'a;
/// `None` for "not found".
pub type Answerer<T> = fn(&Position, &Lookup) -> Result<Option<T>, Error>;

#[derive(Clone)]
pub struct Inquiry {
    pub position: Position,
    pub trust: Trust,
}

impl Inquiry {
    /// Small endings are built on the spot, and a castling right is solved on top of its stored table.
    pub async fn answer<T: Send + 'static>(
        self,
        server: &Arc<Server>,
        answerer: Answerer<T>,
    ) -> Result<Result<Option<T>, Error>, Refused> {
        let mut built = Vec::new();
        let material = loop {
            let inquiry = self.clone();
            let reading =
                server.read(move |server| inquiry.ask(server, &server.store.known(), answerer));
            let material = match reading.await {
                Err(Error::Missing { material, .. }) => material,
                answer => return Ok(answer),
            };
            let may_build = material.men() <= SMALL && !built.contains(&material);
            if !may_build || !server.store.should_build(material) {
                break material;
            }
            built.push(material);
            let building = server.solve(Kind::Answer, material, move |server, watch| {
                server.store.build(watch, material)
            });
            if let Err(error) = building.await? {
                return Ok(Err(error));
            }
        };
        let solving = server.solve(Kind::Answer, material, move |server, watch| {
            self.ask(server, &watch.over(&server.store.tablebase), answerer)
        });
        solving.await
    }

    fn ask<T>(
        &self,
        server: &Arc<Server>,
        tablebase: &Tablebase,
        answerer: Answerer<T>,
    ) -> Result<Option<T>, Error> {
        answerer(&self.position, &|position| {
            self.value(server, tablebase, position)
        })
    }

    /// It fails with [`Error::Missing`] only for work that the request may start.
    fn value(
        &self,
        server: &Arc<Server>,
        tablebase: &Tablebase,
        position: &Position,
    ) -> Result<Option<Value>, Error> {
        let material = position.material();
        let is_own = self.trust == Trust::Own;
        let is_large_castling = material.men() > SMALL && position.may_castle();
        if material.men() == ON_THE_SPOT && server.store.lacks(material) {
            if server.api_builds && is_own {
                // If the queue is full, a later request will ask again.
                let _ = server.build_later(material);
            }
            return Ok(None);
        }
        if is_large_castling && !is_own {
            return Ok(None);
        }
        match tablebase.value(position) {
            Err(Error::Missing { material, .. })
                if material.men() > SMALL && !is_large_castling =>
            {
                Ok(None)
            }
            Err(Error::TooManyMen { .. } | Error::Castling { .. }) => Ok(None),
            value => value.map(Some),
        }
    }
}
