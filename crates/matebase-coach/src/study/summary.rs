//! The last line of a check of many studies.

use std::fmt;

use super::report::StudyReport;

/// Sums up a collection. It is displayed as one line.
#[derive(Default)]
pub struct Summary {
    sound: usize,
    unsound: usize,
    unsettled: usize,
    with_duals: usize,
    with_faults: usize,
    with_open: usize,
}

impl Summary {
    /// Counts one more study.
    pub fn add(&mut self, report: &StudyReport) {
        match report.sound() {
            Some(true) => self.sound += 1,
            Some(false) => self.unsound += 1,
            None => self.unsettled += 1,
        }
        self.with_duals += usize::from(report.duals() > 0);
        self.with_faults += usize::from(!report.faults().is_empty());
        self.with_open += usize::from(report.is_open());
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} sound, {} unsound", self.sound, self.unsound)?;
        if self.unsettled > 0 {
            write!(f, ", {} not settled", self.unsettled)?;
        }
        write!(
            f,
            "; {} with duals, {} with faults",
            self.with_duals, self.with_faults
        )?;
        if self.with_open > 0 {
            write!(f, ", {} with open questions", self.with_open)?;
        }
        Ok(())
    }
}
