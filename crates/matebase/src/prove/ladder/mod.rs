//! The restrictions under which one claim is tried, from the narrowest to all of chess, and which to try next.

mod pawn_play;
mod rung;

use self::pawn_play::PawnPlay;
pub(super) use self::rung::posts;
use self::rung::{Base, Rung};
use super::alphabeta::{PAWN, worth};
use super::claim::{Aim, Claim};
use super::subgame::{
    Horizon, Leash, Methods, Promotions, Runner, Subgame, estimate, for_each_child, pieces_of,
};
use crate::chess::position::BareMove;
use crate::chess::{Bitboard, Error, Man, Position};

/// A rung that costs less than this is solved without comparing.
const TRIFLE: u64 = 1_500_000;
/// A rung is put off if its plan comes to more than so many times its estimate.
const OVERRUN: u64 = 3;
/// The part of a setback that a tight rung's failure counts for, as it often fails in a claim that is true.
const TIGHT_SETBACK: f32 = 0.3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub rung: Rung,
    /// The rung's estimated cost.
    pub cost: u64,
}

pub(super) struct Ladder {
    base: Base,
    play: PawnPlay,
    candidates: Vec<Candidate>,
    /// The rungs that were solved, each with whether it succeeded.
    solved: Vec<(Rung, bool)>,
    seen: Vec<Rung>,
}

impl Ladder {
    /// The prover's pieces on the squares `posted` stay there until a piece is taken.
    pub fn new(position: &Position, claim: Claim, posted: Bitboard) -> Ladder {
        let mut ladder = Ladder {
            base: Base {
                claim,
                position: position.clone(),
                posted,
            },
            play: PawnPlay::new(position, claim.prover, &[]),
            candidates: Vec::new(),
            solved: Vec::new(),
            seen: Vec::new(),
        };
        ladder.add(Rung::NARROWEST);
        if ladder.is_stuck(Rung::NARROWEST) {
            ladder.solved.push((Rung::NARROWEST, false));
            ladder.add_wider(Rung::NARROWEST, None);
        }
        ladder
    }

    /// The subgame of the first rung, in which the prover's pawns only capture.
    pub fn narrowest(position: &Position, claim: Claim) -> Subgame {
        let base = Base {
            claim,
            position: position.clone(),
            posted: Bitboard::EMPTY,
        };
        base.subgame(position, Rung::NARROWEST)
    }

    pub fn claim(&self) -> Claim {
        self.base.claim
    }

    pub fn posted(&self) -> Bitboard {
        self.base.posted
    }

    /// Whether a guess has succeeded.
    pub fn looks_true(&self) -> bool {
        self.guesses().any(|(_, succeeded)| succeeded)
    }

    /// How many rungs have failed in which the prover had the pawns that he seemed to need.
    pub fn setbacks(&self) -> f32 {
        let fair =
            (self.failures()).filter(|&rung| !self.lacks_a_step(rung) && !self.is_stuck(rung));
        fair.map(|rung| if rung.is_tight { TIGHT_SETBACK } else { 1.0 })
            .sum()
    }

    /// Names the pawns by some lines of play from a position of the slice, the best first.
    pub fn follow(&mut self, position: &Position, lines: &[Vec<BareMove>]) {
        self.play = PawnPlay::new(position, self.claim().prover, lines);
        for (rung, _) in self.solved.clone() {
            self.add_wider(rung, None);
        }
    }

    /// The rung to try next, with its cost as the odds against it weigh it. It is to cost no more than `most`.
    pub fn best(&self, runner: &Runner, most: u64) -> Option<(f32, Candidate)> {
        let priced = |&Candidate { rung, cost }: &Candidate| {
            let is_solved = runner.has(&self.base.subgame(&self.base.position, rung));
            Candidate {
                rung,
                cost: if is_solved { cost.min(TRIFLE) } else { cost },
            }
        };
        let affordable = self
            .candidates
            .iter()
            .map(priced)
            .filter(|candidate| candidate.cost <= most && runner.methods != Methods::Search);
        let weighed = affordable
            .map(|candidate| (candidate.cost as f32 * self.odds(candidate.rung), candidate));
        weighed.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Solves the candidate's rung for some positions of the slice, or puts it off if it costs more than was thought, or
    /// gives it up. Says whether it proves the claim for one of them.
    ///
    /// `with_moves` also wants the subgames behind their moves, which the store may have forgotten.
    pub fn try_rung(
        &mut self,
        runner: &mut Runner,
        Candidate { rung, cost }: Candidate,
        positions: &[&Position],
        with_moves: bool,
    ) -> Result<bool, Error> {
        let listed = self
            .candidates
            .iter()
            .find(|candidate| candidate.rung == rung)
            .map_or(cost, |listed| listed.cost);
        self.give_up(rung);
        // Much of it may be solved already.
        if !runner.can_afford(cost / 8) {
            return Ok(false);
        }
        let roots = self.roots(rung, positions, with_moves);
        match runner.solve_within(&roots, listed.saturating_mul(OVERRUN).max(TRIFLE)) {
            Ok(Ok(_)) => {}
            Ok(Err(cost)) => {
                if runner.can_afford(cost) {
                    self.candidates.push(Candidate { rung, cost });
                }
                return Ok(false);
            }
            Err(error) => {
                return runner.tolerate_refusal(error).map(|()| false);
            }
        }
        let is_proved = |position: &&Position| {
            runner
                .solved(&self.base.subgame(position, rung))
                .proves_position(position)
        };
        let succeeded = positions.iter().any(is_proved);
        self.solved.push((rung, succeeded));
        self.add_wider(
            rung,
            roots
                .iter()
                .filter_map(|root| runner.solved(root).cut_at)
                .min(),
        );
        Ok(succeeded && !rung.is_guess())
    }

    pub fn give_up(&mut self, rung: Rung) {
        self.candidates.retain(|candidate| candidate.rung != rung);
    }

    /// The subgames that the positions start in, and those that they can enter by taking en passant.
    fn roots(&self, rung: Rung, positions: &[&Position], with_moves: bool) -> Vec<Subgame> {
        let mut roots = Vec::new();
        for position in positions {
            let root = self.base.subgame(position, rung);
            roots.push(root);
            if with_moves {
                for_each_child(&root, |child| roots.push(child));
            }
            for bare in position.bare_moves().filter(|bare| bare.is_en_passant()) {
                roots.push(self.base.subgame(&position.after_bare(bare), rung));
            }
        }
        roots
    }

    fn add_wider(&mut self, rung: Rung, cut_at: Option<u32>) {
        for wider in self.base.wider(rung, &self.play.pawns, cut_at) {
            self.add(wider);
        }
    }

    /// Makes a rung a candidate: loose, and also tight where that saves much.
    fn add(&mut self, rung: Rung) {
        for is_tight in [true, false] {
            let rung = Rung { is_tight, ..rung };
            if !self.seen.contains(&rung) && (!is_tight || self.base.may_be_tight()) {
                self.seen.push(rung);
                let cost = estimate(&self.base.subgame(&self.base.position, rung));
                self.candidates.push(Candidate { rung, cost });
            }
        }
    }

    /// How many times a rung's cost counts, by how unlikely it is to be the one that is needed.
    fn odds(&self, rung: Rung) -> f32 {
        let by_pawns = match (self.is_stuck(rung), self.lacks_a_step(rung)) {
            (true, _) => 8.0,
            (_, true) => 2.0,
            _ => 1.0,
        };
        let by_following = match (rung.followed > 0, self.play.is_opponent_promoting) {
            (true, false) => 6.0,
            (false, true) => 3.0,
            _ => 1.0,
        };
        let by_tightness = match rung.is_tight {
            true => 1.5,
            false
                if self.solved.contains(&(
                    Rung {
                        is_tight: true,
                        ..rung
                    },
                    false,
                )) =>
            {
                2.0
            }
            false => 1.0,
        };
        let by_horizon = if rung.horizon == Horizon::Endless {
            16.0
        } else {
            1.0
        };
        let by_rules = by_pawns * by_following * by_tightness * by_horizon;
        by_rules * self.odds_by_guesses(rung) * self.odds_of_a_small_step(rung)
    }

    /// Among pieces, neighbouring rungs cost much the same. So few, long steps up the ladder waste less than many short
    /// ones: a rung like one that has failed is put off, and so is a guess where a rung that proves costs little more.
    fn odds_of_a_small_step(&self, rung: Rung) -> f32 {
        if self.base.pieces() < 2 {
            return 1.0;
        }
        let is_like = |failed: Rung| failed.movers > 0 && !failed.is_exceeded_by(rung);
        let by_failures = if self.failures().any(is_like) {
            3.0
        } else {
            1.0
        };
        let is_idle = rung.is_guess() && self.base.first_promotions() != Promotions::Guessed;
        match self.claim().aim {
            Aim::Hold if is_idle => 8.0 * by_failures,
            Aim::Win if is_idle => 4.0 * by_failures,
            _ => by_failures,
        }
    }

    fn odds_by_guesses(&self, rung: Rung) -> f32 {
        let good = || {
            self.guesses()
                .filter(|&(guess, succeeded)| succeeded && guess.is_within(rung))
        };
        let is_as_guessed = good().any(|(guess, _)| rung.is_within(guess));
        let is_promised = good().next().is_some();
        let is_doubted = self
            .guesses()
            .any(|(guess, succeeded)| !succeeded && rung.is_within(guess));
        let covers = |wider: Rung| {
            wider != rung
                && rung.is_within(wider)
                && rung.promotions == wider.promotions
                && rung.horizon <= wider.horizon
        };
        match rung.promotions {
            _ if is_doubted && rung.movers > 0
                || self.solved.iter().any(|&(wider, _)| covers(wider)) =>
            {
                32.0
            }
            Promotions::Guessed if is_promised => 32.0,
            Promotions::Never if is_as_guessed => 2.0,
            Promotions::Leashed(Leash::File) | Promotions::Queen
                if is_as_guessed && self.base.pieces() > 0 =>
            {
                1.5
            }
            Promotions::Any if is_as_guessed => 4.0,
            _ if is_as_guessed => 0.5,
            _ if is_promised => 2.0,
            Promotions::Guessed | Promotions::Never | Promotions::Leashed(Leash::Square) => 1.0,
            _ => 16.0,
        }
    }

    fn failures(&self) -> impl Iterator<Item = Rung> {
        let failed = self.solved.iter().filter(|(_, succeeded)| !succeeded);
        failed.map(|&(rung, _)| rung)
    }

    fn guesses(&self) -> impl Iterator<Item = (Rung, bool)> {
        self.solved
            .iter()
            .copied()
            .filter(|(rung, _)| rung.is_guess())
    }

    fn lacks_a_step(&self, rung: Rung) -> bool {
        (self.play.stepping - rung.named).any()
    }

    /// Whether the rung allows no pawn's step, and the prover has too little to win without one.
    fn is_stuck(&self, rung: Rung) -> bool {
        let Claim { prover, aim } = self.claim();
        let signed = |man: Man| {
            if man.color() == prover {
                worth(man.role())
            } else {
                -worth(man.role())
            }
        };
        rung.movers == 0
            && aim == Aim::Win
            && pieces_of(&self.base.position).map(signed).sum::<i32>() < 4 * PAWN
    }
}
