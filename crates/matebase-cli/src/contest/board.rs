//! A contest's board. Unlike a `Position`, it may start with the waiting side in check.
//!
//! The side to move must then reach a legal position, and may not take the king.

use matebase::{Color, Man, Position, Role, Square, Tablebase};
use shakmaty::{Bitboard, attacks};

#[derive(Clone)]
pub struct Board {
    /// The men: no pawns, and no two on one square.
    pub men: Vec<Man>,
    pub turn: Color,
    /// Attacks, though not moves, pass through other men.
    pub xray: bool,
}

pub struct BoardMove {
    /// The man who moves, on his old square.
    pub man: Man,
    pub to: Square,
    pub captures: bool,
    pub after: Board,
}

/// Plies to mate, which the side to move gives if they are odd and gets if even. `None` is a draw.
pub type Mate = Option<u32>;

fn reach(man: Man, blockers: Bitboard) -> Bitboard {
    let from = shakmaty::Square::new(man.square().index().into());
    let piece = shakmaty::Piece::from_char(man.role().letter());
    piece.map_or(Bitboard::EMPTY, |piece| {
        attacks::attacks(from, piece, blockers)
    })
}

fn bit(square: Square) -> Bitboard {
    Bitboard(1 << square.index())
}

impl Board {
    pub fn in_check(&self, color: Color) -> bool {
        let blockers = if self.xray {
            Bitboard::EMPTY
        } else {
            self.squares(|_| true)
        };
        let kings = self.squares(|man| man.color() == color && man.role() == Role::King);
        self.men
            .iter()
            .any(|&man| man.color() != color && (reach(man, blockers) & kings).any())
    }

    pub fn moves(&self) -> Vec<BoardMove> {
        let occupied = self.squares(|_| true);
        let barred = self.squares(|man| man.color() == self.turn || man.role() == Role::King);
        let mut moves = Vec::new();
        for &man in self.men.iter().filter(|man| man.color() == self.turn) {
            for to in (reach(man, occupied) & !barred)
                .into_iter()
                .filter_map(|to| Square::new(to.into()))
            {
                let stay = self
                    .men
                    .iter()
                    .copied()
                    .filter(|&other| other != man && other.square() != to);
                let men: Vec<Man> = stay
                    .chain([Man::new(man.color(), man.role(), to)])
                    .collect();
                moves.push(BoardMove {
                    man,
                    to,
                    captures: men.len() < self.men.len(),
                    after: Board {
                        men,
                        turn: !self.turn,
                        ..*self
                    },
                });
            }
        }
        moves.retain(|played| !played.after.in_check(self.turn));
        moves
    }

    pub fn is_mate(&self) -> bool {
        self.in_check(self.turn) && self.moves().is_empty()
    }

    /// The result of perfect play, and every move that keeps it.
    pub fn solve(&self, tablebase: &Tablebase) -> anyhow::Result<(Mate, Vec<BoardMove>)> {
        let mut judged = Vec::new();
        for played in self.moves() {
            let position = Position::from_men(played.after.men.iter().copied(), played.after.turn)?;
            let mate = if self.xray {
                tablebase.xray_dtm(&position)?
            } else {
                tablebase.value(&position)?.dtm()
            };
            judged.push((mate.map(|plies| plies + 1), played));
        }
        let worth = |mate: &Mate| {
            mate.map_or(0, |plies| {
                (i64::from(u32::MAX) - i64::from(plies)) * if plies % 2 == 1 { 1 } else { -1 }
            })
        };
        let best = judged
            .iter()
            .map(|(mate, _)| *mate)
            .max_by_key(worth)
            .unwrap_or_else(|| self.is_mate().then_some(0));
        Ok((
            best,
            judged
                .into_iter()
                .filter(|(mate, _)| *mate == best)
                .map(|(_, played)| played)
                .collect(),
        ))
    }

    fn squares(&self, wanted: impl Fn(Man) -> bool) -> Bitboard {
        self.men
            .iter()
            .filter(|&&man| wanted(man))
            .fold(Bitboard::EMPTY, |squares, man| squares | bit(man.square()))
    }
}
