//! Which materials there are: their names, their limit, and what they lead to.

use std::collections::BTreeSet;
use std::str::FromStr;

use super::error::Error;
use super::man::{Color, Piece, Role};
use super::material::Material;
use crate::sort;

/// The most men that a table has.
pub(crate) const MAX_MEN: usize = 6;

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
        sort::by_key(&mut all, |ending: &Material| ending.build_order());
        Ok(all)
    }

    fn with_one_more(self) -> impl Iterator<Item = Material> {
        Color::BOTH.into_iter().flat_map(move |color| {
            Role::ALL[1..]
                .iter()
                .map(move |&role| Material::of(self.pieces().chain([Piece { color, role }])).0)
        })
    }
}

/// These materials and all that they can lead to, each after all that it needs.
pub(crate) fn with_descendants(materials: &[Material]) -> Vec<Material> {
    descend(materials.to_vec(), |_| true)
}

/// As [`with_descendants`], but it only goes on from the materials that are `passed`.
pub(crate) fn descend(mut next: Vec<Material>, passed: impl Fn(Material) -> bool) -> Vec<Material> {
    let mut found = BTreeSet::new();
    while let Some(material) = next.pop() {
        if found.insert(material) && passed(material) {
            next.extend(material.children());
        }
    }
    let mut ordered = Vec::from_iter(found);
    sort::by_key(&mut ordered, |material| material.build_order());
    ordered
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
