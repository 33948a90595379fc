//! Drops the rights that board editors leave behind, and that no man can use. A right that a man might use is left to
//! be refused.

use matebase::{Color, Man, Position, Role, Square};
use shakmaty::CastlingMode;

use super::InputError;
use super::fields::{CASTLING, EN_PASSANT, Fields, TURN};

impl Fields {
    /// Drops each right that no man can use, with a note. Chess960 keeps its rights to castle, as a king and a rook may
    /// have them wherever they stand.
    pub(super) fn drop_stale_rights(&mut self, mode: CastlingMode) -> Result<(), InputError> {
        let [rights, square] =
            [CASTLING, EN_PASSANT].map(|place| self.get(place).unwrap_or("-").to_string());
        if rights == "-" && square == "-" && self.stray_rights.is_empty() {
            return Ok(());
        }
        let position: Position = self.fen_up_to(TURN).parse()?;
        if let Some(word) = self
            .stray_rights
            .iter()
            .find(|word| is_usable(&position, word))
        {
            return Err(InputError::StrayRight(word.clone()));
        }
        if mode == CastlingMode::Standard && rights.chars().all(char::is_alphabetic) {
            let (stale, kept): (String, String) = rights
                .chars()
                .partition(|&letter| is_stale_castling(&position, letter));
            self.notes.extend(stale.chars().map(|letter| {
                format!(
                    "the castling right {letter} is dropped, as its king or rook is not at home"
                )
            }));
            self.set(CASTLING, kept);
        }
        if is_stale_en_passant(&position, &square) {
            self.notes.push(format!(
                "the en passant square {square} is dropped, as no pawn can have passed it"
            ));
            self.set(EN_PASSANT, String::new());
        }
        Ok(())
    }
}

/// Whether the position could have this en passant square, or one of these castling rights.
fn is_usable(position: &Position, right: &str) -> bool {
    match Square::from_name(right) {
        Some(square) => position.clone().with_en_passant(square).is_ok(),
        None => right
            .chars()
            .any(|letter| !is_stale_castling(position, letter)),
    }
}

fn is_stale_castling(position: &Position, letter: char) -> bool {
    let (color, rank) = if letter.is_ascii_uppercase() {
        (Color::White, '1')
    } else {
        (Color::Black, '8')
    };
    let lacks = |role: Role, file: char| !stands(position, color, role, [file, rank]);
    match letter.to_ascii_lowercase() {
        'k' => lacks(Role::King, 'e') || lacks(Role::Rook, 'h'),
        'q' => lacks(Role::King, 'e') || lacks(Role::Rook, 'a'),
        file @ 'a'..='h' => lacks(Role::Rook, file),
        _ => false,
    }
}

fn is_stale_en_passant(position: &Position, square: &str) -> bool {
    let landing = if position.turn() == Color::White {
        '5'
    } else {
        '4'
    };
    let file = Square::from_name(square).and(square.chars().next());
    file.is_some_and(|file| !stands(position, !position.turn(), Role::Pawn, [file, landing]))
}

fn stands(position: &Position, color: Color, role: Role, square: [char; 2]) -> bool {
    Square::from_name(&String::from_iter(square))
        .is_some_and(|square| position.man_on(square) == Some(Man::new(color, role, square)))
}
