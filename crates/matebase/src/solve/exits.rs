//! The ways out of a slice: captures by its mobile men, and moves of its fixed ones.

use crate::chess::geometry::{attacks, between, pawn_attacks, pushes};
use crate::chess::{Bitboard, Color, Lineup, Piece, Role, Square};
use crate::slice::{Layout, Location, Slice};

/// The men after a move, and who moves next. The mobile men keep their slots.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Child {
    pub lineup: Lineup,
    pub turn: Color,
}

impl Child {
    pub fn location(&self) -> Location {
        Location::of(&self.lineup, self.turn)
    }
}

/// One of the children whose scores a slice needs.
pub(crate) struct Edge {
    pub child: Child,
    pub zeroing: bool,
}

/// Every child of a slice, with either side to move.
pub(crate) fn edges(layout: &Layout, slice: Slice) -> Vec<Edge> {
    let lineup = layout.lineup(slice);
    let by_capture = |child: Child| Edge {
        child,
        zeroing: true,
    };
    let mut edges = Vec::new();
    for turn in Color::BOTH {
        edges.extend(
            captured(layout, &lineup, turn)
                .iter()
                .map(|capture| by_capture(capture.child)),
        );
        for exit in fixed_moves(layout, &lineup, turn) {
            edges.push(Edge {
                child: exit.child,
                zeroing: exit.zeroing,
            });
            edges.extend(exit.replies.into_iter().map(by_capture));
        }
    }
    edges
}

/// A man of a slice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Victim {
    Mobile { slot: usize },
    Fixed(Square),
}

/// A man has just been taken, by whichever mobile enemy shares his square.
pub(super) struct Capture {
    pub victim: Victim,
    pub child: Child,
}

/// A move of a fixed man.
pub(super) struct FixedMove {
    pub to: Square,
    /// The slot of a mobile man who must stand on `to`, to be taken.
    pub victim: Option<usize>,
    /// The squares that must be empty, beside `to`.
    pub passes: Bitboard,
    /// The squares on which the mover's king must not be in check, beside its new one.
    pub safe: Bitboard,
    pub zeroing: bool,
    pub child: Child,
    /// The replies by en passant, which the child's slice knows nothing of.
    pub replies: Vec<Child>,
}

/// The slots of one side's mobile men.
pub(super) fn mobile_men(layout: &Layout, side: Color) -> impl Iterator<Item = usize> {
    (0..layout.mobile).filter(move |&slot| layout.men()[slot].is_some_and(|man| man.color == side))
}

/// The captures by mobile men that lead to `turn` being to move.
pub(super) fn captured(layout: &Layout, lineup: &Lineup, turn: Color) -> Vec<Capture> {
    let mut captures = Vec::new();
    if mobile_men(layout, !turn).next().is_none() {
        return captures;
    }
    let mut add = |victim: Victim, lineup: Lineup| {
        captures.push(Capture {
            victim,
            child: Child { lineup, turn },
        })
    };
    for (slot, man) in lineup.pieces.iter() {
        if man.color == turn && man.role != Role::King {
            let is_mobile = slot < layout.mobile;
            let victim = if is_mobile {
                Victim::Mobile { slot }
            } else {
                Victim::Fixed(lineup.pieces.squares[slot])
            };
            add(victim, lineup.without_piece(slot));
        }
    }
    for pawn in lineup.pawns[turn] {
        add(Victim::Fixed(pawn), lineup.without_pawn(pawn));
    }
    captures
}

/// The moves of the fixed men of `turn`, each once for every mobile man that it could take.
pub(super) fn fixed_moves(layout: &Layout, lineup: &Lineup, turn: Color) -> Vec<FixedMove> {
    let castlers = || {
        lineup
            .pieces
            .iter()
            .filter(|&(slot, _)| slot >= layout.mobile)
    };
    let castlers_squares: Bitboard = castlers()
        .map(|(slot, _)| lineup.pieces.squares[slot])
        .collect();
    let mut generator = Generator {
        lineup,
        mobile: layout.mobile,
        turn,
        occupied: lineup.all_pawns() | castlers_squares,
        found: Vec::new(),
    };
    for (slot, man) in castlers().filter(|(_, man)| man.color == turn) {
        generator.castler_moves(slot, man.role);
    }
    for pawn in lineup.pawns[turn] {
        generator.pawn_moves(pawn);
    }
    generator.found
}

struct Generator<'a> {
    lineup: &'a Lineup,
    mobile: usize,
    turn: Color,
    /// The squares of the fixed men.
    occupied: Bitboard,
    found: Vec<FixedMove>,
}

impl Generator<'_> {
    fn castler_moves(&mut self, slot: usize, role: Role) {
        let from = self.lineup.pieces.squares[slot];
        for to in attacks(role, from, self.occupied) {
            let moved = self.move_castler(slot, to);
            self.take(from, to, moved);
            if !self.occupied.contains(to) {
                self.found.push(self.plain(from, to, moved));
            }
        }
        if role == Role::Rook {
            self.castle(slot);
        }
    }

    /// A rook gives up his own right, and a king both.
    fn move_castler(&self, mover: usize, to: Square) -> Lineup {
        let mut moved = *self.lineup;
        moved.pieces.squares[mover] = to;
        let is_king = moved.pieces.men[mover] == Some(Piece::new(self.turn, Role::King));
        for (slot, man) in self.lineup.pieces.iter() {
            if slot == mover || is_king && man.color == self.turn {
                moved.castlers &= !(1 << slot);
            }
        }
        moved
    }

    fn castle(&mut self, rook: usize) {
        let Some(king) = self
            .lineup
            .pieces
            .slot_of(Piece::new(self.turn, Role::King))
        else {
            return;
        };
        let from = self.lineup.pieces.squares[king];
        let corner = self.lineup.pieces.squares[rook];
        let passes = between(from, corner);
        if (passes & self.occupied).is_empty() {
            let to = Square(if corner > from {
                from.0 + 2
            } else {
                from.0 - 2
            });
            let crossed = from.halfway(to);
            let mut moved = self.move_castler(king, to);
            moved.pieces.squares[rook] = crossed;
            let safe = Bitboard::from(from).with(crossed);
            self.found.push(FixedMove {
                passes,
                safe,
                ..self.plain(from, to, moved)
            });
        }
    }

    fn pawn_moves(&mut self, from: Square) {
        for to in pawn_attacks(self.turn, from.into()) {
            self.take(from, to, self.move_pawn(from, to));
        }
        for to in pushes(self.turn, from, self.occupied) {
            let push = self.plain(from, to, self.move_pawn(from, to));
            let replies = push
                .passes
                .first()
                .map_or(Vec::new(), |passed| self.en_passant(from, passed, to));
            self.found.push(FixedMove {
                zeroing: true,
                replies,
                ..push
            });
        }
    }

    fn move_pawn(&self, from: Square, to: Square) -> Lineup {
        let mut moved = *self.lineup;
        moved.pawns[self.turn] = moved.pawns[self.turn].without(from).with(to);
        moved
    }

    /// The captures of a pawn that has made its double step.
    fn en_passant(&self, from: Square, passed: Square, to: Square) -> Vec<Child> {
        let takers = Bitboard::from(to).beside() & self.lineup.pawns[!self.turn];
        let take = |taker: Square| {
            let mut lineup = self.lineup.without_pawn(from).without_pawn(taker);
            lineup.pawns[!self.turn] |= passed.into();
            Child {
                lineup,
                turn: self.turn,
            }
        };
        takers.into_iter().map(take).collect()
    }

    /// A move that takes nothing and leaves the clock running.
    fn plain(&self, from: Square, to: Square, moved: Lineup) -> FixedMove {
        FixedMove {
            to,
            victim: None,
            passes: between(from, to),
            safe: Bitboard::EMPTY,
            zeroing: false,
            child: Child {
                lineup: moved,
                turn: !self.turn,
            },
            replies: Vec::new(),
        }
    }

    /// Every capture on `to`: of the fixed man who stands there, else of each mobile man.
    fn take(&mut self, from: Square, to: Square, mut moved: Lineup) {
        let enemy = !self.turn;
        if self.lineup.pawns[enemy].contains(to) {
            moved.pawns[enemy] -= to.into();
            self.found.push(FixedMove {
                zeroing: true,
                ..self.plain(from, to, moved)
            });
        }
        for (slot, man) in self.lineup.pieces.iter() {
            let is_mobile = slot < self.mobile;
            let is_there = if is_mobile {
                !self.occupied.contains(to)
            } else {
                self.lineup.pieces.squares[slot] == to
            };
            if is_there && man.color == enemy && man.role != Role::King {
                let capture = self.plain(from, to, moved.without_piece(slot));
                self.found.push(FixedMove {
                    victim: is_mobile.then_some(slot),
                    zeroing: true,
                    ..capture
                });
            }
        }
    }
}
