//! The result with one man on each square.

use super::survey::{lacks_result, survey};
use crate::answer::effort::Effort;
use crate::answer::prover::Prover;
use crate::chess::{Bounds, Color, Error, Man, Position, Square};
use crate::prove::Shortfall;

/// What [`Prover::map`] knows: the result with one man on each square, and all else staying.
#[derive(Clone, Debug)]
pub struct Map {
    position: Position,
    man: Man,
    squares: Vec<(Square, Bounds)>,
    shortfall: Option<Shortfall>,
}

impl Map {
    /// The position that was mapped.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The man who is moved about, on his square in the [position](Map::position).
    pub fn man(&self) -> Man {
        self.man
    }

    /// From a1 to h8, each square on which the man makes a legal position, with its bounds for the side to move.
    pub fn squares(&self) -> &[(Square, Bounds)] {
        &self.squares
    }

    /// The bounds with the man on a square, unless that would be illegal.
    pub fn get(&self, square: Square) -> Option<Bounds> {
        let found = self.squares.iter().find(|(other, _)| *other == square);
        found.map(|&(_, bounds)| bounds)
    }

    /// How many squares are not settled.
    pub fn open(&self) -> usize {
        let squares = self.squares.iter();
        squares.filter(|(_, at)| at.result().is_none()).count()
    }

    /// What ran out, if some square is not settled.
    pub fn shortfall(&self) -> Option<Shortfall> {
        self.shortfall
    }
}

impl Prover {
    /// The result with the man from `square` on each square, placed as by [`Position::with_man_moved`].
    ///
    /// The effort is spent as in [`Prover::survey`].
    ///
    /// ```
    /// use matebase::{Effort, Outcome, Prover, Square, Tablebase};
    ///
    /// let square = |name| Square::from_name(name).unwrap();
    /// let position = "8/4k3/8/8/4P3/8/8/4K3 b".parse()?;
    /// let map = Prover::new(&Tablebase::default()).map(&position, square("e1"), &Effort::default())?;
    /// assert_eq!(map.get(square("e5")).unwrap().result(), Some(Outcome::Loss));
    /// assert_eq!(map.get(square("e3")).unwrap().result(), Some(Outcome::Draw));
    /// assert_eq!(map.get(square("e6")), None);
    /// # Ok::<(), matebase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Map`] if no man stands on the square, and otherwise as for [`Prover::prove`].
    pub fn map(&self, position: &Position, square: Square, effort: &Effort) -> Result<Map, Error> {
        let man = position.man_on(square).ok_or_else(|| Error::Map {
            cause: format!("no man stands on {square}"),
        })?;
        let placed = |to| {
            Some((
                to,
                position.with_man_moved(square, to, position.turn()).ok()?,
            ))
        };
        // A pawn's slice needs those ahead of it, and is the mirror image of the other wing's. So the cache still has them.
        let last_rank = if man.color() == Color::White { 7 } else { 0 };
        let of_file = |file: u8| (0..8).map(move |steps| Square((last_rank ^ steps) * 8 + file));
        let in_order = [0, 7, 1, 6, 2, 5, 3, 4].into_iter().flat_map(of_file);
        let (squares, positions): (Vec<Square>, Vec<Position>) =
            in_order.filter_map(placed).unzip();
        let survey = survey(&self.0, &positions, Some(position), effort, &lacks_result)?;
        let with_bounds = |to| {
            Some((
                to,
                survey.bounds[squares.iter().position(|&one| one == to)?],
            ))
        };
        Ok(Map {
            position: position.clone(),
            man,
            squares: Square::all().filter_map(with_bounds).collect(),
            shortfall: survey.shortfall,
        })
    }
}
