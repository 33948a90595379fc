//! The placements of the leading men, in the order in which the format numbers them.

use crate::chess::geometry::reach;
use crate::chess::{Bitboard, Role, Square};

/// The squares of the leading men, and then nothing that matters.
pub(super) type Lead = [Square; 4];

/// The long diagonal, from a1 to h8.
const DIAGONAL: Bitboard = Bitboard(0x8040_2010_0804_0201);
/// The squares below the diagonal, between b1, h1 and h7.
const BELOW: Bitboard = Bitboard(0x0080_c0e0_f0f8_fcfe);
/// The squares between a1, d1 and d4. Symmetry brings the first man here.
const TRIANGLE: Bitboard = Bitboard(0x080c_0e0f);

/// The placements of three unlike men. The first who is off the diagonal is below it.
pub(super) fn three_men() -> Vec<Lead> {
    let mut leads = Vec::new();
    for [firsts, seconds, thirds] in [
        [BELOW, Bitboard::ALL, Bitboard::ALL],
        [DIAGONAL, BELOW, Bitboard::ALL],
        [DIAGONAL, DIAGONAL, BELOW],
        [DIAGONAL; 3],
    ] {
        for first in firsts & TRIANGLE {
            for second in seconds.without(first) {
                let thirds = thirds.without(first).without(second).into_iter();
                leads.extend(thirds.map(|third| lead(&[first, second, third])));
            }
        }
    }
    leads
}

/// The placements of two kings, who never touch. The first who is off the diagonal is below it.
pub(super) fn kings() -> Vec<Lead> {
    let mut leads = Vec::new();
    for [firsts, seconds] in [[BELOW, Bitboard::ALL], [DIAGONAL, BELOW], [DIAGONAL; 2]] {
        for first in firsts & TRIANGLE {
            let seconds = seconds.without(first) - reach(Role::King, first);
            leads.extend(seconds.into_iter().map(|second| lead(&[first, second])));
        }
    }
    leads
}

/// The placements of `leading` pawns of one side, the outermost of them on `file`, and then of `others` of the other
/// side.
pub(super) fn pawns(file: u8, leading: usize, others: usize) -> Vec<Lead> {
    // The squares go from the centre outwards. The last of a side's pawns in this order is the one that picks the file.
    let mut squares = Vec::from_iter(!Bitboard::BACK_RANKS);
    squares.sort_by_key(|square| {
        (
            square.file().min(7 - square.file()),
            square.rank(),
            square.file(),
        )
    });
    squares.reverse();
    let mut leads = Vec::new();
    for (place, &first) in squares.iter().enumerate().rev() {
        if first.file() != file {
            continue;
        }
        for mut own in combinations(&squares[..place], leading - 1) {
            own.insert(0, first);
            let free = !Bitboard::BACK_RANKS - own.iter().copied().collect();
            for enemies in combinations(&Vec::from_iter(free), others) {
                leads.push(lead(&[&own[..], &enemies].concat()));
            }
        }
    }
    leads
}

fn lead(squares: &[Square]) -> Lead {
    let mut lead = [Square::A1; 4];
    lead[..squares.len()].copy_from_slice(squares);
    lead
}

/// The ways to pick `count` squares, ordered by their last square, then by the one before, and so on.
fn combinations(squares: &[Square], count: usize) -> Vec<Vec<Square>> {
    if count == 0 {
        return vec![Vec::new()];
    }
    let mut found = Vec::new();
    for (place, &last) in squares.iter().enumerate() {
        for mut combination in combinations(&squares[..place], count - 1) {
            combination.push(last);
            found.push(combination);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_as_many_as_readers_expect() {
        assert_eq!([three_men().len(), kings().len()], [31_332, 462]);
        let two_pawns = [0, 1, 2, 3].map(|file| pawns(file, 2, 0).len());
        assert_eq!(two_pawns, [252, 180, 108, 36]);
        assert_eq!(pawns(2, 1, 2).len(), 6 * 47 * 46 / 2);
    }
}
