//! One game's ending, with what each side is proved to have had at each move.

use matebase::{Color, Error, Outcome, Position};

use crate::hunt::GameProofs;
use crate::words::numbered_move;
use crate::{End, Game, Judge, Judgement, Verdict};

/// A game's last positions, judged for a [`Report`](super::Report).
pub struct PlayedEnding {
    pub(super) judged_plies: Vec<JudgedPly>,
    /// The sides that are reported on.
    pub(super) sides: Vec<Color>,
}

/// A position, and the move from it.
pub(super) struct JudgedPly {
    pub position: Position,
    /// The least that White and Black have, under the rules of a game.
    least: [Outcome; 2],
    /// The verdict on the move. `None` at the game's end, and for a null move.
    pub verdict: Option<Verdict>,
    /// The engine takes the move for a mistake, but it is open.
    pub is_suspect: bool,
    pub mistake: Option<Mistake>,
}

/// A move that is proved to change the result.
pub(super) struct Mistake {
    /// The move, with its number.
    pub played: String,
    /// The most that the move leaves its mover.
    pub leaves: Outcome,
    /// The moves that keep the result, in ASCII order.
    pub right: Vec<String>,
}

impl PlayedEnding {
    /// Judges each position.
    ///
    /// # Errors
    ///
    /// As for [`Judge::judge`].
    pub fn judge(judge: &Judge, proofs: &mut GameProofs) -> Result<PlayedEnding, Error> {
        proofs.prove_backwards(judge)?;
        let positions = proofs.positions();
        let mut judged_plies = Vec::new();
        for (ply, (game, _)) in Game::as_played(positions).enumerate() {
            let after = positions.get(ply + 1);
            let mut judged = JudgedPly::open(game.now(), after.is_some());
            if let Some(judgement) = proofs.judge(judge, ply, &game)? {
                judged.learn(&judgement, after);
            }
            judged.is_suspect = judged.verdict == Some(Verdict::Open) && proofs.is_suspect(ply);
            if after.is_none() && game.end() == Some(End::Threefold) {
                judged.least = [Outcome::Draw; 2];
            }
            judged_plies.push(judged);
        }
        Ok(PlayedEnding {
            judged_plies,
            sides: proofs.sides().to_vec(),
        })
    }

    /// Puts the positions that were not judged before the others, given all of the ending's positions.
    pub(super) fn extend_back(&mut self, positions: &[Position]) {
        let earlier = positions.len().saturating_sub(self.judged_plies.len());
        let judged = |ply| JudgedPly::open(&positions[ply], ply + 1 < positions.len());
        self.judged_plies.splice(0..0, (0..earlier).map(judged));
    }
}

impl JudgedPly {
    fn open(position: &Position, has_move: bool) -> JudgedPly {
        JudgedPly {
            position: position.clone(),
            least: [Outcome::Loss; 2],
            verdict: has_move.then_some(Verdict::Open),
            is_suspect: false,
            mistake: None,
        }
    }

    /// The least that a side is proved to have.
    pub fn least(&self, side: Color) -> Outcome {
        self.least[usize::from(side == Color::Black)]
    }

    fn learn(&mut self, judgement: &Judgement, after: Option<&Position>) {
        let (worth, turn) = (judgement.worth(), self.position.turn());
        self.least = [worth.at_least(), !worth.at_most()];
        if turn == Color::Black {
            self.least.reverse();
        }
        let played = after.and_then(|after| judgement.move_to(after));
        self.verdict = played.map(|played| played.verdict);
        if let Some(played) = played.filter(|played| played.worth.is_worse_than(worth)) {
            let right = judgement.sans(|judged| judged.worth.at_least() >= worth.at_least());
            self.mistake = Some(Mistake {
                played: numbered_move(&self.position, &played.legal),
                leaves: played.worth.at_most(),
                right: right.into_iter().map(String::from).collect(),
            });
        }
    }
}
