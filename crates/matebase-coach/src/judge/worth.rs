//! What a position or a move is worth in a real game.

use std::fmt;

use matebase::{Bounds, Category, Color, Move, Outcome};

use crate::Game;
use crate::game::results_under_rule;
use crate::words::{mates_in, results_in_words};

/// The worth of a position for the side to move, or of a move for its mover, counting the move itself.
///
/// It is displayed as "White mates in 3", "White wins" while that is not counted, a kind of "Draw", or else its bounds.
#[derive(Clone, Copy, Debug)]
pub struct Worth {
    pub(super) side: Color,
    pub(super) bounds: Bounds,
    pub(super) mate: Mate,
    at_least: Outcome,
    at_most: Outcome,
}

/// How far off the mate is, in plies, under the fifty-move rule and that of repetition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mate {
    /// No mate is known to beat the clock.
    None,
    /// There would be a mate, or might be, but for a threefold repetition.
    Repetition,
    /// There is a mate, but its DTM50 is not known.
    Uncounted,
    /// The mate takes at least its DTM50 and what a repetition was shown to add. The search for the rest was cut short.
    AtLeast(u32),
    /// The mate takes its DTM50, and all that it costs to avoid a repetition.
    In(u32),
}

impl Mate {
    /// The count, if it is known.
    pub fn plies(self) -> Option<u32> {
        match self {
            Mate::In(plies) => Some(plies),
            _ => None,
        }
    }
}

impl Worth {
    /// What the tables or a proof say, which know the clock but no history.
    pub fn bounds(self) -> Bounds {
        self.bounds
    }

    /// The distance to mate.
    pub fn mate(self) -> Mate {
        self.mate
    }

    /// The worst result of the game. What the fifty-move rule or a repetition draws is a draw.
    pub fn at_least(self) -> Outcome {
        self.at_least
    }

    /// The best result of the game.
    pub fn at_most(self) -> Outcome {
        self.at_most
    }

    /// The result of the game, if it is known.
    pub fn result(self) -> Option<Outcome> {
        (self.at_least == self.at_most).then_some(self.at_least)
    }

    /// The category, if it is known. What a repetition draws is a draw.
    pub fn category(self) -> Option<Category> {
        match self.mate {
            Mate::Repetition => Some(Category::Draw),
            // The history may leave open what the clock does not.
            _ => self.result().and(self.bounds.category()),
        }
    }

    /// The side that is known to win the game.
    pub fn winner(self) -> Option<Color> {
        match self.result()? {
            Outcome::Win => Some(self.side),
            Outcome::Draw => None,
            Outcome::Loss => Some(!self.side),
        }
    }

    /// Whether the fifty-move rule turns a win or a loss into a draw.
    pub fn is_spoiled(self) -> bool {
        matches!(
            self.bounds.category(),
            Some(Category::CursedWin | Category::BlessedLoss)
        )
    }

    /// Whether the result is a win or a loss that the fifty-move rule may yet draw.
    pub fn may_be_spoiled(self) -> bool {
        self.bounds.result().is_some() && self.bounds.category().is_none()
    }

    /// Whether the mate's count is known, or there is no mate to count.
    pub fn is_counted(self) -> bool {
        !matches!(self.mate, Mate::Uncounted | Mate::AtLeast(_))
    }

    /// Whether this worth is known to give a worse result of the game than `other`, which is for the same side.
    pub(crate) fn is_worse_than(self, other: Worth) -> bool {
        self.at_most < other.at_least
    }

    pub(super) fn of_move(game: &Game, legal: &Move, bounds: Bounds, mate: Mate) -> Worth {
        let mut worth = Worth::new(game.now().turn(), bounds, mate);
        if mate == Mate::Repetition || game.would_be_threefold(legal.after()) {
            worth.limit(Outcome::Draw, Outcome::Draw);
        } else if worth.at_most == Outcome::Win && game.can_repeat_after(legal.after()) {
            worth.limit(worth.at_least.min(Outcome::Draw), Outcome::Draw);
        }
        worth
    }

    /// A position's worth from those of its moves. The winner's count stands unless another move may be quicker, and
    /// the loser's unless one may be slower.
    pub(super) fn of_position(
        side: Color,
        bounds: Bounds,
        moves: &[Worth],
        has_repeated: bool,
    ) -> Worth {
        let mut worth = Worth::new(side, bounds, Mate::None);
        let at_least = moves.iter().map(|worth| worth.at_least).max();
        let at_most = moves.iter().map(|worth| worth.at_most).max();
        if let Some((at_least, at_most)) = at_least.zip(at_most).filter(|_| has_repeated) {
            worth.limit(at_least, at_most);
        }
        let doubt = |worth: &&Worth| match worth.mate {
            Mate::AtLeast(_) => 1,
            Mate::Uncounted => 2,
            _ => 0,
        };
        worth.mate = match worth.result() {
            None | Some(Outcome::Draw) => worth.mate,
            _ if bounds.dtm().is_none() => Mate::Uncounted,
            Some(Outcome::Win) => {
                let winning = moves.iter().filter(|worth| worth.at_least == Outcome::Win);
                let quickest = winning.min_by_key(|worth| (worth.fewest_plies(), doubt(worth)));
                quickest.map_or(Mate::Uncounted, |worth| worth.mate)
            }
            Some(Outcome::Loss) => {
                let longest = moves.iter().map(|worth| worth.fewest_plies()).max();
                match moves.iter().max_by_key(doubt).map(|worth| worth.mate) {
                    Some(Mate::Uncounted) => Mate::Uncounted,
                    Some(Mate::AtLeast(_)) => Mate::AtLeast(longest.unwrap_or(0)),
                    _ => Mate::In(longest.unwrap_or(0)),
                }
            }
        };
        worth
    }

    pub(super) fn is_repetition(self) -> bool {
        self.mate == Mate::Repetition
    }

    /// The plies that the mate is sure to take.
    pub(super) fn fewest_plies(self) -> u32 {
        match self.mate {
            Mate::AtLeast(plies) | Mate::In(plies) => plies,
            _ => self.bounds.dtm().unwrap_or(0),
        }
    }

    /// What the history and the counts add to the proof's order of moves: greater is better.
    ///
    /// Until the position's own mate is counted, the few counts that happen to be known could lead in a circle. But around
    /// repetitions, a mate that the search has followed to its end is the surest.
    pub(super) fn rank(self, position: Worth) -> impl Ord + use<> {
        let plies = i64::from(self.fewest_plies());
        let dtz = i64::from(self.bounds.dtz().unwrap_or(0));
        let is_counted = i64::from(self.is_counted());
        let speed = match (self.result(), position.mate) {
            (Some(Outcome::Win), Mate::In(_)) => [-plies, is_counted, -dtz],
            (Some(Outcome::Win), Mate::AtLeast(_)) => [is_counted, -plies, 0],
            (Some(Outcome::Loss), _) if position.bounds.dtm().is_some() => [plies, dtz, 0],
            _ => [0; 3],
        };
        let category = match self.mate {
            Mate::Repetition => Category::Draw,
            _ => *self.bounds.categories().start(),
        };
        (self.at_least, category, speed)
    }

    fn new(side: Color, bounds: Bounds, mate: Mate) -> Worth {
        let (at_least, at_most) = results_under_rule(bounds);
        Worth {
            side,
            bounds,
            mate,
            at_least,
            at_most,
        }
    }

    /// Narrows the results to those that the history leaves.
    fn limit(&mut self, at_least: Outcome, at_most: Outcome) {
        if (at_least, at_most) != (self.at_least, self.at_most) {
            let is_drawn = (at_least, at_most) == (Outcome::Draw, Outcome::Draw);
            self.mate = if is_drawn {
                Mate::Repetition
            } else {
                Mate::None
            };
            (self.at_least, self.at_most) = (at_least, at_most);
        }
    }
}

impl fmt::Display for Worth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mate {
            Mate::In(plies) => f.pad(&mates_in(self.side, Some(plies))),
            Mate::Repetition => f.pad("Draw by repetition"),
            _ if self.is_spoiled() => f.pad("Draw by the fifty-move rule"),
            _ if self.may_be_spoiled() => {
                let wins =
                    results_in_words(self.bounds.at_least(), self.bounds.at_most(), self.side);
                f.pad(&format!("{wins}, unless the fifty-move rule draws"))
            }
            _ => f.pad(&results_in_words(self.at_least, self.at_most, self.side)),
        }
    }
}
