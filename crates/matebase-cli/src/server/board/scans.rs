//! The work that reads whole tables, and the counts that are kept of it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use matebase::{Color, Material};
use serde::Serialize;
use tokio::sync::Semaphore;

use super::Refusal;
use crate::lock;
use crate::server::Server;

pub struct Scans {
    /// Few at a time, so that they leave room for probes.
    pub(super) turns: Arc<Semaphore>,
    /// By side to move.
    counts: Mutex<HashMap<Material, [Counts; 2]>>,
}

impl Default for Scans {
    fn default() -> Scans {
        Scans {
            turns: Arc::new(Semaphore::new(2)),
            counts: Mutex::default(),
        }
    }
}

#[derive(Clone, Serialize)]
pub(super) struct Counts {
    wins: u64,
    draws: u64,
    losses: u64,
    /// By plies to mate.
    pub depths: Vec<u64>,
}

impl Server {
    pub(super) fn counts(&self, material: Material) -> Result<[Counts; 2], Refusal> {
        let known = || lock(&self.scans.counts);
        if let Some(counts) = known().get(&material) {
            return Ok(counts.clone());
        }
        let count = |turn: Color| {
            let stats = self
                .oracle
                .answer(|tablebase| tablebase.stats(material, turn))?;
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
