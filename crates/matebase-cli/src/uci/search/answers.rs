//! A search's own answers: asking the tables, the solver and the prover, and taking what they say.

use std::time::{Duration, Instant};

use matebase::{Error, Prover, Shortfall};
use matebase_coach::Judgement;
use matebase_coach::sizes::{ON_THE_SPOT, SMALL};

use super::{GoSearch, MoveFinders, Stage};
use crate::uci::background::Work;
use crate::uci::choice::{Choice, MoveRequest};
use crate::uci::inform;
use crate::uci::proving::has_result;
use crate::uci::time::{MOMENT, ProofTime, UNTIMED_PROOF};

impl GoSearch {
    /// Answers from a table, or else starts the work that may answer.
    pub(super) fn look_up(&mut self, request: &MoveRequest, finders: &mut MoveFinders) {
        match request.first_moves(&finders.background.known) {
            Ok(choice) if choice.is_exact => return self.take(Work::Solve, choice, finders),
            Ok(_) => {}
            Err(error) => self.obstacle = Some(error),
        }
        let is_table_missing = self.obstacle.as_ref().is_none_or(Error::is_out_of_reach);
        if is_table_missing && self.men() <= ON_THE_SPOT {
            (self.pending.solver, self.is_promising) = (true, true);
            self.ask_background(Work::Solve, finders);
        }
        // With no hurry, a proof would only slow the solver down.
        let is_hurried = self.time.is_limited() || self.is_held() && self.men() > SMALL;
        if !self.pending.solver || is_hurried {
            self.start_proof(finders);
        }
    }

    pub fn hear_choice(
        &mut self,
        work: Work,
        choice: Result<Choice, Error>,
        finders: &mut MoveFinders,
    ) {
        match work {
            Work::Solve => self.pending.solver = false,
            Work::FollowProof(_) => return self.hear_proved_lines(choice, finders),
            _ => {}
        }
        match (self.stage, choice) {
            // The move is held back, and the tables now know more.
            (Stage::Decided, Ok(choice)) if choice.is_exact => self.show(&choice.lines),
            (_, Ok(choice)) if choice.is_exact => self.take(work, choice, finders),
            (Stage::Following(_), failed) => {
                failed.err().into_iter().for_each(inform);
                self.decide(finders);
            }
            (Stage::Working, failed) => {
                self.obstacle = failed.err();
                if !self.pending.proof {
                    self.start_proof(finders);
                }
            }
            (Stage::FollowingProof, _) if !self.pending.proved_lines => self.decide(finders),
            _ => {}
        }
    }

    pub fn hear_proof(
        &mut self,
        ended: Result<Option<Shortfall>, Error>,
        finders: &mut MoveFinders,
    ) {
        self.pending.proof = false;
        match ended {
            Ok(shortfall) => {
                self.shortfall = shortfall;
                finders.backoff.hear_failure(shortfall);
            }
            Err(error) => self.obstacle = Some(error),
        }
        match self.stage {
            Stage::Working if self.awaits_small_ending() => {}
            Stage::Working => {
                if !self.take_proof(finders) && !self.pending.solver {
                    self.do_without_answer(finders);
                }
            }
            Stage::Engine | Stage::EngineStopping => drop(self.take_proof(finders)),
            Stage::EngineDone => self.weigh_engine_move(finders),
            Stage::Following(_) | Stage::FollowingProof | Stage::Decided => {}
        }
    }

    /// Ends the search with the latest answer.
    pub(super) fn decide(&mut self, finders: &MoveFinders) {
        if let Some(choice) = self.unshown.take() {
            self.show(&choice.lines);
            if choice.is_exact && !choice.is_counted {
                self.ask_background(Work::Count, finders);
            }
        }
        self.stage = Stage::Decided;
    }

    /// What is proved of the position by now.
    pub(super) fn recall(&self, finders: &MoveFinders) -> Option<Judgement> {
        self.request()?.recall(&finders.background.known)
    }

    /// Plays by what is proved, if that decides the move, and asks for its lines.
    pub(super) fn take_proof(&mut self, finders: &mut MoveFinders) -> bool {
        let known = self.request().zip(self.recall(finders));
        let decided = known.filter(|(request, known)| request.is_decided_by(known));
        let Some(Ok(choice)) = decided.map(|(request, known)| request.first_moves_of(&known))
        else {
            return false;
        };
        finders.backoff.reset();
        if choice.is_exact {
            self.take(Work::Solve, choice, finders);
            return true;
        }
        self.dismiss_engine(finders);
        self.stage = Stage::FollowingProof;
        self.pending.proved_lines = choice.is_cut_short || self.preferences.lines > 1;
        if self.pending.proved_lines {
            self.ask_background(Work::FollowProof(self.time_for_proved_lines()), finders);
        }
        self.hold(choice, finders);
        true
    }

    /// Takes a proof that is complete already, or else starts one if that is worth its time.
    fn start_proof(&mut self, finders: &mut MoveFinders) {
        let known = self.recall(finders);
        self.is_promising |= known.as_ref().is_some_and(has_result);
        let is_complete = known.is_some_and(|known| known.proof().shortfall().is_none());
        if is_complete && (self.awaits_small_ending() || self.take_proof(finders)) {
            return;
        }
        let Some(game) = &self.setup.game else { return };
        let time = self.proof_time(finders);
        let may_prove = finders.background.may_prove
            && Prover::new(&finders.background.known).reaches(game.now());
        let is_beside_engine = finders.engine.is_set() && !self.is_promising;
        let may_pause = is_beside_engine && !self.go.has("infinite");
        self.pending.proof =
            may_prove && (!may_pause || finders.backoff.allows(game.now(), time.for_result));
        if may_prove && self.men() > ON_THE_SPOT {
            // Nobody is told to build a table for a position that more time may prove.
            self.obstacle.take_if(|error| error.is_out_of_reach());
        }
        if self.pending.proof {
            self.ask_background(Work::Prove(time), finders);
            if is_beside_engine {
                self.ask_engine(finders);
            }
        } else if !self.pending.solver && !self.take_proof(finders) {
            self.do_without_answer(finders);
        }
    }

    fn proof_time(&self, finders: &MoveFinders) -> ProofTime {
        let has_engine = finders.engine.is_set();
        let in_all = match self.longest_wait(finders) {
            _ if self.is_held() && !has_engine => Duration::MAX,
            longest_wait => longest_wait.unwrap_or(UNTIMED_PROOF),
        };
        let for_result = match has_engine && !self.is_promising && !self.go.has("infinite") {
            true => self.time.for_proof_beside_engine(),
            false => in_all,
        };
        ProofTime { for_result, in_all }
    }

    /// The time for a proof's lines. They end early, as a proof hears only ten times a second that it must stop.
    fn time_for_proved_lines(&self) -> Duration {
        let due = self.time.for_proved_lines().filter(|_| !self.is_held());
        due.map_or(UNTIMED_PROOF, |due| {
            let left = due.saturating_sub(self.started.elapsed());
            left - (left / 2).min(MOMENT)
        })
    }

    /// Whether the search waits for a small ending. That is solved in a moment, so a proof only stands in if the time
    /// runs out.
    fn awaits_small_ending(&self) -> bool {
        self.stage == Stage::Working && self.pending.solver && self.men() <= SMALL
    }

    fn hear_proved_lines(&mut self, choice: Result<Choice, Error>, finders: &MoveFinders) {
        self.pending.proved_lines = false;
        match choice {
            _ if self.stage != Stage::FollowingProof => {}
            Ok(choice) => self.hold(choice, finders),
            Err(error) => {
                inform(error);
                self.decide(finders);
            }
        }
    }

    /// Keeps a proof's answer while a fuller one may come. Whoever analyses sees it meanwhile.
    fn hold(&mut self, choice: Choice, finders: &MoveFinders) {
        let is_final = !self.pending.solver && !self.pending.proved_lines;
        if self.is_held() && !is_final {
            self.show(&choice.lines);
        }
        self.unshown = Some(choice);
        if is_final {
            self.decide(finders);
        }
    }

    /// Takes the tables' answer to `work`, and asks for the rest of its lines. Only a small ending's count is waited for.
    fn take(&mut self, work: Work, choice: Choice, finders: &mut MoveFinders) {
        finders.background.stop_proving();
        self.dismiss_engine(finders);
        let next = match work {
            Work::Solve if !choice.is_counted && self.men() <= SMALL => Some(Work::Count),
            Work::Solve if choice.is_cut_short => Some(Work::Follow),
            Work::Follow if choice.is_cut_short && choice.is_counted => Some(Work::Extend),
            _ => None,
        };
        // Whoever analyses sees the result while more is solved.
        if self.is_held() && matches!(next, Some(Work::Count | Work::Extend)) {
            self.show(&choice.lines);
        }
        if work == Work::Solve {
            self.stage = Stage::Following(Instant::now());
        }
        match next {
            Some(next) => {
                self.unshown = Some(choice);
                self.ask_background(next, finders);
            }
            None if work == Work::Count => {
                self.show(&choice.lines);
                self.stage = Stage::Decided;
            }
            None => {
                self.unshown = Some(choice);
                self.decide(finders);
            }
        }
    }

    fn ask_background(&self, work: Work, finders: &MoveFinders) {
        if let Some(request) = self.request() {
            finders.background.ask(work, self.number, request);
        }
    }
}
