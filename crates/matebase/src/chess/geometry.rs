//! How men move on an empty board, and what blocks them.

use super::bitboard::Bitboard;
use super::man::{Color, Role};
use super::square::Square;

/// Steps as (files, ranks).
const STRAIGHT: [(i8, i8); 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
const DIAGONAL: [(i8, i8); 4] = [(1, 1), (-1, 1), (1, -1), (-1, -1)];
const JUMPS: [(i8, i8); 8] = [
    (1, 2),
    (2, 1),
    (-1, 2),
    (-2, 1),
    (1, -2),
    (2, -1),
    (-1, -2),
    (-2, -1),
];

/// The squares reached by up to `range` equal steps.
const fn rays(from: usize, steps: &[(i8, i8)], range: i8) -> u64 {
    let mut set = 0;
    let mut i = 0;
    while i < steps.len() {
        let mut distance = 1;
        while distance <= range {
            let file = (from % 8) as i8 + steps[i].0 * distance;
            let rank = (from / 8) as i8 + steps[i].1 * distance;
            if 0 <= file && file < 8 && 0 <= rank && rank < 8 {
                set |= 1 << (rank * 8 + file);
            }
            distance += 1;
        }
        i += 1;
    }
    set
}

/// The squares that each role reaches from each square, pawns apart.
static REACH: [[u64; 64]; 6] = {
    let mut reach = [[0; 64]; 6];
    let mut from = 0;
    while from < 64 {
        reach[Role::King as usize][from] = rays(from, &STRAIGHT, 1) | rays(from, &DIAGONAL, 1);
        reach[Role::Queen as usize][from] = rays(from, &STRAIGHT, 7) | rays(from, &DIAGONAL, 7);
        reach[Role::Rook as usize][from] = rays(from, &STRAIGHT, 7);
        reach[Role::Bishop as usize][from] = rays(from, &DIAGONAL, 7);
        reach[Role::Knight as usize][from] = rays(from, &JUMPS, 1);
        from += 1;
    }
    reach
};

/// The squares between two squares on a line, and the squares beyond the second.
static LINES: [[[u64; 64]; 64]; 2] = {
    let mut lines = [[[0; 64]; 64]; 2];
    let mut i = 0;
    while i < 64 * 64 {
        let (from, to) = (i / 64, i % 64);
        let (files, ranks) = (
            (to % 8) as i8 - (from % 8) as i8,
            (to / 8) as i8 - (from / 8) as i8,
        );
        if from != to && (files == 0 || ranks == 0 || files.abs() == ranks.abs()) {
            let step = [(files.signum(), ranks.signum())];
            let beyond = rays(to, &step, 7);
            lines[0][from][to] = rays(from, &step, 7) & !beyond & !(1 << to);
            lines[1][from][to] = beyond;
        }
        i += 1;
    }
    lines
};

/// The squares that a man other than a pawn attacks on an empty board.
#[inline(always)]
pub(crate) fn reach(role: Role, from: Square) -> Bitboard {
    Bitboard(REACH[role as usize][from.to_usize()])
}

/// The squares that some pawns attack.
#[inline(always)]
pub(crate) fn pawn_attacks(color: Color, pawns: Bitboard) -> Bitboard {
    pawns.forward(color).beside()
}

/// The squares that a pawn can step to.
pub(crate) fn pushes(color: Color, from: Square, occupied: Bitboard) -> Bitboard {
    let one = Bitboard::from(from).forward(color) - occupied;
    let at_home = Bitboard::home_rank(color).forward(color).contains(from);
    if at_home {
        one | (one.forward(color) - occupied)
    } else {
        one
    }
}

/// The squares strictly between `from` and each square, a word for each; none if the two share no line.
#[inline(always)]
pub(crate) fn betweens(from: Square) -> &'static [u64; 64] {
    &LINES[0][from.to_usize()]
}

#[inline(always)]
pub(crate) fn between(from: Square, to: Square) -> Bitboard {
    Bitboard(betweens(from)[to.to_usize()])
}

/// The squares that a man hides from `from`, a word for each square that he may stand on.
#[inline(always)]
pub(crate) fn shadows(from: Square) -> &'static [u64; 64] {
    &LINES[1][from.to_usize()]
}

/// The squares that a man other than a pawn attacks, up to and including the first of `blockers`.
#[inline(always)]
pub(crate) fn attacks(role: Role, from: Square, blockers: Bitboard) -> Bitboard {
    let mut seen = reach(role, from);
    for blocker in blockers & seen {
        seen.0 &= !shadows(from)[blocker.to_usize()];
    }
    seen
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(name: &str) -> Square {
        Square::from_name(name).unwrap()
    }

    fn squares(names: &str) -> Bitboard {
        names.split_whitespace().map(square).collect()
    }

    #[test]
    fn a_blocker_is_attacked_and_hides_what_is_behind() {
        assert_eq!(
            attacks(Role::Rook, square("a1"), squares("a3 c1")),
            squares("a2 a3 b1 c1")
        );
        assert_eq!(between(square("a1"), square("a3")), squares("a2"));
        assert_eq!(between(square("a3"), square("b1")), Bitboard::EMPTY);
    }

    #[test]
    fn pawns_neither_jump_nor_wrap() {
        assert_eq!(
            pushes(Color::Black, square("h7"), squares("")),
            squares("h6 h5")
        );
        assert_eq!(
            pushes(Color::White, square("a2"), squares("a3")),
            squares("")
        );
        assert_eq!(
            pawn_attacks(Color::White, squares("a2 h4")),
            squares("b3 g5")
        );
    }
}
