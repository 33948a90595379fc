//! What a position or a move is worth in a real game, and the one order of moves.

use std::fmt;

use matebase::{Category, Color, Outcome, Value};

use crate::words::mates_in;

/// The worth of a position for the side to move, or of a move for its mover, counting the move itself.
///
/// It is displayed as "White mates in 3", "White wins" while that is not counted, or a kind of "Draw".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Worth {
    pub(super) side: Color,
    pub(super) value: Value,
    pub(super) mate: Mate,
}

/// How far off the mate is, in plies, under the fifty-move rule and that of repetition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mate {
    /// The tables have none that beats the clock.
    None,
    /// The tables have one, but the loser can bring about a threefold repetition first.
    Repetition,
    /// There is one, but its DTM50 is not known yet.
    Uncounted,
    /// Its DTM50, and what a repetition was shown to add. The search for repetitions was cut short.
    AtLeast(u32),
    /// Its DTM50, and all that it costs to avoid a repetition.
    In(u32),
}

impl Mate {
    /// The count to show, if there is one.
    pub fn plies(self) -> Option<u32> {
        match self {
            Mate::AtLeast(plies) | Mate::In(plies) => Some(plies),
            Mate::None | Mate::Repetition | Mate::Uncounted => None,
        }
    }
}

impl Worth {
    /// What the tables say, which know the clock but no history.
    pub fn value(self) -> Value {
        self.value
    }

    /// The distance to mate.
    pub fn mate(self) -> Mate {
        self.mate
    }

    /// The result of the game. What the fifty-move rule or a repetition draws is a draw.
    pub fn result(self) -> Outcome {
        match self.mate {
            Mate::None | Mate::Repetition => Outcome::Draw,
            _ => self.value.outcome(),
        }
    }

    /// The side that wins the game.
    pub fn winner(self) -> Option<Color> {
        match self.result() {
            Outcome::Win => Some(self.side),
            Outcome::Draw => None,
            Outcome::Loss => Some(!self.side),
        }
    }

    /// Whether the fifty-move rule turns a win or a loss into a draw.
    pub fn is_spoiled(self) -> bool {
        matches!(
            self.value.category(),
            Category::CursedWin | Category::BlessedLoss
        )
    }

    /// False for a win or loss whose DTM50 is not known yet.
    pub fn is_counted(self) -> bool {
        self.mate != Mate::Uncounted
    }

    pub(super) fn is_repetition(self) -> bool {
        self.mate == Mate::Repetition
    }

    /// Plies that the mate is sure to take.
    pub(super) fn fewest_plies(self) -> u32 {
        self.mate.plies().or(self.value.dtm()).unwrap_or(0)
    }

    /// The one order of moves: greater is better. The winner hurries, and the loser delays.
    ///
    /// Until the position's own mate is counted, a win goes by DTZ. Only that is sure to make progress:
    /// DTM, or the few counts that happen to be known, may lead in a circle.
    pub(super) fn rank(self, position: Worth) -> impl Ord + use<> {
        let plies = i64::from(self.fewest_plies());
        let dtz = i64::from(self.value.dtz().unwrap_or(0));
        let speed = match (self.value.category(), self.mate) {
            (Category::Win, _) if !position.is_counted() => [-dtz, -plies, 0],
            (Category::Win, Mate::In(_)) => [-plies, 1, -dtz],
            (Category::Win, _) => [-plies, 0, -dtz],
            (Category::CursedWin, _) => [-dtz, -plies, 0],
            (Category::Draw, _) => [0; 3],
            (Category::BlessedLoss, _) => [dtz, plies, 0],
            (Category::Loss, _) => [plies, dtz, 0],
        };
        (self.result(), self.value.category(), speed)
    }
}

impl fmt::Display for Worth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.winner(), self.mate) {
            (Some(winner), Mate::Uncounted) => f.pad(&format!("{winner} wins")),
            (_, Mate::Repetition) => f.pad("Draw by repetition"),
            _ if self.is_spoiled() => f.pad("Draw by the fifty-move rule"),
            (_, mate) => f.pad(&mates_in(self.side, mate.plies())),
        }
    }
}
