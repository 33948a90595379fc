//! The piece list, as in `WKa1 BKa3 WRc2 BQd2 B`.

use matebase::{Color, Man, Role, Square};

use super::InputError;

fn color(letter: &str) -> Option<Color> {
    match letter {
        "W" | "w" => Some(Color::White),
        "B" | "b" => Some(Color::Black),
        _ => None,
    }
}

pub(super) fn man(word: &str) -> Option<Man> {
    let role = Role::from_letter(word.get(1..2)?.chars().next()?)?;
    Some(Man::new(
        color(word.get(..1)?)?,
        role,
        Square::from_name(&word.get(2..)?.to_ascii_lowercase())?,
    ))
}

/// The men, each on a square of his own, and the side to move.
pub fn read_men(text: &str) -> Result<(Vec<Man>, Color), InputError> {
    let mut words: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || c == ',')
        .filter(|word| !word.is_empty())
        .collect();
    let turn = words.pop().and_then(color).ok_or(InputError::NoTurn)?;
    let mut men: Vec<Man> = Vec::new();
    for word in words {
        let man = man(word).ok_or_else(|| InputError::NoMan(word.into()))?;
        if men.iter().any(|other| other.square() == man.square()) {
            return Err(InputError::SharedSquare(man.square()));
        }
        men.push(man);
    }
    Ok((men, turn))
}

pub(super) fn is_piece_list(text: &str) -> bool {
    text.matches('/').count() < 7
        && text
            .split(|c: char| !c.is_alphanumeric())
            .any(|word| man(word).is_some())
        && !text.contains("://")
}
