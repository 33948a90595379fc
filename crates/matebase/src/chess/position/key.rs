//! A position in 40 bytes, for hash maps.

use shakmaty::{Color, Square};

use super::rules::Rules;

/// A position without its clock and its move number. See [`Position::key`](crate::Position::key).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PositionKey {
    /// Three bits for each square number its role from 1 to 6, or 7 for a rook that may castle.
    roles: (u64, u64, u64),
    white: u64,
    turn: Color,
    en_passant: Option<Square>,
}

impl PositionKey {
    /// The key as kept proofs hold it.
    pub(crate) fn words(&self) -> [u64; 5] {
        let rights =
            2 * self.en_passant.map_or(0, |square| square as u64) + u64::from(self.turn.is_white());
        [self.roles.0, self.roles.1, self.roles.2, self.white, rights]
    }

    /// A hash that is the same in every process and release, as the files of kept proofs are named by it.
    #[inline]
    pub(crate) fn stable_hash(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(bytemuck::bytes_of(&self.words()))
    }

    pub(crate) fn from_words([low, middle, high, white, rights]: [u64; 5]) -> Option<PositionKey> {
        Some(PositionKey {
            roles: (low, middle, high),
            white,
            turn: Color::from_white(rights & 1 == 1),
            en_passant: Some(Square::try_from(rights / 2).ok()?).filter(|_| rights > 1),
        })
    }

    #[inline]
    pub(super) fn of(rules: &Rules) -> PositionKey {
        let (board, castlers) = (rules.board(), rules.castlers());
        PositionKey {
            roles: (
                (board.pawns() | board.bishops() | board.queens() | castlers).0,
                (board.knights() | board.bishops() | board.kings() | castlers).0,
                (board.rooks() | board.queens() | board.kings()).0,
            ),
            white: board.white().0,
            turn: rules.turn(),
            en_passant: rules.en_passant(),
        }
    }
}
