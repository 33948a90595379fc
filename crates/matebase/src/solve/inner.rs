//! The moves of the two men within a row, for all its cells at once.
//!
//! These men move the same way back as forth, so each function gives the cells from which a move
//! leads into `targets`. Only the squares passed over must be empty; `targets` says which ends are legal.

use fearless_simd::{Simd, prelude::*, u64x8};

use crate::chess::{Bitboard, Cells, Role};

const A_FILE: u64 = Bitboard::A_FILE.0;
const H_FILE: u64 = Bitboard::H_FILE.0;

/// Moves of the `BIT` man, which are shifts within each word.
#[inline(always)]
pub(super) fn bit_moves<S: Simd>(
    simd: S,
    role: Role,
    targets: Cells<S>,
    occupied: Bitboard,
) -> Cells<S> {
    let mut origins = Cells::none(simd);
    let apart = Cells::apart(simd);
    if role == Role::King {
        for rank in 0..8 {
            let to = targets.0[rank];
            let beside = (to << 1) & !A_FILE | (to >> 1) & !H_FILE;
            origins.0[rank] = beside | (beside | to) << 8 | (beside | to) >> 8;
        }
    }
    if role == Role::Knight {
        for rank in 0..8 {
            let to = targets.0[rank];
            let one = (to << 1) & !A_FILE | (to >> 1) & !H_FILE;
            let two = (to << 2) & !(A_FILE * 3) | (to >> 2) & !(H_FILE | H_FILE >> 1);
            origins.0[rank] = one << 16 | one >> 16 | two << 8 | two >> 8;
        }
    }
    if matches!(role, Role::Rook | Role::Queen) {
        for rank in 0..8 {
            let to = targets.0[rank];
            let empty = apart.0[rank] & !occupied.0;
            origins.0[rank] = slide_bits::<S, 1>(to, empty, !A_FILE)
                | slide_bits::<S, -1>(to, empty, !H_FILE)
                | slide_bits::<S, 8>(to, empty, !0)
                | slide_bits::<S, -8>(to, empty, !0);
        }
    }
    if matches!(role, Role::Bishop | Role::Queen) {
        for rank in 0..8 {
            let to = targets.0[rank];
            let empty = apart.0[rank] & !occupied.0;
            origins.0[rank] |= slide_bits::<S, 9>(to, empty, !A_FILE)
                | slide_bits::<S, -9>(to, empty, !H_FILE)
                | slide_bits::<S, 7>(to, empty, !H_FILE)
                | slide_bits::<S, -7>(to, empty, !A_FILE);
        }
    }
    origins
}

/// A ray by doubling (Kogge and Stone). `landing` leaves out the file that a step would wrap onto.
#[inline(always)]
fn slide_bits<S: Simd, const STEP: i32>(
    mut ray: u64x8<S>,
    empty: u64x8<S>,
    landing: u64,
) -> u64x8<S> {
    let mut open = empty & landing;
    ray |= open & shift(ray, STEP);
    open &= shift(open, STEP);
    ray |= open & shift(ray, 2 * STEP);
    open &= shift(open, 2 * STEP);
    ray |= open & shift(ray, 4 * STEP);
    shift(ray, STEP) & landing
}

#[inline(always)]
fn shift<S: Simd>(words: u64x8<S>, by: i32) -> u64x8<S> {
    if by > 0 {
        words << by.unsigned_abs()
    } else {
        words >> by.unsigned_abs()
    }
}

/// Moves of the `WORD` man: across lanes along a rank, and from vector to vector along a file.
#[inline(always)]
pub(super) fn word_moves<S: Simd>(
    simd: S,
    role: Role,
    targets: Cells<S>,
    occupied: Bitboard,
) -> Cells<S> {
    let mut origins = Cells::none(simd);
    if role == Role::King {
        for rank in 0..8 {
            let beside = across::<S, 1>(targets.0[rank]) | across::<S, -1>(targets.0[rank]);
            origins.0[rank] |= beside;
            spread(&mut origins, rank, 1, beside | targets.0[rank]);
        }
    } else if role == Role::Knight {
        for rank in 0..8 {
            let to = targets.0[rank];
            spread(
                &mut origins,
                rank,
                2,
                across::<S, 1>(to) | across::<S, -1>(to),
            );
            spread(
                &mut origins,
                rank,
                1,
                across::<S, 2>(to) | across::<S, -2>(to),
            );
        }
    } else {
        let empty = Cells::product(simd, !occupied, Bitboard::ALL) & Cells::apart(simd);
        if role != Role::Bishop {
            origins = slide_ranks::<S, 0>(simd, targets, empty);
            for rank in 0..8 {
                origins.0[rank] |= slide_lanes::<S, 1, 2, 4>(targets.0[rank], empty.0[rank])
                    | slide_lanes::<S, -1, -2, -4>(targets.0[rank], empty.0[rank]);
            }
        }
        if role != Role::Rook {
            origins = origins
                | slide_ranks::<S, 1>(simd, targets, empty)
                | slide_ranks::<S, -1>(simd, targets, empty);
        }
    }
    origins
}

/// Adds `words` to the ranks that lie `distance` above and below.
#[inline(always)]
fn spread<S: Simd>(cells: &mut Cells<S>, rank: usize, distance: usize, words: u64x8<S>) {
    if rank >= distance {
        cells.0[rank - distance] |= words;
    }
    if rank + distance < 8 {
        cells.0[rank + distance] |= words;
    }
}

/// The rays up and down the board that go `FILES` aside with each rank, as running ORs.
#[inline(always)]
fn slide_ranks<S: Simd, const FILES: i32>(simd: S, targets: Cells<S>, empty: Cells<S>) -> Cells<S> {
    let mut origins = Cells::none(simd);
    let mut up = origins.0[0];
    let mut down = origins.0[0];
    for rank in 0..7 {
        up = across::<S, FILES>(up & empty.0[rank] | targets.0[rank]);
        origins.0[rank + 1] |= up;
        down = across::<S, FILES>(down & empty.0[7 - rank] | targets.0[7 - rank]);
        origins.0[6 - rank] |= down;
    }
    origins
}

/// A ray along the rank, by doubling.
#[inline(always)]
fn slide_lanes<S: Simd, const ONE: i32, const TWO: i32, const FOUR: i32>(
    mut ray: u64x8<S>,
    mut open: u64x8<S>,
) -> u64x8<S> {
    ray |= open & across::<S, ONE>(ray);
    open &= across::<S, ONE>(open);
    ray |= open & across::<S, TWO>(ray);
    open &= across::<S, TWO>(open);
    ray |= open & across::<S, FOUR>(ray);
    across::<S, ONE>(ray)
}

/// Moves each word by so many files; those that leave the board are lost.
#[inline(always)]
fn across<S: Simd, const FILES: i32>(words: u64x8<S>) -> u64x8<S> {
    let zero = u64x8::splat(words.simd, 0);
    match FILES {
        -4 => words.slide::<4>(zero),
        -2 => words.slide::<2>(zero),
        -1 => words.slide::<1>(zero),
        1 => zero.slide::<7>(words),
        2 => zero.slide::<6>(words),
        4 => zero.slide::<4>(words),
        _ => words,
    }
}
