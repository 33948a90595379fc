//! The restrictions under which one claim is tried, from the narrowest to all of chess, and which to try next.

use super::rules::{Aim, Claim, Horizon, Leash, Promotions, Rules};
use super::subgame::{MAX_PIECES, Subgame, pawns_of, pieces_of};
use crate::chess::{FIFTY_MOVES, Piece, Position, Role};

/// A rung's cost counts so many times, by what the guesses say of it.
const PROMISING: u64 = 1;
const UNGUESSED: u64 = 2;
const SECOND_BEST: u64 = 8;
const DOUBTED: u64 = 32;

/// The parts of the [`Rules`] that are widened, each on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rung {
    movers: u8,
    promotions: Promotions,
    followed: u8,
    horizon: Horizon,
}

impl Rung {
    const NARROWEST: Rung = Rung {
        movers: 0,
        promotions: Promotions::Never,
        followed: 0,
        horizon: Horizon::Quick,
    };

    fn is_guess(self) -> bool {
        self.promotions == Promotions::Guessed
    }

    fn is_within(self, other: Rung) -> bool {
        self.movers <= other.movers
            && self.promotions <= other.promotions
            && self.followed <= other.followed
            && self.horizon <= other.horizon
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub rung: Rung,
    /// It is thought to cost at least this.
    pub cost: u64,
}

pub(super) struct Ladder {
    pub claim: Claim,
    /// A position of the slice that the claim is about.
    position: Position,
    candidates: Vec<Candidate>,
    seen: Vec<Rung>,
    good_guesses: Vec<Rung>,
}

impl Ladder {
    pub fn new(position: &Position, claim: Claim) -> Ladder {
        let rung = Rung::NARROWEST;
        Ladder {
            claim,
            position: position.clone(),
            candidates: vec![Candidate { rung, cost: 0 }],
            seen: vec![rung],
            good_guesses: Vec::new(),
        }
    }

    /// The subgame of the first rung, in which the prover's pawns only capture.
    pub fn narrowest(position: &Position, claim: Claim) -> Subgame {
        Ladder::new(position, claim).subgame(position, Rung::NARROWEST)
    }

    /// The subgame in which a position starts: the ladder's own, or one after it.
    pub fn subgame(&self, position: &Position, rung: Rung) -> Subgame {
        let prover = self.claim.prover;
        let queens = self.position.squares_of(Piece::new(prover, Role::Queen));
        let rules = Rules {
            claim: self.claim,
            home: pawns_of(&self.position)[prover] & pawns_of(position)[prover],
            movers: rung.movers,
            rests_with_queen: queens.is_empty() && rung.promotions != Promotions::Any,
            promotions: rung.promotions,
            most_pieces: self.most_pieces(rung),
            followed: rung.followed,
            horizon: rung.horizon,
        };
        Subgame::new(position, rules)
    }

    pub fn looks_true(&self) -> bool {
        !self.good_guesses.is_empty()
    }

    /// The rung to try next, with its cost as the guesses weigh it.
    pub fn best(&self) -> Option<(u64, Candidate)> {
        let weighed = |&candidate: &Candidate| {
            let weight = self.weight(candidate.rung);
            (candidate.cost.saturating_mul(weight), candidate)
        };
        self.candidates
            .iter()
            .map(weighed)
            .min_by_key(|pair| pair.0)
    }

    /// It has turned out to cost more than this.
    pub fn postpone(&mut self, rung: Rung, cost: u64) {
        self.give_up(rung);
        self.candidates.push(Candidate { rung, cost });
    }

    /// It, and so all that is wider, cannot be solved.
    pub fn give_up(&mut self, rung: Rung) {
        self.candidates.retain(|candidate| candidate.rung != rung);
    }

    /// It is solved, at this cost. The wider ones become candidates.
    pub fn climb(&mut self, rung: Rung, cost: u64, succeeded: bool, cut_at: Option<u32>) {
        self.give_up(rung);
        if rung.is_guess() && succeeded {
            self.good_guesses.push(rung);
        }
        for rung in self.wider(rung, cut_at) {
            if !self.seen.contains(&rung) {
                self.seen.push(rung);
                self.candidates.push(Candidate { rung, cost });
            }
        }
    }

    fn weight(&self, rung: Rung) -> u64 {
        let is_promising = self.good_guesses.iter().any(|guess| guess.is_within(rung));
        let is_as_guessed = (self.good_guesses.iter())
            .any(|guess| (guess.movers, guess.followed) == (rung.movers, rung.followed));
        let weight = match rung.promotions {
            // A prover with pawns more often lacks a step than anything else.
            _ if rung.movers == 0 && rung.followed > 0 && self.own_pawns() > 0 => SECOND_BEST,
            _ if rung.movers == 0 => UNGUESSED,
            Promotions::Guessed if is_promising => DOUBTED,
            Promotions::Guessed if rung.followed > 0 => 2 * UNGUESSED,
            Promotions::Guessed => UNGUESSED,
            _ if is_as_guessed => PROMISING,
            Promotions::Never if is_promising => SECOND_BEST,
            _ if is_promising => UNGUESSED,
            _ => DOUBTED,
        };
        match rung.horizon {
            Horizon::Endless => weight * 16,
            Horizon::Quick | Horizon::Timely => weight,
        }
    }

    fn own_pawns(&self) -> u8 {
        pawns_of(&self.position)[self.claim.prover].len() as u8
    }

    fn pieces(&self) -> u8 {
        pieces_of(&self.position).count() as u8
    }

    fn most_pieces(&self, rung: Rung) -> u8 {
        (self.pieces() + 1).max(rung.followed).min(MAX_PIECES as u8)
    }

    /// One step wider, in each way that can matter.
    fn wider(&self, rung: Rung, cut_at: Option<u32>) -> Vec<Rung> {
        let pawns = pawns_of(&self.position).map(|pawns| pawns.len() as u8);
        let own_pawns = pawns[self.claim.prover];
        let all_promoted = self.pieces() + own_pawns + pawns[!self.claim.prover];
        let mut wider = Vec::new();
        if rung.movers < own_pawns {
            let movers = rung.movers + 1;
            let promotions = match movers {
                1 => Promotions::Guessed,
                _ => rung.promotions,
            };
            wider.push(Rung {
                movers,
                promotions,
                ..rung
            });
        }
        if rung.movers > 0 {
            let promotions = self.wider_promotions(rung);
            wider.extend(promotions.map(|promotions| Rung { promotions, ..rung }));
        }
        // It also lets the prover have more pieces.
        let matters = pawns[!self.claim.prover] > 0 || rung.promotions == Promotions::Any;
        if matters && rung.followed < all_promoted.min(MAX_PIECES as u8) {
            let followed = rung.followed + 1;
            wider.push(Rung { followed, ..rung });
        }
        if let Some(ply) = cut_at.filter(|_| !rung.is_guess()) {
            let horizon = match ply < FIFTY_MOVES {
                true => Horizon::Timely,
                false => Horizon::Endless,
            };
            wider.push(Rung { horizon, ..rung });
        }
        wider
    }

    fn wider_promotions(&self, rung: Rung) -> Option<Promotions> {
        Some(match rung.promotions {
            Promotions::Guessed if self.claim.aim == Aim::Hold => Promotions::Never,
            Promotions::Guessed | Promotions::Never if self.most_pieces(rung) > 1 => {
                Promotions::Leashed(Leash::Square)
            }
            Promotions::Leashed(Leash::Square) => Promotions::Leashed(Leash::File),
            Promotions::Leashed(Leash::File) => Promotions::Leashed(Leash::Lines),
            Promotions::Guessed | Promotions::Never | Promotions::Leashed(Leash::Lines) => {
                Promotions::Queen
            }
            Promotions::Queen => Promotions::Any,
            Promotions::Any => return None,
        })
    }
}
