//! Which men each side has.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::man::{Color, Piece, Role};

/// The most men that the solver takes.
pub(crate) const MAX_MEN: usize = 6;

/// The men of an ending, such as `KQvKR`, or `RRvK` where one side has no king.
///
/// Colours are not told apart: `KRvKQ` is the same material as `KQvKR`. The side named first is
/// the one with no king, else the one with more men, else the one with stronger men.
///
/// ```
/// let material: matebase::Material = "krkq".parse()?;
/// assert_eq!(material.to_string(), "KQvKR");
/// assert_eq!(material.men(), 4);
/// # Ok::<(), matebase::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Material {
    /// White is the side named first. From the highest byte down: its men, its kings, and so on to its pawns.
    sides: [u64; 2],
}

impl Material {
    /// Every ending with two kings and from three to `men` men, each after all that it needs.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyMen`] if that is more than can be solved.
    pub fn up_to(men: usize) -> Result<Vec<Material>, Error> {
        within_limit(men)?;
        let kings = Color::BOTH.map(|color| Piece {
            color,
            role: Role::King,
        });
        let mut all = Vec::new();
        let mut endings = BTreeSet::from([Material::of(kings).0]);
        for _ in 2..men {
            endings = endings
                .iter()
                .flat_map(|ending| ending.with_one_more())
                .collect();
            all.extend(&endings);
        }
        all.sort_by_key(|ending: &Material| ending.build_order());
        Ok(all)
    }

    /// The number of men, kings and pawns included.
    pub fn men(self) -> usize {
        ((self.sides[0] + self.sides[1]) >> 48) as usize
    }

    /// The material of these men, and whether their colours must be swapped to match it.
    pub(crate) fn of(pieces: impl IntoIterator<Item = Piece>) -> (Material, bool) {
        let mut sides = [0; 2];
        for piece in pieces {
            sides[piece.color as usize] += 1 << Material::shift(piece.role) | 1 << 48;
        }
        let precedence = |side: u64| (Reverse((side >> Material::shift(Role::King)) as u8), side);
        let flip = precedence(sides[1]) > precedence(sides[0]);
        (
            Material {
                sides: if flip { [sides[1], sides[0]] } else { sides },
            },
            flip,
        )
    }

    fn shift(role: Role) -> u32 {
        40 - 8 * role as u32
    }

    pub(crate) fn count(self, color: Color, role: Role) -> usize {
        ((self.sides[color as usize] >> Material::shift(role)) as u8).into()
    }

    /// Whether both sides have the same men.
    pub(crate) fn is_even(self) -> bool {
        self.sides[0] == self.sides[1]
    }

    /// Whether one side has no king. It is then the side named first.
    pub(crate) fn is_kingless(self) -> bool {
        self.count(Color::White, Role::King) == 0
    }

    pub(crate) fn pawns(self) -> usize {
        self.count(Color::White, Role::Pawn) + self.count(Color::Black, Role::Pawn)
    }

    /// The men, in the order in which they are written.
    pub(crate) fn pieces(self) -> impl Iterator<Item = Piece> {
        Color::BOTH.into_iter().flat_map(move |color| {
            Role::ALL.into_iter().flat_map(move |role| {
                std::iter::repeat_n(Piece { color, role }, self.count(color, role))
            })
        })
    }

    /// A capture leaves fewer men and a promotion fewer pawns, so both lead to a smaller key.
    pub(crate) fn build_order(self) -> impl Ord {
        (self.men(), self.pawns(), Reverse(self))
    }

    /// The endings that one capture or one promotion leads to.
    pub(crate) fn children(self) -> impl Iterator<Item = Material> {
        self.pieces()
            .enumerate()
            .filter(|(_, piece)| piece.role != Role::King)
            .flat_map(move |(i, piece)| {
                let promotions = Role::PROMOTIONS
                    .into_iter()
                    .filter(move |_| piece.role == Role::Pawn);
                promotions
                    .map(move |role| Some(Piece { role, ..piece }))
                    .chain([None])
                    .map(move |becomes| {
                        Material::of(
                            self.pieces().enumerate().filter_map(|(j, other)| {
                                if j == i { becomes } else { Some(other) }
                            }),
                        )
                        .0
                    })
            })
    }

    fn with_one_more(self) -> impl Iterator<Item = Material> {
        Color::BOTH.into_iter().flat_map(move |color| {
            Role::ALL[1..]
                .iter()
                .map(move |&role| Material::of(self.pieces().chain([Piece { color, role }])).0)
        })
    }
}

pub(crate) fn within_limit(men: usize) -> Result<(), Error> {
    if men > MAX_MEN {
        return Err(Error::TooManyMen {
            men,
            limit: MAX_MEN,
        });
    }
    Ok(())
}

impl FromStr for Material {
    type Err = Error;

    fn from_str(text: &str) -> Result<Material, Error> {
        let refuse = |cause: String| Error::Material { cause };
        let name = text.trim().to_ascii_uppercase();
        if name.len() > 33 {
            return Err(refuse("it names more than 32 men".into()));
        }
        if let Some(letter) = name
            .chars()
            .find(|&c| c != 'V' && Role::from_letter(c).is_none())
        {
            return Err(refuse(format!(
                "{letter:?} is not one of the letters K, Q, R, B, N and P"
            )));
        }
        // Without a `v`, the second side starts at the last king.
        let sides = name
            .split_once('V')
            .or_else(|| name.rfind('K').map(|king| name.split_at(king)));
        let Some((white, black)) = sides.filter(|(white, black)| {
            !white.is_empty() && !black.is_empty() && !black.contains('V')
        }) else {
            return Err(refuse("it must name two sides, as in KQvKR".into()));
        };
        let pieces = [(Color::White, white), (Color::Black, black)]
            .into_iter()
            .flat_map(|(color, side)| {
                side.chars()
                    .filter_map(Role::from_letter)
                    .map(move |role| Piece { color, role })
            });
        let (material, _) = Material::of(pieces);
        match Color::BOTH.map(|color| material.count(color, Role::King)) {
            [0, 0] => Err(refuse("neither side has a king".into())),
            [0 | 1, 1] => Ok(material),
            _ => Err(refuse("one side has more than one king".into())),
        }
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |color: Color| -> String {
            self.pieces()
                .filter(|piece| piece.color == color)
                .map(|piece| piece.role.letter())
                .collect()
        };
        f.pad(&format!("{}v{}", side(Color::White), side(Color::Black)))
    }
}

impl fmt::Debug for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_one_name() {
        for (text, name) in [
            ("KRvKQ", "KQvKR"),
            ("kqkr", "KQvKR"),
            ("KQvKRB", "KRBvKQ"),
            ("KPRvKR", "KRPvKR"),
            ("KvRR", "RRvK"),
            ("RRK", "RRvK"),
            ("KQRvN", "NvKQR"),
        ] {
            assert_eq!(text.parse::<Material>().unwrap().to_string(), name);
        }
    }

    #[test]
    fn bad_names_say_why() {
        for (text, cause) in [
            ("", "two sides"),
            ("KQ", "two sides"),
            ("KvKvK", "two sides"),
            ("KXvK", "'X'"),
            ("KévK", "'é'"),
            ("QvR", "neither side"),
            ("KKvK", "more than one king"),
            ("KKvQ", "more than one king"),
            (&"Q".repeat(300), "more than 32"),
        ] {
            let error = text.parse::<Material>().unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    #[test]
    fn there_are_145_endings_of_up_to_five_men() {
        assert_eq!(
            [2, 3, 4, 5, 6].map(|men| Material::up_to(men).unwrap().len()),
            [0, 5, 35, 145, 510]
        );
    }
}
