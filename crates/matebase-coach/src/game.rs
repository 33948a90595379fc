//! A position with as much of its history as the rules can still use.

use matebase::{Man, Position, Role};

/// The plies that the fifty-move rule allows.
const FIFTY_MOVES: u32 = 100;

/// A position, and those that stood since the last capture or pawn move.
#[derive(Clone, Debug)]
pub struct Game {
    now: Position,
    /// Each different position, `now` among them, with how often it has stood.
    seen: Vec<(Position, usize)>,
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
        Game {
            seen: vec![(position.clone(), 1)],
            now: position,
        }
    }

    /// Goes on to the position after the next move.
    pub fn push(&mut self, position: Position) {
        if position.clock() == 0 {
            self.seen.clear();
        }
        let mut seen = self.seen.iter_mut();
        match seen.find(|(other, _)| other.repeats(&position)) {
            Some((_, times)) => *times += 1,
            None => self.seen.push((position.clone(), 1)),
        }
        self.now = position;
    }

    /// The same as [`Game::push`], on a copy.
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
        let mut seen = self.seen.iter();
        seen.find(|(other, _)| other.repeats(position))
            .map_or(0, |(_, times)| *times)
    }

    /// The positions that would stand for the third time, were they reached again.
    pub(crate) fn repeated(&self) -> impl Iterator<Item = &Position> {
        self.seen
            .iter()
            .filter(|(_, times)| *times >= 2)
            .map(|(position, _)| position)
    }

    pub(crate) fn has_repeated(&self) -> bool {
        self.repeated().next().is_some()
    }

    /// Whether reaching this position would allow a draw to be claimed.
    pub(crate) fn would_be_threefold(&self, position: &Position) -> bool {
        self.repeated().any(|other| other.repeats(position))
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
    let shade = |man: Man| (man.square().index() / 8 + man.square().index()) % 2;
    match men.next() {
        Some(first) if first.role() == Role::Knight => men.next().is_none(),
        Some(first) => men
            .chain([first])
            .all(|man| man.role() == Role::Bishop && shade(man) == shade(first)),
        None => true,
    }
}
