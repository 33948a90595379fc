//! Proves just some moves of a position, as for "does this trade win?". The position itself may be out of reach.

use matebase::{Error, Move, Outcome, Position, Proof};
use serde::Serialize;

use crate::opinion::OpinionJson;
use crate::proof::{CheckJson, ProvedMoveJson, verdict};
use crate::words::sans;
use crate::{Budget, Game, Judge, Judgement, Opinion, Worth};

/// The first look at all moves takes the time divided by this, so that the easy moves leave their share to the rest.
const FIRST_LOOK: usize = 10;
/// The captures that answer a move get its time divided by this. They lead to fewer men, and so to easier proofs.
const CAPTURES: usize = 2;
/// The time that is left after the captures, divided by this, is kept for the replies that stay open.
const OTHER_REPLIES: u32 = 3;

/// What is proved of a move that was asked for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NamedMove {
    /// The move.
    pub legal: Move,
    /// The move's worth for its mover.
    pub worth: Worth,
    /// The judgement of the position after the move.
    pub after: Judgement,
    /// The engine's opinion of the position after the move, if that is not settled.
    pub opinion: Option<Opinion>,
}

/// An entry of `moves` in `prove --move --json`.
#[derive(Clone, Debug, Serialize)]
pub struct NamedMoveJson {
    #[serde(flatten)]
    proved: ProvedMoveJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    reply: Option<String>,
    open_replies: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opinion: Option<OpinionJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<CheckJson>,
}

/// The work on one move.
struct Attempt<'a> {
    legal: &'a Move,
    /// The proof of the position after the move.
    proof: Proof,
    opinion: Option<Opinion>,
}

impl Judge {
    /// Proves the positions after some of a game's legal moves, which share the time of [`Judge::proving_for`].
    ///
    /// It gives what follows for the game's position, and the moves in the order given.
    pub fn prove_moves(
        &self,
        game: &Game,
        moves: &[Move],
    ) -> Result<(Judgement, Vec<NamedMove>), Error> {
        let budget = self.budget().part(self.proof_time());
        let mut attempts = Vec::new();
        for legal in moves {
            attempts.push(Attempt {
                legal,
                proof: self.recall(legal.after())?,
                opinion: None,
            });
        }
        if attempts.len() > 1 {
            let first_look = budget.share(FIRST_LOOK);
            share(&mut attempts, self, first_look, Attempt::prove_position)?;
        }
        share(&mut attempts, self, budget, Attempt::prove)?;
        let mut proof = self.recall(game.now())?;
        for attempt in &mut attempts {
            proof.link(attempt.legal.after(), &mut attempt.proof);
        }
        let judgement = self.judge_proof(game, proof)?;
        let mut named = Vec::new();
        for attempt in attempts {
            let (legal, is_open) = (attempt.legal, attempt.is_open());
            let after = self.judge_proof(&game.then(legal.after()), attempt.proof)?;
            named.extend(judgement.move_to(legal.after()).map(|judged| NamedMove {
                legal: legal.clone(),
                worth: judged.worth,
                after,
                opinion: attempt.opinion.filter(|_| is_open),
            }));
        }
        Ok((judgement, named))
    }
}

/// Gives each move that is open an equal part of what the earlier ones have left.
fn share<'a>(
    attempts: &mut [Attempt<'a>],
    judge: &Judge,
    budget: Budget,
    work: fn(&mut Attempt<'a>, &Judge) -> Result<(), Error>,
) -> Result<(), Error> {
    let open = Vec::from_iter(attempts.iter_mut().filter(|attempt| attempt.is_open()));
    for (waiting, attempt) in (1..=open.len()).rev().zip(open) {
        work(attempt, &judge.clone().within(budget.share(waiting)))?;
    }
    Ok(())
}

impl Attempt<'_> {
    fn is_open(&self) -> bool {
        self.proof.bounds().result().is_none()
    }

    fn prove(&mut self, judge: &Judge) -> Result<(), Error> {
        let (budget, within) = (judge.budget(), |budget| judge.clone().within(budget));
        let is_capture = |reply: &Move| reply.capture().is_some();
        self.prove_replies(&within(budget.share(CAPTURES)), is_capture)?;
        let left = budget.left();
        self.prove_position(&within(budget.part(left - left / OTHER_REPLIES)))?;
        self.prove_replies(judge, |_| true)
    }

    fn prove_position(&mut self, judge: &Judge) -> Result<(), Error> {
        if self.is_open() {
            let (proof, opinion) = judge.prove_advised(self.legal.after())?;
            self.proof = self.proof.clone().and(proof);
            self.opinion = opinion.or(self.opinion.take());
        }
        Ok(())
    }

    fn prove_replies(&mut self, judge: &Judge, is_wanted: fn(&Move) -> bool) -> Result<(), Error> {
        let replies = open_replies(&self.proof).filter(|reply| is_wanted(reply));
        let replies = Vec::from_iter(replies.cloned());
        for (waiting, reply) in (1..=replies.len()).rev().zip(&replies) {
            if open_replies(&self.proof).any(|open| open.san() == reply.san()) {
                let judge = judge.clone().within(judge.budget().share(waiting));
                let after: &Position = reply.after();
                self.proof.link(after, &mut judge.prove_advised(after)?.0);
            }
        }
        Ok(())
    }
}

/// The moves that may be better for their mover than what he is proved to have.
fn open_replies(proof: &Proof) -> impl Iterator<Item = &Move> {
    let open =
        (proof.moves().iter()).filter(|(_, reply)| reply.at_most() > proof.bounds().at_least());
    open.map(|(reply, _)| reply)
}

impl NamedMove {
    /// The replies that keep the move from being settled, as SAN in ASCII order.
    pub(crate) fn open_replies(&self) -> Vec<&str> {
        let mut replies = Vec::from_iter(open_replies(self.after.proof()).map(Move::san));
        replies.sort_unstable();
        replies
    }

    /// A reply that is proved to keep the mover from winning, if one is known.
    pub fn reply(&self) -> Option<&Move> {
        let achieved = self.after.proof().bounds().at_least();
        let (reply, bounds) = self.after.proof().moves().first()?;
        (achieved > Outcome::Loss && bounds.at_least() >= achieved).then_some(reply)
    }

    /// The move, and a line that bears its result out as far as that is known.
    pub fn line(&self) -> Result<Vec<Move>, Error> {
        let rest = self.after.right_line(None)?;
        Ok([self.legal.clone()].into_iter().chain(rest).collect())
    }

    /// The move's verdict, and what there is to say of the replies.
    pub fn sentences(&self) -> Vec<String> {
        let (after, open) = (self.after.proof(), self.open_replies());
        let mut sentences = vec![format!("{}.", verdict(self.worth))];
        sentences.extend(self.reply().map(|reply| match after.bounds().at_least() {
            Outcome::Win => format!("The reply {} wins.", reply.san()),
            _ => format!("The reply {} does not lose.", reply.san()),
        }));
        if !open.is_empty() {
            let all = after.moves().len();
            let list = open.join(" ");
            sentences.push(format!("Open replies ({} of {all}): {list}.", open.len()));
        }
        let turn = self.legal.after().turn();
        sentences.extend(self.opinion.iter().map(|opinion| opinion.in_words(turn)));
        sentences
    }

    /// The move as JSON, with its [`line`](NamedMove::line) if that is given.
    pub fn to_json(&self, line: Option<&[Move]>) -> NamedMoveJson {
        NamedMoveJson {
            proved: ProvedMoveJson::new(&self.legal, self.worth),
            reply: self.reply().map(|reply| reply.san().into()),
            open_replies: self.open_replies().into_iter().map(String::from).collect(),
            line: line.map(sans),
            opinion: self.opinion.as_ref().map(Opinion::to_json_for_mover),
            check: CheckJson::of(self.after.proof()),
        }
    }
}
