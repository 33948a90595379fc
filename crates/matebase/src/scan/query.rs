//! What a search of a whole ending looks for.

use crate::chess::{Bitboard, Color, Man, Outcome, Role, Symmetry};

/// Which positions to look for. The default is all, and each method narrows it.
///
/// The clock is ignored, and there are no en passant or castling rights.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Query {
    pub(super) turn: Option<Color>,
    pub(super) outcome: Option<Outcome>,
    pub(super) dtm: Option<u32>,
    pub(super) mutual_zugzwang: bool,
    pub(super) only_move: bool,
    /// The squares on which men must stand, by colour and role.
    squares: [[u64; 6]; 2],
    /// Whether a promotion matches, by role.
    pub(super) promotions: Option<[bool; 6]>,
    pub(super) colors_swapped: bool,
}

impl Query {
    /// Only positions with this side to move. White is the side that the material names first.
    pub fn turn(self, turn: Color) -> Query {
        Query {
            turn: Some(turn),
            ..self
        }
    }

    /// Only positions with this outcome for the side to move.
    pub fn outcome(self, outcome: Outcome) -> Query {
        Query {
            outcome: Some(outcome),
            ..self
        }
    }

    /// Only positions this many plies from mate: odd if the side to move wins, even if it loses.
    pub fn dtm(self, plies: u32) -> Query {
        Query {
            dtm: Some(plies),
            ..self
        }
    }

    /// Only positions in which each side would have a better outcome if the other had to move. White is to move, unless
    /// [`Query::turn`] says otherwise.
    pub fn mutual_zugzwang(self) -> Query {
        Query {
            mutual_zugzwang: true,
            ..self
        }
    }

    /// Only positions in which exactly one move keeps the win or the draw.
    pub fn only_move(self) -> Query {
        Query {
            only_move: true,
            ..self
        }
    }

    /// Only positions with this man on his square, beside any that are named already. No image then stands in for a
    /// match.
    pub fn at(mut self, man: Man) -> Query {
        self.squares[man.color() as usize][man.role() as usize] |= Bitboard::from(man.square()).0;
        self
    }

    /// Only positions in which every best move, by outcome and DTM, is a promotion to one of these.
    pub fn promotes(self, roles: &[Role]) -> Query {
        Query {
            promotions: Some(Role::ALL.map(|role| roles.contains(&role))),
            ..self
        }
    }

    /// White is the side that the material names second, both in the query and in what is found.
    pub fn colors_swapped(self) -> Query {
        Query {
            colors_swapped: true,
            ..self
        }
    }

    /// The men on named squares, as the table sees them.
    pub(super) fn men(&self) -> Vec<Man> {
        let mirror = Symmetry::mirror(false, self.colors_swapped);
        let mut men = Vec::new();
        for color in Color::BOTH {
            for role in Role::ALL {
                let squares =
                    mirror.preimage(Bitboard(self.squares[color as usize][role as usize]));
                let color = color.flipped_if(self.colors_swapped);
                men.extend(
                    squares
                        .into_iter()
                        .map(|square| Man::new(color, role, square)),
                );
            }
        }
        men
    }
}
