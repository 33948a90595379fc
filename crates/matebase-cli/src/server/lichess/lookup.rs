//! Gets the values that an answer needs, within what the API may start.

use std::sync::Arc;

use matebase::{Bounds, Error, Position, Tablebase};
use matebase_coach::sizes::{ON_THE_SPOT, SMALL};

use crate::server::Server;
use crate::server::origin::Trust;
use crate::server::queue::{Purpose, Refused};

/// Makes the answer of one route. `None` is "not found".
pub type Route<T> = fn(&Position, &ApiTables) -> Result<Option<T>, Error>;

#[derive(Clone)]
pub struct Inquiry {
    pub position: Position,
    pub trust: Trust,
}

/// The tables as one request sees them. They fail with [`Error::Missing`] only for work that it may start.
pub struct ApiTables<'a> {
    server: &'a Arc<Server>,
    tablebase: &'a Tablebase,
    trust: Trust,
}

/// What a table or a Syzygy file says of a position. Its result is known.
#[derive(Clone, Copy)]
pub struct Probed {
    pub bounds: Bounds,
    pub has_dtm: bool,
}

impl Inquiry {
    /// Answers a route. Small endings are built on the spot. A castling right, or a DTZ over 100, is solved on top of
    /// its stored table.
    pub async fn answer<T: Send + 'static>(
        self,
        server: &Arc<Server>,
        route: Route<T>,
    ) -> Result<Result<Option<T>, Error>, Refused> {
        let mut built = Vec::new();
        let material = loop {
            let inquiry = self.clone();
            let reading =
                server.read(move |server| inquiry.ask(server, &server.store.known(), route));
            let material = match reading.await {
                Err(Error::Missing { material, .. }) => material,
                answer => return Ok(answer),
            };
            let may_build = material.men() <= SMALL && !built.contains(&material);
            if !may_build || !server.store.should_build(material) {
                break material;
            }
            built.push(material);
            let building = server.solve(Purpose::Answer, material, move |server, supervisor| {
                server.store.whole(supervisor, material)
            });
            if let Err(error) = building.await? {
                return Ok(Err(error));
            }
        };
        let solving = server.solve(Purpose::Answer, material, move |server, supervisor| {
            self.ask(server, &supervisor.over(&server.store.tablebase), route)
        });
        solving.await
    }

    fn ask<T>(
        &self,
        server: &Arc<Server>,
        tablebase: &Tablebase,
        route: Route<T>,
    ) -> Result<Option<T>, Error> {
        let tables = ApiTables {
            server,
            tablebase,
            trust: self.trust,
        };
        route(&self.position, &tables)
    }
}

impl ApiTables<'_> {
    /// What our tables or the Syzygy files say. `None` for a position that neither covers.
    pub fn probe(&self, position: &Position) -> Result<Option<Probed>, Error> {
        if let Some(probed) = self.in_own_tables(position)? {
            return Ok(Some(probed));
        }
        let bounds = self.tablebase.syzygy_bounds(position);
        Ok(bounds.map(|bounds| Probed {
            bounds,
            has_dtm: false,
        }))
    }

    /// As [`ApiTables::probe`], but a DTZ over 100 is worked out if the request may. That serves its moves too.
    pub fn probe_with_dtz(&self, position: &Position) -> Result<Option<Probed>, Error> {
        let is_long = |probed: Probed| probed.bounds.is_dtz_over_100();
        if self.trust == Trust::Own && self.in_own_tables(position)?.is_some_and(is_long) {
            match self.tablebase.dtz(position) {
                Ok(_) | Err(Error::MemoryLimit { .. } | Error::TooManyMen { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        self.probe(position)
    }

    fn in_own_tables(&self, position: &Position) -> Result<Option<Probed>, Error> {
        let material = position.material();
        let is_own = self.trust == Trust::Own;
        let is_large_castling = material.men() > SMALL && position.may_castle();
        if material.men() == ON_THE_SPOT && self.server.store.lacks(material) {
            if self.server.api_builds && is_own {
                // If the queue is full, a later request will ask again.
                let _ = self.server.build_later(material);
            }
            return Ok(None);
        }
        if is_large_castling && !is_own {
            return Ok(None);
        }
        match self.tablebase.value(position) {
            Err(Error::Missing { material, .. })
                if material.men() > SMALL && !is_large_castling =>
            {
                Ok(None)
            }
            Err(Error::TooManyMen { .. } | Error::Castling { .. }) => Ok(None),
            value => Ok(Some(Probed {
                bounds: value?.into(),
                has_dtm: true,
            })),
        }
    }
}
