//! A position with as much of its history as the rules can still use.

use std::collections::HashMap;
use std::sync::Arc;

use matebase::{Bounds, Category, FIFTY_MOVES, Man, Outcome, Position, PositionKey, Role};

/// A position, and those that stood since the last capture or pawn move.
#[derive(Clone, Debug)]
pub struct Game {
    now: Position,
    /// Copies of a game share the history until one of them goes on.
    history: Arc<History>,
}

#[derive(Clone, Debug, Default)]
struct History {
    /// How often each position has stood, the one on the board included.
    times: HashMap<PositionKey, usize>,
    /// The positions that have stood at least twice.
    repeated: Vec<Position>,
}

/// Why a game is over, or may be claimed to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The side to move is mated.
    Checkmate,
    /// The side to move has no move, and is not in check.
    Stalemate,
    /// The material can never mate.
    Dead,
    /// The clock has reached 100 plies.
    FiftyMoves,
    /// The position stands for the third time, or more.
    Threefold,
}

impl Game {
    /// A game that starts here.
    pub fn new(position: Position) -> Game {
        let history = History {
            times: HashMap::from([(position.key(), 1)]),
            repeated: Vec::new(),
        };
        Game {
            now: position,
            history: Arc::new(history),
        }
    }

    /// The game at each of some positions, which are given in the order of play, as its moves are to be judged. With
    /// each comes whether the position stands for the third time.
    ///
    /// Where play went on although the clock had run out, nobody claimed the draw. So the rules that give one are not
    /// counted there: such a position is judged at clock 0, with no history.
    pub(crate) fn as_played(positions: &[Position]) -> impl Iterator<Item = (Game, bool)> {
        let mut game: Option<Game> = None;
        positions.iter().enumerate().map(move |(ply, position)| {
            let game = match &mut game {
                Some(game) => {
                    game.push(position.clone());
                    game
                }
                none => none.insert(Game::new(position.clone())),
            };
            let is_unclaimed = match ply + 1 < positions.len() {
                true => position.clock() >= FIFTY_MOVES,
                false => position.clock() > FIFTY_MOVES && ply > 0,
            };
            let restarted = is_unclaimed
                .then(|| position.clone().with_clock(0).ok())
                .flatten();
            (
                restarted.map_or_else(|| game.clone(), Game::new),
                game.occurrences(position) == 3,
            )
        })
    }

    /// Goes on to the position after the next move.
    pub fn push(&mut self, position: Position) {
        if position.clock() == 0 {
            self.history = Arc::default();
        }
        let history = Arc::make_mut(&mut self.history);
        let times = history.times.entry(position.key()).or_default();
        *times += 1;
        if *times == 2 {
            history.repeated.push(position.clone());
        }
        self.now = position;
    }

    /// As [`Game::push`], on a copy.
    #[must_use]
    pub fn then(&self, position: &Position) -> Game {
        let mut game = self.clone();
        game.push(position.clone());
        game
    }

    /// The position on the board.
    pub fn now(&self) -> &Position {
        &self.now
    }

    /// The first [`End`] that fits, if any.
    pub fn end(&self) -> Option<End> {
        end(&self.now, self.occurrences(&self.now))
    }

    /// What [`Game::end`] would be after the move that leads to this position.
    pub(crate) fn end_after(&self, position: &Position) -> Option<End> {
        end(position, self.occurrences(position) + 1)
    }

    /// How often a position has stood, counting the one on the board.
    pub fn occurrences(&self, position: &Position) -> usize {
        self.history
            .times
            .get(&position.key())
            .copied()
            .unwrap_or(0)
    }

    /// Whether some position would stand for the third time, were it reached again.
    pub fn has_repeated(&self) -> bool {
        !self.history.repeated.is_empty()
    }

    /// The positions that would stand for the third time, were they reached again.
    pub(crate) fn repeated(&self) -> &[Position] {
        &self.history.repeated
    }

    /// Whether reaching this position would allow a draw to be claimed.
    pub(crate) fn would_be_threefold(&self, position: &Position) -> bool {
        self.has_repeated() && self.occurrences(position) >= 2
    }

    /// Whether, once this position is reached, the side to move can repeat for the third time.
    pub(crate) fn can_repeat_after(&self, position: &Position) -> bool {
        (self.repeated().iter()).any(|repeated| position.has_move_to(repeated))
    }
}

impl Extend<Position> for Game {
    fn extend<I: IntoIterator<Item = Position>>(&mut self, positions: I) {
        for position in positions {
            self.push(position);
        }
    }
}

fn end(position: &Position, occurrences: usize) -> Option<End> {
    if position.is_checkmate() {
        Some(End::Checkmate)
    } else if position.is_stalemate() {
        Some(End::Stalemate)
    } else if is_dead(position) {
        Some(End::Dead)
    } else if position.clock() >= FIFTY_MOVES {
        Some(End::FiftyMoves)
    } else {
        (occurrences >= 3).then_some(End::Threefold)
    }
}

/// Whether the material can never mate: at most one knight, or only bishops on squares of one colour.
pub fn is_dead(position: &Position) -> bool {
    let mut men = position.men().filter(|man| man.role() != Role::King);
    match men.next() {
        Some(first) if first.role() == Role::Knight => men.next().is_none(),
        Some(first) => men
            .chain([first])
            .all(|man| man.role() == Role::Bishop && shade(man) == shade(first)),
        None => true,
    }
}

/// The colour of a man's square: 0 for dark, and 1 for light.
pub(crate) fn shade(man: Man) -> u8 {
    (man.square().rank() + man.square().file()) % 2
}

/// The worst and the best result of a game within these bounds. What the fifty-move rule draws is a draw.
pub(crate) fn results_under_rule(bounds: Bounds) -> (Outcome, Outcome) {
    let result = |category| match category {
        Category::Win => Outcome::Win,
        Category::Loss => Outcome::Loss,
        _ => Outcome::Draw,
    };
    let (worst, best) = bounds.categories().into_inner();
    (result(worst), result(best))
}
