//! The ways out of a part: captures, and moves of its fixed men.

use crate::bitboard::{A_FILE, FIRST_RANK, H_FILE, LAST_RANK, Squares, bit, holds};
use crate::geometry::{attacks, between, pawn_attacks, pushes};
use crate::man::{Color, Piece, Role};
use crate::table::{Ending, Layout, Lineup, SLOTS};

/// The men after a move, and who moves next.
#[derive(Clone, Copy)]
pub(super) struct Child {
    pub lineup: Lineup,
    pub turn: Color,
}

/// What holds a child's scores: an ending, and the colour of a pawn that stands ready to be promoted.
pub(super) type Source = (Ending, Option<Color>);

impl Child {
    pub fn source(&self) -> Source {
        let (ending, flip) = self.lineup.ending();
        let [white, black] = self.lineup.pawns();
        let promoted = (white | black) & (FIRST_RANK | LAST_RANK) != 0;
        (
            ending,
            promoted.then_some(if flip { self.turn } else { !self.turn }),
        )
    }
}

/// A mobile man has just taken another, who is still drawn on the same square.
pub(super) struct Capture {
    pub victim: usize,
    pub taker: usize,
    pub child: Child,
}

/// A move of a fixed man.
pub(super) struct Exit {
    pub mover: usize,
    /// A mobile man who must stand on the mover's new square, to be taken.
    pub victim: Option<usize>,
    /// The squares that must be empty, beside the new one.
    pub passes: u64,
    /// The squares that must not be attacked, beside the king's new one.
    pub safe: u64,
    pub zeroing: bool,
    pub child: Child,
    /// The replies by en passant, which the child's table knows nothing of.
    pub replies: Vec<Child>,
}

/// The captures that lead to `turn` being to move.
pub(super) fn captures(layout: &Layout, lineup: &Lineup, turn: Color) -> Vec<Capture> {
    let victims = lineup
        .iter()
        .filter(|(_, man)| man.color == turn && man.role != Role::King);
    let takers = || {
        lineup
            .iter()
            .filter(|&(slot, man)| slot < layout.mobile && man.color != turn)
    };
    let capture = |victim: usize, taker: usize| {
        let mut lineup = *lineup;
        lineup.remove(victim);
        Capture {
            victim,
            taker,
            child: Child { lineup, turn },
        }
    };
    victims
        .flat_map(|(victim, _)| takers().map(move |(taker, _)| capture(victim, taker)))
        .collect()
}

/// The moves of the fixed men of `turn`, each once for every mobile man that it could take.
pub(super) fn exits(layout: &Layout, lineup: &Lineup, turn: Color) -> Vec<Exit> {
    let mut exits = Exits {
        lineup,
        mobile: layout.mobile,
        turn,
        found: Vec::new(),
    };
    let occupied = exits.fixed().fold(0, |occupied, (slot, _)| {
        occupied | bit(lineup.squares[slot])
    });
    for (slot, man) in exits.fixed().filter(|(_, man)| man.color == turn) {
        if man.role == Role::Pawn {
            exits.pawn_moves(slot, occupied);
            continue;
        }
        for to in Squares(attacks(man.role, lineup.squares[slot], occupied)) {
            exits.take(slot, to);
            if !holds(occupied, to) {
                exits.found.push(exits.step(slot, to));
            }
        }
        if man.role == Role::Rook {
            exits.castle(slot, occupied);
        }
    }
    exits.found
}

struct Exits<'a> {
    lineup: &'a Lineup,
    mobile: usize,
    turn: Color,
    found: Vec<Exit>,
}

impl<'a> Exits<'a> {
    fn fixed(&self) -> impl Iterator<Item = (usize, Piece)> + use<'a> {
        let mobile = self.mobile;
        self.lineup.iter().filter(move |&(slot, _)| slot >= mobile)
    }

    /// A move that takes nothing.
    fn step(&self, mover: usize, to: u8) -> Exit {
        let mut lineup = *self.lineup;
        let role = lineup.men[mover].map(|man| man.role);
        lineup.squares[mover] = to;
        for (slot, _) in self.fixed().filter(|&(slot, man)| {
            slot == mover || role == Some(Role::King) && man.color == self.turn
        }) {
            lineup.castlers &= !(1 << slot);
        }
        Exit {
            mover,
            victim: None,
            passes: between(self.lineup.squares[mover], to),
            safe: 0,
            zeroing: role == Some(Role::Pawn),
            child: Child {
                lineup,
                turn: !self.turn,
            },
            replies: Vec::new(),
        }
    }

    /// Every capture on `to`: of the fixed man who stands there, else of each mobile man.
    fn take(&mut self, mover: usize, to: u8) {
        let standing = self
            .fixed()
            .find(|&(slot, _)| self.lineup.squares[slot] == to)
            .map(|(slot, _)| slot);
        for (slot, man) in self.lineup.iter() {
            if standing.map_or(slot < self.mobile, |fixed| slot == fixed)
                && man.color != self.turn
                && man.role != Role::King
            {
                let mut exit = self.step(mover, to);
                exit.child.lineup.remove(slot);
                self.found.push(Exit {
                    victim: standing.is_none().then_some(slot),
                    zeroing: true,
                    ..exit
                });
            }
        }
    }

    fn pawn_moves(&mut self, pawn: usize, occupied: u64) {
        let from = self.lineup.squares[pawn];
        for to in Squares(pawn_attacks(self.turn, from)) {
            self.take(pawn, to);
        }
        for to in Squares(pushes(self.turn, from, occupied)) {
            let replies = if from.abs_diff(to) == 16 {
                self.en_passant(pawn, to)
            } else {
                Vec::new()
            };
            self.found.push(Exit {
                replies,
                ..self.step(pawn, to)
            });
        }
    }

    /// The captures of a pawn that has made its double step to `two`.
    fn en_passant(&self, pawn: usize, two: u8) -> Vec<Child> {
        let beside = bit(two) << 1 & !A_FILE | bit(two) >> 1 & !H_FILE;
        let enemy = Piece {
            color: !self.turn,
            role: Role::Pawn,
        };
        let takers = self
            .fixed()
            .filter(|&(slot, man)| man == enemy && holds(beside, self.lineup.squares[slot]));
        let take = |(taker, _): (usize, Piece)| {
            let mut lineup = *self.lineup;
            lineup.remove(pawn);
            lineup.squares[taker] = (lineup.squares[pawn] + two) / 2;
            Child {
                lineup,
                turn: self.turn,
            }
        };
        takers.map(take).collect()
    }

    fn castle(&mut self, rook: usize, occupied: u64) {
        let own_king = Some(Piece {
            color: self.turn,
            role: Role::King,
        });
        let Some(king) = (0..SLOTS).find(|&slot| self.lineup.men[slot] == own_king) else {
            return;
        };
        let (from, corner) = (self.lineup.squares[king], self.lineup.squares[rook]);
        let (crossed, to) = if corner > from {
            (from + 1, from + 2)
        } else {
            (from - 1, from - 2)
        };
        if between(from, corner) & occupied == 0 {
            let mut exit = self.step(king, to);
            exit.child.lineup.squares[rook] = crossed;
            self.found.push(Exit {
                passes: between(from, corner),
                safe: bit(from) | bit(crossed),
                ..exit
            });
        }
    }
}
