//! The distance to mate under the fifty-move rule, from any clock.
//!
//! Until a zeroing move, the clock and the plies left for the mate run down together, so their difference, the
//! *slack*, stays the same. One solve of a slice with some slack thus tells of every position and clock whether the
//! mate fits. A search over the slack narrows each position's bounds until they meet.

use std::sync::Arc;

use super::probe;
use super::reach::{Request, with_slices};
use crate::chess::value::Category;
use crate::chess::{ByColor, Error, FIFTY_MOVES, Position};
use crate::job::{Context, Tick};
use crate::job::{Goal, Need, Sources, working_bytes};
use crate::slice::{Location, Measure, Metric, Slice, SolvedSlice};
use crate::store::{Scoring, scores_in};

pub(crate) fn each(context: &Context, positions: &[&Position]) -> Result<Vec<Option<u32>>, Error> {
    let mut search = SlackSearch {
        context,
        mates: Vec::new(),
    };
    let derivations: Vec<Derivation> = positions
        .iter()
        .map(|position| search.add(position))
        .collect::<Result<_, _>>()?;
    search.settle(|mate| mate.next_try())?;
    Ok(derivations
        .iter()
        .map(|derivation| search.plies(derivation))
        .collect())
}

pub(crate) fn mates_within(
    context: &Context,
    position: &Position,
    plies: u32,
) -> Result<bool, Error> {
    let mut search = SlackSearch {
        context,
        mates: Vec::new(),
    };
    let derivation = search.add(position)?;
    if matches!(derivation, Derivation::Mate(_)) {
        search.settle(|mate| {
            (mate.at_least..mate.at_most)
                .contains(&plies)
                .then(|| mate.same_parity(plies))
        })?;
    } else {
        search.settle(|mate| mate.next_try())?;
    }
    Ok(search
        .plies(&derivation)
        .is_some_and(|at_most| at_most <= plies))
}

/// How a position's distance follows from those that are searched for.
enum Derivation {
    NoMate,
    /// The distance is that of the mate with this number in the search.
    Mate(usize),
    /// En passant is possible, of which slices know nothing.
    ByMoves {
        wins: bool,
        children: Vec<Derivation>,
    },
}

/// A position that is won or lost in time, and bounds on its plies to mate. Both have the mate's parity.
struct OpenMate {
    position: Position,
    slice: Slice,
    dtm: u32,
    at_least: u32,
    /// The most plies to mate, which is `UNBOUNDED` until a mate is found.
    at_most: u32,
}

const UNBOUNDED: u32 = u32::MAX;

impl OpenMate {
    /// The plies that are left on the clock.
    fn clock_left(&self) -> u32 {
        FIFTY_MOVES.saturating_sub(self.position.clock())
    }

    /// The most plies up to `plies` that this mate can take.
    fn same_parity(&self, plies: u32) -> u32 {
        plies - (plies ^ self.dtm) % 2
    }

    /// The length to test next, unless the bounds have met. Most mates are as quick as ever, or little slower.
    fn next_try(&self) -> Option<u32> {
        let galloping = self.at_least + (self.at_least - self.dtm) / 2;
        let halfway = self.at_least + (self.at_most - self.at_least) / 2;
        (self.at_least < self.at_most).then(|| self.same_parity(galloping.min(halfway)))
    }

    /// Narrows the bounds by what one solve of its slice says.
    fn learn(&mut self, solved: &SolvedSlice) {
        let Some(Measure::Zeroing { slack, horizon }) =
            solved.get(Metric::Dtz).map(|scores| scores.measure)
        else {
            return;
        };
        let Some(score) = scores_in(solved, &self.position).dtz else {
            return;
        };
        // A cell that was not decided is at least one ply beyond the horizon.
        let counted = score
            .decided(Metric::Dtz)
            .map(|decided| u32::from(decided.plies));
        let plies = counted.unwrap_or(u32::from(horizon) + 1);
        let total = plies + u32::from(slack);
        if plies > self.clock_left() {
            self.at_least = self.at_least.max(self.same_parity(total + 1));
        } else if counted.is_some() {
            self.at_most = self.at_most.min(self.same_parity(total.max(self.dtm)));
        }
    }
}

struct SlackSearch<'a> {
    context: &'a Context,
    mates: Vec<OpenMate>,
}

impl SlackSearch<'_> {
    fn add(&mut self, position: &Position) -> Result<Derivation, Error> {
        let value = probe::value(self.context, position)?;
        let (Category::Win | Category::Loss, Some(dtm)) = (value.category(), value.dtm()) else {
            return Ok(Derivation::NoMate);
        };
        let is_in_time = dtm == 0 || position.clock().saturating_add(dtm) <= FIFTY_MOVES;
        if position.may_take_en_passant() && !is_in_time {
            let children = position.children().map(|(child, _)| self.add(&child));
            return Ok(Derivation::ByMoves {
                wins: dtm % 2 == 1,
                children: children.collect::<Result<_, _>>()?,
            });
        }
        let mut mate = OpenMate {
            position: position.clone(),
            slice: Location::from(position).slice,
            dtm,
            at_least: dtm,
            at_most: if is_in_time { dtm } else { UNBOUNDED },
        };
        if !is_in_time {
            let (at_least, at_most) = self
                .context
                .store
                .memory
                .mate_bounds(position)
                .unwrap_or((dtm, UNBOUNDED));
            (mate.at_least, mate.at_most) = (at_least, at_most);
        }
        self.mates.push(mate);
        Ok(Derivation::Mate(self.mates.len() - 1))
    }

    /// The upper bound, which is the distance once the bounds have met.
    fn plies(&self, derivation: &Derivation) -> Option<u32> {
        match derivation {
            Derivation::NoMate => None,
            Derivation::Mate(number) => {
                Some(self.mates[*number].at_most).filter(|&plies| plies != UNBOUNDED)
            }
            Derivation::ByMoves { wins, children } => {
                let mates = children
                    .iter()
                    .filter_map(|child| Some(self.plies(child)? + 1));
                if *wins {
                    mates.filter(|plies| plies % 2 == 1).min()
                } else {
                    mates.max()
                }
            }
        }
    }

    /// Solves with one slack after another, until `next_try` has no length to test for any mate.
    fn settle(&mut self, next_try: impl Fn(&OpenMate) -> Option<u32>) -> Result<(), Error> {
        let context = self.context;
        let open =
            |mates: &[OpenMate]| mates.iter().filter(|mate| next_try(mate).is_some()).count();
        let all = open(&self.mates);
        let mut reported = None;
        while let Some((mate, plies)) = self
            .mates
            .iter()
            .find_map(|mate| Some((mate, next_try(mate)?)))
        {
            let slice = mate.slice;
            let slack = (plies - mate.clock_left()) as u16;
            let known = context.store.memory.get(Scoring::Slack(slack), slice);
            let solved = match known.filter(|known| horizon(known) >= mate.clock_left()) {
                Some(known) => known,
                None => {
                    let left = open(&self.mates) as f64;
                    let tick = |share: f64| {
                        context.report(slice.material(), 1.0 - (left - 0.9 * share) / all as f64)
                    };
                    reported = Some(slice.material());
                    solve(context, slice, slack, mate.clock_left(), &tick)?
                }
            };
            for mate in self
                .mates
                .iter_mut()
                .filter(|mate| mate.slice == slice && mate.at_least < mate.at_most)
            {
                mate.learn(&solved);
                context
                    .store
                    .memory
                    .put_mate_bounds(&mate.position, (mate.at_least, mate.at_most));
            }
        }
        reported.map_or(Ok(()), |material| context.report(material, 1.0))
    }
}

fn horizon(solved: &SolvedSlice) -> u32 {
    solved
        .get(Metric::Dtz)
        .map_or(0, |scores| scores.measure.horizon().into())
}

/// Solves a slice with some slack, for clocks with up to `clock_left` plies left.
fn solve(
    context: &Context,
    slice: Slice,
    slack: u16,
    clock_left: u32,
    tick: &Tick,
) -> Result<Arc<SolvedSlice>, Error> {
    let material = slice.material();
    context.may_solve(material)?;
    // Within a hundred plies in all, no mate behind an exit can fall foul of the rule.
    let is_short = clock_left + u32::from(slack) <= FIFTY_MOVES;
    let goal = if is_short {
        Goal::Only(Metric::Dtm)
    } else {
        Goal::UnderRule
    };
    let sources = Sources::new(&context.store, goal);
    let phase = sources.phase(slice);
    let mut roots: Vec<(Slice, Need)> = Vec::new();
    for &member in &phase {
        let children = sources.needs(member)?.slices.into_iter();
        roots.extend(children.filter(|(child, _)| !phase.contains(child)));
    }
    let layouts = || phase.iter().map(|member| sources.layout(member.ending));
    let scores: u64 = layouts().map(|layout| 2 * layout.side_bytes()).sum();
    let working = layouts()
        .map(|layout| working_bytes(&layout))
        .max()
        .unwrap_or(0);
    let request = Request {
        material,
        roots: &roots,
        extra_memory: scores + working,
    };
    with_slices(context, &sources, &request, tick, |job| {
        let measure = Measure::Zeroing {
            slack,
            horizon: clock_left as u16,
        };
        let scores = job.solve_phase(slice, measure, ByColor::new(true, true))?;
        let solved = Arc::new(SolvedSlice::from(scores));
        context
            .store
            .memory
            .put(Scoring::Slack(slack), slice, solved.clone());
        Ok(solved)
    })
}
