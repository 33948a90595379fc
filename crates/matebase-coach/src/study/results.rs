//! Asks what a study's positions and moves are worth, and gives no position its time twice.

use std::collections::HashSet;
use std::time::Duration;

use matebase::{
    Bounds, Color, Effort, Error, Move, Outcome, Position, PositionKey, Proof, Prover, Tablebase,
};

use crate::Judge;
use crate::words::results_in_words;

/// Whether bounds give at least so much. `None` if that is not settled.
pub(super) fn reaches(bounds: Bounds, outcome: Outcome) -> Option<bool> {
    let is_reached = bounds.at_least() >= outcome;
    (is_reached || bounds.at_most() < outcome).then_some(is_reached)
}

/// A side's bounds as a clause: "White wins or draws", "it is a draw".
pub(super) fn clause(bounds: Bounds, side: Color) -> String {
    match (bounds.at_least(), bounds.at_most()) {
        (Outcome::Draw, Outcome::Draw) => "it is a draw".into(),
        (Outcome::Loss, Outcome::Win) => "nothing is proved".into(),
        (at_least, at_most) => results_in_words(at_least, at_most, side),
    }
}

pub(super) struct Results<'a> {
    judge: Judge,
    is_stopped: &'a dyn Fn() -> bool,
    /// The positions that have had their time. The tablebase remembers their bounds.
    tried: HashSet<PositionKey>,
    /// Why the prover first refused a position.
    refusal: Option<String>,
}

impl<'a> Results<'a> {
    pub fn new(
        tablebase: &Tablebase,
        effort: &Effort,
        is_stopped: &'a dyn Fn() -> bool,
    ) -> Results<'a> {
        Results {
            judge: Judge::new(tablebase).proving(effort.clone()),
            is_stopped,
            tried: HashSet::new(),
            refusal: None,
        }
    }

    /// What a position is worth to `side`.
    pub fn bounds(&mut self, position: &Position, side: Color) -> Result<Bounds, Error> {
        let effort = match self.tried.insert(position.key()) {
            true => self.judge.effort_for(position),
            false => self.effort_without_proof(position),
        };
        let bounds = self.bounds_with(position, &effort)?;
        Ok(if side == position.turn() {
            bounds
        } else {
            !bounds
        })
    }

    /// Every legal move, with what it is worth to its mover. `is_enough` says whether that needs no more work.
    pub fn moves(
        &mut self,
        position: &Position,
        is_enough: impl Fn(Bounds) -> bool,
    ) -> Result<Vec<(Move, Bounds)>, Error> {
        let mut moves = self.moves_with(position, self.judge.effort_for(position), &is_enough)?;
        // A capture may lead into a table that the prover did without.
        for (legal, bounds) in &mut moves {
            let after = legal.after();
            if !is_enough(*bounds) && legal.capture().is_some() {
                let solved = !self.bounds_with(after, &self.effort_without_proof(after))?;
                if is_enough(solved) {
                    *bounds = solved;
                }
            }
        }
        Ok(moves)
    }

    /// As [`Results::moves`], but with no time for a new proof.
    pub fn moves_without_proof(
        &mut self,
        position: &Position,
        is_enough: impl Fn(Bounds) -> bool,
    ) -> Result<Vec<(Move, Bounds)>, Error> {
        self.moves_with(position, self.effort_without_proof(position), &is_enough)
    }

    /// As [`Tablebase::forced_returns`], but `None` once the check is stopped.
    pub fn forced_returns(
        &self,
        winner: Color,
        line: &[Position],
        positions: &[&Position],
    ) -> Result<Option<Vec<Option<usize>>>, Error> {
        if (self.is_stopped)() {
            return Ok(None);
        }
        match self
            .judge
            .tablebase()
            .forced_returns(winner, line, positions)
        {
            Err(Error::Cancelled) if (self.is_stopped)() => Ok(None),
            returns => returns.map(Some),
        }
    }

    /// Why the check has left work undone.
    pub fn obstacles(self) -> Vec<String> {
        let stop = (self.is_stopped)().then(|| "the check was stopped".into());
        stop.into_iter().chain(self.refusal).collect()
    }

    /// The effort that solves what the judge solves, and otherwise only recalls.
    fn effort_without_proof(&self, position: &Position) -> Effort {
        self.judge.effort_for(position).time(Duration::ZERO)
    }

    fn bounds_with(&mut self, position: &Position, effort: &Effort) -> Result<Bounds, Error> {
        let proof = self.ask(position, effort, |proof| proof.bounds().result().is_some())?;
        Ok(proof.map(|proof| proof.bounds()).unwrap_or_default())
    }

    fn moves_with(
        &mut self,
        position: &Position,
        effort: Effort,
        is_enough: &dyn Fn(Bounds) -> bool,
    ) -> Result<Vec<(Move, Bounds)>, Error> {
        let has_all = |proof: &Proof| proof.moves().iter().all(|(_, bounds)| is_enough(*bounds));
        let open = |legal| (legal, Bounds::default());
        Ok(match self.ask(position, &effort.every_move(), has_all)? {
            Some(proof) => proof.moves().to_vec(),
            None => position.moves().into_iter().map(open).collect(),
        })
    }

    /// What is known at once if that is enough, as a study needs no distances, and else what the effort finds.
    fn ask(
        &mut self,
        position: &Position,
        effort: &Effort,
        is_enough: impl Fn(&Proof) -> bool,
    ) -> Result<Option<Proof>, Error> {
        let prover = Prover::new(self.judge.tablebase());
        let refusal = Prover::accepts(position).err();
        let known = match prover.prove(position, &Effort::default().time(Duration::ZERO)) {
            Err(_) if refusal.is_some() => None,
            known => Some(known?),
        };
        if known.as_ref().is_some_and(is_enough) || (self.is_stopped)() {
            return Ok(known);
        }
        if let Some(refusal) = refusal {
            self.refusal.get_or_insert_with(|| refusal.to_string());
            return Ok(known);
        }
        match prover.prove(position, effort) {
            Err(Error::Cancelled) if (self.is_stopped)() => Ok(known),
            proof => proof.map(Some),
        }
    }
}
