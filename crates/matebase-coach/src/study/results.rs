//! Asks what a study's positions and moves are worth, and gives no position its time twice.

use matebase::{Bounds, Color, Error, Move, Outcome, Position, Proof};

use super::proofs::{StudyProofs, is_worth_a_proof};
use crate::Judge;
use crate::pgn::Tree;
use crate::sizes::ON_THE_SPOT;
use crate::words::results_in_words;

/// Under a budget, one question takes at most what is left divided by this.
const PARTS: usize = 3;

/// Whether bounds give at least `outcome`. `None` if that is not settled.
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
    judge: &'a Judge,
    tree: &'a Tree,
    pub proofs: &'a mut StudyProofs,
    /// Some position had too many men to be tried.
    has_skipped: bool,
    /// Some work was not done, or not finished, as the budget was spent.
    is_cut_short: bool,
}

impl<'a> Results<'a> {
    pub fn new(judge: &'a Judge, tree: &'a Tree, proofs: &'a mut StudyProofs) -> Results<'a> {
        proofs.link(tree);
        Results {
            judge,
            tree,
            proofs,
            has_skipped: false,
            is_cut_short: false,
        }
    }

    /// The judge for one question.
    pub fn judge(&self) -> Judge {
        (self.judge.clone()).within(self.judge.budget().share(PARTS))
    }

    /// What a position is worth to `side`.
    pub fn bounds(&mut self, position: &Position, side: Color) -> Result<Bounds, Error> {
        let may_prove = !self.proofs.is_tried(position);
        let bounds = self.ask(position, may_prove, false, is_settled)?.bounds();
        Ok(if side == position.turn() {
            bounds
        } else {
            !bounds
        })
    }

    /// A position's proof, with a move to play if one can be found.
    pub fn with_best_move(&mut self, position: &Position) -> Result<Proof, Error> {
        self.ask(position, true, false, |proof| proof.best().is_some())
    }

    /// Every legal move, with what it is worth to its mover. `is_enough` says whether that needs no more work.
    pub fn moves(
        &mut self,
        position: &Position,
        is_enough: impl Fn(Bounds) -> bool,
    ) -> Result<Vec<(Move, Bounds)>, Error> {
        let mut moves = self.moves_with(position, true, &is_enough)?;
        // A capture may lead into a table that the prover did without.
        for (legal, bounds) in &mut moves {
            if !is_enough(*bounds) && legal.capture().is_some() {
                let solved = !self.ask(legal.after(), false, false, is_settled)?.bounds();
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
        self.moves_with(position, false, &is_enough)
    }

    /// As [`Tablebase::forced_returns`](matebase::Tablebase::forced_returns), but `None` once the budget is spent.
    pub fn forced_returns(
        &mut self,
        winner: Color,
        line: &[Position],
        positions: &[&Position],
    ) -> Result<Option<Vec<Option<usize>>>, Error> {
        let tablebase = self.judge.tablebase().clone();
        self.in_time(|_| tablebase.forced_returns(winner, line, positions))
    }

    /// Does some work. `None` if the budget is spent before the work starts, or cancels it.
    pub fn in_time<T>(
        &mut self,
        work: impl FnOnce(&mut Results) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let budget = self.judge.budget();
        let done = match budget.is_spent() {
            true => Err(Error::Cancelled),
            false => work(self),
        };
        let is_spent = budget.is_spent();
        self.is_cut_short |= is_spent;
        match done {
            Err(Error::Cancelled) if is_spent => Ok(None),
            done => done.map(Some),
        }
    }

    /// Why the check has left work undone.
    pub fn obstacles(&self) -> Vec<String> {
        let cause = match self.judge.budget().is_stopped() {
            true => "the check was stopped",
            false => "the budget ran out",
        };
        let large = "positions with too many men for an ending were not tried";
        let obstacles = [(self.is_cut_short, cause), (self.has_skipped, large)];
        let met = obstacles.into_iter().filter(|&(is_met, _)| is_met);
        met.map(|(_, words)| words.into()).collect()
    }

    fn moves_with(
        &mut self,
        position: &Position,
        may_prove: bool,
        is_enough: &dyn Fn(Bounds) -> bool,
    ) -> Result<Vec<(Move, Bounds)>, Error> {
        let has_all = |proof: &Proof| proof.moves().iter().all(|(_, bounds)| is_enough(*bounds));
        Ok(self
            .ask(position, may_prove, true, has_all)?
            .moves()
            .to_vec())
    }

    /// What is known at once if that is enough, as a study needs no distances, and else what the judge finds. Up to five
    /// men are solved, even if no proof may be tried.
    fn ask(
        &mut self,
        position: &Position,
        may_prove: bool,
        every_move: bool,
        is_enough: impl Fn(&Proof) -> bool,
    ) -> Result<Proof, Error> {
        let known = self.proofs.recall(self.judge, position)?;
        let may_work = may_prove || position.material().men() <= ON_THE_SPOT;
        if is_enough(&known) || !may_work {
            return Ok(known);
        }
        if !is_worth_a_proof(position) {
            self.has_skipped = true;
            return Ok(known);
        }
        let judge = self.judge();
        let effort = match every_move {
            true => judge.effort_for(position).every_move(),
            false => judge.effort_for(position),
        };
        let prove =
            |results: &mut Results| (results.proofs).prove(results.tree, &judge, position, effort);
        Ok(self.in_time(prove)?.unwrap_or(known))
    }
}

fn is_settled(proof: &Proof) -> bool {
    proof.bounds().result().is_some()
}
