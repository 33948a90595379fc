//! A position's verdict in words, and what the clock and repetition do to it.

use matebase::{Category, Outcome};

use super::judgement::Judgement;
use super::verdict::Verdict;
use super::worth::Mate;
use crate::words::{either, mates_in, results_in_words};

impl Judgement {
    /// The position's worth, as in "White mates in 3", or else how the game has ended.
    pub fn headline(&self) -> String {
        match self.worth.winner() {
            _ if !self.moves.is_empty() => self.worth.to_string(),
            Some(winner) => format!("Checkmate: {winner} has won"),
            None => "Draw by stalemate".into(),
        }
    }

    /// The word before the [`best`](Judgement::best) moves: "Best", or "Play" where they are only known to be good enough.
    pub fn best_label(&self) -> &'static str {
        match self.is_exact() && self.worth.is_counted() {
            true => "Best",
            false => "Play",
        }
    }

    /// Sentences to follow the position's worth. There are none where neither rule bears on it.
    pub fn advice(&self) -> Vec<String> {
        let mut advice = self.fifty_move_advice();
        advice.extend(self.repetition_advice());
        advice
    }

    fn fifty_move_advice(&self) -> Vec<String> {
        let bounds = self.worth.bounds;
        let side = self.worth.side;
        let best = either(&self.best());
        let is_delayed = self.worth.mate.plies() > bounds.dtm() && !self.game.has_repeated();
        let holds_out = |loser| {
            let mate = match bounds.dtm() {
                Some(dtm) => mates_in(side, Some(dtm)),
                None => results_in_words(bounds.at_least(), bounds.at_most(), side),
            };
            format!("{loser} can hold out until the clock has run out. Without the rule, {mate}.")
        };
        match bounds.category() {
            Some(Category::CursedWin) => vec![holds_out(!side)],
            Some(Category::BlessedLoss) if self.any_is(Verdict::FiftyMove) => {
                vec![holds_out(side), format!("To keep that draw, play {best}.")]
            }
            Some(Category::BlessedLoss) => vec![holds_out(side)],
            Some(Category::Win) if is_delayed => {
                let play = if self.any_is(Verdict::Slower) {
                    "Play"
                } else {
                    "To keep the win, play"
                };
                vec![format!(
                    "The fastest mate would run out the fifty-move clock. {play} {best}: {}.",
                    self.worth
                )]
            }
            Some(Category::Loss) if is_delayed => vec![format!(
                "The fifty-move clock delays the mate. To hold out longest, play {best}."
            )],
            _ => Vec::new(),
        }
    }

    fn repetition_advice(&self) -> Option<String> {
        let outcome = self.worth.bounds.result()?;
        let repeating = self.sans(|judged| {
            judged.worth.mate == Mate::Repetition && judged.worth.bounds.result() == Some(outcome)
        });
        if repeating.is_empty() {
            return None;
        }
        let moves = either(&repeating);
        Some(match outcome {
            Outcome::Win => format!("{moves} would allow a threefold repetition."),
            _ => format!("{moves} draws by threefold repetition."),
        })
    }

    fn any_is(&self, verdict: Verdict) -> bool {
        self.moves.iter().any(|judged| judged.verdict == verdict)
    }
}
