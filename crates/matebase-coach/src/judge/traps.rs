//! The move to play against someone who may go wrong.

use fastrand::Rng;
use matebase::{Category, Error, Move, Outcome, Role, Tablebase};

use super::judgement::{JudgedMove, Judgement};
use super::worth::Mate;
use crate::Game;

/// How many of the hardest tries are looked into. It keeps a move to some tens of milliseconds.
const MOST_TRIES: usize = 9;

/// A move that keeps the draw, with the replies to it.
#[derive(Clone, Debug)]
pub(super) struct Trap<'a> {
    pub judged: &'a JudgedMove,
    /// The replies that hold.
    pub right: Vec<Move>,
    /// How many replies lose, under the fifty-move rule.
    pub wrong: usize,
    concession: Concession,
}

/// The most that a drawing move gives away, at once or to a right reply. The worst comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Concession {
    Nothing,
    /// A pawn is lost, and play goes on.
    Pawn,
    /// The reply can end the game.
    EndByReply,
    /// The move itself ends the game.
    End,
    /// A piece is lost, or the last man that could mate.
    Piece,
}

impl Judgement {
    /// The move of a perfect opponent, with ties broken by the seed.
    ///
    /// In a draw he tries for as long as he can: he keeps his men, does not repeat, and sets traps.
    pub fn choose(&self, seed: u64) -> Result<Option<&JudgedMove>, Error> {
        let mut rng = Rng::with_seed(seed);
        let times_seen = |judged: &&JudgedMove| self.game.occurrences(judged.legal.after());
        let mut best = self.best_moves();
        Ok(match self.worth.bounds.category() {
            _ if self.worth.is_repetition() => self.hint(),
            Some(Category::Draw) if !self.is_exact() => best.min_by_key(times_seen),
            // Without a distance to mate, only the hint is sure to make progress.
            _ if !self.is_exact() => self.hint(),
            Some(Category::CursedWin) => best.min_by_key(times_seen),
            Some(Category::Draw) if self.has_more_than_a_king() => {
                // The replies may lead to an ending that is not solved yet.
                Error::unless_out_of_reach(self.hardest_try(&mut rng))?.unwrap_or(self.hint())
            }
            Some(Category::Draw | Category::BlessedLoss) => {
                best.find(|judged| times_seen(judged) >= 2).or(self.hint())
            }
            _ => match self.worth.mate {
                Mate::In(_) => {
                    let ties = best.filter(|judged| judged.worth.mate == self.worth.mate);
                    rng.choice(ties.collect::<Vec<_>>())
                }
                _ => self.hint(),
            },
        })
    }

    fn best_moves(&self) -> impl Iterator<Item = &JudgedMove> {
        let moves = self.moves.iter();
        moves.filter(|judged| judged.is_best)
    }

    pub(super) fn has_more_than_a_king(&self) -> bool {
        let now = self.game.now();
        now.men()
            .any(|man| man.color() == now.turn() && man.role() != Role::King)
    }

    /// The best moves of an exact draw, each with its replies. Any other position has none.
    pub(super) fn tries(&self) -> Result<Vec<Trap<'_>>, Error> {
        self.best_moves()
            .filter(|_| self.is_exact() && self.worth.result() == Some(Outcome::Draw))
            .map(|judged| {
                let game = self.game.then(judged.legal.after());
                let (right, wrong) = drawing_moves(&self.judge.tablebase, &game)?;
                Ok(Trap {
                    judged,
                    concession: concession(&game, &right),
                    right,
                    wrong,
                })
            })
            .collect()
    }

    /// A sort key for tries: the least is the hardest to meet.
    pub(super) fn ease(&self, trap: &Trap) -> impl Ord + use<> {
        let times_seen = self.game.occurrences(trap.judged.legal.after());
        let is_harmless = trap.wrong == 0;
        (trap.concession, times_seen, is_harmless, trap.right.len())
    }

    fn hardest_try(&self, rng: &mut Rng) -> Result<Option<&JudgedMove>, Error> {
        let mut tries = self.tries()?;
        rng.shuffle(&mut tries);
        tries.sort_by_key(|trap| self.ease(trap));
        for trap in tries.iter().take(MOST_TRIES) {
            if trap.concession == Concession::Nothing && self.lasts(trap)? {
                return Ok(Some(trap.judged));
            }
        }
        Ok(tries.first().map(|trap| trap.judged))
    }

    /// Whether each right reply leaves a move that concedes nothing: no fork, skewer or zugzwang is in store.
    fn lasts(&self, trap: &Trap) -> Result<bool, Error> {
        let game = self.game.then(trap.judged.legal.after());
        for reply in &trap.right {
            if !can_try_on(&self.judge.tablebase, &game.then(reply.after()))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn can_try_on(tablebase: &Tablebase, game: &Game) -> Result<bool, Error> {
    for legal in drawing_moves(tablebase, game)?.0 {
        let game = game.then(legal.after());
        let (replies, _) = drawing_moves(tablebase, &game)?;
        if concession(&game, &replies) == Concession::Nothing {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The moves that do not lose, and the number of those that do.
fn drawing_moves(tablebase: &Tablebase, game: &Game) -> Result<(Vec<Move>, usize), Error> {
    let analysis = tablebase.probe(game.now())?;
    let drawing: Vec<Move> = analysis
        .moves()
        .iter()
        .filter(|(legal, value)| {
            value.category() != Category::Loss || game.would_be_threefold(legal.after())
        })
        .map(|(legal, _)| legal.clone())
        .collect();
    let losing = analysis.moves().len() - drawing.len();
    Ok((drawing, losing))
}

/// What the last move of `game` gives away, if these are the right replies.
fn concession(game: &Game, replies: &[Move]) -> Concession {
    let by_reply = |reply: &Move| match (reply.capture(), game.end_after(reply.after())) {
        (None, None) => Concession::Nothing,
        (Some(Role::Pawn), None) => Concession::Pawn,
        (None, Some(_)) => Concession::EndByReply,
        (Some(_), _) => Concession::Piece,
    };
    let at_once = game.end().map_or(Concession::Nothing, |_| Concession::End);
    replies.iter().map(by_reply).fold(at_once, Concession::max)
}
