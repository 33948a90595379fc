//! What a game's position and each of its moves are worth.

use std::cmp::Reverse;

use matebase::{Error, Move, Outcome, Position, Proof, Prover, Source};

use super::count::count_moves;
use super::repetition::{RepetitionEffort, mates_in_game};
use super::settings::Judge;
use super::verdict::Verdict;
use super::worth::{Mate, Worth};
use crate::Game;

/// What a game's position and each of its moves are worth, exactly or within bounds.
///
/// Where a mate is not counted, its best moves still keep the result, and make progress.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub(crate) judge: Judge,
    pub(super) game: Game,
    proof: Proof,
    pub(super) worth: Worth,
    pub(super) moves: Vec<JudgedMove>,
}

/// A legal move, with what the judge makes of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JudgedMove {
    /// The move.
    pub legal: Move,
    /// The move's worth for its mover, counting the move itself.
    pub worth: Worth,
    /// How the move compares with the best.
    pub verdict: Verdict,
    /// The moves that a slower or faster move costs, once both mates are counted.
    pub cost: Option<u32>,
    /// Whether the move is one of [`Judgement::best`].
    pub is_best: bool,
    /// The move's place in the proof's order, which knows the clock but no history and no DTM50.
    pub(crate) place: usize,
}

impl Judge {
    /// Judges every move.
    ///
    /// # Errors
    ///
    /// As for [`Prover::prove`](matebase::Prover::prove), here and in every method that has one.
    pub fn judge(&self, game: &Game) -> Result<Judgement, Error> {
        self.judge_proof(game, self.solve_or_prove(game.now())?)
    }

    /// As [`Judge::judge`], but if the position's own DTZ is over 100, that and its moves' are worked out where they can be.
    pub fn judge_with_dtz(&self, game: &Game) -> Result<Judgement, Error> {
        let mut proof = self.solve_or_prove(game.now())?;
        if proof.source() == Source::Table
            && proof.bounds().is_dtz_over_100()
            && Error::unless_out_of_reach(self.tablebase.dtz(game.now()))?.is_some()
        {
            proof = self.solve_or_prove(game.now())?;
        }
        self.judge_proof(game, proof)
    }

    /// Judges every move by a proof of the game's position, which may be one that is still getting sharper.
    pub fn judge_proof(&self, game: &Game, proof: Proof) -> Result<Judgement, Error> {
        let is_counted = |_: &Move| self.counts_every_move;
        Judgement::new(self, game, proof, &is_counted, &|_| true)
    }

    /// Judges a game with work only for the position and its best moves, as the next step of a line needs.
    pub(super) fn judge_best(&self, game: &Game) -> Result<Judgement, Error> {
        let effort = self.effort_for(game.now()).one_move();
        let proof = Prover::new(&self.tablebase).prove(game.now(), &effort)?;
        Judgement::new(self, game, proof, &|_| false, &|_| false)
    }

    /// Judges a game by a proof, with work only for the position, its best moves and the move to `after`.
    pub(crate) fn judge_played(
        &self,
        game: &Game,
        proof: Proof,
        after: Option<&Position>,
    ) -> Result<Judgement, Error> {
        let is_played = |legal: &Move| after.is_some_and(|after| legal.after().repeats(after));
        Judgement::new(self, game, proof, &is_played, &is_played)
    }
}

impl Judgement {
    /// Judges a game by a proof. Beside the moves that may be best, it counts the mates of the moves that `is_counted`
    /// names, and looks for a forced repetition after the moves that `is_checked` names.
    fn new(
        judge: &Judge,
        game: &Game,
        proof: Proof,
        is_counted: &dyn Fn(&Move) -> bool,
        is_checked: &dyn Fn(&Move) -> bool,
    ) -> Result<Judgement, Error> {
        let side = game.now().turn();
        let mut mates = count_moves(&judge.counting_tablebase, game.now(), &proof, is_counted)?;
        if game.has_repeated() {
            let effort = RepetitionEffort {
                tablebase: &judge.counting_tablebase,
                is_counted,
                is_checked,
            };
            mates_in_game(game, &proof, &effort, &mut mates)?;
        }
        let worth_of = |((legal, bounds), mate): (&(Move, _), Mate)| {
            Worth::of_move(game, legal, *bounds, mate)
        };
        let worths = Vec::from_iter(proof.moves().iter().zip(mates).map(worth_of));
        let worth = Worth::of_position(side, proof.bounds(), &worths, game.has_repeated());
        let judged = |(place, ((legal, _), played)): (usize, (&(Move, _), Worth))| {
            JudgedMove::new(legal.clone(), place, worth, played, proof.source())
        };
        let moves = proof.moves().iter().zip(worths).enumerate().map(judged);
        let mut judgement = Judgement {
            judge: judge.clone(),
            game: game.clone(),
            moves: moves.collect(),
            worth,
            proof,
        };
        judgement.rank_moves();
        Ok(judgement)
    }

    /// Sorts the moves, and marks the best.
    fn rank_moves(&mut self) {
        let position = self.worth;
        let is_counted = self.is_exact() && position.is_counted();
        self.moves.sort_by_cached_key(|judged| {
            // Of equal moves, a capture makes the point plainest.
            let is_quiet =
                is_counted && !judged.worth.is_spoiled() && judged.legal.capture().is_none();
            (Reverse(judged.worth.rank(position)), is_quiet, judged.place)
        });
        if is_counted {
            for judged in &mut self.moves {
                judged.is_best = judged.verdict == Verdict::Best;
            }
            return;
        }
        let Some(first) = self.moves.first().cloned() else {
            return;
        };
        let offered = self.proof.best_moves().count();
        for judged in &mut self.moves {
            judged.is_best =
                judged.place < offered && judged.worth.rank(position) == first.worth.rank(position);
        }
        // The counts or a repetition may put first a move that the proof does not offer.
        let is_barred =
            offered > 0 && self.game.has_repeated() && first.worth.at_least() > Outcome::Loss;
        self.moves[0].is_best |= self.is_exact() || is_barred || first.worth.is_repetition();
    }

    /// The game that was judged.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// What is known of the position with no history.
    pub fn proof(&self) -> &Proof {
        &self.proof
    }

    /// Whether the judgement is from our tables, so that the position and every move have their values.
    pub fn is_exact(&self) -> bool {
        self.proof.source() == Source::Table
    }

    /// Whether more time for a proof could settle the position: it is not far out of reach.
    pub fn is_provable(&self) -> bool {
        Prover::new(&self.judge.tablebase).reaches(self.game.now())
    }

    /// The position's worth for the side to move, if play goes on. [`Game::end`] tells of a draw that could be claimed
    /// now.
    pub fn worth(&self) -> Worth {
        self.worth
    }

    /// Every legal move, best first.
    pub fn moves(&self) -> &[JudgedMove] {
        &self.moves
    }

    /// Whether every move that wins or loses has its count.
    pub fn is_counted(&self) -> bool {
        self.moves.iter().all(|judged| judged.worth.is_counted())
    }

    /// The first of the best moves. Whoever always plays it wins what is won, holds what is drawn, and resists in a loss.
    ///
    /// A proof has none while it knows no move that makes progress, or none that holds.
    pub fn hint(&self) -> Option<&JudgedMove> {
        self.moves.first().filter(|first| first.is_best)
    }

    /// The moves to play, as SAN in ASCII order: those judged [`Verdict::Best`] or, while the mate is not counted, those
    /// that come soonest to a capture, a pawn move or mate.
    pub fn best(&self) -> Vec<&str> {
        self.sans(|judged| judged.is_best)
    }

    /// The moves that are known to be no [mistake](Verdict::is_mistake), as SAN in ASCII order.
    pub fn keeping(&self) -> Vec<&str> {
        self.sans(|judged| !judged.verdict.is_mistake() && judged.verdict != Verdict::Open)
    }

    /// The move that keeps the win or the draw, if no other does. The clock and the history are ignored.
    pub fn only_move(&self) -> Option<&Move> {
        let result = self
            .proof
            .bounds()
            .result()
            .filter(|&result| result != Outcome::Loss)?;
        let mut moves = self
            .proof
            .moves()
            .iter()
            .filter(|(_, bounds)| bounds.at_most() >= result);
        let (only, _) = moves.next()?;
        moves.next().is_none().then_some(only)
    }

    /// Whether the tables say that each side would do better if the other had to move. The clock is ignored.
    pub fn is_mutual_zugzwang(&self) -> Result<bool, Error> {
        // A win is never a mutual zugzwang, and its slices may have left the cache by now.
        let may_be = self.is_exact() && self.proof.bounds().result() != Some(Outcome::Win);
        Ok(may_be && self.judge.tablebase.is_mutual_zugzwang(self.game.now())?)
    }

    /// The move that leads to the position `after`. `None` if that takes a null move.
    pub(crate) fn move_to(&self, after: &Position) -> Option<&JudgedMove> {
        let mut moves = self.moves.iter();
        moves.find(|judged| judged.legal.after().repeats(after))
    }

    /// The SAN of the wanted moves, in ASCII order.
    pub(crate) fn sans(&self, is_wanted: impl Fn(&JudgedMove) -> bool) -> Vec<&str> {
        let wanted = self.moves.iter().filter(|judged| is_wanted(judged));
        let mut sans: Vec<&str> = wanted.map(|judged| judged.legal.san()).collect();
        sans.sort_unstable();
        sans
    }
}

impl JudgedMove {
    fn new(legal: Move, place: usize, position: Worth, worth: Worth, source: Source) -> JudgedMove {
        let verdict = Verdict::of(position, worth, source == Source::Table);
        let counts = position.mate.plies().zip(worth.mate.plies());
        JudgedMove {
            legal,
            worth,
            verdict,
            cost: counts
                .filter(|_| matches!(verdict, Verdict::Slower | Verdict::Faster))
                .map(|(best, played)| best.abs_diff(played) / 2),
            is_best: false,
            place,
        }
    }
}
