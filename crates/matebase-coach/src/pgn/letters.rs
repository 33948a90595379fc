//! The letters that languages give to the pieces.

use std::fmt;
use std::str::FromStr;

use shakmaty::Role;

use super::PgnError;
use super::words::FIGURINES;

/// The roles, in the order of the letters below, and of the figurines.
const ROLES: [Role; 6] = [
    Role::King,
    Role::Queen,
    Role::Rook,
    Role::Bishop,
    Role::Knight,
    Role::Pawn,
];

/// All languages but Russian are from the PGN standard. The commonest come first, as they are suggested first.
const LANGUAGES: [(&str, &str); 18] = [
    ("en", "KQRBNP"),
    ("de", "KDTLSB"),
    ("es", "RDTACP"),
    ("fr", "RDTFCP"),
    ("ru", "Кр,Ф,Л,С,К,П"),
    ("cs", "KDVSJP"),
    ("da", "KDTLSB"),
    ("et", "KLVORP"),
    ("fi", "KDTLRP"),
    ("hu", "KVBFHG"),
    ("is", "KDHBRP"),
    ("it", "RDTACP"),
    ("nl", "KDTLPO"),
    ("no", "KDTLSB"),
    ("pl", "KHWGSP"),
    ("pt", "RDTBCP"),
    ("ro", "RDTNCP"),
    ("sv", "KDTLSB"),
];

/// The piece letters of a game. Figurines are read with any.
///
/// The letters are parsed from a language, as in `de`, or from the letters of king, queen, rook, bishop and knight, as in
/// `KDTLS` or `Кр,Ф,Л,С,К`. The default is English.
#[derive(Clone, Debug)]
pub struct Letters {
    name: String,
    /// The letters, in upper case.
    letters: Vec<String>,
}

impl Letters {
    fn new(name: &str, letters: &str) -> Letters {
        let letters = letters.to_uppercase();
        Letters {
            name: name.into(),
            letters: if letters.contains(',') {
                letters.split(',').map(String::from).collect()
            } else {
                letters.chars().map(String::from).collect()
            },
        }
    }

    pub(super) fn of_every_language() -> impl Iterator<Item = Letters> {
        LANGUAGES
            .iter()
            .map(|(name, letters)| Letters::new(name, letters))
    }

    pub(super) fn role(&self, letter: &str) -> Option<Role> {
        let letter = letter.to_uppercase();
        let figurine = FIGURINES
            .chars()
            .position(|figurine| letter.chars().eq([figurine]));
        let place = figurine.or_else(|| self.letters.iter().position(|own| *own == letter))?;
        Some(ROLES[place % ROLES.len()])
    }

    pub(super) fn is_english(&self) -> bool {
        Letters::default().letters.starts_with(&self.letters)
    }
}

impl Default for Letters {
    fn default() -> Letters {
        let (name, letters) = LANGUAGES[0];
        Letters::new(name, letters)
    }
}

impl FromStr for Letters {
    type Err = PgnError;

    fn from_str(text: &str) -> Result<Letters, PgnError> {
        if let Some(known) =
            Letters::of_every_language().find(|known| known.name.eq_ignore_ascii_case(text))
        {
            return Ok(known);
        }
        let given = Letters::new(text, text);
        let is_sound = |(place, letter): (usize, &String)| {
            !letter.is_empty()
                && letter.chars().all(char::is_alphabetic)
                && !given.letters[..place].contains(letter)
        };
        // A language's name, such as `dutch`, is no set of letters.
        let is_word = !text.contains(',') && text.contains(char::is_lowercase);
        if !is_word && given.letters.len() == 5 && given.letters.iter().enumerate().all(is_sound) {
            Ok(given)
        } else {
            Err(PgnError::UnknownLetters(text.into()))
        }
    }
}

impl fmt::Display for Letters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
