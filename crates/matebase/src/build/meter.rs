//! Reports how far a build has come.

use parking_lot::Mutex;

use super::plan::Plan;
use crate::chess::{Error, Material};
use crate::job::{Context, Tick};

/// Adds up the progress of a plan's steps.
pub(super) struct Meter<'a> {
    context: &'a Context,
    plan: &'a Plan,
    /// For each step, the share that is done.
    shares: Mutex<Vec<f64>>,
}

impl<'a> Meter<'a> {
    pub fn new(context: &'a Context, plan: &'a Plan) -> Meter<'a> {
        Meter {
            context,
            plan,
            shares: Mutex::new(vec![0.0; plan.steps.len()]),
        }
    }

    pub fn measure(
        &self,
        material: Material,
        work: impl FnOnce(&Tick) -> Result<(), Error>,
    ) -> Result<(), Error> {
        work(&|share| self.report(material, share))?;
        self.report(material, 1.0)
    }

    fn report(&self, material: Material, share: f64) -> Result<(), Error> {
        let mut shares = self.shares.lock();
        let mut done = 0.0;
        let mut total = 0.0;
        for (step, known) in self.plan.steps.iter().zip(shares.iter_mut()) {
            if step.material == material {
                *known = share.max(*known);
            }
            done += *known * step.size as f64;
            total += step.size as f64;
        }
        self.context.report(material, done / total)
    }
}
