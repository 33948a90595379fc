//! Shares one effort among positions whose answers mostly lie in the same slices or subgames.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::relay::Relay;
use crate::answer::effort::Effort;
use crate::answer::prover::Prover;
use crate::answer::proving::known_bounds;
use crate::chess::{Bounds, Color, Error, Piece, Position, Role};
use crate::exact::probe;
use crate::job::Context;
use crate::prove::{Proof, Shortfall};
use crate::store::ON_THE_SPOT;

/// The time for the first try. It is short, as a position that is hard alone is often answered by another's proof. Each
/// try that runs out adds half to the next one's time.
const FIRST_TRY: Duration = Duration::from_millis(200);
/// Once a try has failed with all the time divided by this, few more will follow, so the easy positions get their turn.
const LONG_TRY: u32 = 32;
/// Once the prover has given up this many positions in a row with no new bound, the rest are taken to be out of reach
/// too.
const MOST_GIVEN_UP: usize = 4;

/// What [`Prover::survey`] knows of some positions. Nothing in it is a guess.
#[derive(Clone, Debug)]
pub struct Survey {
    pub(super) bounds: Vec<Bounds>,
    pub(super) shortfall: Option<Shortfall>,
}

impl Survey {
    /// The bounds for each position's side to move, in the order in which the positions were given.
    pub fn bounds(&self) -> &[Bounds] {
        &self.bounds
    }

    /// What ran out, if some position is not settled.
    pub fn shortfall(&self) -> Option<Shortfall> {
        self.shortfall
    }
}

impl Prover {
    /// The bounds of many positions, with no moves. Placements of the same pieces around the same pawns share their work.
    ///
    /// The effort's time is for all of them together, and its work for each. Its watcher hears every proof that is run.
    /// With no time, this is the cheapest way to ask what is known already.
    ///
    /// # Errors
    ///
    /// As for [`Prover::prove`].
    pub fn survey(&self, positions: &[Position], effort: &Effort) -> Result<Survey, Error> {
        survey(&self.0, positions, None, effort, &lacks_result)
    }
}

/// Says from the bounds of all positions whether the one with this index needs sharper ones.
type IsOpen<'a> = dyn Fn(&[Bounds], usize) -> bool + 'a;

pub(super) fn lacks_result(bounds: &[Bounds], index: usize) -> bool {
    bounds[index].result().is_none()
}

/// Surveys some positions. `own` is the position that the user gave. If it is among the others, it comes first, and may
/// take half the time: the placements that matter to him mostly lie in its proof.
pub(super) fn survey(
    context: &Context,
    positions: &[Position],
    own: Option<&Position>,
    effort: &Effort,
    is_open: &IsOpen,
) -> Result<Survey, Error> {
    let mut surveyor = Surveyor {
        context,
        positions,
        effort,
        is_open,
        bounds: vec![Bounds::default(); positions.len()],
        shortfall: None,
        start: Instant::now(),
        relay: Relay::new(context),
    };
    let obstacle = surveyor.solve()?;
    if effort.may_prove() {
        let own = own.and_then(|own| positions.iter().position(|other| other.repeats(own)));
        surveyor.prove_all(own)?;
    }
    if let Some(first) = positions.first() {
        surveyor.relay.end(first.material());
    }
    for index in 0..positions.len() {
        surveyor.look_up(index)?;
    }
    if let Some(open) = (0..positions.len()).find(|&index| is_open(&surveyor.bounds, index)) {
        if let Some(obstacle) = obstacle.filter(|_| !effort.may_prove()) {
            return Err(obstacle);
        }
        if surveyor.shortfall.is_none() {
            surveyor.prove(open, Duration::ZERO)?;
        }
    } else {
        surveyor.shortfall = None;
    }
    Ok(Survey {
        bounds: surveyor.bounds,
        shortfall: surveyor.shortfall,
    })
}

struct Surveyor<'a> {
    context: &'a Context,
    positions: &'a [Position],
    effort: &'a Effort,
    is_open: &'a IsOpen<'a>,
    bounds: Vec<Bounds>,
    /// The shortfall of the last proof that left its position open.
    shortfall: Option<Shortfall>,
    /// When the time for proofs began to run.
    start: Instant,
    relay: Arc<Relay>,
}

impl Surveyor<'_> {
    /// Solves the positions of up to five men, if distances are wanted. Gives the error that has stopped that, if any.
    fn solve(&mut self) -> Result<Option<Error>, Error> {
        if !self.effort.distances {
            return Ok(None);
        }
        let pawns = |position: &Position| {
            Color::BOTH.map(|color| position.squares_of(Piece::new(color, Role::Pawn)))
        };
        let slices = Vec::from_iter(self.positions.chunk_by(|a, b| pawns(a) == pawns(b)));
        let (mut bounds, all) = (self.bounds.iter_mut(), slices.len() as f64);
        for (done, positions) in slices.into_iter().enumerate() {
            let context = self
                .relay
                .handle(move |part| (done as f64 + part) / all)
                .solving_in_full();
            for (position, bounds) in positions.iter().zip(&mut bounds) {
                if position.men_count() <= ON_THE_SPOT {
                    match probe::value(&context, position) {
                        Err(error) if error.is_out_of_reach() => return Ok(Some(error)),
                        value => *bounds = value?.into(),
                    }
                }
            }
        }
        Ok(None)
    }

    /// Proves the open positions in turn. A few proofs usually answer them all. A position whose try runs out of time
    /// goes to the back of the queue.
    fn prove_all(&mut self, own: Option<usize>) -> Result<(), Error> {
        self.start = Instant::now();
        if let Some(index) = own
            && self.look_up(index)?
        {
            self.prove(index, self.effort.time / 2)?;
        }
        let mut queue = VecDeque::from_iter(spread(self.positions.len()));
        let long_try = self.effort.time / LONG_TRY;
        let mut time = FIRST_TRY.min(long_try);
        let (mut given_up, mut have_easy_ones_waited) = (0, true);
        while let Some(index) = queue.pop_front() {
            if self.is_over() || given_up == MOST_GIVEN_UP {
                break;
            }
            if !self.look_up(index)? {
                continue;
            }
            let (start, before) = (Instant::now(), self.bounds[index]);
            let is_alone = queue.is_empty();
            if !self.prove(index, if is_alone { Duration::MAX } else { time })? {
                given_up = 0;
                continue;
            }
            let spent = start.elapsed();
            let has_run_out = spent >= time && !is_alone;
            if has_run_out {
                queue.push_back(index);
                time = time.saturating_add(time / 2);
            } else if self.bounds[index] == before {
                given_up += 1;
            }
            if (spent >= long_try || !has_run_out) && std::mem::take(&mut have_easy_ones_waited) {
                self.prove_easy_ones(&queue, spent)?;
            }
        }
        Ok(())
    }

    /// Gives the open positions equal parts of the time.
    fn prove_easy_ones(&mut self, queue: &VecDeque<usize>, time: Duration) -> Result<(), Error> {
        let mut open = Vec::new();
        for &index in queue {
            if self.look_up(index)? {
                open.push(index);
            }
        }
        for &index in &open {
            if !self.is_over() && self.look_up(index)? {
                self.prove(index, time.div_f64(open.len() as f64))?;
            }
        }
        Ok(())
    }

    /// Adds what is known with no work, and says whether the position is still open.
    fn look_up(&mut self, index: usize) -> Result<bool, Error> {
        if (self.is_open)(&self.bounds, index) {
            let known = known_bounds(self.context, &self.positions[index])?;
            self.bounds[index] = known.and(self.bounds[index]);
        }
        Ok((self.is_open)(&self.bounds, index))
    }

    /// Proves a position up to its result, with no move to play, and says whether it is still open.
    fn prove(&mut self, index: usize, time: Duration) -> Result<bool, Error> {
        let (watcher, relay) = (self.effort.watcher.clone(), self.relay.clone());
        let until_settled = move |so_far: &Proof| {
            relay.stop_if(watcher.as_ref().is_some_and(|own| own(so_far).is_break()))?;
            match so_far.bounds().result() {
                Some(_) => ControlFlow::Break(()),
                None => ControlFlow::Continue(()),
            }
        };
        let effort = Effort {
            distances: false,
            ..self.effort.clone()
        };
        let mut effort = effort.one_move().time(time.min(self.time_left()));
        effort.hints.others_waiting = self.positions.len() - 1;
        let (start, whole) = (self.start, self.effort.time);
        let share = move |_| start.elapsed().div_duration_f64(whole);
        let position = &self.positions[index];
        let prover = Prover(self.relay.handle(share));
        let proof = prover.prove(position, &effort.on_progress(until_settled))?;
        self.bounds[index] = proof.bounds().and(self.bounds[index]);
        let is_open = (self.is_open)(&self.bounds, index);
        if is_open {
            self.shortfall = proof.shortfall().or(self.shortfall);
        }
        // A short proof reports nothing, yet thousands of them must be seen and be stoppable.
        if !time.is_zero() {
            let _ = self.relay.tell(position.material(), share(0.0));
        }
        Ok(is_open)
    }

    fn time_left(&self) -> Duration {
        self.effort.time.saturating_sub(self.start.elapsed())
    }

    fn is_over(&self) -> bool {
        self.time_left().is_zero() || self.relay.is_stopped()
    }
}

/// Each index once, with its bits reversed. Neighbours are often hard for one reason, so tries are spread over the board.
fn spread(count: usize) -> impl Iterator<Item = usize> {
    let all = count.next_power_of_two().max(2);
    let reversed = move |index: usize| index.reverse_bits() >> (usize::BITS - all.ilog2());
    (0..all).map(reversed).filter(move |&index| index < count)
}
