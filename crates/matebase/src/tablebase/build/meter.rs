//! Reports how far a job has come.

use std::sync::Mutex;

use super::plan::{Plan, Step};
use crate::tablebase::shelf::Tick;
use crate::{Error, Material, Tablebase, lock};

/// Adds up the progress of a plan's endings.
pub(super) struct Meter<'a> {
    tablebase: &'a Tablebase,
    plan: &'a Plan,
    /// For each ending, the share that is done.
    shares: Mutex<Vec<f64>>,
}

impl<'a> Meter<'a> {
    pub fn new(tablebase: &'a Tablebase, plan: &'a Plan) -> Meter<'a> {
        Meter {
            tablebase,
            plan,
            shares: Mutex::new(vec![0.0; plan.missing.len()]),
        }
    }

    pub fn measure(
        &self,
        material: Material,
        work: impl FnOnce(&Tick) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let tick = |share: Option<f64>| {
            let mut shares = lock(&self.shares);
            let (mut done, mut total) = (0.0, 0.0);
            for ((&ending, &Step { size, .. }), known) in self
                .plan
                .missing
                .iter()
                .zip(&self.plan.steps)
                .zip(shares.iter_mut())
            {
                *known = share.filter(|_| ending == material).unwrap_or(*known);
                (done, total) = (done + *known * size as f64, total + size as f64);
            }
            self.tablebase.report(material, done / total)
        };
        work(&tick).and_then(|()| tick(Some(1.0)))
    }
}
