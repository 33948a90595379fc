//! Turns a result into play that gets there.
//!
//! A subgame's cells say only who wins, and moves that merely keep a win may circle. So the winner must lower a *depth*:
//! the plies to mate or to a zeroing move, in one subgame. The notebook hands that subgame and the depth on to the
//! positions that can follow, so the play goes on under the same rules, even if the subgame has to be solved again.

use super::claim::{Aim, Claim};
use super::findings::Target;
use super::forward::Limit;
use super::handover::Handover;
use super::ladder::Ladder;
use super::notebook::Note;
use super::schedule::{Attempt, Scheduler};
use super::searches::Searches;
use super::subgame::{Men, Methods, Subgame, for_each_child, pieces_of};
use crate::chess::{Bitboard, Error, FIFTY_MOVES, Outcome, Position};

/// A win that is too slow for the clock may be the quickest that there is. So the search for a quicker one only gets
/// so many times the work that went before it, and at least a few seconds' worth.
const HASTE_OVER_PROOF: u64 = 8;
const LEAST_HASTE: u64 = 3_000_000_000;
/// The most that a more natural line may cost.
const MOST_FOR_STYLE: u64 = 100_000_000;
/// The work for a mate in two where no mate is known, and for each shorter mate where one is.
const FOR_A_SHORT_MATE: u64 = 1_000_000;
const FOR_A_SHORTER_MATE: u64 = 500_000_000;
/// A shorter mate gets no more than this part of the time.
const SHORTER_MATE_PART: u64 = 64;
const FOR_A_SHORTER_DEPTH: u64 = 10_000_000;

impl Scheduler<'_> {
    /// Solves again what an earlier answer relied on for this position, as far as that is gone.
    pub(super) fn resume(&mut self) -> Result<(), Error> {
        for subgame in self.findings.notebook.get(self.findings.position).subgames {
            let mut roots = vec![subgame];
            if Some(subgame.men()) == Men::of(self.findings.position) {
                for_each_child(&subgame, |child| roots.push(child));
            }
            self.take_up(&roots)?;
        }
        Ok(())
    }

    /// Solves some subgames that an earlier answer, or an earlier process, has named.
    pub(crate) fn take_up(&mut self, goal: &[Subgame]) -> Result<(), Error> {
        if let Err(error) = self.runner.solve_within(goal, u64::MAX) {
            self.runner.tolerate_refusal(error)?;
        }
        self.refresh()
    }

    /// In a win or a loss, finds the depths of the moves, by a strategy that beats the clock if one can be found.
    pub(super) fn find_strategy(&mut self, searches: &mut Searches) -> Result<(), Error> {
        let position = self.findings.position;
        let prover = match self.findings.bounds.result() {
            Some(Outcome::Win) => position.turn(),
            Some(Outcome::Loss) => !position.turn(),
            _ => return Ok(()),
        };
        let claim = Claim {
            prover,
            aim: Aim::Win,
        };
        self.shorten_mate(searches, claim)?;
        self.shorten_depth(searches, claim)?;
        let mut measured = Vec::new();
        if Men::of(position).is_none() {
            return Ok(());
        }
        self.measure_without_pawn_moves(claim, &mut measured)?;
        self.measure_each(claim, &mut measured)?;
        self.allow_sacrifices()?;
        let mut attempt = Attempt {
            ladder: Ladder::new(position, claim, Bitboard::EMPTY),
            targets: vec![Target::Position],
        };
        let most_work = LEAST_HASTE.max(HASTE_OVER_PROOF * self.runner.spent);
        while !self.findings.has_timely_strategy()
            && let Some((_, candidate)) = attempt.ladder.best(&self.runner, u64::MAX)
        {
            if self.findings.has_strategy() && self.runner.spent + 2 * candidate.cost > most_work {
                attempt.ladder.give_up(candidate.rung);
            } else {
                self.try_rung(&mut attempt, candidate)?;
                self.measure_each(claim, &mut measured)?;
            }
        }
        Ok(())
    }

    /// Looks for a short mate, and then for ever shorter ones, until there is none or the work for it is spent.
    fn shorten_mate(&mut self, searches: &mut Searches, claim: Claim) -> Result<(), Error> {
        let position = self.findings.position;
        let mate_in_two = if claim.prover == position.turn() {
            3
        } else {
            4
        };
        let mut tried = u8::MAX;
        loop {
            let (plies, work) = match self.findings.mate {
                Some(mate) if mate.is_shortest => return Ok(()),
                Some(mate) => (
                    mate.plies - 2,
                    (self.runner.work_left() / SHORTER_MATE_PART).min(FOR_A_SHORTER_MATE),
                ),
                None => (mate_in_two, FOR_A_SHORT_MATE),
            };
            let Some(limit) = u8::try_from(plies).ok().filter(|&limit| limit < tried) else {
                return Ok(());
            };
            tried = limit;
            let is_mate = searches.win_within(
                &mut self.runner,
                position,
                claim,
                Limit::Mate(limit),
                work.max(FOR_A_SHORT_MATE),
            )?;
            if let Some(mate) = self.findings.mate.filter(|_| is_mate == Some(false)) {
                let note = Note {
                    bounds: self.findings.bounds,
                    mate: Some(mate.plies),
                    is_shortest: true,
                    ..Note::default()
                };
                self.findings.notebook.add(position, note);
            }
            self.refresh()?;
        }
    }

    /// Looks for a shorter way to a zeroing move, as a search's first may wander. That is more natural, and more likely
    /// to beat the clock.
    fn shorten_depth(&mut self, searches: &mut Searches, claim: Claim) -> Result<(), Error> {
        let position = self.findings.position;
        let note = self.findings.notebook.tree().get(&position.key()).cloned();
        let is_searched = note.is_some_and(|note| note.subgames.is_empty());
        let stop_at = searches.spent + FOR_A_SHORTER_DEPTH.max(searches.spent / 8);
        while is_searched
            && self.findings.timely_mate().is_none()
            && let Some(depth @ 3..=FIFTY_MOVES) =
                self.findings.depth.filter(|_| self.findings.has_strategy())
        {
            let (limit, work) = (
                Limit::Zeroing(depth as u8 - 1),
                stop_at.saturating_sub(searches.spent),
            );
            searches.win_within(&mut self.runner, position, claim, limit, work)?;
            self.refresh()?;
            if self.findings.depth == Some(depth) {
                break;
            }
        }
        Ok(())
    }

    /// If nothing else wins in time, the winner may give a piece away.
    pub(super) fn allow_sacrifices(&mut self) -> Result<(), Error> {
        if self.findings.may_sacrifice || self.findings.has_timely_strategy() {
            return Ok(());
        }
        self.findings.may_sacrifice = true;
        self.refresh()
    }

    /// Where pawns may move, the quickest way to a zeroing move is often to give a piece away, which no person would.
    /// So after each zeroing move, a prover with a piece first tries the narrowest rung, in which his pawns stand still.
    fn measure_without_pawn_moves(
        &mut self,
        claim: Claim,
        measured: &mut Vec<Subgame>,
    ) -> Result<(), Error> {
        let position = self.findings.position;
        let has_piece = pieces_of(position).any(|man| man.color() == claim.prover);
        if !has_piece || self.runner.methods == Methods::Search || self.findings.depth.is_some() {
            return Ok(());
        }
        let subgame = Ladder::narrowest(position, claim);
        match self.runner.solve_within(&[subgame], MOST_FOR_STYLE) {
            Ok(Ok(_)) if self.runner.solved(&subgame).proves_position(position) => {
                measured.push(subgame);
                self.measure(subgame)
                    .or_else(|error| self.runner.tolerate_refusal(error))
            }
            Ok(_) => Ok(()),
            Err(error) => self.runner.tolerate_refusal(error),
        }
    }

    /// Measures the noted subgame, and then the store's from the quickest on, until one is quick enough.
    fn measure_each(&mut self, claim: Claim, measured: &mut Vec<Subgame>) -> Result<(), Error> {
        let handover = Handover {
            notebook: self.findings.notebook,
            store: self.runner.store,
        };
        for subgame in handover.subgames_for(self.findings.position, claim) {
            if !self.findings.has_timely_strategy() && !measured.contains(&subgame) {
                measured.push(subgame);
                self.measure(subgame)
                    .or_else(|error| self.runner.tolerate_refusal(error))?;
            }
        }
        Ok(())
    }

    /// Solves a subgame once more, only until the position is won, to see how soon each quiet move is.
    fn measure(&mut self, subgame: Subgame) -> Result<(), Error> {
        let findings = &mut self.findings;
        let position = findings.position;
        let quiet = findings
            .moves
            .iter()
            .filter(|known| !known.legal.is_zeroing());
        let afters: Vec<&Position> = quiet.map(|known| known.legal.after()).collect();
        let plies = self.runner.plies_to_win(subgame, position, &afters)?;
        let quiet = (findings.moves.iter_mut()).filter(|known| !known.legal.is_zeroing());
        for (known, plies) in quiet.zip(plies) {
            let Some(plies) = plies else { continue };
            let depth = subgame.rules.horizon.depth(plies);
            let won = subgame
                .rules
                .claim
                .bounds(position.turn(), position.clock());
            known.bounds = known.bounds.and(won.with_dtz(0..=depth + 1));
            known.lower_depth(depth + 1);
            let note = Note {
                depth: Some(depth),
                subgames: vec![subgame],
                ..known.note()
            };
            findings.notebook.add(known.legal.after(), note);
        }
        self.refresh()
    }
}
