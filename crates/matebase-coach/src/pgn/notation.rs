//! Reads a move as people type it.

use shakmaty::san::San;
use shakmaty::{CastlingMode, CastlingSide, File, Move, MoveList, Rank, Role};

use super::{Letters, MoveError};

/// What may stand within a move, and says nothing that the board does not.
const JOINERS: &str = "xXх×:-‑–—−=/+()\u{fe0e}\u{fe0f}";

/// The one legal move that `text` can mean.
pub(super) fn read_move(
    text: &str,
    legal: &MoveList,
    letters: &Letters,
) -> Result<Move, MoveError> {
    let bare = bare(text);
    if bare.chars().all(|c| "0OoО".contains(c)) && (2..=3).contains(&bare.chars().count()) {
        let side = CastlingSide::from_king_side(bare.chars().count() == 2);
        let castling = legal
            .iter()
            .find(|legal| legal.castling_side() == Some(side));
        return castling.copied().ok_or(MoveError::Illegal);
    }
    let pattern = Pattern::read(&bare, letters)?;
    let mut fitting = legal.clone();
    fitting.retain(|legal| pattern.fits(*legal));
    if pattern.promotion.is_none() && fitting.iter().any(|legal| legal.is_promotion()) {
        return Err(MoveError::NoPromotion);
    }
    fitting.retain(|legal| legal.promotion() == pattern.promotion);
    let name = |fitting: Move| San::disambiguate(fitting, legal).to_string();
    match fitting[..] {
        [] => Err(MoveError::Illegal),
        [only] => Ok(only),
        [one, other, ..] => Err(MoveError::Ambiguous(name(one), name(other))),
    }
}

/// Whether a word has the shape of a move, other than castling.
pub(super) fn is_move(text: &str, letters: &Letters) -> bool {
    Pattern::read(&bare(text), letters).is_ok()
}

/// The move with English piece letters, and otherwise as it is. Whatever is no move stays.
pub(super) fn in_english(text: &str, letters: &Letters) -> String {
    let bare = bare(text);
    let parts = split(&bare).filter(|_| is_move(text, letters));
    let mut text = text.to_string();
    if let Some((mover, _, promotion)) = parts {
        for (letter, place) in [
            (promotion, text.rfind(promotion)),
            (mover, text.find(mover)),
        ] {
            if let (Some(role), Some(place)) = (letters.role(letter), place) {
                text.replace_range(place..place + letter.len(), &role.upper_char().to_string());
            }
        }
    }
    text
}

/// A move with only its letters and squares. Cyrillic letters that look like files are taken as files.
fn bare(text: &str) -> String {
    let text = text.trim_end_matches(['+', '#', '†', '‡', '.', '…']);
    let text = ["e.p", "ep"]
        .iter()
        .find_map(|mark| text.strip_suffix(mark))
        .unwrap_or(text);
    let latin = |c: char| match c {
        'а' => 'a',
        'с' => 'c',
        'е' => 'e',
        other => other,
    };
    text.chars()
        .filter(|&c| !JOINERS.contains(c))
        .map(latin)
        .collect()
}

/// The mover's letter, the squares, and the letter of the promotion.
fn split(bare: &str) -> Option<(&str, &str, &str)> {
    if let [from @ b'a'..=b'h', to @ b'a'..=b'h', rest @ ..] = bare.as_bytes()
        && from.abs_diff(*to) == 1
        && !rest
            .iter()
            .any(|byte| byte.is_ascii_digit() || byte.is_ascii_lowercase())
    {
        return Some(("", &bare[..2], &bare[2..]));
    }
    let (rest, promotion) = bare.split_at(bare.rfind(|c: char| c.is_ascii_digit())? + 1);
    let (mover, squares) = rest.split_at(rest.find(|c| matches!(c, 'a'..='h' | '0'..='9'))?);
    Some((mover, squares, promotion))
}

struct Pattern {
    role: Option<Role>,
    file: Option<File>,
    rank: Option<Rank>,
    to_file: File,
    /// A pawn's capture may be written by its files alone, as in `ed`.
    to_rank: Option<Rank>,
    promotion: Option<Role>,
}

impl Pattern {
    fn read(bare: &str, letters: &Letters) -> Result<Pattern, MoveError> {
        let role = |letter: &str| match letters.role(letter) {
            None if letter.is_empty() => Ok(None),
            None if letter.chars().count() <= 2 && letter.chars().all(char::is_alphabetic) => {
                Err(MoveError::UnknownLetter(letter.into()))
            }
            None => Err(MoveError::NoMove),
            role => Ok(role),
        };
        let (mover, squares, promotion) = split(bare).ok_or(MoveError::NoMove)?;
        let to_rank = squares.chars().next_back().and_then(Rank::from_char);
        let before_rank = &squares.as_bytes()[..squares.len() - usize::from(to_rank.is_some())];
        let (&to_file, from) = before_rank.split_last().ok_or(MoveError::NoMove)?;
        let to_file = File::from_char(to_file.into()).ok_or(MoveError::NoMove)?;
        let file = from.first().and_then(|&byte| File::from_char(byte.into()));
        let rank = from.last().and_then(|&byte| Rank::from_char(byte.into()));
        if from.len() != usize::from(file.is_some()) + usize::from(rank.is_some()) {
            return Err(MoveError::NoMove);
        }
        Ok(Pattern {
            role: role(mover)?,
            file,
            rank,
            to_file,
            to_rank,
            promotion: role(promotion)?,
        })
    }

    /// Whether a legal move fits what is written, but for the promotion.
    fn fits(&self, legal: Move) -> bool {
        let uci = legal.to_uci(CastlingMode::Standard);
        let (Some(from), Some(to)) = (uci.from(), uci.to()) else {
            return false;
        };
        let whole_square = self.file.is_some() && self.rank.is_some();
        // With no letter the mover is a pawn, unless the square says who. With no file, a pawn goes straight on.
        let role = self.role.unwrap_or(if whole_square {
            legal.role()
        } else {
            Role::Pawn
        });
        let file = self.file.unwrap_or(if role == Role::Pawn {
            to.file()
        } else {
            from.file()
        });
        (role, file, self.to_file) == (legal.role(), from.file(), to.file())
            && self.rank.is_none_or(|rank| rank == from.rank())
            && self.to_rank.is_none_or(|rank| rank == to.rank())
            && (whole_square || !legal.is_castle())
    }
}
