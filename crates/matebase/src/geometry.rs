//! How men move on an empty board, and what blocks them.

use crate::bitboard::{Squares, bit};
use crate::man::{Color, Role};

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

/// By role, with White's pawn in its place and Black's after it.
static REACH: [[u64; 64]; 7] = {
    let mut reach = [[0; 64]; 7];
    let mut from = 0;
    while from < 64 {
        reach[Role::King as usize][from] = rays(from, &STRAIGHT, 1) | rays(from, &DIAGONAL, 1);
        reach[Role::Queen as usize][from] = rays(from, &STRAIGHT, 7) | rays(from, &DIAGONAL, 7);
        reach[Role::Rook as usize][from] = rays(from, &STRAIGHT, 7);
        reach[Role::Bishop as usize][from] = rays(from, &DIAGONAL, 7);
        reach[Role::Knight as usize][from] = rays(from, &JUMPS, 1);
        reach[Role::Pawn as usize][from] = rays(from, &[(1, 1), (-1, 1)], 1);
        reach[Role::Pawn as usize + 1][from] = rays(from, &[(1, -1), (-1, -1)], 1);
        from += 1;
    }
    reach
};

/// For two squares on a line, those between them and those beyond the second.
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
pub(crate) fn reach(role: Role, from: u8) -> u64 {
    REACH[role as usize][usize::from(from & 63)]
}

pub(crate) fn pawn_attacks(color: Color, from: u8) -> u64 {
    REACH[Role::Pawn as usize + color as usize][usize::from(from & 63)]
}

/// The squares that a pawn can step to.
pub(crate) fn pushes(color: Color, from: u8, occupied: u64) -> u64 {
    let forward = |squares: u64| {
        (if color == Color::White {
            squares << 8
        } else {
            squares >> 8
        }) & !occupied
    };
    let one = forward(bit(from));
    if from / 8 == if color == Color::White { 1 } else { 6 } {
        one | forward(one)
    } else {
        one
    }
}

/// For each square, those strictly between it and `from`; none if they share no line.
#[inline(always)]
pub(crate) fn betweens(from: u8) -> &'static [u64; 64] {
    &LINES[0][usize::from(from & 63)]
}

#[inline(always)]
pub(crate) fn between(from: u8, to: u8) -> u64 {
    betweens(from)[usize::from(to & 63)]
}

/// For each square, those that a man on it hides from `from`.
#[inline(always)]
pub(crate) fn shadows(from: u8) -> &'static [u64; 64] {
    &LINES[1][usize::from(from & 63)]
}

/// The squares that a man other than a pawn attacks, up to and including the first of `blockers`.
#[inline(always)]
pub(crate) fn attacks(role: Role, from: u8, blockers: u64) -> u64 {
    let mut seen = reach(role, from);
    for blocker in Squares(blockers & !bit(from)) {
        seen &= !shadows(from)[usize::from(blocker)];
    }
    seen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blocker_is_attacked_and_hides_what_is_behind() {
        let (a1, a3, c1, b1, a2) = (0, 16, 2, 1, 8);
        assert_eq!(
            attacks(Role::Rook, a1, bit(a3) | bit(c1)),
            bit(a2) | bit(a3) | bit(b1) | bit(c1)
        );
        assert_eq!(between(a1, a3), bit(a2));
        assert_eq!(between(a3, b1), 0);
    }
}
