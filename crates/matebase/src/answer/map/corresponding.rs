//! The mutual zugzwangs of the two kings.

use super::survey::{lacks_result, survey};
use crate::answer::effort::Effort;
use crate::answer::prover::Prover;
use crate::chess::{Bounds, Color, Error, Man, Position, Role, Square};
use crate::prove::Shortfall;

/// What [`Prover::corresponding`] knows. In each pair of squares, White's king comes first.
#[derive(Clone, Debug)]
pub struct Correspondence {
    position: Position,
    pairs: Vec<[Square; 2]>,
    open: Vec<[Square; 2]>,
    shortfall: Option<Shortfall>,
}

impl Correspondence {
    /// The position whose kings were moved about.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The placements of the kings that are proved to be mutual zugzwangs, in order of their squares.
    pub fn pairs(&self) -> &[[Square; 2]] {
        &self.pairs
    }

    /// The placements that are proved neither to be mutual zugzwangs nor to be none.
    pub fn open(&self) -> &[[Square; 2]] {
        &self.open
    }

    /// What ran out, if some placement is [open](Correspondence::open).
    pub fn shortfall(&self) -> Option<Shortfall> {
        self.shortfall
    }

    /// Whether each side would do better if the other had to move, from the bounds of one placement with either to move.
    /// `None` if they leave that open. The clock is ignored.
    pub fn is_mutual(to_move: Bounds, other_to_move: Bounds) -> Option<bool> {
        let after_a_pass = !other_to_move;
        if to_move.at_most() < after_a_pass.at_least() {
            Some(true)
        } else {
            (to_move.at_least() >= after_a_pass.at_most()).then_some(false)
        }
    }
}

impl Prover {
    /// The corresponding squares: the placements of both kings that are mutual zugzwangs, with all other men staying.
    /// Nobody may castle or take en passant in them.
    ///
    /// The effort is spent as in [`Prover::survey`].
    ///
    /// # Errors
    ///
    /// [`Error::Map`] if a side has no king, and otherwise as for [`Prover::prove`].
    pub fn corresponding(
        &self,
        position: &Position,
        effort: &Effort,
    ) -> Result<Correspondence, Error> {
        if position.material().is_kingless() {
            return Err(Error::Map {
                cause: "corresponding squares need both kings".into(),
            });
        }
        let others = Vec::from_iter(position.men().filter(|man| man.role() != Role::King));
        let (mut placements, mut positions) = (Vec::new(), Vec::new());
        for kings in Square::all().flat_map(|white| Square::all().map(move |black| [white, black]))
        {
            let men = Color::BOTH.map(|color| Man::new(color, Role::King, kings[color as usize]));
            let men = || others.iter().copied().chain(men);
            if let [Ok(white), Ok(black)] = Color::BOTH.map(|turn| Position::from_men(men(), turn))
            {
                placements.push(kings);
                positions.extend([white, black]);
            }
        }
        // Each placement has two positions in a row.
        let is_mutual = |bounds: &[Bounds], index: usize| {
            Correspondence::is_mutual(bounds[index], bounds[index ^ 1])
        };
        let survey = survey(
            &self.0,
            &positions,
            Some(position),
            effort,
            &|bounds, index| lacks_result(bounds, index) && is_mutual(bounds, index).is_none(),
        )?;
        let with = |verdict: Option<bool>| {
            let numbered = placements.iter().enumerate();
            let found =
                numbered.filter(|(place, _)| is_mutual(&survey.bounds, 2 * place) == verdict);
            found.map(|(_, &kings)| kings).collect()
        };
        Ok(Correspondence {
            position: position.clone(),
            pairs: with(Some(true)),
            open: with(None),
            shortfall: survey.shortfall,
        })
    }
}
