//! Tells which side of a game somebody played.

use std::str::FromStr;

use matebase::Color;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::pgn::WrittenGame;

/// A name, or some of its words in any order. Case and accents do not count.
#[derive(Clone, Debug)]
pub struct Player {
    words: Vec<String>,
}

/// The text that was to name a [`Player`] has no word.
#[derive(Debug, thiserror::Error)]
#[error("a name needs a letter or a digit")]
pub struct NoName;

impl Player {
    /// The sides whose tags have the name: none, one or both.
    pub fn sides(&self, game: &WrittenGame) -> Vec<Color> {
        let mut sides = vec![Color::White, Color::Black];
        sides.retain(|side| {
            game.tag_text(&side.to_string())
                .is_some_and(|name| self.is_called(&name))
        });
        sides
    }

    fn is_called(&self, name: &str) -> bool {
        let name = words(name);
        self.words.iter().all(|word| name.contains(word))
    }
}

impl FromStr for Player {
    type Err = NoName;

    fn from_str(name: &str) -> Result<Player, NoName> {
        let words = words(name);
        if words.is_empty() {
            Err(NoName)
        } else {
            Ok(Player { words })
        }
    }
}

/// The words of a name, in capitals and without accents. An underscore parts no words, as `ann` and `ann_2` are two
/// accounts.
fn words(name: &str) -> Vec<String> {
    let plain: String = name.nfkd().filter(|&c| !is_combining_mark(c)).collect();
    let words = plain.split(|c: char| !c.is_alphanumeric() && c != '_');
    words
        .filter(|word| !word.is_empty())
        .map(str::to_uppercase)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_fits_by_whole_words_in_any_order_case_and_spelling_of_accents() {
        for (typed, tag, fits) in [
            ("exemple", "Exemple, Zoé", true),
            ("Zoe Exemple", "Exemple,Zoe\u{301}", true),
            ("WEISS", "Weiß, A.", true),
            ("Müller", "Müller-Exemple", true),
            ("образцов", "Образцов, Пётр", true),
            ("Exemp", "Exemple, Zoé", false),
            ("Zoé Autre", "Exemple, Zoé", false),
            ("pupil", "pupil_2", false),
        ] {
            let player: Player = typed.parse().unwrap();
            assert_eq!(player.is_called(tag), fits, "{typed} in {tag}");
        }
        assert!(" , ".parse::<Player>().is_err());
    }
}
