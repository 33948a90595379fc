//! What a pawn on its last rank is worth: the best of the four choices.
//!
//! Each choice leads to a slice with one more mobile man, but only to those of its positions with him on one
//! square. Copying these out lets the four be solved, and dropped, one at a time.

use std::sync::Arc;

use super::goal::Goal;
use crate::chess::{Color, Error};
use crate::cpu::Cpu;
use crate::slice::{ByMetric, Layout, Metric, Scores, SliceScores, SolvedSlice};
use crate::solve::Child;
use crate::store::{Folder, Reading, RowSet, StoredRows};

/// Gives the scores of one choice. It may have to solve a metric first.
pub(super) type Solved<'a> = dyn Fn(Metric) -> Result<&'a SliceScores, Error> + 'a;

/// The best of the choices so far, as scores for the opponent, who is to move.
pub(super) struct Promotion {
    cpu: Cpu,
    goal: Goal,
    layout: Arc<Layout>,
    /// The scores in each metric. The DTZ only says who wins in time. With both metrics as the goal, it is here just
    /// while the DTM is deep.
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

    pub fn offer(&mut self, child: Child, solved: &Solved) -> Result<(), Error> {
        let lower = |metric: Metric, best: &mut Scores| {
            let view = solved(metric)?.view(&child.lineup, &child.location());
            let view = view.expect("a choice keeps the side that is to move after it");
            view.lower(self.cpu, &self.layout, &child.lineup, best);
            Ok::<(), Error>(())
        };
        let metric = self.goal.metric();
        let earlier = self.best[metric].take();
        let mut best = self.or_blank(earlier)?;
        let is_shallow = solved(metric)?.in_time;
        // While no DTM is deep, the DTMs also say who wins in time.
        let in_time = match self.best.dtz.take() {
            None if self.goal == Goal::Both && !is_shallow => Some(best.try_clone()?),
            known => known,
        };
        lower(metric, &mut best)?;
        if let Some(mut in_time) = in_time.filter(|_| best.is_deep()) {
            lower(
                if is_shallow { Metric::Dtm } else { Metric::Dtz },
                &mut in_time,
            )?;
            self.best.dtz = Some(in_time);
        }
        self.best[metric] = Some(best);
        self.offered.push(child);
        Ok(())
    }

    /// Offers choices whose files have the same two men within their rows.
    pub fn offer_stored(&mut self, children: &[Child], folder: &Folder) -> Result<(), Error> {
        let lineups = Vec::from_iter(children.iter().map(|child| child.lineup));
        let lower = |reading: Reading, only: Option<&RowSet>, best: &mut Scores| {
            let rows = StoredRows {
                folder,
                reading,
                cache: None,
            };
            rows.lower(
                self.cpu,
                &self.layout,
                (&lineups, children[0].turn),
                only,
                best,
            )
        };
        let metric = self.goal.metric();
        let earlier = self.best[metric].take();
        let in_time = match (self.best.dtz.take(), &earlier) {
            (None, Some(earlier)) if self.goal == Goal::Both => Some(earlier.try_clone()?),
            (known, _) => known,
        };
        let mut best = self.or_blank(earlier)?;
        let reading = match metric {
            Metric::Dtm => Reading::Exact(metric),
            Metric::Dtz => Reading::InTime,
        };
        let deep = lower(reading, None, &mut best)?;
        if self.goal == Goal::Both && best.is_deep() {
            // Where the best of these choices is not deep, it is the best of all or else changes nothing.
            let mut in_time = self.or_blank(in_time)?;
            lower(Reading::InTime, Some(&deep), &mut in_time)?;
            in_time.copy_shallow(&best);
            self.best.dtz = Some(in_time);
        }
        self.best[metric] = Some(best);
        self.offered.extend(children);
        Ok(())
    }

    /// Hands the best scores to `solved`, after all choices are offered.
    pub fn finish(mut self, turn: Color, solved: &SolvedSlice) {
        for metric in Metric::BOTH {
            let Some(best) = self.best[metric].take() else {
                continue;
            };
            let in_time = metric == Metric::Dtz || self.goal == Goal::UnderRule || !best.is_deep();
            let scores = SliceScores {
                in_time,
                ..SliceScores::of_side(self.layout.clone(), self.goal.measure(metric), turn, best)
            };
            solved.set(self.goal.biased(scores));
        }
    }

    fn or_blank(&self, scores: Option<Scores>) -> Result<Scores, Error> {
        scores.map_or_else(|| Scores::new(&self.layout), Ok)
    }
}
