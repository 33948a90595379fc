//! What a pawn on its last rank is worth: the best of the four choices.
//!
//! Each choice leads to a slice with one more mobile man, but only to those of its positions with him on one
//! square. Copying these out lets the four be solved, and dropped, one at a time.

use std::sync::Arc;

use super::goal::Goal;
use crate::chess::{ByColor, Color, Error};
use crate::cpu::Cpu;
use crate::slice::{ByMetric, Layout, Metric, Scores, SliceScores, SolvedSlice};
use crate::solve::Child;
use crate::tablebase::store::{Folder, Reading, StoredRows};

/// Where the scores of one choice are.
pub(super) enum Choice<'a> {
    /// It may have to solve a metric first.
    Solved(&'a dyn Fn(Metric) -> Result<&'a SliceScores, Error>),
    Stored(&'a Folder),
}

/// The best of the choices so far, as scores for the opponent, who is to move.
pub(super) struct Promotion {
    cpu: Cpu,
    goal: Goal,
    layout: Arc<Layout>,
    /// The DTZ only says who wins in time. With both metrics as the goal, it is here just while the DTM is deep.
    best: ByMetric<Option<Scores>>,
    offered: Vec<Child>,
}

impl Promotion {
    pub fn new(cpu: Cpu, goal: Goal, layout: Arc<Layout>) -> Promotion {
        Promotion {
            cpu,
            goal,
            layout,
            best: ByMetric::default(),
            offered: Vec::new(),
        }
    }

    pub fn bytes(&self) -> u64 {
        self.best
            .dtm
            .iter()
            .chain(&self.best.dtz)
            .map(Scores::bytes)
            .sum()
    }

    pub fn has(&self, child: &Child) -> bool {
        self.offered.contains(child)
    }

    pub fn offer(&mut self, child: Child, choice: &Choice) -> Result<(), Error> {
        let metric = self.goal.metric();
        let mut best = self.best[metric]
            .take()
            .map_or_else(|| Scores::new(&self.layout), Ok)?;
        let is_shallow = match choice {
            Choice::Solved(scores) => scores(metric)?.in_time,
            Choice::Stored(_) => false,
        };
        // While no DTM is deep, they also say who wins in time.
        let in_time = match self.best.dtz.take() {
            None if self.goal == Goal::Both && !is_shallow => Some(best.try_clone()?),
            known => known,
        };
        self.lower(&child, choice, metric, &mut best)?;
        if let Some(mut in_time) = in_time.filter(|_| best.is_deep()) {
            self.lower(
                &child,
                choice,
                if is_shallow { Metric::Dtm } else { Metric::Dtz },
                &mut in_time,
            )?;
            self.best.dtz = Some(in_time);
        }
        self.best[metric] = Some(best);
        self.offered.push(child);
        Ok(())
    }

    /// After all four choices.
    pub fn finish(mut self, turn: Color, solved: &SolvedSlice) {
        for metric in Metric::BOTH {
            let Some(best) = self.best[metric].take() else {
                continue;
            };
            let in_time = metric == Metric::Dtz || self.goal == Goal::UnderRule || !best.is_deep();
            let mut sides = ByColor::new(None, None);
            sides[turn] = Some(best);
            solved.set(SliceScores {
                layout: self.layout.clone(),
                measure: self.goal.measure(metric),
                sides,
                in_time,
            });
        }
    }

    fn lower(
        &self,
        child: &Child,
        choice: &Choice,
        metric: Metric,
        best: &mut Scores,
    ) -> Result<(), Error> {
        match choice {
            Choice::Solved(scores) => {
                let view = scores(metric)?.view(&child.lineup, &child.location());
                view.expect("a choice keeps the side that is to move after it")
                    .lower(self.cpu, &self.layout, &child.lineup, best);
                Ok(())
            }
            Choice::Stored(folder) => {
                let reading = if metric == Metric::Dtm {
                    Reading::Exact(metric)
                } else {
                    Reading::InTime
                };
                let rows = StoredRows {
                    folder,
                    reading,
                    cache: None,
                };
                rows.lower(self.cpu, &self.layout, &child.lineup, child.turn, best)
            }
        }
    }
}
